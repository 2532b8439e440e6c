#include "cli/build/manifest_values.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/printable.h"

namespace shadeport::cli::values {
namespace {

bool hasControlCharacter(const std::string& text) {
  return printable(text) != text || text.find('\t') != std::string::npos;
}

}  // namespace

Place placeOf(const toml::source_region& source) { return {source.begin.line, source.begin.column}; }

void fail(const toml::node& node, std::string message) { throw Fault{placeOf(node.source()), std::move(message)}; }

std::vector<Entry> entriesOf(const toml::table& table) {
  std::vector<Entry> entries;
  for (const auto& [key, value] : table) entries.push_back({std::string(key.str()), placeOf(key.source()), &value});
  std::ranges::sort(entries, {}, [](const Entry& entry) { return std::pair(entry.place.line, entry.place.column); });
  return entries;
}

const toml::table& tableOf(const toml::node& node, std::string_view example) {
  if (!node.is_table()) fail(node, fmt::format("expected a table, such as {}", example));
  return *node.as_table();
}

std::vector<const toml::node*> itemsOf(const toml::node& node) {
  if (!node.is_array()) return {&node};
  std::vector<const toml::node*> items;
  for (const toml::node& item : *node.as_array()) items.push_back(&item);
  return items;
}

std::string textOf(const toml::node& node) {
  if (node.is_string()) return node.as_string()->get();
  if (node.is_integer()) return std::to_string(node.as_integer()->get());
  if (node.is_boolean()) return node.as_boolean()->get() ? "true" : "false";
  if (!node.is_floating_point()) fail(node, "expected a string or a number");
  const std::string number = fmt::format("{}", node.as_floating_point()->get());
  return number.find_first_of(".en") == std::string::npos ? number + ".0" : number;
}

bool switchOf(const toml::node& node) {
  if (!node.is_boolean()) fail(node, "expected true or false, without quotes");
  return node.as_boolean()->get();
}

PlacedText pathOf(const toml::node& node) {
  if (!node.is_string() || node.as_string()->get().empty()) fail(node, "expected a path in quotes");
  std::string path = node.as_string()->get();
  if (hasControlCharacter(path)) fail(node, "this path holds a control character; write / in place of \\");
  std::ranges::replace(path, '\\', '/');
  return {path, placeOf(node.source())};
}

MacroValue macroValueOf(const toml::node& node) {
  if (node.is_boolean()) return switchOf(node) ? MacroValue("") : std::nullopt;
  const std::string text = textOf(node);
  if (text.empty() || hasControlCharacter(text)) fail(node, "expected a value on one line, or true or false");
  return text;
}

void flatten(const toml::node& node, const std::string& prefix, std::vector<std::string>& values) {
  if (!node.is_table()) return values.push_back(prefix + (prefix.empty() ? "" : "=") + textOf(node));
  for (const Entry& entry : entriesOf(*node.as_table())) {
    // An unquoted SET.BINDING arrives as two keys.
    const char* const joint = prefix.empty() ? "" : prefix.find(':') == std::string::npos ? ":" : ".";
    flatten(*entry.value, prefix + joint + entry.key, values);
  }
}

}  // namespace shadeport::cli::values
