// Times SPIR-V to MSL and HLSL inside one process, by Shadeport or by the SPIRV-Cross library at a path.
#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <functional>
#include <iostream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "shadeport/shadeport.h"

namespace {

using Translate = std::function<bool(const shadeport::Source& module)>;

Translate byShadeport(bool validates) {
  const shadeport::Options options{.targets = {shadeport::Target::Msl, shadeport::Target::Hlsl},
                                   .trustsSpirv = !validates};
  return [options](const shadeport::Source& module) { return shadeport::compile(module, options).ok(); };
}

/// Calls the peer's C interface by name, so that building this needs nothing of the peer's.
class SpirvCross {
 public:
  explicit SpirvCross(const char* path) : library_(dlopen(path, RTLD_NOW)) {
    if (library_ == nullptr) throw std::runtime_error(dlerror());
  }

  /// Like Shadeport, it parses a module once for both targets.
  bool operator()(const shadeport::Source& module) const {
    const std::string bytes = module.content.value_or("");
    void* context = nullptr;
    void* parsed = nullptr;
    const bool ok = call("spvc_context_create", &context) &&
                    call("spvc_context_parse_spirv", context, bytes.data(), bytes.size() / 4, &parsed) &&
                    compile(context, parsed, kMsl, kCopy, {{kMslVersion, 30100}}) &&
                    compile(context, parsed, kHlsl, kTakeOwnership, {{kShaderModel, 66}, {kNative16Bits, 1}});
    find<void(void*)>("spvc_context_destroy")(context);
    return ok;
  }

 private:
  static constexpr int kHlsl = 2, kMsl = 3, kCopy = 0, kTakeOwnership = 1;
  static constexpr int kShaderModel = 0x4000000 | 13, kNative16Bits = 0x4000000 | 60, kMslVersion = 0x8000000 | 17;

  template <typename Signature>
  Signature* find(const char* name) const {
    return reinterpret_cast<Signature*>(dlsym(library_, name));
  }

  template <typename... Arguments>
  bool call(const char* name, Arguments... arguments) const {
    return find<int(Arguments...)>(name)(arguments...) == 0;
  }

  bool compile(void* context, void* parsed, int backend, int capture,
               std::initializer_list<std::pair<int, unsigned>> settings) const {
    void* compiler = nullptr;
    void* options = nullptr;
    const char* text = nullptr;
    const auto set = [&](const auto& setting) {
      return call("spvc_compiler_options_set_uint", options, setting.first, setting.second);
    };
    return call("spvc_context_create_compiler", context, backend, parsed, capture, &compiler) &&
           call("spvc_compiler_create_compiler_options", compiler, &options) && std::ranges::all_of(settings, set) &&
           call("spvc_compiler_install_compiler_options", compiler, options) &&
           call("spvc_compiler_compile", compiler, &text);
  }

  void* library_;
};

/// getrusage would count the parent's memory too.
int64_t peakBytes() {
  std::ifstream status("/proc/self/status");
  int64_t kilobytes = 0;
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  status >> kilobytes;
  return kilobytes * 1024;
}

/// The best time, or null if the module is refused.
nlohmann::json secondsFor(const Translate& translate, const shadeport::Source& module, int repeats) {
  std::chrono::duration<double> best = std::chrono::hours(1);
  for (int i = 0; i < repeats; ++i) {
    const auto start = std::chrono::steady_clock::now();
    if (!translate(module)) return nullptr;
    best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
  }
  return best.count();
}

}  // namespace

int main(int count, char** arguments) try {
  if (count < 3)
    throw std::runtime_error("usage: shadeport-bench-library shadeport|shadeport-validating|LIBRARY REPEATS MODULE...");
  const std::string translator = arguments[1];
  const bool isOurs = translator == "shadeport" || translator == "shadeport-validating";
  const Translate translate = isOurs ? byShadeport(translator != "shadeport") : SpirvCross(arguments[1]);
  std::vector<shadeport::Source> modules;
  for (int i = 3; i < count; ++i) {
    std::ostringstream bytes;
    bytes << std::ifstream(arguments[i], std::ios::binary).rdbuf();
    modules.push_back({arguments[i], bytes.str()});
  }
  const int64_t before = peakBytes();
  nlohmann::json seconds = nlohmann::json::array();
  for (const shadeport::Source& module : modules)
    seconds.push_back(secondsFor(translate, module, std::stoi(arguments[2])));
  std::cout << nlohmann::json{{"seconds", seconds}, {"grown_bytes", peakBytes() - before}} << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
