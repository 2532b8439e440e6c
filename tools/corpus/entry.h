#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "shadeport/options.h"

namespace shadeport::corpus {

/// What a line of the list may say about its run. The rest is seeded.
struct OwnInputs {
  std::optional<std::array<uint32_t, 3>> groups;
  /// By the name of a member of any buffer or of the push constants. A short list repeats.
  std::map<std::string, std::vector<double>> values;
  std::map<uint32_t, std::string> specConstants;
};

/// How far an entry got on one target. Each verdict from Compiled on means that the output compiles.
enum class Verdict : uint8_t {
  BadSource,  ///< It does not even become SPIR-V.
  Refused,
  Crashed,  ///< Also an internal error, or a hang.
  Translated,
  DoesNotCompile,
  Compiled,
  NotRun,
  Trivial,
  OutOfBounds,
  Racy,
  Inconclusive,
  RunFailed,
  Differs,
  Agrees,
};

struct Finding {
  Verdict verdict = Verdict::Translated;
  std::string message;
  bool wasCompiled = false;  ///< False where the target's compiler is missing, even if the entry then ran.
};

/// One line of a list: an entry point, and what was found for it.
struct Entry {
  std::string repository;
  std::string commit;
  std::string path;
  std::string language;
  std::string stage;
  std::string entryPoint;
  std::string kind;
  std::vector<std::string> defines;
  std::vector<std::string> includeDirectories;
  OwnInputs inputs;

  std::vector<std::string> flags;  ///< The options that it turned out to need.
  std::map<Target, Finding> findings;
};

/// Reads one JSON object a line. Throws std::runtime_error, naming the line.
std::vector<Entry> parseList(const std::string& text, const std::string& name);
/// The lines that `parseList` reads, with the findings.
std::string toLines(const std::vector<Entry>& entries);

std::string_view toString(Verdict verdict);
/// Whether the verdict shows a fault in Shadeport.
bool isFault(Verdict verdict);

}  // namespace shadeport::corpus
