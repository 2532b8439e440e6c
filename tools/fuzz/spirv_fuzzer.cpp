// SPIR-V as users hand it in: what looks at its bytes first, the validator, and the reader.
//
// An input is a binary, or else assembly. A binary's generator word chooses options, and may ask for a back end too.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <string>
#include <string_view>

#include "fuzz/findings.h"
#include "fuzz/spirv_mutator.h"
#include "ir/validate.h"
#include "spirv/reader.h"
#include "spirv/tools.h"
#include "support/diagnostics.h"

namespace shadeport::fuzz {
namespace {

constexpr size_t kGeneratorByte = 8;
constexpr std::array kTextTargets = {Target::Hlsl, Target::Msl, Target::Cuda};

/// The reader alone, which is ten times as quick as a translation.
void readValid(const spirv::Words& words, bool keepsConstants) {
  SourceFiles files;
  files.name("input.spv");
  const spirv::Binary binary(words, files);
  for (const spirv::EntryPointDeclaration& entry : binary.entryPoints()) {
    try {
      ir::validate(*spirv::read(binary, entry, spirv::interfaceOf(binary, entry), {.keep = keepsConstants}));
    } catch (const CompileError&) {
      continue;
    } catch (const std::exception& fault) {
      reportFinding(fault.what());
    }
  }
}

void fuzzSpirv(std::string_view bytes) {
  const bool isBinary = bytes.starts_with("\x03\x02") || bytes.starts_with("\x07\x23");
  const unsigned choice = bytes.size() > kGeneratorByte ? static_cast<uint8_t>(bytes[kGeneratorByte]) : 0;
  const bool translates = choice % 8 < kTextTargets.size();
  Options options{
      .targets = {translates ? kTextTargets[choice % 8] : Target::Spirv}, .allEntries = true, .validateIr = true};
  options.stripDebugInfo = options.lineDirectives = (choice & 8) != 0;
  options.checkPortability = translates && (choice & 48) == 48;
  // These stand in for the other tessellation stage.
  options.tessellation = {
      .patchSize = 4,
      .modes = {TessellationDomain::Triangles, TessellationSpacing::Equal, TessellationWinding::Clockwise}};
  const Source source{isBinary ? "input.spv" : "input.spvasm", std::string(bytes)};
  looksLikeShader(source);
  const Result result = compile(source, options);
  checkResult(result, bytes);
  if (result.ok() && !translates) readValid(spirv::fromBytes(result.outputs[0].code), (choice & 64) == 0);
}

}  // namespace
}  // namespace shadeport::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  shadeport::fuzz::fuzzSpirv({reinterpret_cast<const char*>(data), size});
  return 0;
}

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);

/// Changed bytes seldom pass the validator, so most changes are made to whole instructions.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
  constexpr unsigned kOneIn = 16;
  shadeport::spirv::Words words(size / 4);
  std::copy_n(data, words.size() * 4, reinterpret_cast<uint8_t*>(words.data()));
  if (seed % kOneIn == 0 || !shadeport::fuzz::mutateInstructions(words, seed) || words.size() * 4 > capacity) {
    return LLVMFuzzerMutate(data, size, capacity);
  }
  std::memcpy(data, words.data(), words.size() * 4);
  return words.size() * 4;
}
