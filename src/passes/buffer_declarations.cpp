#include "passes/buffer_declarations.h"

#include <algorithm>

#include "ir/walk.h"
#include "support/text.h"

namespace shadeport::passes {
namespace {

using namespace ir;
using Kind = RawMemory::Kind;

/// Direct3D's limit on the element of a structured buffer.
constexpr uint32_t kLargestStructure = 2048;

/// The declarations that name the same memory.
using Aliases = std::vector<const Inst*>;

bool holdsRuntimeArray(const Type* type) {
  return contains(type, [](const Type* part) { return part->isRuntimeArray(); });
}

PackingRules rulesFor(const Inst* old, const BufferTarget& target) {
  const Space space = old->type->space;
  const Packing hlsl = space == Space::Storage ? Packing::HlslStructured : Packing::HlslConstant;
  const Packing other = target.model == BufferModel::Metal ? Packing::Metal : Packing::Cuda;
  const bool portable = target.model == BufferModel::PortableHlsl;
  return {.packing = target.isHlsl() ? hlsl : other,
          .isWritable = !old->global->readOnly,
          .portable = portable,
          .fillsRegisters = portable && space == Space::PushConstant,
          .narrowestBits = target.narrowestBits,
          .alignment = alignmentOf(old)};
}

/// An array cannot be the element of a buffer or a pointer, and only a member can say a matrix's order.
void wrapBareElement(Types& types, StoredType& array, bool isHlsl) {
  const Type* element = array.type->element;
  array.isLogical = false;
  if (!element->is(TypeKind::Array) && !(isHlsl && element->is(TypeKind::Matrix))) return;
  array.type = types.array(types.structure("Element", {{"value", element}}), 0);
  array.wrapped = true;
}

/// A declaration with a stored type, before it has a root.
struct Typed {
  LoweredBuffer buffer;
  const Type* type = nullptr;  ///< Null if the target has none.
  uint32_t stride = 0;         ///< Of a runtime array; or the size of push constants in C++.
};

Typed findType(Types& types, const Inst* old, const BufferTarget& target, bool isInArray) {
  const Type* block = blockOf(old);
  const Layout& layout = old->global->layout;
  const Space space = old->type->space;
  Typed typed;
  LoweredBuffer& buffer = typed.buffer;
  buffer.dropsBlock = (space == Space::Storage || space == Space::Device) && block->childCount() == 1 &&
                      block->child(0)->is(TypeKind::Array) && layout.children[0].offset == 0;
  buffer.isWrapped = !buffer.dropsBlock && (target.isHlsl() ? space == Space::Storage : isInArray);
  if (buffer.dropsBlock) {
    const Type* elements = types.array(block->child(0)->element, 0);
    buffer.stored = findStoredType(types, elements, layout.children[0], rulesFor(old, target));
    if (buffer.stored) wrapBareElement(types, *buffer.stored, target.isHlsl());
    typed.stride = layout.children[0].stride;
  } else if (!target.isHlsl() || !buffer.isWrapped || !holdsRuntimeArray(block)) {
    buffer.stored = findStoredType(types, block, layout, rulesFor(old, target));
    const bool needsSize = buffer.isWrapped || (!target.isHlsl() && space == Space::PushConstant);
    if (needsSize && buffer.stored) typed.stride = buffer.stored->size;
  }
  if (!buffer.stored || (target.isHlsl() && typed.stride > kLargestStructure)) return {};
  typed.type = buffer.isWrapped ? types.array(buffer.stored->type, 0) : buffer.stored->type;
  return typed;
}

RawMemory byteMemory(Kind kind, const BufferTarget& target, bool hasByteNeighbours) {
  RawMemory memory{.kind = kind, .alignsVectors = !target.isHlsl()};
  memory.narrowestLoad = memory.narrowestStore = target.narrowestBits;
  // DXC's SPIR-V stores half a word of a raw buffer by writing all of it. And no plain store may meet the atomics that
  // write a byte of the same word.
  if (kind == Kind::Bytes && (target.model == BufferModel::PortableHlsl || (target.isHlsl() && hasByteNeighbours)))
    memory.narrowestStore = 32;
  return memory;
}

std::string uncapitalised(std::string name) {
  const bool isAcronym = std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
  return isAcronym ? toLower(name) : name.replace(0, 1, toLower(name.substr(0, 1)));
}

std::string nameOf(const Inst* old) {
  const Type* block = blockOf(old);
  if (!old->name.empty()) return old->name;
  const bool isOneArray = old->type->space == Space::Storage && block->childCount() == 1 &&
                          block->child(0)->is(TypeKind::Array) && old->global->layout.children[0].offset == 0;
  return isOneArray ? block->members[0].name : uncapitalised(block->name);
}

/// How many descriptors the binding has: none if it is no array, and 0 if it is unbounded.
std::optional<uint32_t> descriptorCount(const Aliases& aliases) {
  std::optional<uint32_t> most;
  for (const Inst* old : aliases) {
    if (!old->pointee()->is(TypeKind::Array)) continue;
    uint32_t count = 1;
    for (const Type* type = old->pointee(); type->is(TypeKind::Array); type = type->element) count *= type->count;
    most = count == 0 || most == 0U ? 0 : std::max(most.value_or(0), count);
  }
  return most;
}

uint32_t largestExtent(const Aliases& aliases) {
  uint64_t largest = 1;
  for (const Inst* old : aliases) largest = std::max(largest, extent(blockOf(old), old->global->layout));
  return static_cast<uint32_t>(std::min<uint64_t>(largest, UINT32_MAX / 2));
}

bool holdsBelow(const Aliases& aliases, uint32_t bits) {
  return std::ranges::any_of(aliases, [&](const Inst* old) { return holdsNumbersBelow(blockOf(old), bits); });
}

class Declarations {
 public:
  Declarations(Module& module, const BufferTarget& target) : module_(module), types_(module.types), target_(target) {
    forEachInst(module, [&](const Inst* inst) {
      const Inst* root = accessedRoot(inst);
      if (root == nullptr) return;
      isUsed_[root] = true;
      if (inst->is(Op::Store) || (isAtomic(inst->op) && !inst->is(Op::AtomicLoad))) isWritten_[root] = true;
    });
  }

  LoweredBuffers run() {
    for (const Aliases& aliases : findAliases()) {
      Aliases used = aliases;
      std::erase_if(used, [&](const Inst* old) { return !isUsed_.get(old); });
      if (used.empty()) used = {aliases[0]};
      if (aliases[0]->type->space == Space::Workgroup) {
        overlay(used);
        continue;
      }
      for (const Inst* old : aliases) buffers_[old] = {};
      if (!declareTyped(aliases, used)) declareRaw(aliases, used);
    }
    return std::move(buffers_);
  }

 private:
  std::vector<Aliases> findAliases() const {
    std::vector<Aliases> all;
    std::map<std::tuple<Space, uint32_t, uint32_t>, size_t> places;
    for (const Inst* old : module_.globals) {
      if (!old->is(Op::Global)) continue;
      const Space space = old->type->space;
      const GlobalInfo& info = *old->global;
      if (space != Space::Storage && space != Space::Uniform && space != Space::PushConstant && !info.overlaid)
        continue;
      const size_t place =
          info.added ? all.size() : places.try_emplace({space, info.set, info.binding}, all.size()).first->second;
      if (place == all.size()) all.emplace_back();
      all[place].push_back(old);
    }
    return all;
  }

  Inst* addGlobal(const Aliases& aliases, const Inst* model, const Type* type, uint32_t stride) {
    GlobalInfo info = *model->global;
    info.layout = {.stride = stride};
    for (const Inst* old : aliases) {
      info.readOnly = info.readOnly && old->global->readOnly;
      info.writeOnly = info.writeOnly && old->global->writeOnly;
      info.coherent = info.coherent || old->global->coherent;
    }
    const std::optional<uint32_t> count = descriptorCount(aliases);
    info.isDescriptorArray = count.has_value();
    return module_.addGlobal(nameOf(model), model->type->space, count ? types_.array(type, *count) : type,
                             std::move(info), model->location);
  }

  /// C++ lets a compiler assume that a store through one type changes nothing of another, so views are never written.
  bool declareTyped(const Aliases& aliases, const Aliases& used) {
    std::vector<Typed> typed;
    for (const Inst* old : used) {
      typed.push_back(findType(types_, old, target_, descriptorCount(aliases).has_value()));
      if (typed.back().type == nullptr) return false;
    }
    const bool hasOneType = std::ranges::count(typed, typed[0].type, &Typed::type) == std::ssize(typed);
    const bool isWritten = std::ranges::any_of(used, [&](const Inst* old) { return isWritten_.get(old); });
    if (!hasOneType && (target_.isHlsl() || isWritten)) return false;

    std::map<const Type*, Inst*> globals;
    for (size_t i = 0; i < used.size(); ++i) {
      Inst*& global = globals[typed[i].type];
      if (global == nullptr) {
        global = addGlobal(aliases, used[i], typed[i].type, typed[i].stride);
        if (i > 0) global->global->viewOf = buffers_[used[0]].root;
      }
      (buffers_[used[i]] = std::move(typed[i].buffer)).root = global;
    }
    return true;
  }

  void declareRaw(const Aliases& aliases, const Aliases& used) {
    const Inst* first = aliases[0];
    const Space space = first->type->space;
    const uint32_t bytes = largestExtent(used);
    LoweredBuffer buffer;
    if (target_.isHlsl() && space != Space::Storage) {
      const Type* registers = types_.array(types_.vector(types_.u32(), 4), (bytes + 15) / 16);
      buffer.root = addGlobal(aliases, first, types_.structure(blockOf(first)->name, {{"registers", registers}}), 0);
      buffer.raw.kind = Kind::Registers;
    } else if (space == Space::PushConstant) {
      const Type* words = types_.array(types_.u32(), (bytes + 3) / 4);
      buffer.root =
          addGlobal(aliases, first, types_.structure(blockOf(first)->name, {{"words", words}}), words->count * 4);
      buffer.isWrapped = true;
    } else {
      buffer.root = addGlobal(aliases, first, types_.array(types_.u32(), 0), 0);
      buffer.root->global->raw = true;
      buffer.raw = byteMemory(Kind::Bytes, target_, holdsBelow(used, 16));
    }
    for (const Inst* old : used) buffers_[old] = buffer;
  }

  /// A block that has shared memory to itself is an ordinary variable.
  void overlay(const Aliases& blocks) {
    blocks[0]->global->overlaid = false;
    if (blocks.size() == 1) return;
    const Type* words = types_.array(types_.u32(), (largestExtent(blocks) + 3) / 4);
    LoweredBuffer buffer{module_.addGlobal("shared_words", Space::Workgroup, words, {}, blocks[0]->location)};
    buffer.raw.unit = holdsBelow(blocks, 32) ? 1 : 4;
    for (const Inst* old : blocks) {
      if (!old->operands.empty()) buffer.root->operands = {module_.zero(words)};
      buffers_[old] = buffer;
    }
  }

  Module& module_;
  Types& types_;
  BufferTarget target_;
  SideTable<bool> isUsed_;
  SideTable<bool> isWritten_;
  LoweredBuffers buffers_;
};

}  // namespace

LoweredBuffers declareBuffers(Module& module, const BufferTarget& target) { return Declarations(module, target).run(); }

LoweredBuffer declareAddress(Builder& b, const Inst* pointerAt, const BufferTarget& target) {
  Typed typed = target.isHlsl() ? Typed{} : findType(b.types(), pointerAt, target, false);
  Inst* address = pointerAt->operands[0];
  if (typed.type == nullptr) return {.root = address, .raw = byteMemory(Kind::Address, target, false)};
  GlobalInfo info = *pointerAt->global;
  info.layout = {.stride = typed.stride};
  typed.buffer.root = b.pointerAt(address, typed.type, std::move(info), pointerAt->literals[0]);
  return std::move(typed.buffer);
}

const Inst* accessedRoot(const Inst* inst) {
  const bool isAccess = inst->is(Op::Load) || inst->is(Op::Store) || inst->is(Op::ArrayLength) || isAtomic(inst->op);
  return isAccess ? rootOf(inst->operands[0]) : nullptr;
}

const Type* blockOf(const Inst* buffer) {
  const Type* type = buffer->pointee();
  while (type->is(TypeKind::Array)) type = type->element;
  return type;
}

uint32_t alignmentOf(const Inst* buffer) {
  constexpr uint32_t kOfBindings = 16;
  return buffer->is(Op::PointerAt) ? std::clamp(buffer->literals[0], 1U, kOfBindings) : kOfBindings;
}

}  // namespace shadeport::passes
