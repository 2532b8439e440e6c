#pragma once

#include <array>
#include <functional>
#include <set>
#include <string>
#include <string_view>

namespace shadeport::backend {

/// A definition that an output may need, and those that must stand before it.
struct Snippet {
  std::string_view text;
  std::array<const Snippet*, 4> needs = {};
};

/// The definitions at the top of an output. Each appears once, and only if it is used.
class CudaSupport {
 public:
  explicit CudaSupport(std::function<void(const std::string&)> define) : define_(std::move(define)) {}

  void add(const std::string& text);
  void add(const Snippet& snippet);
  /// Declares the short names of C's integer types that the text has.
  void noteTypesIn(std::string_view text);
  std::string typeAliases() const;

 private:
  std::function<void(const std::string&)> define_;
  std::set<size_t> aliases_ = {0};
};

extern const Snippet kBitCast;
extern const Snippet kFloatToHalf;
extern const Snippet kHalfToFloat;

}  // namespace shadeport::backend
