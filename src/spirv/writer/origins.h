#pragma once

#include <cstdint>
#include <set>
#include <unordered_map>
#include <vector>

#include "ir/module.h"

namespace shadeport::spirv::writer {

/// True for an image, a sampler or a pointer, and for a struct or array with one inside.
bool holdsResources(const ir::Type* type);
inline bool isResource(const ir::Type* type) { return type->isHandle() || type->is(ir::TypeKind::Pointer); }

/// True for a resource that is worked out from the one in its first operand, such as an element of an array.
bool isDerived(const ir::Inst* value);
/// True for a resource that comes out of a variable, a composite or a choice.
bool isStored(const ir::Inst* value);

/// A place in a global that a resource can stand for. An image or sampler is what is loaded from there.
struct Origin {
  static constexpr uint32_t kAnyElement = UINT32_MAX;

  ir::Inst* global = nullptr;
  std::vector<uint32_t> path;  ///< Members by their index, and elements of arrays as `kAnyElement`.

  bool operator==(const Origin&) const = default;
};

/// Finds what each resource may be, whatever the order of the assignments. Members of structs are told apart, and
/// elements of arrays are not. No function's signature may hold a resource.
class Origins {
 public:
  using Tags = std::set<uint32_t>;

  explicit Origins(const ir::Module& module);

  /// Every origin; a tag is an index into these.
  const std::vector<Origin>& all() const { return origins_; }
  /// The tags of a resource. One that leads straight to a global has exactly one.
  Tags of(ir::Inst* resource);

 private:
  using Leaves = std::vector<Tags>;  ///< One for each resource in a type.

  uint32_t tagOf(const Origin& origin);
  Leaves leavesOf(ir::Inst* value);
  void flow(const Leaves& from, ir::Inst* into, size_t offset = 0);
  void flowPart(ir::Inst* whole, size_t offset, ir::Inst* part);
  void visit(ir::Inst* inst);

  std::vector<Origin> origins_;
  std::unordered_map<const ir::Inst*, Leaves> leaves_;  ///< Of values, and of what variables hold.
  bool changed_ = true;
};

}  // namespace shadeport::spirv::writer
