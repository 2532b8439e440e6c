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

  void write() {
    std::error_code error;
    // Through a symbolic link, the file that it names is the one to replace.
    final_ = fs::weakly_canonical(fs::absolute(file_->path), error);
    if (!error) fs::create_directories(final_.parent_path(), error);
    if (error) fail(*file_, error);
    temporary_ = final_.parent_path() / (".shadeport-" + std::to_string(std::random_device()()) + ".tmp");
    put(temporary_, *file_);
  }

  void commit() const {
    std::error_code error;
    fs::rename(temporary_, final_, error);
    if (error) fail(*file_, error);
  }

 private:
  const OutputFile* file_;
  fs::path final_;
  fs::path temporary_;
};

}  // namespace

void writeFiles(std::span<const OutputFile> files) {
  std::deque<StagedFile> staged;
  std::vector<const OutputFile*> streams;
  for (const OutputFile& file : files) {
    std::error_code ignored;
    const fs::file_status status = fs::status(file.path, ignored);
    if (fs::is_directory(status)) fail(file, std::make_error_code(std::errc::is_a_directory));
    if (file.path == "-" || fs::is_other(status)) {
      streams.push_back(&file);
    } else {
      staged.emplace_back(file).write();
    }
  }
  for (const OutputFile* file : streams) {
    if (file->path == "-") {
      put(std::cout, *file);
    } else {
      put(file->path, *file);
    }
  }
  for (const StagedFile& file : staged) file.commit();
}

}  // namespace shadeport::cli
