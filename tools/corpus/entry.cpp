#include "corpus/entry.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

namespace shadeport::corpus {
namespace {

using Json = nlohmann::ordered_json;
using Strings = std::vector<std::string>;

constexpr std::array<std::string_view, 14> kVerdicts = {
    "bad source", "refused",       "crashed", "translated",   "does not compile", "compiled", "not run",
    "trivial",    "out of bounds", "racy",    "inconclusive", "run failed",       "differs",  "agrees"};

OwnInputs parseInputs(const Json& json) {
  OwnInputs inputs;
  if (json.contains("groups")) inputs.groups = json["groups"].get<std::array<uint32_t, 3>>();
  const Json values = json.value("values", Json::object());
  for (const auto& item : values.items()) {
    const Json& value = item.value();
    inputs.values[item.key()] = value.is_array() ? value.get<std::vector<double>>() : std::vector{value.get<double>()};
    if (inputs.values[item.key()].empty()) throw std::runtime_error(fmt::format("'{}' has no values", item.key()));
  }
  const Json constants = json.value("spec", Json::object());
  for (const auto& item : constants.items()) {
    inputs.specConstants[Json::parse(item.key()).get<uint32_t>()] = item.value().dump();
  }
  return inputs;
}

Json inputsJson(const OwnInputs& inputs) {
  Json json = Json::object();
  if (inputs.groups) json["groups"] = *inputs.groups;
  for (const auto& [name, values] : inputs.values) json["values"][name] = values;
  for (const auto& [id, value] : inputs.specConstants) json["spec"][std::to_string(id)] = Json::parse(value);
  return json;
}

Finding parseFinding(const Json& json) {
  const auto word = json.at("verdict").get<std::string>();
  const auto* verdict = std::ranges::find(kVerdicts, word);
  if (verdict == kVerdicts.end()) throw std::runtime_error(fmt::format("'{}' is no verdict", word));
  return {static_cast<Verdict>(verdict - kVerdicts.begin()), json.value("message", ""), json.value("compiled", false)};
}

std::string oneOf(const Json& json, const char* key, const Strings& allowed) {
  auto word = json.at(key).get<std::string>();
  if (std::ranges::count(allowed, word) == 0) throw std::runtime_error(fmt::format("'{}' is no {}", word, key));
  return word;
}

Entry parseEntry(const Json& json) {
  Entry entry{.repository = json.value("repo", ""),
              .commit = json.value("commit", ""),
              .path = json.at("path").get<std::string>(),
              .language = oneOf(json, "lang", {"glsl", "hlsl", "spirv", "spvasm"}),
              .stage = oneOf(json, "stage", {"comp", "tesc", "tese"}),
              .entryPoint = json.value("entry", "main"),
              .kind = json.value("kind", "app"),
              .defines = json.value("defines", Strings()),
              .includeDirectories = json.value("include_dirs", Strings()),
              .inputs = parseInputs(json.value("inputs", Json::object())),
              .flags = json.value("flags", Strings())};
  for (const Target target : {Target::Hlsl, Target::Msl, Target::Cuda}) {
    const std::string key(toString(target));
    if (json.contains(key)) entry.findings[target] = parseFinding(json[key]);
  }
  return entry;
}

}  // namespace

std::vector<Entry> parseList(const std::string& text, const std::string& name) {
  std::vector<Entry> entries;
  std::istringstream lines(text);
  size_t number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    try {
      entries.push_back(parseEntry(Json::parse(line)));
    } catch (const std::exception& error) {
      throw std::runtime_error(fmt::format("{}:{}: {}", name, number, error.what()));
    }
  }
  return entries;
}

std::string toLines(const std::vector<Entry>& entries) {
  std::string lines;
  for (const Entry& entry : entries) {
    Json json = {{"repo", entry.repository}, {"commit", entry.commit},   {"path", entry.path},
                 {"lang", entry.language},   {"stage", entry.stage},     {"entry", entry.entryPoint},
                 {"kind", entry.kind},       {"defines", entry.defines}, {"include_dirs", entry.includeDirectories}};
    if (const Json inputs = inputsJson(entry.inputs); !inputs.empty()) json["inputs"] = inputs;
    if (!entry.flags.empty()) json["flags"] = entry.flags;
    for (const auto& [target, finding] : entry.findings) {
      json[std::string(toString(target))] = {{"verdict", std::string(toString(finding.verdict))},
                                             {"compiled", finding.wasCompiled},
                                             {"message", finding.message}};
    }
    lines += json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
  }
  return lines;
}

std::string_view toString(Verdict verdict) { return kVerdicts.at(static_cast<size_t>(verdict)); }

bool isFault(Verdict verdict) {
  using enum Verdict;
  return verdict == Crashed || verdict == DoesNotCompile || verdict == RunFailed || verdict == Differs;
}

}  // namespace shadeport::corpus
