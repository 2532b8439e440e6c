#include "ir/walk.h"
#include "spirv/writer/descriptor_arrays.h"
#include "spirv/writer/emitter.h"
#include "support/diagnostics.h"

namespace shadeport::spirv::writer {
namespace {

using namespace ir;

const Layout* childLayout(const Type* type, const Layout* layout, uint32_t index) {
  if (layout == nullptr || type->is(TypeKind::Matrix) || type->is(TypeKind::Vector)) return layout;
  return &layout->children[type->is(TypeKind::Struct) ? index : 0];
}

/// What lies at the end of a path from a variable.
struct Place {
  const Type* type;
  const Layout* layout = nullptr;  ///< Null outside buffers.
  bool isBlock = false;
};

Place placeOf(const Inst* root, const Operands& path) {
  Place place{root->pointee()};
  auto index = path.begin();
  if (isBufferSpace(root->type->space)) {
    for (; place.type->is(TypeKind::Array) && index != path.end(); ++index) place.type = place.type->element;
    place = {place.type, &root->global->layout, true};
  }
  for (; index != path.end(); ++index) {
    const auto member = static_cast<uint32_t>((*index)->bits);
    place = {place.type->child(member), childLayout(place.type, place.layout, member)};
  }
  return place;
}

Id typeAt(Declarations& declarations, const Inst* root, const Place& place) {
  return place.isBlock ? declarations.block(root) : declarations.type(place.type, place.layout);
}

/// An access through an address must state its alignment. The front end reaches only the start of what it points at.
Words memoryOperands(const Inst* pointer) {
  const Inst* root = rootOf(pointer);
  return root->is(Op::PointerAt) ? Words{word(spv::MemoryAccessMask::Aligned), root->literals[0]} : Words{};
}

spv::Capability nonUniformCapability(const Inst* global) {
  if (global->type->space == Space::Storage) return spv::Capability::StorageBufferArrayNonUniformIndexing;
  if (global->type->space == Space::Uniform) return spv::Capability::UniformBufferArrayNonUniformIndexing;
  const ImageShape& shape = innermost(global->pointee())->image;
  if (shape.dimension == ImageDimension::Buffer) {
    return shape.storage ? spv::Capability::StorageTexelBufferArrayNonUniformIndexing
                         : spv::Capability::UniformTexelBufferArrayNonUniformIndexing;
  }
  return shape.storage ? spv::Capability::StorageImageArrayNonUniformIndexing
                       : spv::Capability::SampledImageArrayNonUniformIndexing;
}

}  // namespace

Id Emitter::emitVar() {
  const Id id = binary_.newId();
  append(variables_, spv::Op::OpVariable, {declarations_.type(inst_->type), id, word(spv::StorageClass::Function)});
  if (!inst_->operands.empty()) statement(spv::Op::OpStore, {id, operand(0)});
  return id;
}

void Emitter::decorateNonUniform(Id id) {
  if (nonUniform_.insert(id).second) binary_.decorate(id, spv::Decoration::NonUniform);
}

/// Vulkan wants the decoration on whatever an instruction takes the resource from.
void Emitter::markNonUniform(Id id, Inst* pointer) {
  const Inst* root = rootOf(pointer);
  const bool isResource = root->type->space == Space::Handle || isBufferSpace(root->type->space);
  if (!isResource || !root->pointee()->is(TypeKind::Array) || !isNonUniform(pointer)) return;
  decorateNonUniform(id);
  binary_.require(spv::Capability::ShaderNonUniform);
  binary_.require(nonUniformCapability(root));
  binary_.requireExtension("SPV_EXT_descriptor_indexing", kSpirv15);
}

Id Emitter::accessChain(Inst* base, const Operands& indices) {
  if (indices.empty()) return idOf(base);
  Operands path = pathOf(base);
  Words ids = {idOf(base)};
  for (Inst* index : indices) {
    // A member's index must have 32 bits.
    const bool isMember = placeOf(rootOf(base), path).type->is(TypeKind::Struct);
    ids.push_back(isMember ? declarations_.u32(static_cast<uint32_t>(index->bits)) : idOf(index));
    path.push_back(index);
  }
  const Inst* root = rootOf(base);
  return value(spv::Op::OpAccessChain,
               declarations_.pointer(root->type->space, typeAt(declarations_, root, placeOf(root, path))), ids);
}

Id Emitter::emitAccess() {
  const Id id = accessChain(inst_->operands[0], {inst_->operands.begin() + 1, inst_->operands.end()});
  if (inst_->operands.size() > 1) markNonUniform(id, inst_);
  return id;
}

Id Emitter::emitPointerAt() {
  binary_.require(spv::Capability::PhysicalStorageBufferAddresses);
  binary_.requireExtension("SPV_KHR_physical_storage_buffer", kSpirv15);
  declarations_.requireNarrowStorage(Space::Storage, inst_->pointee());
  return value(spv::Op::OpConvertUToPtr, declarations_.pointer(Space::Device, declarations_.block(inst_)),
               {operand(0)});
}

Id Emitter::emitArrayLength() {
  Inst* array = inst_->operands[0];
  Operands path = pathOf(array);
  const auto member = static_cast<uint32_t>(path.back()->bits);
  path.pop_back();
  const Id block = accessChain(rootOf(array), path);
  markNonUniform(block, array);
  return value(spv::Op::OpArrayLength, inst_->type, {block, member});
}

/// Copies a value between the plain form of its type, where the layout is null, and its form in a buffer.
Id Emitter::relayout(Id id, const Type* type, const Layout* from, const Layout* to, Id toType) {
  if (!type->is(TypeKind::Struct) && declarations_.type(type, from) == toType) return id;
  if (type->holdsBools()) {
    const Type* stored = types_.withScalar(type, types_.u32());
    return to == nullptr ? convert(id, stored, type) : convert(id, type, stored);
  }
  if (binary_.version() >= kSpirv14 && !contains(type, [](const Type* part) { return part->is(TypeKind::Bool); }) &&
      type->childCount() != 0) {
    return value(spv::Op::OpCopyLogical, toType, {id});
  }
  Words parts;
  for (uint32_t i = 0; i < type->childCount(); ++i) {
    const Type* child = type->child(i);
    const Layout* childFrom = childLayout(type, from, i);
    const Layout* childTo = childLayout(type, to, i);
    const Id part = value(spv::Op::OpCompositeExtract, declarations_.type(child, childFrom), {id, i});
    parts.push_back(relayout(part, child, childFrom, childTo, declarations_.type(child, childTo)));
  }
  return value(spv::Op::OpCompositeConstruct, toType, parts);
}

Id Emitter::emitLoad() {
  Inst* pointer = inst_->operands[0];
  const Place place = placeOf(rootOf(pointer), pathOf(pointer));
  const Id loaded = value(spv::Op::OpLoad, typeAt(declarations_, rootOf(pointer), place),
                          Words{operand(0)} + memoryOperands(pointer));
  if (inst_->type->isHandle()) markNonUniform(loaded, pointer);
  if (place.layout == nullptr) return loaded;
  return relayout(loaded, place.type, place.layout, nullptr, declarations_.type(place.type));
}

void Emitter::emitStore() {
  Inst* pointer = inst_->operands[0];
  const Place place = placeOf(rootOf(pointer), pathOf(pointer));
  Id stored = operand(1);
  if (place.layout != nullptr)
    stored = relayout(stored, place.type, nullptr, place.layout, typeAt(declarations_, rootOf(pointer), place));
  statement(spv::Op::OpStore, Words{operand(0), stored} + memoryOperands(pointer));
}

Id Emitter::emitMemory() {
  switch (inst_->op) {
    case Op::Var: return emitVar();
    case Op::Access: return emitAccess();
    case Op::Load: return emitLoad();
    case Op::Store: emitStore(); return 0;
    case Op::PointerAt: return emitPointerAt();
    case Op::ArrayLength: return emitArrayLength();
    case Op::Builtin: return value(spv::Op::OpLoad, inst_->type, {declarations_.builtin(inst_->literalAs<Builtin>(0))});
    default: throw InternalError("SPIR-V cannot hold " + std::string(info(inst_->op).name));
  }
}

}  // namespace shadeport::spirv::writer
