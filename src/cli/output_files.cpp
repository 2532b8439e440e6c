#include "cli/output_files.h"

#include <cerrno>
#include <deque>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <random>
#include <stdexcept>
#include <system_error>
#include <vector>

namespace shadeport::cli {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t kLargestFile = uintmax_t{1} << 30;

[[noreturn]] void fail(const OutputFile& file, const std::error_code& cause) {
  throw std::runtime_error("cannot write '" + file.path + "': " + cause.message());
}

void put(std::ostream& stream, const OutputFile& file) {
  stream << file.content << std::flush;
  if (!stream) fail(file, {errno, std::generic_category()});
}

void put(const fs::path& path, const OutputFile& file) {
  std::ofstream stream(path, std::ios::binary);
  put(stream, file);
}

/// A whole file that waits to take its place, and goes away if it never does.
class StagedFile {
 public:
  explicit StagedFile(const OutputFile& file) : file_(&file) {}
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile() {
    std::error_code ignored;
    fs::remove(temporary_, ignored);
  }

  void write(const WriteOptions& options) {
    std::error_code error;
    // Through a symbolic link, the file that it names is the one to replace.
    final_ = fs::weakly_canonical(fs::absolute(file_->path), error);
    if (!error) fs::create_directories(final_.parent_path(), error);
    if (error) fail(*file_, error);
    const size_t number = options.isOnlyWriter ? fs::hash_value(final_.filename()) : std::random_device()();
    temporary_ = final_.parent_path() / (".shadeport-" + std::to_string(number) + ".tmp");
    isNeeded_ = !options.keepUnchanged || readWholeFile(file_->path) != file_->content;
    if (isNeeded_) put(temporary_, *file_);
  }

  /// False if the file was as it should be.
  bool commit() const {
    std::error_code error;
    if (isNeeded_) fs::rename(temporary_, final_, error);
    if (error) fail(*file_, error);
    return isNeeded_;
  }

 private:
  const OutputFile* file_;
  fs::path final_;
  fs::path temporary_;
  bool isNeeded_ = true;
};

}  // namespace

std::optional<std::string> readWholeFile(const std::string& path) {
  std::error_code error;
  const uintmax_t size = fs::file_size(path, error);
  if (error || size > kLargestFile) return std::nullopt;
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size)))
    return std::nullopt;
  return bytes;
}

size_t writeFiles(std::span<const OutputFile> files, WriteOptions options) {
  std::deque<StagedFile> staged;
  std::vector<const OutputFile*> streams;
  for (const OutputFile& file : files) {
    std::error_code ignored;
    const fs::file_status status = fs::status(file.path, ignored);
    if (fs::is_directory(status)) fail(file, std::make_error_code(std::errc::is_a_directory));
    if (file.path == "-" || fs::is_other(status)) {
      streams.push_back(&file);
    } else {
      staged.emplace_back(file).write(options);
    }
  }
  for (const OutputFile* file : streams) {
    if (file->path == "-") {
      put(std::cout, *file);
    } else {
      put(file->path, *file);
    }
  }
  size_t written = streams.size();
  for (const StagedFile& file : staged) written += file.commit() ? 1 : 0;
  return written;
}

}  // namespace shadeport::cli
