#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "ir/constant.h"
#include "ir/walk.h"
#include "spirv/reader/finish.h"
#include "spirv/vocabulary.h"

namespace shadeport::spirv {
namespace {

using namespace ir;
using Decoration = spv::Decoration;

uint32_t locationCount(const Type* type) {
  if (type->isScalarOrVector()) return tightSize(type) > 16 ? 2 : 1;
  uint32_t count = 0;
  for (const StructMember& member : type->members) count += locationCount(member.type);
  return type->is(TypeKind::Struct) ? count : type->count * locationCount(type->element);
}

/// Adds what the decorations of a variable, or of a struct's member, say. False for a built-in that the IR lacks.
bool describe(const Binary& binary, Id id, uint32_t member, GlobalInfo& info) {
  const auto has = [&](Decoration decoration) { return binary.has(id, decoration, member); };
  if (has(Decoration::Location)) info.location = binary.decoration(id, Decoration::Location, member);
  info.component = binary.decoration(id, Decoration::Component, member).value_or(0);
  info.perPatch |= has(Decoration::Patch);
  info.invariant |= has(Decoration::Invariant);
  info.semantic = binary.decorationText(id, Decoration::UserSemantic, member);
  if (has(Decoration::Flat)) info.interpolation = Interpolation::Flat;
  if (has(Decoration::NoPerspective)) info.interpolation = Interpolation::NoPerspective;
  if (has(Decoration::Centroid)) info.sampling = Sampling::Centroid;
  if (has(Decoration::Sample)) info.sampling = Sampling::Sample;
  const auto which = binary.decoration(id, Decoration::BuiltIn, member);
  if (!which) return true;
  const auto* known = std::ranges::find(kBuiltIns, static_cast<spv::BuiltIn>(*which));
  const auto builtin = static_cast<Builtin>(known - kBuiltIns.begin());
  info.builtin = builtin;
  info.location.reset();
  info.perPatch |= builtin == Builtin::TessLevelOuter || builtin == Builtin::TessLevelInner;
  return known != kBuiltIns.end() && builtin > Builtin::TessCoord;
}

/// A block, or an array with a block for each point, on its way to a global for each member. A built-in member gets
/// its global when it is first used, as compilers declare them all.
class Block {
 public:
  Block(Declarations& declarations, Inst* whole, Id structId)
      : module_(declarations.module()), whole_(whole), isArray_(whole->pointee()->is(TypeKind::Array)) {
    uint32_t next = whole->global->location.value_or(0);
    for (uint32_t i = 0; i < structure()->childCount(); ++i) {
      Member& member = members_.emplace_back(Member{*whole->global});
      member.info.location = next;
      member.isKnown = describe(declarations.binary(), structId, i, member.info);
      if (member.info.location) next = *member.info.location + locationCount(structure()->child(i));
      if (!member.info.builtin) global(i, whole->location);
    }
  }

  /// What takes the place of an access, load or store whose pointer leads into the block.
  Inst* replace(Builder& b, Inst* inst) {
    if (inst->is(Op::Load)) return load(b, pathOf(inst->operands[0]));
    if (inst->is(Op::Store)) return store(b, pathOf(inst->operands[0]), inst->operands[1]);
    const Operands path = pathOf(inst);
    // An access that stops short of a member is dropped, and its users read its path.
    return reachesMember(path) && !isUnobservable(path) ? pointer(b, path) : inst;
  }

 private:
  struct Member {
    GlobalInfo info;
    bool isKnown = true;
    Inst* global = nullptr;
  };

  const Type* structure() const { return isArray_ ? whole_->pointee()->element : whole_->pointee(); }
  bool reachesMember(const Operands& path) const { return path.size() > (isArray_ ? 1 : 0); }
  /// A control point's built-in means nothing until a stage reads it, and reading one that the IR lacks is refused.
  bool isUnobservable(const Operands& path) const { return isArray_ && !members_[path[1]->bits].isKnown; }
  const Type* typeAt(const Operands& path) const { return path.empty() ? whole_->pointee() : structure(); }

  Inst* global(uint32_t index, Location usedAt) {
    Member& member = members_[index];
    if (member.global != nullptr) return member.global;
    const auto& [ownName, ownType] = structure()->members[index];
    if (!member.isKnown) refuse(usedAt, fmt::format("the built-in '{}'", ownName));
    const bool standsAlone = member.info.builtin || whole_->name.empty();
    const Type* type = isArray_ ? module_.types.withElement(whole_->pointee(), ownType) : ownType;
    member.global = module_.addGlobal(standsAlone ? ownName : whole_->name + "_" + ownName, whole_->type->space, type,
                                      member.info, usedAt);
    if (!whole_->operands.empty()) member.global->operands = {initialiser(index, type)};
    return member.global;
  }

  Inst* initialiser(uint32_t index, const Type* type) {
    const Inst* all = whole_->operands[0];
    if (!isArray_) return constantChild(module_, all, index);
    Operands points;
    for (uint32_t i = 0; i < type->count; ++i) {
      points.push_back(constantChild(module_, constantChild(module_, all, i), index));
    }
    return module_.compositeConstant(type, std::move(points));
  }

  Inst* pointer(Builder& b, Operands path) {
    const auto member = path.begin() + (isArray_ ? 1 : 0);
    Inst* root = global(static_cast<uint32_t>((*member)->bits), b.location);
    path.erase(member);
    return b.access(root, path);
  }

  static Operands extended(Builder& b, Operands path, uint32_t index) {
    path.push_back(b.u32(index));
    return path;
  }

  Inst* load(Builder& b, const Operands& path) {
    if (reachesMember(path)) return b.load(pointer(b, path));
    Operands children;
    for (uint32_t i = 0; i < typeAt(path)->childCount(); ++i) children.push_back(load(b, extended(b, path, i)));
    return b.construct(typeAt(path), children);
  }

  Inst* store(Builder& b, const Operands& path, Inst* value) {
    if (reachesMember(path)) return isUnobservable(path) ? b.boolean(true) : b.store(pointer(b, path), value);
    for (uint32_t i = 0; i < value->type->childCount(); ++i) store(b, extended(b, path, i), b.extract(value, i));
    return b.boolean(true);
  }

  Module& module_;
  Inst* whole_;
  bool isArray_;
  std::vector<Member> members_;
};

bool anyMemberHas(const Binary& binary, Id type, Decoration decoration) {
  const Instruction& definition = binary.definition(type);
  for (uint32_t i = 0; definition.op == spv::Op::OpTypeStruct && i < definition.operands.size(); ++i) {
    if (binary.has(type, decoration, i)) return true;
  }
  return false;
}

/// An array of blocks beyond the one over the points interleaves its members' locations, and stays whole.
bool mustSplit(const Binary& binary, const Inst* global, Id structId, Stage stage) {
  const bool isBlock = binary.has(structId, Decoration::Block) || anyMemberHas(binary, structId, Decoration::BuiltIn) ||
                       anyMemberHas(binary, structId, Decoration::Location);
  const bool isPerPoint =
      !global->global->perPatch && (stage == Stage::TessControl || global->type->space == Space::Input);
  const Type* type = global->pointee();
  return isBlock && (isPerPoint && type->is(TypeKind::Array) ? type->element : type)->is(TypeKind::Struct);
}

/// In the control stage each invocation sets its own point, and the first one sets what belongs to the patch.
void storeInitialisers(Module& module) {
  Function& function = *module.entry().function;
  const bool isControl = module.entry().stage == Stage::TessControl;
  Body stores;
  Builder b(module, stores, function.location);
  for (Inst* global : module.globals) {
    if (global->type->space != Space::Output || global->operands.empty()) continue;
    Inst* value = std::exchange(global->operands, {})[0];
    Inst* id = isControl ? b.builtin(Builtin::InvocationId) : nullptr;
    if (!isControl) {
      b.store(global, value);
    } else if (global->global->perPatch) {
      b.in(b.ifElse(b.op(Op::Eq, {id, b.u32(0)}))->bodies[0]).store(global, value);
    } else {
      Inst* own = isZeroConstant(value) ? module.zero(value->type->element)
                                        : b.load(b.access(b.var(value->type, "", value), {id}));
      b.store(b.access(global, {id}), own);
    }
  }
  if (isControl && !stores.empty()) b.op(Op::Barrier, {}, {kFenceOutputs});
  function.body.insert(function.body.begin(), stores.begin(), stores.end());
}

}  // namespace

void shapeStageInterface(Declarations& declarations, const std::map<Id, Location>& variables) {
  const Binary& binary = declarations.binary();
  Module& module = declarations.module();
  std::map<const Inst*, Block> blocks;
  for (const auto& [id, usedAt] : variables) {
    Inst* global = declarations.value(id, usedAt);
    const Id inner = declarations.withoutArrays(binary.definition(binary.definition(id).type).operands[1]);
    if (!describe(binary, id, Binary::kNoMember, *global->global)) {
      refuse(usedAt, fmt::format("the built-in '{}'", global->name));
    }
    global->global->perPatch |= anyMemberHas(binary, inner, Decoration::Patch);
    for (Inst*& initialiser : global->operands) initialiser = declarations.fix(initialiser);
    if (mustSplit(binary, global, inner, module.entry().stage)) blocks.try_emplace(global, declarations, global, inner);
  }
  rewrite(module, [&](Builder& b, Inst* inst) -> Inst* {
    // A control stage's barrier orders its outputs, whatever its operands say.
    if (inst->is(Op::Barrier)) inst->literals[0] |= kFenceOutputs;
    const auto block = inst->operands.empty() ? blocks.end() : blocks.find(rootOf(inst->operands[0]));
    return block == blocks.end() ? nullptr : block->second.replace(b, inst);
  });
  std::erase_if(module.globals, [&](const Inst* global) { return blocks.contains(global); });
  storeInitialisers(module);
}

}  // namespace shadeport::spirv
