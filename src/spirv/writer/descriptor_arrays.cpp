#include "spirv/writer/descriptor_arrays.h"

#include <fmt/format.h>

#include <map>

#include "ir/walk.h"
#include "spirv/writer/declarations.h"
#include "support/diagnostics.h"

namespace shadeport::spirv::writer {
namespace {

using namespace ir;

Inst* loadByElement(Builder& b, Inst* pointer) {
  const Type* type = pointer->pointee();
  if (!type->is(TypeKind::Array)) return b.load(pointer);
  if (type->isRuntimeArray()) throw CompileError(b.location, "an unbounded array of resources cannot be copied");
  Operands elements;
  for (uint32_t i = 0; i < type->count; ++i) elements.push_back(loadByElement(b, b.access(pointer, {b.u32(i)})));
  return b.construct(type, elements);
}

/// The sizes of a descriptor array, outermost first.
std::vector<uint32_t> dimensionsOf(const Inst* global) {
  std::vector<uint32_t> sizes;
  if (!global->is(Op::Global) || (global->type->space != Space::Handle && !isBufferSpace(global->type->space)))
    return sizes;
  for (const Type* type = global->pointee(); type->is(TypeKind::Array); type = type->element)
    sizes.push_back(type->count);
  return sizes;
}

uint32_t elementCount(const Inst* global, const std::vector<uint32_t>& sizes) {
  uint64_t count = 1;
  for (const uint32_t size : sizes) {
    count *= size;
    if (count > UINT32_MAX)
      throw CompileError(global->location, fmt::format("'{}' has too many elements", global->name));
  }
  return static_cast<uint32_t>(count);
}

}  // namespace

bool isNonUniform(const Inst* pointer) {
  return pointer->is(Op::Access) && (pointer->has(kNonUniform) || isNonUniform(pointer->operands[0]));
}

void splitDescriptorArrayLoads(Module& module) {
  rewrite(module, [](Builder& b, Inst* inst) -> Inst* {
    const bool loadsArray =
        inst->is(Op::Load) && inst->operands[0]->type->space == Space::Handle && inst->type->is(TypeKind::Array);
    return loadsArray ? loadByElement(b, inst->operands[0]) : nullptr;
  });
}

void flattenDescriptorArrays(Module& module) {
  std::map<const Inst*, std::vector<uint32_t>> flattened;
  for (Inst* global : module.globals) {
    const std::vector<uint32_t> sizes = dimensionsOf(global);
    if (sizes.size() < 2) continue;
    const Type* flat = module.types.array(innermost(global->pointee()), elementCount(global, sizes));
    global->type = module.types.pointer(global->type->space, flat);
    flattened[global] = sizes;
  }
  // The access that picks the last dimension starts again from the global; those before it become dead.
  rewrite(module, [&](Builder& b, Inst* inst) -> Inst* {
    if (!inst->is(Op::Access) || !inst->operands[0]->pointee()->is(TypeKind::Array)) return nullptr;
    const auto found = flattened.find(rootOf(inst));
    if (found == flattened.end()) return nullptr;
    const std::vector<uint32_t>& sizes = found->second;
    const Operands path = pathOf(inst);
    const bool insideBuffer = innermost(rootOf(inst)->pointee()) != innermost(inst->operands[0]->pointee());
    if (path.size() < sizes.size() || insideBuffer) return nullptr;

    Inst* index = b.convert(b.types().u32(), path[0]);
    for (size_t i = 1; i < sizes.size(); ++i)
      index = b.add(b.mul(index, b.u32(sizes[i])), b.convert(index->type, path[i]));
    Operands indices = {index};
    indices.insert(indices.end(), path.begin() + static_cast<std::ptrdiff_t>(sizes.size()), path.end());
    Inst* access = b.access(rootOf(inst), indices);
    if (isNonUniform(inst)) access->flags |= kNonUniform;
    return access;
  });
}

}  // namespace shadeport::spirv::writer
