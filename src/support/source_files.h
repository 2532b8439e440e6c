#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shadeport/includes.h"

namespace shadeport {

using FileId = uint32_t;

/// A place in a source. File 0 is the input itself. A line or column of 0 is unknown.
struct Location {
  FileId file = 0;
  uint32_t line = 0;
  uint32_t column = 0;

  bool operator==(const Location&) const = default;
};

/// The whole of a file. Throws CompileError, at `requestedAt`, with the cause.
std::string readFile(const std::string& path, Location requestedAt = {});

/// The files of one compilation. Their texts never move, so views into them stay valid.
class SourceFiles {
 public:
  SourceFiles() = default;
  /// With an empty callback, includes come from the disk.
  explicit SourceFiles(IncludeCallback findIncludes) : findIncludes_(std::move(findIncludes)) {}

  /// Registers a file that is known by name only, or finds the one with this path.
  FileId name(const std::string& path);
  /// Gives a file its text, without a byte-order mark and with LF line ends. Throws CompileError for UTF-16.
  void setText(FileId file, std::string text);

  /// Finds and reads `#include "name"` (first beside `from.file`) or `<name>`. Throws CompileError at `from`.
  FileId include(std::string_view name, bool angled, Location from, std::span<const std::string> directories);

  /// Lists a file among the dependencies although no `#include` named it.
  void dependOn(FileId file) { files_[file].included = true; }

  const std::string& path(FileId file) const { return files_[file].path; }
  std::string_view text(FileId file) const;
  std::string_view line(FileId file, uint32_t number) const;
  uint32_t count() const { return static_cast<uint32_t>(files_.size()); }
  /// The input and the files that `include` read.
  std::vector<std::string> dependencies() const;

 private:
  struct File {
    std::string path;
    std::optional<std::string> text;
    bool included = false;
  };
  std::deque<File> files_;
  IncludeCallback findIncludes_;
};

}  // namespace shadeport
