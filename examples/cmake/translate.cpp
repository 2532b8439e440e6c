#include <shadeport/shadeport.h>

#include <cstdio>

int main() {
  const char* const shader = R"(
    #include "value.hlsli"
    RWStructuredBuffer<uint> data;
    [numthreads(8, 1, 1)] void fill(uint i : SV_DispatchThreadID) { data[i] = VALUE; })";

  shadeport::Options options;
  options.targets = {shadeport::Target::Msl};
  options.includeCallback = [](const shadeport::IncludeRequest& request) -> std::optional<shadeport::IncludedFile> {
    if (request.name != "value.hlsli") return std::nullopt;
    return shadeport::IncludedFile{request.name, "#define VALUE 42\n"};
  };
  const shadeport::Result result = shadeport::compile({"fill.hlsl", shader}, options);
  for (const shadeport::Diagnostic& diagnostic : result.diagnostics) std::fputs(toText(diagnostic).c_str(), stderr);
  if (!result.ok()) return 1;
  std::fputs(result.outputs[0].code.c_str(), stdout);
}
