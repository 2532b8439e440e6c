#pragma once

#include <map>
#include <optional>
#include <string>

#include "cli/request.h"
#include "run/runner.h"
#include "run/tess/command.h"

namespace shadeport::run {

constexpr uint32_t kLargestBuffer = 1U << 30;

using cli::UsageError;

struct OutputRequest {
  std::string path;
  std::optional<uint32_t> size;  ///< The size of the binding's input when absent.
};

/// What the command line asks for. No file has been read yet.
struct Request {
  Executor executor = Executor::Vulkan;
  Job job;
  std::vector<std::string> files;  ///< The job's source is the first. Only test files can be several.
  std::map<Binding, std::string> inputs;
  std::map<Binding, OutputRequest> outputs;
  std::string pushConstants;
  tess::DrawRequest draw;  ///< For a tessellation pair.
  std::string code;        ///< A file that runs in place of the translation.
  bool showsStatistics = false;
};

/// True for a file in the format of offload-test-suite, which brings its own buffers.
inline bool isTestFile(std::string_view path) { return path.ends_with(".test") || path.ends_with(".yaml"); }

/// Gives nothing after it has printed the help or the version. Throws a UsageError.
std::optional<Request> parseCommandLine(int argc, const char* const* argv);

}  // namespace shadeport::run
