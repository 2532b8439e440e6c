#pragma once

#include <toml++/toml.h>

#include <string>
#include <string_view>
#include <vector>

#include "cli/build/manifest.h"

// A manifest's values from TOML's. Each function throws Fault for a value of the wrong kind.
namespace shadeport::cli::values {

struct Fault {
  Place place;
  std::string message;
};

struct Entry {
  std::string key;
  Place place;
  const toml::node* value = nullptr;
};

Place placeOf(const toml::source_region& source);
[[noreturn]] void fail(const toml::node& node, std::string message);

/// As the file has them; toml++ sorts them by name.
std::vector<Entry> entriesOf(const toml::table& table);
const toml::table& tableOf(const toml::node& node, std::string_view example);
/// One value stands for a list of one.
std::vector<const toml::node*> itemsOf(const toml::node& node);
std::string textOf(const toml::node& node);
bool switchOf(const toml::node& node);
PlacedText pathOf(const toml::node& node);
MacroValue macroValueOf(const toml::node& node);
/// `{ msl = { weights = 4 } }` gives "msl:weights=4".
void flatten(const toml::node& node, const std::string& prefix, std::vector<std::string>& values);

}  // namespace shadeport::cli::values
