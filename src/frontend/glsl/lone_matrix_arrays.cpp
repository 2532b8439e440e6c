#include "frontend/glsl/lone_matrix_arrays.h"

#include <algorithm>
#include <set>
#include <vector>

#include "support/diagnostics.h"

namespace shadeport::frontend {
namespace {

bool isMatrixType(std::string_view name) {
  for (const std::string_view prefix : {"d", "f16", "f32", "f64"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  if (!name.starts_with("mat")) return false;
  const auto isSize = [&](size_t at) { return name[at] >= '2' && name[at] <= '4'; };
  return (name.size() == 4 && isSize(3)) || (name.size() == 6 && isSize(3) && name[4] == 'x' && isSize(5));
}

class LoneMatrixArrays {
 public:
  explicit LoneMatrixArrays(const Outline& code) : code_(code) {}

  void refuse() {
    for (size_t i = 0; i < code_.end(); ++i) {
      if (code_[i].text == "struct" && code_.markAt(i + 2) == '{') {
        struct_ = code_[i + 1].text;
        structEnd_ = code_.after(i + 2);
      }
      if (i == structEnd_ && holders_.contains(struct_)) takeDeclarators(i, {}, true);
      const bool isHolder = holders_.contains(code_[i].text);
      if (isHolder || isMatrixType(code_[i].text)) takeType(i, isHolder);
    }
  }

 private:
  /// Whether each dimension, from the outermost, may be 1.
  using Dimensions = std::vector<bool>;

  Dimensions dimensionsAt(size_t i) const {
    Dimensions dimensions;
    for (; code_.markAt(i) == '['; i = code_.after(i)) {
      const std::string_view size = code_[i + 1].text;
      dimensions.push_back(code_.markAt(i + 2) != ']' || size[0] < '2' || size[0] > '9');
    }
    return dimensions;
  }

  void takeType(size_t type, bool isHolder) {
    const size_t next = code_.afterSubscripts(type + 1);
    const Dimensions dimensions = dimensionsAt(type + 1);
    if (code_.markAt(next) != '(') return takeDeclarators(next, dimensions, isHolder);
    if (!isHolder && dimensions.size() > 1) refuseIfLone(next);
  }

  void takeDeclarators(size_t name, const Dimensions& ofType, bool isHolder) {
    for (; code_.isName(name) && code_.markAt(name + 1) != '('; ++name) {
      Dimensions dimensions = dimensionsAt(name + 1);
      dimensions.insert(dimensions.end(), ofType.begin(), ofType.end());
      const size_t outer = std::max<size_t>(dimensions.size(), 1) - 1;
      dimensions.resize(outer);
      const size_t next = code_.afterSubscripts(name + 1);
      if (isHolder || std::ranges::count(dimensions, true) > 0) {
        if (name < structEnd_) holders_.insert(struct_);
        if (code_.markAt(next) == '=') checkList(next + 1, isHolder ? code_.end() : outer);
      }
      name = code_.endOfItem(next);
      // In a list of parameters a type comes next.
      if (code_.markAt(name) != ',' || code_.isName(code_.afterSubscripts(name + 2))) return;
    }
  }

  void checkList(size_t open, size_t levels) const {
    if (levels == 0 || code_.markAt(open) != '{') return;
    refuseIfLone(open);
    for (size_t before = open; before == open || code_.markAt(before) == ','; before = code_.endOfItem(before + 1)) {
      checkList(before + 1, levels - 1);
    }
  }

  void refuseIfLone(size_t open) const {
    const size_t last = code_.endOfItem(open + 1);
    const bool isLone = closes(code_.markAt(last)) || closes(code_.markAt(last + 1));
    if (!isLone || !code_.boundOf(open + 1, last)) return;
    throw CompileError(code_[open].position.location,
                       "glslang gets the numbers wrong in a constant array that holds just one array of matrices; drop "
                       "the outer array, or assign to its element");
  }

  const Outline& code_;
  std::set<std::string_view> holders_;  ///< The structs that may hold such an array.
  std::string_view struct_;
  size_t structEnd_ = 0;
};

}  // namespace

void refuseLoneMatrixArrays(const Outline& code) { LoneMatrixArrays(code).refuse(); }

}  // namespace shadeport::frontend
