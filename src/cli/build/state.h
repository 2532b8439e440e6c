#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

// What a build remembers. Contents decide, so a fresh checkout builds nothing again; times only spare their reading.
namespace shadeport::cli {

using Hash = uint64_t;
using FileHashes = std::vector<std::pair<std::string, Hash>>;
/// The hash of a file's content, by that of its path and its stamp.
using Stamps = std::unordered_map<Hash, Hash>;

inline Hash hashOf(std::string_view bytes) { return std::hash<std::string_view>()(bytes); }

/// An include's name, then the folders to search. A new file in an earlier folder changes where it leads.
using Lookup = std::vector<std::string>;

/// What one job read and wrote.
struct Record {
  FileHashes inputs;
  std::map<Lookup, std::string> lookups;  ///< The path that was found, or an empty one.
  FileHashes outputs;                     ///< From the output folder.
};

/// The records of one manifest in one output folder. A record is noted before its outputs are written and believed
/// only if they match, so a build may be killed at any point.
class BuildState {
 public:
  BuildState(const std::filesystem::path& outputFolder, const std::filesystem::path& manifest);
  static std::filesystem::path lockFileOf(const std::filesystem::path& outputFolder);

  /// By the hash of a job's source path and options.
  const Record* find(Hash key) const;
  /// Throws std::runtime_error.
  void note(Hash key, const Record& record);

  const Stamps& stamps() const { return stamps_; }
  /// Whether the file holds these records and nothing else.
  bool holdsOnly(const std::set<Hash>& keys) const;

  void keepOnly(const std::set<Hash>& keys);
  /// Removes the files that a build wrote, that no record has, and that nobody has changed since. Gives their paths.
  std::vector<std::string> removeLeftovers();
  /// Writes the file afresh, unless it is as it should be. Throws std::runtime_error.
  void save(const Stamps& stamps);

 private:
  void put(Hash key, Record record);
  FileHashes leftovers() const;

  std::filesystem::path outputFolder_;
  std::filesystem::path file_;
  std::ofstream journal_;
  std::map<Hash, Record> records_;
  Stamps stamps_;
  std::vector<FileHashes> replaced_;  ///< The outputs of records that are gone.
};

/// All that builds have written, from the folder. `exceptIn` is a file of state to pass over.
std::vector<std::string> outputsRecordedIn(const std::filesystem::path& folder,
                                           const std::filesystem::path& exceptIn = {});

}  // namespace shadeport::cli
