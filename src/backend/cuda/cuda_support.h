#pragma once

#include <array>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace shadeport::backend {

/// A definition that an output may need, and those that must stand before it.
struct Snippet {
  std::string_view text;
  std::array<const Snippet*, 4> needs = {};
};

/// The first section of an output: what it has in place of headers, for images and for the types that CUDA lacks. Each
/// definition appears once, and only if it is used. None uses the operators and types that the dialect defines later.
class CudaSupport {
 public:
  void add(const std::string& text);
  void add(const Snippet& snippet);
  /// Declares the short names of C's integer types that the text has.
  void noteTypesIn(std::string_view text);
  std::string text() const;

 private:
  std::vector<std::string> definitions_;
  std::set<size_t> aliases_ = {0};
};

extern const Snippet kBitCast;
extern const Snippet kFloatToHalf;
extern const Snippet kHalfToFloat;

}  // namespace shadeport::backend
