#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace shadeport::hlsl {

/// Finds, among the names that it is shown, the one that a misspelt name most likely meant.
class Suggestion {
 public:
  explicit Suggestion(std::string_view written);

  void consider(std::string_view name);
  /// "; did you mean 'name'?", or nothing when no name was close.
  std::string text() const;

 private:
  std::string written_;
  std::string best_;
  size_t bestDistance_;
};

/// The pieces of `text` between separators, without the spaces around them. Empty text has none.
std::vector<std::string_view> split(std::string_view text, char separator);

/// True if `word` is one of the space-separated `words`.
bool isOneOf(std::string_view word, std::string_view words);

}  // namespace shadeport::hlsl
