#pragma once

#include <optional>
#include <span>
#include <string>

namespace shadeport::cli {

struct OutputFile {
  std::string path;  ///< "-" is standard output.
  std::string content;
};

struct WriteOptions {
  bool keepUnchanged = false;  ///< A file that has its content already keeps its time too.
  bool isOnlyWriter = false;   ///< The file beside has a fixed name, so a run clears away what a killed one left.
};

/// Writes each file beside its place, and renames them all once all are written, so that a failure leaves the old
/// files whole. Makes missing folders. Gives the number written. Throws std::runtime_error, naming the file and the
/// cause.
size_t writeFiles(std::span<const OutputFile> files, WriteOptions options = {});

/// Gives nothing for what is not a readable, plain file.
std::optional<std::string> readWholeFile(const std::string& path);

}  // namespace shadeport::cli
