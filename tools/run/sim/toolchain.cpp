#include "run/sim/toolchain.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

#include "run/sim/runtime_files.h"

namespace shadeport::run::sim {
namespace {

namespace fs = std::filesystem;

// Without optimisation, code keeps the order of its source, which `Trail` relies on.
constexpr std::array kCommonFlags = {
    "-O0",
    "-fPIC",
    "-fvisibility=hidden",
    "-fsigned-char",
    "-ffp-contract=off",
    "-fno-exceptions",
    "-fno-rtti",
    "-fno-threadsafe-statics",
    "-ftrivial-auto-var-init=pattern",
    "-fsanitize=signed-integer-overflow,integer-divide-by-zero,alignment,array-bounds,return,unreachable",
    "-fno-sanitize-recover=all",
    "-fsanitize-recover=integer-divide-by-zero,array-bounds,shift-exponent",
    "-fno-sanitize-link-runtime",
    "-nostdinc",
    "-ferror-limit=0",
    "-fno-caret-diagnostics",
    "-fno-color-diagnostics",
};

const RuntimeFiles& runtimeFiles() {
  static const RuntimeFiles files = [] {
    RuntimeFiles all = embeddedRuntimeFiles();
    all["metal_swizzles.h"] = metalSwizzles();
    for (const char* part : {"atomic", "common", "compute", "geometric", "integer", "math", "matrix", "pack",
                             "relational", "simdgroup", "type_traits"}) {
      all[fmt::format("metal_{}", part)] = "#include <metal_stdlib>\n";
    }
    return all;
  }();
  return files;
}

/// Changes whenever the precompiled header would.
std::string cacheKey(const std::vector<std::string>& command) {
  static const std::string version = runProgram({command[0], "--version"}).output;
  std::string inputs = version;
  for (const std::string& argument : command) inputs += argument;
  for (const auto& [name, content] : runtimeFiles()) inputs.append(name).append(content);
  return fmt::format("{:016x}", std::hash<std::string>()(inputs));
}

fs::path userCache() {
  if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache && *cache == '/') return cache;
  const char* home = std::getenv("HOME");
  return home && *home == '/' ? fs::path(home) / ".cache" : fs::path();
}

fs::path chooseFolder(const std::string& name, const fs::path& scratch) {
  if (const fs::path cache = userCache(); !cache.empty()) {
    fs::path folder = cache / "shadeport" / name;
    std::error_code ignored;
    fs::create_directories(folder, ignored);
    if (access(folder.c_str(), W_OK) == 0) return folder;
  }
  return scratch;
}

class FolderLock {
 public:
  explicit FolderLock(const fs::path& folder) : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
    flock(descriptor_, LOCK_EX);
  }
  ~FolderLock() {
    flock(descriptor_, LOCK_UN);
    close(descriptor_);
  }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  int descriptor_;
};

}  // namespace

Toolchain::Toolchain(const fs::path& clang, const Dialect& dialect, const fs::path& scratch)
    : command_{clang}, inputLanguage_(dialect.inputLanguage) {
  command_.insert(command_.end(), kCommonFlags.begin(), kCommonFlags.end());
  command_.insert(command_.end(), dialect.flags.begin(), dialect.flags.end());
  const fs::path folder = chooseFolder(fmt::format("{}-{}", dialect.name, cacheKey(command_)), scratch);
  command_.insert(command_.end(), {"-isystem", folder});
  precompiled_ = folder / "prelude.pch";

  // The precompiled header names its sources, so all are made in place. clang writes it last, and atomically.
  const FolderLock lock(folder);
  bool complete = fs::exists(precompiled_);
  for (const auto& [name, content] : runtimeFiles()) {
    if (fs::exists(folder / name) && complete) continue;
    std::ofstream(folder / name, std::ios::binary) << content;
    complete = false;
  }
  if (complete) return;
  // Included, the headers count as the system's, and may use C++ that a kernel may not.
  std::ofstream(folder / "prelude") << "#include <" << dialect.prelude << ">\n";
  const ProgramResult result = invoke({"-c", "-x", inputLanguage_, folder / "prelude", "-o", precompiled_, "-Xclang",
                                       "-emit-pch", "-Xclang", "-fno-pch-timestamp", "-fpch-instantiate-templates"});
  if (!result.ok()) {
    throw std::runtime_error(fmt::format("{} cannot compile the simulator's headers; it needs clang 14 or later\n{}",
                                         clang.string(), result.output.substr(0, 8000)));
  }
}

ProgramResult Toolchain::buildLibrary(const fs::path& source, const fs::path& library) const {
  // What the library leaves undefined, this process has: the host calls, and C's math and memory functions.
  return invoke({"-include-pch", precompiled_, "-x", inputLanguage_, source, "-shared", "-nostdlib",
                 "-Wl,--wrap=logf,--wrap=log2f,--wrap=log10f,--wrap=sinhf", "-o", library});
}

ProgramResult Toolchain::invoke(const std::vector<std::string>& arguments) const {
  std::vector<std::string> command = command_;
  command.insert(command.end(), arguments.begin(), arguments.end());
  return runProgram(command);
}

}  // namespace shadeport::run::sim
