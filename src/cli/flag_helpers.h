#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace shadeport::cli {

/// An option that takes one value each time it is given.
inline CLI::Option* addRepeatable(CLI::App& app, const std::string& flags, const std::string& valueName,
                                  const std::function<void(const std::string&)>& take, const std::string& help) {
  const auto takeAll = [take](const CLI::results_t& values) {
    for (const std::string& value : values) take(value);
    return true;
  };
  return app.add_option(flags, takeAll, help)->type_name(valueName)->type_size(1)->take_all();
}

/// An option whose value is one of a few words. `take` gets the index of each word that is given.
inline CLI::Option* addChoice(CLI::App& app, const std::string& flags, const std::vector<std::string>& words,
                              const std::function<void(size_t)>& take, const std::string& help) {
  const std::string choices = CLI::detail::join(words, "|");
  const auto takeWord = [=](const std::string& word) {
    const auto found = std::find(words.begin(), words.end(), word);
    if (found == words.end()) throw CLI::ValidationError(flags, "'" + word + "' is not one of " + choices);
    take(static_cast<size_t>(found - words.begin()));
  };
  return addRepeatable(app, flags, choices, takeWord, help);
}

}  // namespace shadeport::cli
