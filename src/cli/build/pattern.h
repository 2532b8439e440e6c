#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

// Names with fields in braces, such as "{dir}/{name}.{ext}".
namespace shadeport::cli {

using Fields = std::map<std::string, std::string, std::less<>>;

/// Throws std::runtime_error for a brace that is not closed, or a field that is not among `names`.
void checkPattern(std::string_view pattern, const std::vector<std::string>& names);

/// A field that is empty or absent takes one separator away with it.
std::string fillPattern(std::string_view pattern, const Fields& fields);

}  // namespace shadeport::cli
