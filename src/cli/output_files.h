#pragma once

#include <span>
#include <string>

namespace shadeport::cli {

struct OutputFile {
  std::string path;  ///< "-" is standard output.
  std::string content;
};

/// Writes each file beside its place, and renames them all once all are written, so that a failure leaves the old
/// files whole. Makes missing folders. Throws std::runtime_error, naming the file and the cause.
void writeFiles(std::span<const OutputFile> files);

}  // namespace shadeport::cli
