#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdlib>
#include <random>

#include "cli/output_files.h"
#include "corpus/survey.h"
#include "run/process.h"

namespace shadeport::corpus {
namespace {

using Strings = std::vector<std::string>;

constexpr size_t kBatchSize = 24;

struct Request {
  Strings lists;
  Settings settings;
  Strings repositories, kinds, stages, paths, verdicts;
  size_t sample = 0;
  size_t examples = 1;
  std::string results;
};

void addFlags(CLI::App& app, Request& request) {
  Settings& settings = request.settings;
  app.add_option("LIST", request.lists, "JSON lines, one for each entry point; results are such lists too")->required();
  app.add_option("-C,--checkouts", settings.checkouts,
                 "The folder that holds OWNER/REPOSITORY; without it, report the findings that the lists hold")
      ->check(CLI::ExistingDirectory);
  const auto addWords = [&](const char* name, auto& words, const char* help) {
    return app.add_option(name, words, help)->delimiter(',')->allow_extra_args(false);
  };
  const std::map<std::string, Target> targets = {{"hlsl", Target::Hlsl}, {"msl", Target::Msl}, {"cuda", Target::Cuda}};
  const std::map<std::string, Step> steps = {
      {"translate", Step::Translate}, {"compile", Step::Compile}, {"run", Step::Run}};
  addWords("-t,--target", settings.targets, "hlsl, msl, cuda (default: all)")
      ->transform(CLI::CheckedTransformer(targets).description(""));
  app.add_option("--until", settings.lastStep, "The last step: translate, compile or run (default)")
      ->transform(CLI::CheckedTransformer(steps).description(""));
  addWords("--repo", request.repositories, "Only repositories whose name holds one of these");
  addWords("--path", request.paths, "Only paths that hold one of these");
  addWords("--kind", request.kinds, "Only these kinds, such as app or suite");
  addWords("--stage", request.stages, "Only these stages")->check(CLI::IsMember({"comp", "tesc", "tese"}));
  addWords("--verdict", request.verdicts, "Only entries that the list gives one of these verdicts, or any 'fault'");
  app.add_option("--sample", request.sample, "Only this many entries, drawn by the seed");
  app.add_option("--seed", settings.seed, "Chooses the sample and the inputs");
  app.add_option("--patch-size", settings.patchSize, "The control points of a stage that does not say (default: 32)")
      ->check(CLI::Range(1, 32));
  app.add_flag("-O", settings.optimize, "Optimise before translating");
  app.add_option("--cache", settings.cache, "A folder that remembers what compiled and what agreed");
  app.add_option("--keep", settings.outputs, "A folder for the translations");
  app.add_option("-o,--results", request.results, "A file for each entry's line with its findings");
  app.add_option("--examples", request.examples, "How many entries to name for each cause (default: 1)");
}

/// A later line for the same entry point replaces the findings that it has.
std::vector<Entry> readLists(const Strings& lists) {
  std::vector<Entry> entries;
  std::map<std::string, size_t> places;
  for (const std::string& list : lists) {
    const auto text = run::readFile(list);
    if (!text) throw std::runtime_error(fmt::format("cannot read '{}'", list));
    for (Entry& entry : parseList(*text, list)) {
      Entry bare = entry;
      bare.flags.clear();
      bare.findings.clear();
      const auto [place, isNew] = places.emplace(toLines({bare}), entries.size());
      if (isNew) entries.emplace_back();
      entry.findings.merge(entries[place->second].findings);
      entries[place->second] = std::move(entry);
    }
  }
  return entries;
}

bool isChosen(const Entry& entry, const Request& request) {
  const auto holds = [](const std::string& text, const Strings& parts) {
    return parts.empty() || std::ranges::any_of(parts, [&](const auto& part) { return text.find(part) != text.npos; });
  };
  const auto isAmong = [](std::string_view word, const Strings& words) { return std::ranges::count(words, word) > 0; };
  const bool hasVerdict = std::ranges::any_of(entry.findings, [&](const auto& finding) {
    const Verdict verdict = finding.second.verdict;
    return std::ranges::count(request.settings.targets, finding.first) > 0 &&
           (isAmong(toString(verdict), request.verdicts) || (isFault(verdict) && isAmong("fault", request.verdicts)));
  });
  return holds(entry.repository, request.repositories) && holds(entry.path, request.paths) &&
         (request.kinds.empty() || isAmong(entry.kind, request.kinds)) &&
         (request.stages.empty() || isAmong(entry.stage, request.stages)) && (request.verdicts.empty() || hasVerdict);
}

std::vector<Entry> choose(const Request& request) {
  std::vector<Entry> entries = readLists(request.lists);
  std::erase_if(entries, [&](const Entry& entry) { return !isChosen(entry, request); });
  if (request.sample == 0) return entries;
  std::vector<Entry> sample;
  std::sample(entries.begin(), entries.end(), std::back_inserter(sample), request.sample,
              std::mt19937_64(request.settings.seed));
  return sample;
}

/// Writes the results after each batch, so that a long survey can be cut short.
std::vector<Entry> surveyInBatches(const std::vector<Entry>& entries, const Request& request) {
  std::vector<Entry> done;
  for (auto first = entries.begin(); first != entries.end();) {
    const auto last = first + std::min<std::ptrdiff_t>(kBatchSize, entries.end() - first);
    for (Entry& entry : survey({first, last}, request.settings)) done.push_back(std::move(entry));
    first = last;
    if (!request.results.empty())
      cli::writeFiles(std::array{cli::OutputFile{request.results + ".partial", toLines(done)}});
  }
  return done;
}

int runRequest(const Request& request) {
  std::vector<Entry> entries = choose(request);
  if (entries.empty()) throw std::runtime_error("no entry of the list passes the filters");
  if (!request.settings.checkouts.empty()) {
    entries = surveyInBatches(entries, request);
  } else if (std::ranges::all_of(entries, [](const Entry& entry) { return entry.findings.empty(); })) {
    throw std::runtime_error("the list holds no findings; pass --checkouts to survey it");
  }
  bool hasFault = false;
  for (Entry& entry : entries) {
    std::erase_if(entry.findings, [&](const auto& finding) {
      return std::ranges::count(request.settings.targets, finding.first) == 0;
    });
    for (const auto& finding : entry.findings) hasFault = hasFault || isFault(finding.second.verdict);
  }
  if (!request.results.empty()) {
    cli::writeFiles(std::array{cli::OutputFile{request.results, toLines(entries)}});
    std::filesystem::remove(request.results + ".partial");
  }
  fmt::print("{}", report(entries, request.examples));
  return hasFault ? 1 : 0;
}

}  // namespace
}  // namespace shadeport::corpus

int main(int argc, char** argv) try {
  CLI::App app("Translates, compiles and runs a list of shaders, and reports the failures by cause.",
               "shadeport-corpus");
  shadeport::corpus::Request request;
  addFlags(app, request);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  // Seeded inputs can make a loop all but endless, and a dispatch that ends at all takes far less.
  setenv("SHADEPORT_RUN_TIMEOUT", "10", 0);
  return runRequest(request);
} catch (const std::exception& error) {
  std::fprintf(stderr, "shadeport-corpus: error: %s\n", error.what());
  return 2;
}
