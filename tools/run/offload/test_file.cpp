#include "run/offload/test_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <sstream>

namespace shadeport::run::offload {
namespace {

using Arguments = std::vector<std::string>;

constexpr std::string_view kPartFolder = "%t/";

Arguments split(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

/// Keeps the arm of each `%if FEATURE %{ ... %} %else %{ ... %}` that Vulkan takes.
Arguments chooseArms(const Arguments& words) {
  Arguments kept;
  bool taken = true;
  bool inArm = false;
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i] == "%if" && i + 1 < words.size()) {
      const std::string& feature = words[++i];
      taken = feature.starts_with('!') ? feature != "!Vulkan" : feature == "Vulkan";
    } else if (words[i] == "%else") {
      taken = !taken;
    } else if (words[i] == "%{" || words[i] == "%}") {
      inArm = words[i] == "%{";
    } else if (taken || !inArm) {
      kept.push_back(words[i]);
    }
  }
  return kept;
}

class Reader {
 public:
  explicit Reader(std::string_view text) {
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    std::istringstream stream{std::string(text)};
    uint32_t number = 0;
    for (std::string line; std::getline(stream, line);) {
      if (line.ends_with('\r')) line.pop_back();
      readLine(line, ++number);
    }
  }

  std::vector<Step> steps() const {
    std::vector<Step> steps;
    Step next;
    for (const auto& [line, text] : commands_) {
      const Arguments words = chooseArms(split(text));
      const auto has = [&](std::string_view word) { return std::ranges::count(words, word) != 0; };
      if (has("%dxc_target")) next = {.shader = partIn(words, line), .flags = flagsIn(words), .flagsLine = line};
      if (!has("%offloader")) continue;
      if (next.flagsLine == 0) throw FileError(line, "no 'RUN: %dxc_target' line comes before this one");
      next.pipeline = partIn(words, line);
      steps.push_back(next);
    }
    if (steps.empty()) throw FileError(1, "the file has no 'RUN: %offloader' line");
    return steps;
  }

 private:
  struct Command {
    uint32_t line;
    std::string text;
  };

  void readLine(const std::string& line, uint32_t number) {
    if (line.starts_with("#--- ") || line.starts_with("//--- ")) {
      const Arguments words = split(line);
      const auto [part, isNew] = parts_.try_emplace(words.back(), number, '\n');
      if (!isNew) throw FileError(number, fmt::format("a part called '{}' has already begun", words.back()));
      part_ = &part->second;
    } else if (part_ != nullptr) {
      *part_ += line + '\n';
    }
    constexpr std::string_view kRun = "RUN:";
    const size_t run = line.find(kRun);
    if (run == std::string::npos) return;
    if (!commands_.empty() && commands_.back().text.ends_with('\\')) {
      commands_.back().text.pop_back();
    } else {
      commands_.push_back({number});
    }
    commands_.back().text += line.substr(run + kRun.size());
  }

  /// The first part that a command names, other than as its output.
  const std::string& partIn(const Arguments& words, uint32_t line) const {
    for (size_t i = 1; i < words.size(); ++i) {
      if (!words[i].starts_with(kPartFolder) || words[i - 1] == "-Fo") continue;
      const std::string name = words[i].substr(kPartFolder.size());
      const auto part = parts_.find(name);
      if (part == parts_.end()) throw FileError(line, fmt::format("no part of the file starts with '#--- {}'", name));
      return part->second;
    }
    throw FileError(line, "this command names no part of the file, such as %t/source.hlsl or %t/pipeline.yaml");
  }

  static Arguments flagsIn(const Arguments& words) {
    Arguments flags;
    std::copy_if(std::ranges::find(words, "%dxc_target"), words.end(), std::back_inserter(flags),
                 [](const std::string& word) { return !word.starts_with('%') && word != "-Fo"; });
    return flags;
  }

  std::map<std::string, std::string> parts_;
  std::string* part_ = nullptr;
  std::vector<Command> commands_;
};

}  // namespace

std::vector<Step> readSteps(std::string_view text) { return Reader(text).steps(); }

}  // namespace shadeport::run::offload
