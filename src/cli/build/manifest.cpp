#include "cli/build/manifest.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "cli/build/manifest_values.h"
#include "cli/build/pattern.h"
#include "cli/words.h"
#include "support/text.h"

namespace shadeport::cli {
namespace {

using namespace values;

constexpr int64_t kVersion = 1;

struct Alias {
  std::string_view key;
  std::string_view meaning;
};

/// The keys whose flags are named in the singular.
constexpr Alias kListKeys[] = {
    {"targets", "target"}, {"entries", "entry"}, {"defines", "define"}, {"include-dirs", "include"}};

/// What people guess, and no count of letters would lead to.
constexpr Alias kGuesses[] = {
    {"sources", "files"},
    {"source", "files"},
    {"src", "files"},
    {"input", "files"},
    {"inputs", "files"},
    {"glob", "files"},
    {"path", "files"},
    {"paths", "files"},
    {"macros", "defines"},
    {"variants", "permutations"},
    {"entry_point", "entries"},
    {"entry_points", "entries"},
    {"includes", "include-dirs"},
    {"include_paths", "include-dirs"},
    {"include_directories", "include-dirs"},
    {"ignore", "exclude"},
    {"reflection", "reflect"},
    {"profile", "shader-model"},
    {"tessellation", "pair"},
    {"out_dir", "output-dir"},
    {"outdir", "output-dir"},
};

const std::vector<std::string> kTopKeys = {"version", "output-dir", "defaults", "shader"};
const std::vector<std::string> kPatternKeys = {"output", "reflect", "embed", "header", "symbol", "pair"};
const std::vector<std::string> kOwnKeys = {"files", "exclude", "permutations", "skip", "werror", "warnings"};

class Reader {
 public:
  Reader(Manifest& manifest, FlagParser& parser) : manifest_(manifest), parser_(parser) {
    keys_ = kOwnKeys;
    keys_.insert(keys_.end(), kPatternKeys.begin(), kPatternKeys.end());
    for (const Alias& alias : kListKeys) keys_.emplace_back(alias.key);
    for (const Flag& flag : parser.flags()) keys_.push_back(flag.name);
  }

  void read(const toml::table& root) {
    const toml::node* version = root.get("version");
    if (version == nullptr) report({{}, fmt::format("a manifest starts with 'version = {}'", kVersion)});
    if (version != nullptr && version->value_exact<int64_t>() != kVersion) {
      // Another version's keys would only make noise.
      return report({placeOf(version->source()),
                     fmt::format("this Shadeport reads manifests with 'version = {}', and no other", kVersion)});
    }
    ShaderTable defaults;
    if (const toml::node* node = root.get("defaults"))
      trying([&] { readTable(tableOf(*node, "[defaults]"), defaults); });
    for (const Entry& entry : entriesOf(root)) trying([&] { readTopKey(entry, defaults); });
    if (manifest_.shaders.empty() && manifest_.faults.empty()) {
      report({{}, "there is nothing to build; add [[shader]], and under it files = [\"*.comp\"]"});
    }
    std::ranges::stable_sort(manifest_.faults, {}, &Diagnostic::line);
  }

 private:
  void report(const Fault& fault) { manifest_.faults.push_back(manifest_.errorAt(fault.place, fault.message)); }

  template <typename Step>
  void trying(const Step& step) {
    try {
      step();
    } catch (const Fault& fault) {
      report(fault);
    }
  }

  [[noreturn]] void failForKey(const Entry& entry, bool isAtTop) const {
    const Alias* guess = std::ranges::find(kGuesses, plainName(toLower(entry.key)), &Alias::key);
    const std::string meant = guess != std::end(kGuesses) ? std::string(guess->meaning) : entry.key;
    const std::vector<std::string>& here = isAtTop ? kTopKeys : keys_;
    std::string advice = suggestion(meant, here);
    if (std::ranges::count(isAtTop ? keys_ : kTopKeys, meant) > 0 && meant != "output") {
      advice = fmt::format("; '{}' belongs {}", meant,
                           isAtTop ? "under [defaults] or [[shader]]" : "at the top, above all tables");
    }
    throw Fault{entry.place, fmt::format("unknown key '{}'{}", entry.key,
                                         advice.empty() ? "; shadeport build --help lists the keys" : advice)};
  }

  void readTopKey(const Entry& entry, const ShaderTable& defaults) {
    if (std::ranges::count(kTopKeys, entry.key) == 0) failForKey(entry, true);
    if (entry.key == "output-dir") manifest_.outputFolder = pathOf(*entry.value).text;
    if (entry.key != "shader") return;
    if (!entry.value->is_array_of_tables()) fail(*entry.value, "write [[shader]], with two brackets");
    for (const toml::node* node : itemsOf(*entry.value)) {
      ShaderTable& shader = manifest_.shaders.emplace_back(defaults);
      const size_t faults = manifest_.faults.size();
      shader.place = placeOf(node->source());
      readTable(*node->as_table(), shader);
      if (faults == manifest_.faults.size()) trying([&] { checkWhole(shader); });
    }
  }

  void readTable(const toml::table& table, ShaderTable& shader) {
    for (const Entry& entry : entriesOf(table)) trying([&] { readKey(entry, shader); });
  }

  void readKey(const Entry& entry, ShaderTable& shader) {
    const toml::node& value = *entry.value;
    if (entry.key == "files" || entry.key == "exclude") {
      if (entry.key == "files") shader.files.clear();
      for (const toml::node* item : itemsOf(value))
        (entry.key == "files" ? shader.files : shader.exclude).push_back(pathOf(*item));
    } else if (entry.key == "permutations") {
      readPermutations(value, shader);
    } else if (entry.key == "skip") {
      for (const toml::node* item : itemsOf(value)) {
        auto& combination = shader.skip.emplace_back();
        for (const Entry& macro : entriesOf(tableOf(*item, "{ TILE = 8, FAST = true }"))) {
          combination[macro.key] = macroValueOf(*macro.value);
        }
      }
    } else if (entry.key == "werror") {
      shader.warnings.emplace_back(switchOf(value) ? "error" : "no-error");
    } else if (entry.key == "warnings") {
      for (const toml::node* item : itemsOf(value)) {
        blaming(*item, [&] { Warnings().set(shader.warnings.emplace_back(textOf(*item))); });
      }
    } else if (std::ranges::count(kPatternKeys, entry.key) > 0) {
      readPattern(entry, shader);
    } else {
      readFlag(entry, shader);
    }
  }

  template <typename Step>
  static void blaming(const toml::node& node, const Step& step) {
    try {
      step();
    } catch (const std::runtime_error& error) {
      // CLI11 starts with the flag's names, and the place says as much.
      const std::string message = error.what();
      const size_t colon = message.starts_with('-') ? message.find(": ") : std::string::npos;
      fail(node, colon == std::string::npos ? message : message.substr(colon + 2));
    }
  }

  static void readPermutations(const toml::node& node, ShaderTable& shader) {
    for (const Entry& entry : entriesOf(tableOf(node, "{ TILE = [8, 16] }"))) {
      if (plainName(entry.key) != entry.key) throw Fault{entry.place, "expected a macro's name"};
      Axis axis{entry.key};
      for (const toml::node* item : itemsOf(*entry.value)) {
        if (std::ranges::count(axis.values, macroValueOf(*item)) > 0) fail(*item, "this value is listed twice");
        axis.values.push_back(macroValueOf(*item));
      }
      if (axis.values.empty()) fail(*entry.value, "expected at least one value");
      std::erase_if(shader.permutations, [&](const Axis& other) { return other.macro == axis.macro; });
      shader.permutations.push_back(std::move(axis));
    }
  }

  static void readPattern(const Entry& entry, ShaderTable& shader) {
    const toml::node& value = *entry.value;
    if (value.is_boolean() && !switchOf(value)) {
      shader.patterns.erase(entry.key);
    } else if (value.is_boolean() && entry.key != "pair") {
      shader.patterns[entry.key] = {"", placeOf(value.source())};
    } else {
      if (!value.is_string() && entry.key == "pair")
        fail(value, "expected the other stage, such as \"{dir}/{stem}.tese\"");
      shader.patterns[entry.key] = pathOf(value);
    }
  }

  void readFlag(const Entry& entry, ShaderTable& shader) {
    const Alias* list = std::ranges::find(kListKeys, entry.key, &Alias::key);
    const std::string name = list != std::end(kListKeys) ? std::string(list->meaning) : entry.key;
    const auto flag = std::ranges::find(parser_.flags(), name, &Flag::name);
    if (flag == parser_.flags().end()) failForKey(entry, false);
    const auto remove = [&](const auto& matches) {
      std::erase_if(shader.settings, [&](const Setting& each) { return each.flag == name && matches(each); });
    };
    const auto any = [](const Setting& /*setting*/) { return true; };
    std::vector<Setting> settings;
    if (flag->valueName.empty()) {
      if (switchOf(*entry.value)) settings.push_back({name});
    } else if (name == "define" && entry.value->is_table()) {
      for (const Entry& macro : entriesOf(*entry.value->as_table())) {
        remove([&](const Setting& each) { return nameIn(each) == macro.key; });
        if (macro.value->is_boolean() && !switchOf(*macro.value)) continue;
        addChecked(*macro.value, {name, macro.key + '=' + (macro.value->is_boolean() ? "1" : textOf(*macro.value))},
                   settings);
      }
      return overlay(shader.settings, settings);
    } else {
      for (const toml::node* item : itemsOf(*entry.value)) {
        std::vector<std::string> values;
        flatten(*item, "", values);
        if (flag->valueName == "DIR") values = {pathOf(*item).text};
        for (const std::string& value : values) addChecked(*item, {name, value}, settings);
      }
    }
    if (settings.empty()) remove(any);
    overlay(shader.settings, settings);
  }

  void addChecked(const toml::node& node, const Setting& setting, std::vector<Setting>& settings) {
    blaming(node, [&] { parser_.parse(argumentsOf({setting})); });
    settings.push_back(setting);
  }

  /// What only the defaults and the table together can tell.
  static void checkWhole(const ShaderTable& shader) {
    if (shader.files.empty()) throw Fault{shader.place, "this [[shader]] needs files, such as files = [\"*.comp\"]"};
    std::vector<std::string> macros;
    for (const Axis& axis : shader.permutations) macros.push_back(axis.macro);
    for (const auto& [key, pattern] : shader.patterns) {
      std::vector<std::string> names = {"dir", "name", "stem"};
      if (key != "pair") {
        names.insert(names.end(), {"variant", "pair"});
        names.insert(names.end(), macros.begin(), macros.end());
      }
      if (key != "pair" && key != "symbol") names.insert(names.end(), {"entry", "target", "ext"});
      try {
        checkPattern(pattern.text, names);
      } catch (const std::runtime_error& error) {
        throw Fault{pattern.place, error.what()};
      }
    }
    for (const auto& combination : shader.skip) {
      for (const auto& [macro, value] : combination) {
        const auto axis = std::ranges::find(shader.permutations, macro, &Axis::macro);
        if (axis != shader.permutations.end() && std::ranges::count(axis->values, value) > 0) continue;
        throw Fault{shader.place, fmt::format("'skip' has a value of '{}' that 'permutations' has not", macro)};
      }
    }
  }

  Manifest& manifest_;
  FlagParser& parser_;
  std::vector<std::string> keys_;
};

}  // namespace

Diagnostic Manifest::errorAt(Place place, const std::string& message) const {
  std::string_view rest = text;
  if (rest.starts_with("\xEF\xBB\xBF")) rest.remove_prefix(3);
  for (uint32_t line = 1; line < place.line; ++line) rest.remove_prefix(rest.find('\n') + 1);
  rest = rest.substr(0, rest.find_first_of("\r\n"));
  uint32_t column = 0;
  for (uint32_t characters = 0; column < rest.size(); ++column) {
    if ((rest[column] & 0xC0) != 0x80 && ++characters >= place.column) break;
  }
  return {Severity::Error, path, std::max(place.line, 1U), column + 1, message, std::string(rest)};
}

Manifest readManifest(const std::string& path, std::string text, FlagParser& parser) {
  Manifest manifest{path, std::move(text)};
  if (manifest.text.find('\0') != std::string::npos) {
    manifest.faults.push_back({.file = path, .message = "this file is UTF-16 or binary; save it as UTF-8"});
    return manifest;
  }
  try {
    Reader(manifest, parser).read(toml::parse(manifest.text));
  } catch (const toml::parse_error& error) {
    std::string message(error.description());
    if (message.find("escape sequence") != std::string::npos) message += "; in a path, write / in place of \\";
    if (message.find("utf-8") != std::string::npos) message += "; save the file as UTF-8";
    manifest.faults.push_back(manifest.errorAt(placeOf(error.source()), message));
  }
  return manifest;
}

Manifest glanceAtManifest(const std::string& path, std::string text) {
  Manifest manifest{path, std::move(text)};
  try {
    // The line's end stays, lest half of a CRLF be left.
    const size_t table = std::min(manifest.text.find("\n["), manifest.text.size());
    const toml::table top = toml::parse(std::string_view(manifest.text).substr(0, table + 1));
    manifest.outputFolder = top["output-dir"].value<std::string>().value_or(manifest.outputFolder);
    std::ranges::replace(manifest.outputFolder, '\\', '/');
  } catch (const toml::parse_error&) {
    // readManifest will say where.
  }
  return manifest;
}

}  // namespace shadeport::cli
