// The reader lets a pointer be selected, kept in a variable, moved along its array (Add), compared (Eq, Ne),
// subtracted (Sub) or null (Constant). None of that is legal IR.
//
// Such a pointer has one of a few shapes: a global, and the members on the way into it. So it can be replaced by a
// tag, which says which shape, and by its array indices. Each load, store or atomic then branches on the tag.
#include <algorithm>
#include <set>

#include "ir/constant.h"
#include "ir/walk.h"
#include "spirv/reader/finish.h"

namespace shadeport::spirv {
namespace {

using namespace ir;

constexpr uint32_t kIndexed = UINT32_MAX;

struct Shape {
  Inst* root = nullptr;         ///< Null for the null pointer.
  std::vector<uint32_t> steps;  ///< A member's number, or kIndexed.

  bool operator<(const Shape& other) const {
    return order() != other.order() ? order() < other.order() : steps < other.steps;
  }
  uint32_t order() const { return root == nullptr ? 0 : root->id + 1; }
  size_t indexCount() const { return static_cast<size_t>(std::ranges::count(steps, kIndexed)); }
};

bool isPointer(const Inst* value) { return value->type->is(TypeKind::Pointer); }
bool isHolder(const Inst* value) { return isPointer(value) && value->pointee()->is(TypeKind::Pointer); }

bool isVariable(const Inst* value) {
  if (!isPointer(value)) return false;
  while (value->is(Op::Access)) value = value->operands[0];
  return value->is(Op::Select) || value->is(Op::Add) || value->is(Op::Load) || value->is(Op::Constant) ||
         value->is(Op::Call);
}

bool isComparison(const Inst* inst) {
  return (inst->is(Op::Eq) || inst->is(Op::Ne) || inst->is(Op::Sub)) && isPointer(inst->operands[0]);
}

/// The steps that an Access takes.
std::vector<uint32_t> stepsOf(const Inst* access) {
  std::vector<uint32_t> steps;
  const Type* type = access->operands[0]->pointee();
  for (const Inst* index : std::span(access->operands).subspan(1)) {
    steps.push_back(type->is(TypeKind::Struct) ? static_cast<uint32_t>(index->bits) : kIndexed);
    type = type->child(steps.back());
  }
  return steps;
}

Shape extended(Shape shape, const std::vector<uint32_t>& steps) {
  if (shape.root != nullptr) shape.steps.insert(shape.steps.end(), steps.begin(), steps.end());
  return shape;
}

/// The stride of the array that a shape in a buffer ends in; 0 if it ends in a member or has no layout.
uint32_t lastStride(const Shape& shape) {
  const Type* type = shape.root->pointee();
  const Layout* layout = &shape.root->global->layout;
  std::span steps(shape.steps);
  for (; type->is(TypeKind::Array) && !steps.empty(); type = type->element) steps = steps.subspan(1);
  uint32_t stride = 0;
  for (const uint32_t step : steps) {
    stride = step == kIndexed ? layout->stride : 0;
    if (!layout->children.empty()) layout = &layout->children[step == kIndexed ? 0 : step];
  }
  return stride;
}

class Resolver {
 public:
  explicit Resolver(Module& module) : module_(module) { tagOf({}); }

  void run() {
    findShapes();
    for (Inst* global : Operands(module_.globals)) {
      if (isHolder(global)) declareGlobal(global);
    }
    std::erase_if(module_.globals, isHolder);
    rewrite(module_, [&](Builder& b, Inst* inst) { return replace(b, inst); });
  }

 private:
  /// A pointer as numbers. Its indices count from the innermost, as those are the ones that all its shapes share.
  struct Resolved {
    std::map<uint32_t, Shape> shapeByTag;
    Inst* tag = nullptr;
    Operands indices;
  };

  struct Holder {
    std::set<Shape> shapes;
    Inst* tag = nullptr;  ///< Null if there is one shape.
    Operands indices;
  };

  const std::set<Shape>& shapesOf(Inst* pointer) {
    const auto [entry, isNew] = shapes_.try_emplace(pointer);
    std::set<Shape>& shapes = entry->second;
    if (!isNew) return shapes;
    switch (pointer->op) {
      case Op::Global: return shapes = {{pointer}};
      case Op::Constant: return shapes = {{}};
      case Op::Add: return shapes = shapesOf(pointer->operands[0]);
      case Op::Load: return shapes = holders_[pointer->operands[0]].shapes;
      case Op::Access:
        for (const Shape& shape : shapesOf(pointer->operands[0])) shapes.insert(extended(shape, stepsOf(pointer)));
        return shapes;
      case Op::Select:
        shapes = shapesOf(pointer->operands[1]);
        shapes.merge(std::set(shapesOf(pointer->operands[2])));
        return shapes;
      default: refuse(pointer->location, "a variable pointer to anything but a buffer or shared memory");
    }
  }

  void findShapes() {
    for (bool grew = true; grew;) {
      grew = false;
      shapes_.clear();
      const auto note = [&](Inst* inst) {
        const bool isAssignment = inst->is(Op::Store) ? isHolder(inst->operands[0]) : isHolder(inst);
        if (!isAssignment || inst->operands.empty()) return;
        if (inst->is(Op::Access)) refuse(inst->location, "an array or struct that holds pointers");
        Holder& holder = holders_[inst->is(Op::Store) ? inst->operands[0] : inst];
        for (const Shape& shape : shapesOf(inst->operands.back())) grew |= holder.shapes.insert(shape).second;
      };
      std::ranges::for_each(module_.globals, note);
      forEachInst(module_, note);
    }
  }

  uint32_t tagOf(const Shape& shape) { return tags_.try_emplace(shape, tags_.size()).first->second; }

  template <typename Declare>
  void declare(const Inst* variable, const Declare& declareOne) {
    Holder& holder = holders_[variable];
    const std::string name = variable->name.empty() ? "pointer" : variable->name;
    if (holder.shapes.size() > 1) holder.tag = declareOne(name + "_target");
    for (const Shape& shape : holder.shapes) {
      while (holder.indices.size() < shape.indexCount()) holder.indices.push_back(declareOne(name + "_index"));
    }
  }

  void declareGlobal(const Inst* global) {
    declare(global, [&](const std::string& name) {
      Inst* number = module_.addGlobal(name, Space::Private, module_.types.u32(), {}, global->location);
      number->operands = {module_.zero(module_.types.u32())};
      return number;
    });
    Inst* tag = holders_[global].tag;
    if (tag == nullptr || global->operands.empty()) return;
    tag->operands = {module_.scalarConstant(module_.types.u32(), tagOf(*shapesOf(global->operands[0]).begin()))};
  }

  static Inst* index(Builder& b, const Resolved& pointer, size_t place) {
    return place < pointer.indices.size() ? pointer.indices[place] : b.u32(0);
  }

  /// An Access changes a pointer's shapes but not its tag, which must then be renumbered before it meets another.
  Inst* commonTag(Builder& b, const Resolved& pointer) {
    const auto isCommon = [&](const auto& entry) { return tagOf(entry.second) == entry.first; };
    if (std::ranges::all_of(pointer.shapeByTag, isCommon)) return pointer.tag;
    Inst* tag = nullptr;
    for (const auto& [own, shape] : pointer.shapeByTag) {
      Inst* common = b.u32(tagOf(shape));
      tag = tag == nullptr ? common : b.select(b.op(Op::Eq, {pointer.tag, b.u32(own)}), common, tag);
    }
    return tag;
  }

  Resolved withShapesOf(Builder& b, Inst* pointer) {
    Resolved resolved;
    for (const Shape& shape : shapesOf(pointer)) resolved.shapeByTag[tagOf(shape)] = shape;
    resolved.tag = b.u32(resolved.shapeByTag.empty() ? 0 : resolved.shapeByTag.begin()->first);
    return resolved;
  }

  Resolved resolve(Builder& b, Inst* pointer) {
    if (const auto known = resolved_.find(pointer); known != resolved_.end()) return known->second;
    const Operands& in = pointer->operands;
    if (pointer->is(Op::Access)) return resolveAccess(b, pointer);
    if (pointer->is(Op::Add)) return resolveStep(b, pointer);
    Resolved resolved = withShapesOf(b, pointer);
    if (pointer->is(Op::Load)) {
      const Holder& holder = holders_[in[0]];
      if (holder.tag != nullptr) resolved.tag = b.load(holder.tag);
      for (Inst* variable : holder.indices) resolved.indices.push_back(b.load(variable));
    } else if (pointer->is(Op::Select)) {
      const std::array sides = {resolve(b, in[1]), resolve(b, in[2])};
      const auto choose = [&](const Operands& two) {
        return two[0] == two[1] ? two[0] : b.select(in[0], two[0], two[1]);
      };
      resolved.tag = choose({commonTag(b, sides[0]), commonTag(b, sides[1])});
      for (size_t i = 0; i < std::max(sides[0].indices.size(), sides[1].indices.size()); ++i) {
        resolved.indices.push_back(choose({index(b, sides[0], i), index(b, sides[1], i)}));
      }
    }
    return resolved;
  }

  Resolved resolveAccess(Builder& b, Inst* access) {
    Resolved resolved = resolve(b, access->operands[0]);
    const std::vector<uint32_t> steps = stepsOf(access);
    for (auto& entry : resolved.shapeByTag) entry.second = extended(entry.second, steps);
    for (size_t i = 0; i < steps.size(); ++i) {
      if (steps[i] != kIndexed) continue;
      resolved.indices.insert(resolved.indices.begin(), b.convert(b.types().u32(), access->operands[i + 1]));
    }
    return resolved;
  }

  /// The literal is the stride that the pointer's type states, or 0.
  Resolved resolveStep(Builder& b, Inst* step) {
    Resolved resolved = resolve(b, step->operands[0]);
    for (const auto& [tag, shape] : resolved.shapeByTag) {
      if (shape.root == nullptr) continue;
      const bool isElement = !shape.steps.empty() && shape.steps.back() == kIndexed;
      const uint32_t stride = isElement ? lastStride(shape) : 0;
      if (!isElement || (stride != 0 && step->literals[0] != 0 && stride != step->literals[0])) {
        refuse(step->location, "moving a pointer other than along the array that it points into");
      }
    }
    if (resolved.indices.empty()) return resolved;
    Inst* distance = b.convert(b.types().u32(), b.bitcast(TypeKind::Int, step->operands[1]));
    resolved.indices[0] = b.add(resolved.indices[0], distance);
    return resolved;
  }

  Inst* assign(Builder& b, const Inst* variable, Inst* pointer) {
    const Holder& holder = holders_[variable];
    const Resolved resolved = resolve(b, pointer);
    if (holder.tag != nullptr) b.store(holder.tag, commonTag(b, resolved));
    for (size_t i = 0; i < holder.indices.size(); ++i) b.store(holder.indices[i], index(b, resolved, i));
    return b.boolean(true);
  }

  Inst* compare(Builder& b, const Inst* inst) {
    const std::array sides = {resolve(b, inst->operands[0]), resolve(b, inst->operands[1])};
    if (inst->is(Op::Sub)) {
      return b.convert(inst->type, b.bitcast(TypeKind::Int, b.sub(index(b, sides[0], 0), index(b, sides[1], 0))));
    }
    Inst* equal = b.op(Op::Eq, {commonTag(b, sides[0]), commonTag(b, sides[1])});
    for (size_t i = 0; i < std::max(sides[0].indices.size(), sides[1].indices.size()); ++i) {
      equal = b.bitAnd(equal, b.op(Op::Eq, {index(b, sides[0], i), index(b, sides[1], i)}));
    }
    return inst->is(Op::Eq) ? equal : b.invert(equal);
  }

  /// A copy of an operation on memory, for the case that its pointer has this shape.
  static Inst* operate(Builder& b, const Inst* inst, const Resolved& pointer, const Shape& shape) {
    Operands path;
    size_t indicesLeft = shape.indexCount();
    for (const uint32_t step : shape.steps)
      path.push_back(step == kIndexed ? pointer.indices[--indicesLeft] : b.u32(step));
    Operands operands = inst->operands;
    operands[0] = b.access(shape.root, path);
    const bool picksDescriptor =
        shape.root->type->space == Space::Storage && shape.root->pointee()->is(TypeKind::Array);
    if (picksDescriptor) operands[0]->flags |= kNonUniform;
    Inst* copy = b.emit(inst->op, inst->type, std::move(operands), inst->literals);
    copy->flags = inst->flags;
    return copy;
  }

  Inst* dispatch(Builder& b, const Inst* inst) {
    Resolved pointer = resolve(b, inst->operands[0]);
    std::erase_if(pointer.shapeByTag, [](const auto& entry) { return entry.second.root == nullptr; });
    const bool hasValue = !inst->type->is(TypeKind::Void);
    size_t left = pointer.shapeByTag.size();
    if (left == 0) return hasValue ? module_.zero(inst->type) : b.boolean(true);
    if (left == 1) return operate(b, inst, pointer, pointer.shapeByTag.begin()->second);
    Inst* result = hasValue ? b.var(inst->type, "") : nullptr;
    Builder rest = b;
    for (const auto& [tag, shape] : pointer.shapeByTag) {
      Builder arm = rest;
      if (--left > 0) {
        Inst* test = rest.ifElse(rest.op(Op::Eq, {pointer.tag, b.u32(tag)}));
        arm = b.in(test->bodies[0]);
        rest = b.in(test->bodies[1]);
      }
      Inst* value = operate(arm, inst, pointer, shape);
      if (hasValue) arm.store(result, value);
    }
    return hasValue ? b.load(result) : b.boolean(true);
  }

  // An instruction that replaces itself is dropped, and its users still name it.
  Inst* replace(Builder& b, Inst* inst) {
    if (isHolder(inst)) {
      if (!inst->is(Op::Var)) refuse(inst->location, "an array or struct that holds pointers");
      declare(inst, [&](const std::string& name) { return b.var(b.types().u32(), name); });
      if (!inst->operands.empty()) assign(b, inst, inst->operands[0]);
      return inst;
    }
    if (isVariable(inst)) {
      Resolved resolved = resolve(b, inst);
      resolved_[inst] = std::move(resolved);
      return inst;
    }
    if (inst->is(Op::Store) && isHolder(inst->operands[0])) return assign(b, inst->operands[0], inst->operands[1]);
    if (isComparison(inst)) return compare(b, inst);
    return !inst->operands.empty() && isVariable(inst->operands[0]) ? dispatch(b, inst) : nullptr;
  }

  Module& module_;
  std::map<const Inst*, std::set<Shape>> shapes_;
  std::map<const Inst*, Holder> holders_;
  std::map<const Inst*, Resolved> resolved_;
  std::map<Shape, uint32_t> tags_;
};

bool mayBeVariable(const Inst* value) {
  return isHolder(value) || value->type->space == Space::Storage || value->type->space == Space::Workgroup;
}

}  // namespace

void resolveVariablePointers(Module& module) {
  bool isNeeded = std::ranges::any_of(module.globals, isHolder);
  forEachInst(module, [&](const Inst* inst) {
    const auto holdsPointers = [](const Type* type) { return type->is(TypeKind::Pointer); };
    if (inst->type->isComposite() && contains(inst->type, holdsPointers)) {
      refuse(inst->location, "an array or struct that holds pointers");
    }
    isNeeded = isNeeded || isHolder(inst) || isVariable(inst) || isComparison(inst) ||
               std::ranges::any_of(inst->operands, isVariable);
  });
  if (!isNeeded) return;
  inlineAndDrop(module,
                [](const Inst* call) { return isPointer(call) || std::ranges::any_of(call->operands, mayBeVariable); });
  Resolver(module).run();
}

}  // namespace shadeport::spirv
