#include "corpus/survey.h"

#include <fmt/format.h>
#include <unistd.h>

#include "cli/output_files.h"
#include "run/check.h"
#include "run/process.h"

namespace shadeport::corpus {
namespace {

constexpr size_t kLongestMessage = 1500;

void keepOutputs(const Subject& subject, const std::filesystem::path& folder) {
  const Entry& entry = subject.entry;
  std::string name = entry.path + "." + entry.entryPoint;
  // One entry point may be listed with several sets of macros.
  std::string defines;
  for (const std::string& define : entry.defines) defines += define + "\n";
  if (!defines.empty()) name += fmt::format(".{:04x}", std::hash<std::string>()(defines) & 0xFFFF);
  name = (std::filesystem::path(entry.repository) / name).string();
  std::replace(name.begin(), name.end(), '/', '_');
  std::vector<cli::OutputFile> files;
  for (const auto& [target, output] : subject.outputs) {
    constexpr std::array kExtensions = {".spv", ".spvasm", ".hlsl", ".metal", ".cu"};
    files.push_back({folder / (name + kExtensions.at(static_cast<size_t>(target))), output.code});
  }
  cli::writeFiles(files);
}

/// Only successes are kept, as a failure may be the fault of a compiler or simulator that is mended later.
void compileOutputs(std::vector<Subject>& subjects, const Cache& cache) {
  const auto keyOf = [](const Output& output) { return "compiles" + toJson(output.reflections) + output.code; };
  const Finding compiled = {Verdict::Compiled, "", true};
  std::vector<Output> outputs;
  std::vector<Finding*> findings;
  for (Subject& subject : subjects) {
    for (auto& [target, finding] : subject.entry.findings) {
      if (finding.verdict != Verdict::Translated) continue;
      const Output& output = subject.outputs.at(target);
      if (cache.find(keyOf(output))) {
        finding = compiled;
      } else {
        outputs.push_back(output);
        findings.push_back(&finding);
      }
    }
  }
  const std::vector<run::Outcome> outcomes = run::checkOutputs(outputs);
  for (size_t i = 0; i < outcomes.size(); ++i) {
    const run::Status status = outcomes[i].status;
    *findings[i] = {status == run::Status::Unavailable ? Verdict::Translated : Verdict::DoesNotCompile,
                    outcomes[i].message};
    if (status != run::Status::Ran) continue;
    *findings[i] = compiled;
    cache.keep(keyOf(outputs[i]), "");
  }
}

/// Runs in a child process, which an alarm ends if a translation hangs.
std::vector<Entry> takeSteps(const std::vector<Entry>& entries, const Settings& settings) {
  std::vector<Subject> subjects;
  for (const Entry& entry : entries) {
    alarm(settings.translationLimit.count());
    subjects.push_back(translate(entry, settings));
    alarm(0);
    if (!settings.outputs.empty()) keepOutputs(subjects.back(), settings.outputs);
  }
  const Cache cache(settings.cache);
  if (settings.lastStep >= Step::Compile) compileOutputs(subjects, cache);
  if (settings.lastStep >= Step::Run) execute(subjects, settings, cache);
  std::vector<Entry> done;
  for (Subject& subject : subjects) {
    for (auto& finding : subject.entry.findings)
      finding.second.message = finding.second.message.substr(0, kLongestMessage);
    done.push_back(std::move(subject.entry));
  }
  return done;
}

}  // namespace

std::filesystem::path Cache::fileFor(const std::string& key) const {
  return folder_ / fmt::format("{:016x}-{}", std::hash<std::string>()(key), key.size());
}

std::optional<std::string> Cache::find(const std::string& key) const {
  return folder_.empty() ? std::nullopt : run::readFile(fileFor(key));
}

void Cache::keep(const std::string& key, const std::string& value) const {
  if (!folder_.empty()) cli::writeFiles(std::array{cli::OutputFile{fileFor(key), value}});
}

// Entries go together, as the simulators compile many kernels far quicker than one. If the process dies they go again
// one at a time, and then one target at a time, until the failure has its owner.
std::vector<Entry> survey(const std::vector<Entry>& entries, const Settings& settings) {
  const auto work = [&](size_t) { return run::Outcome{run::Status::Ran, toLines(takeSteps(entries, settings))}; };
  const run::Outcome outcome = run::runIsolated(1, work, std::chrono::seconds(0))[0];
  if (outcome.status == run::Status::Ran) return parseList(outcome.message, "the results");
  std::vector<Entry> done;
  if (entries.size() > 1) {
    for (const Entry& entry : entries) done.push_back(survey({entry}, settings)[0]);
    return done;
  }
  Entry entry = entries[0];
  entry.findings.clear();
  for (const Target target : settings.targets) {
    Settings alone = settings;
    alone.targets = {target};
    const bool hangs = outcome.message.find("did not end") != std::string::npos;
    const std::string cause =
        hangs ? fmt::format("the translation did not end within {} s", settings.translationLimit.count())
              : outcome.message;
    entry.findings[target] =
        settings.targets.size() > 1 ? survey(entries, alone)[0].findings.at(target) : Finding{Verdict::Crashed, cause};
  }
  return {entry};
}

}  // namespace shadeport::corpus
