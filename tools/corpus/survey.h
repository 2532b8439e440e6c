#pragma once

#include <chrono>
#include <filesystem>

#include "corpus/entry.h"
#include "shadeport/shadeport.h"

namespace shadeport::corpus {

enum class Step : uint8_t { Translate, Compile, Run };

struct Settings {
  std::filesystem::path checkouts;
  std::filesystem::path cache;    ///< Empty for none.
  std::filesystem::path outputs;  ///< Where to keep each translation; empty for nowhere.
  std::vector<Target> targets = {Target::Hlsl, Target::Msl, Target::Cuda};
  Step lastStep = Step::Run;
  uint32_t patchSize = 32;
  bool optimize = false;
  uint64_t seed = 1;
  std::chrono::seconds translationLimit{120};
};

/// An entry on its way through the steps.
struct Subject {
  Entry entry;
  Source source;
  Options options;
  std::map<Target, Output> outputs;  ///< SPIR-V too.
};

/// Results that took long to find, each in a file named by a hash of all that it depends on.
class Cache {
 public:
  explicit Cache(std::filesystem::path folder) : folder_(std::move(folder)) {}

  std::optional<std::string> find(const std::string& key) const;
  void keep(const std::string& key, const std::string& value) const;

 private:
  std::filesystem::path fileFor(const std::string& key) const;

  std::filesystem::path folder_;
};

/// Takes the entries through the steps, and gives them with their findings. A crash or a hang is a finding too.
std::vector<Entry> survey(const std::vector<Entry>& entries, const Settings& settings);

Subject translate(const Entry& entry, const Settings& settings);

/// Runs each compute shader whose output compiles, and compares it with Vulkan.
void execute(std::vector<Subject>& subjects, const Settings& settings, const Cache& cache);

/// The totals, and then the causes with up to `examples` entries each.
std::string report(const std::vector<Entry>& entries, size_t examples);

}  // namespace shadeport::corpus
