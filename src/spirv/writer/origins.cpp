#include "spirv/writer/origins.h"

#include <algorithm>
#include <utility>

#include "ir/walk.h"
#include "support/diagnostics.h"

namespace shadeport::spirv::writer {
namespace {

using namespace ir;

size_t leafCount(const Type* type) {
  if (isResource(type)) return 1;
  size_t count = type->is(TypeKind::Array) ? leafCount(type->element) : 0;
  for (const StructMember& member : type->members) count += leafCount(member.type);
  return count;
}

size_t leafOffset(const Type* type, uint64_t child) {
  size_t offset = 0;
  for (size_t i = 0; i < type->members.size() && i < child; ++i) offset += leafCount(type->members[i].type);
  return offset;
}

size_t leafOffset(Inst* pointer) {
  size_t offset = 0;
  const Type* type = rootOf(pointer)->pointee();
  for (const Inst* index : pathOf(pointer)) {
    offset += leafOffset(type, index->bits);
    type = type->child(static_cast<uint32_t>(index->bits));
  }
  return offset;
}

}  // namespace

bool holdsResources(const Type* type) { return contains(type, isResource); }

bool isDerived(const Inst* value) {
  if (value->is(Op::Load)) return value->operands[0]->type->space == Space::Handle;
  return value->is(Op::Access) || value->is(Op::CombineSampler) || value->is(Op::ImageOf) || value->is(Op::ImageTexel);
}

bool isStored(const Inst* value) {
  const bool declared =
      value->is(Op::Global) || value->is(Op::Var) || value->is(Op::Parameter) || value->is(Op::PointerAt);
  return isResource(value->type) && !declared && !isDerived(value);
}

Origins::Origins(const Module& module) {
  while (std::exchange(changed_, false)) forEachInst(module, [&](Inst* inst) { visit(inst); });
}

uint32_t Origins::tagOf(const Origin& origin) {
  const auto tag = static_cast<uint32_t>(std::ranges::find(origins_, origin) - origins_.begin());
  if (tag == origins_.size()) origins_.push_back(origin);
  return tag;
}

Origins::Tags Origins::of(Inst* resource) {
  if (resource->is(Op::Global)) return {tagOf({resource})};
  if (isStored(resource)) return leaves_[resource].empty() ? Tags{} : leaves_[resource].front();
  if (resource->is(Op::Load)) return of(resource->operands[0]);
  if (!resource->is(Op::Access)) {
    throw CompileError(resource->location,
                       "this cannot be kept in a variable or chosen at run time, as it is not a declared resource");
  }
  Tags tags;
  for (const uint32_t base : of(resource->operands[0])) {
    Origin origin = origins_[base];
    const Type* type = resource->operands[0]->pointee();
    for (size_t i = 1; i < resource->operands.size(); ++i) {
      const auto member = static_cast<uint32_t>(resource->operands[i]->bits);
      origin.path.push_back(type->is(TypeKind::Struct) ? member : Origin::kAnyElement);
      type = type->child(member);
    }
    tags.insert(tagOf(origin));
  }
  return tags;
}

Origins::Leaves Origins::leavesOf(Inst* value) { return isResource(value->type) ? Leaves{of(value)} : leaves_[value]; }

void Origins::flow(const Leaves& from, Inst* into, size_t offset) {
  Leaves& leaves = leaves_[into];
  leaves.resize(std::max(leaves.size(), offset + from.size()));
  for (size_t i = 0; i < from.size(); ++i) {
    for (const uint32_t tag : from[i]) changed_ |= leaves[offset + i].insert(tag).second;
  }
}

void Origins::flowPart(Inst* whole, size_t offset, Inst* part) {
  Leaves leaves = leaves_[whole];
  leaves.resize(offset + leafCount(part->type));
  flow({leaves.begin() + static_cast<std::ptrdiff_t>(offset), leaves.end()}, part);
}

void Origins::visit(Inst* inst) {
  const Operands& operands = inst->operands;
  if (inst->is(Op::Store) && holdsResources(operands[1]->type)) {
    flow(leavesOf(operands[1]), rootOf(operands[0]), leafOffset(operands[0]));
  }
  if (!holdsResources(inst->type) || isDerived(inst)) return;
  if (inst->is(Op::Load)) {
    flowPart(rootOf(operands[0]), leafOffset(operands[0]), inst);
  } else if (inst->is(Op::Extract)) {
    flowPart(operands[0], leafOffset(operands[0]->type, inst->literals[0]), inst);
  } else {
    // Var, Construct, Insert and Select are made of their operands.
    for (size_t i = 0; i < operands.size(); ++i) {
      if (!holdsResources(operands[i]->type)) continue;
      const uint64_t child = inst->is(Op::Construct) ? i : inst->is(Op::Insert) && i == 1 ? inst->literals[0] : 0;
      flow(leavesOf(operands[i]), inst, leafOffset(inst->type, child));
    }
  }
}

}  // namespace shadeport::spirv::writer
