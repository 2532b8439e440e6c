#include "spirv/writer/resources.h"

#include <algorithm>

#include "ir/walk.h"
#include "spirv/writer/descriptor_arrays.h"
#include "spirv/writer/origins.h"
#include "support/diagnostics.h"

namespace shadeport::spirv::writer {
namespace {

using namespace ir;

/// True if the operand is copied somewhere, not used as a resource.
bool isKept(const Inst* user, size_t index) {
  if (user->is(Op::Store)) return index == 1;
  return user->is(Op::Var) || user->is(Op::Construct) || user->is(Op::Insert) || user->is(Op::Select);
}

/// A stored resource that `value` is, or is derived from.
Inst* storedSource(Inst* value) {
  if (isStored(value)) return value;
  if (!isDerived(value)) return nullptr;
  for (Inst* operand : value->operands) {
    if (Inst* source = storedSource(operand)) return source;
  }
  return nullptr;
}

/// Copies what is derived from `source`, for `resource` in its place.
Inst* substitute(Builder& b, Inst* value, const Inst* source, Inst* resource) {
  if (value == source) return resource;
  if (!isDerived(value)) return value;
  Operands operands = value->operands;
  for (Inst*& operand : operands) operand = substitute(b, operand, source, resource);
  if (operands == value->operands) return value;
  Inst* copy = b.emit(value->op, value->type, operands, value->literals);
  copy->flags = value->flags;
  return copy;
}

class Resolver {
 public:
  explicit Resolver(Module& module) : module_(module), types_(module.types), origins_(module) {}

  void run() {
    surveyIndices();
    rewrite(module_, [&](Builder& b, Inst* inst) { return isDerived(inst) ? nullptr : resolve(b, inst); });
    // Until here types had to tell resources from the numbers that stand for them.
    std::vector<std::pair<Inst*, const Type*>> retyped;
    const auto retype = [&](Inst* inst) {
      if (const Type* type = finalType(inst); type != inst->type) retyped.emplace_back(inst, type);
    };
    std::ranges::for_each(module_.globals, retype);
    forEachInst(module_, retype);
    for (const auto& [inst, type] : retyped) inst->type = type;
    for (Inst* global : module_.globals) encodeConstants(global);
    forEachInst(module_, [&](Inst* inst) {
      encodeConstants(inst);
      // An image that was kept as a value is now a load from its declaration, and an atomic needs the pointer.
      if (inst->is(Op::ImageTexel) && inst->operands[0]->is(Op::Load))
        inst->operands[0] = inst->operands[0]->operands[0];
    });
  }

 private:
  /// Finds how many indices a key needs room for, and which of them may differ between lanes.
  void surveyIndices() {
    std::set<uint32_t> seen;
    size_t mostIndices = 0;
    forEachInst(module_, [&](const Inst* inst) {
      for (size_t i = 0; i < inst->operands.size(); ++i) {
        Inst* kept = inst->operands[i];
        if (!isKept(inst, i) || !isDerived(kept)) continue;
        for (const uint32_t tag : origins_.of(kept)) {
          mostIndices =
              std::max<size_t>(mostIndices, std::ranges::count(origins_.all()[tag].path, Origin::kAnyElement));
          // Lanes that take different branches can hold different elements, though each index is uniform.
          if (!seen.insert(tag).second || isNonUniform(kept->is(Op::Load) ? kept->operands[0] : kept))
            nonUniform_.insert(tag);
        }
      }
    });
    const auto words = static_cast<uint32_t>(mostIndices + 1);
    keyType_ = words <= 4 ? types_.vector(types_.u32(), words) : types_.array(types_.u32(), words);
  }

  /// Gives null where the instruction stays.
  Inst* resolve(Builder& b, Inst* inst) {
    for (size_t i = 0; i < inst->operands.size(); ++i) {
      Inst* source = storedSource(inst->operands[i]);
      if (source == nullptr || isKept(inst, i)) continue;
      return forEachOrigin(b, source, inst->type,
                           [&](Builder& arm, Inst* resource) { return copyUse(arm, inst, source, resource); });
    }
    for (size_t i = 0; i < inst->operands.size(); ++i) {
      if (isKept(inst, i) && isResource(inst->operands[i]->type)) inst->operands[i] = keyOf(b, inst->operands[i]);
    }
    return nullptr;
  }

  Inst* copyUse(Builder& b, const Inst* use, const Inst* source, Inst* resource) {
    Inst* copy = module_.create(use->op, use->type, use->operands, use->location);
    copy->flags = use->flags;
    copy->literals = use->literals;
    copy->callee = use->callee;
    for (Inst*& operand : copy->operands) operand = substitute(b, operand, source, resource);
    // A sampler may be stored as well as the image.
    Inst* resolved = resolve(b, copy);
    return resolved != nullptr ? resolved : b.append(copy);
  }

  /// Gives what `use` makes of whichever resource `source` stands for.
  template <typename Use>
  Inst* forEachOrigin(Builder& b, Inst* source, const Type* resultType, const Use& use) {
    const Origins::Tags tags = origins_.of(source);
    if (tags.empty()) throw CompileError(b.location, "this resource is used, but nothing is ever assigned to it");
    if (tags.size() == 1) return use(b, decode(b, source, *tags.begin()));

    Inst* result = resultType->is(TypeKind::Void) ? nullptr : b.var(resultType, "");
    std::vector<std::vector<uint64_t>> labels;
    for (const uint32_t tag : tags) labels.push_back({tag});
    labels.pop_back();
    Inst* choice = b.switchOn(wordOf(b, source, 0), labels);
    auto body = choice->bodies.begin();
    for (const uint32_t tag : tags) {
      Builder arm = b.in(*body++);
      Inst* value = use(arm, decode(arm, source, tag));
      if (result != nullptr) arm.store(result, value);
    }
    return result != nullptr ? b.load(result) : choice;
  }

  /// `key` still has the type of its resource, so this states its own.
  Inst* wordOf(Builder& b, Inst* key, uint32_t index) {
    return keyType_->isScalar() ? key : b.emit(Op::Extract, types_.u32(), {key}, {index});
  }

  Inst* decode(Builder& b, Inst* key, uint32_t tag) {
    const Origin origin = origins_.all()[tag];
    Operands indices;
    uint32_t word = 0;
    for (const uint32_t step : origin.path)
      indices.push_back(step == Origin::kAnyElement ? wordOf(b, key, ++word) : b.u32(step));
    Inst* pointer = b.access(origin.global, indices);
    if (word != 0 && nonUniform_.contains(tag)) pointer->flags |= kNonUniform;
    return key->type->isHandle() ? b.load(pointer) : pointer;
  }

  Inst* keyOf(Builder& b, Inst* resource) {
    Inst* source = storedSource(resource);
    if (source == resource) return resource;
    if (source != nullptr) {
      return forEachOrigin(b, source, keyType_, [&](Builder& arm, Inst* base) {
        return keyOf(arm, substitute(arm, resource, source, base));
      });
    }
    const uint32_t tag = *origins_.of(resource).begin();
    const Operands path = pathOf(resource->is(Op::Load) ? resource->operands[0] : resource);
    Operands words = {b.u32(tag)};
    for (size_t i = 0; i < path.size(); ++i) {
      if (origins_.all()[tag].path[i] == Origin::kAnyElement) words.push_back(b.convert(types_.u32(), path[i]));
    }
    words.resize(std::max(keyType_->count, 1U), b.u32(0));
    return b.construct(keyType_, words);
  }

  const Type* withKeys(const Type* type) {
    if (isResource(type)) return keyType_;
    if (!holdsResources(type)) return type;
    if (type->is(TypeKind::Array)) return types_.array(withKeys(type->element), type->count);
    std::vector<StructMember> members = type->members;
    for (StructMember& member : members) member.type = withKeys(member.type);
    return types_.structure(type->name, members);
  }

  const Type* finalType(const Inst* inst) {
    if (isStored(inst) || !isResource(inst->type)) return withKeys(inst->type);
    const bool isVariable = inst->type->is(TypeKind::Pointer) && inst->type->space != Space::Handle;
    return isVariable ? types_.pointer(inst->type->space, withKeys(inst->pointee())) : inst->type;
  }

  /// A constant holds a resource only as a zero, which stands for none.
  void encodeConstants(Inst* user) {
    for (Inst*& operand : user->operands) {
      if (operand->is(Op::Constant) && holdsResources(operand->type)) operand = encoded(operand);
    }
  }

  Inst* encoded(Inst* constant) {
    if (!holdsResources(constant->type)) return constant;
    Operands children = constant->operands;
    for (Inst*& child : children) child = encoded(child);
    return children.empty() ? module_.zero(withKeys(constant->type))
                            : module_.compositeConstant(withKeys(constant->type), children);
  }

  Module& module_;
  Types& types_;
  Origins origins_;
  const Type* keyType_ = nullptr;  ///< A tag, then indices.
  std::set<uint32_t> nonUniform_;
};

}  // namespace

void resolveResources(Module& module) { Resolver(module).run(); }

}  // namespace shadeport::spirv::writer
