#include "passes/lower_buffers.h"

#include <algorithm>

#include "ir/walk.h"
#include "passes/buffer_declarations.h"
#include "passes/dead_code.h"
#include "passes/lower_atomics.h"
#include "shadeport/reflection.h"
#include "support/diagnostics.h"

namespace shadeport::passes {
namespace {

using namespace ir;

/// A longer array is copied by a loop.
constexpr uint32_t kLongestUnrolledCopy = 4;

/// A struct with more members is converted from its stored type by a function.
constexpr uint32_t kLargestInlineStruct = 8;

bool isCopiedByLoop(const Type* type) { return type->is(TypeKind::Array) && type->count > kLongestUnrolledCopy; }

template <typename Place>
Inst* loadFrom(Builder& b, const Place& place) {
  if (Inst* value = place.load(b)) return value;
  if (isCopiedByLoop(place.type)) {
    Inst* copy = b.var(place.type, "copy");
    b.countedLoop(b.u32(place.type->count), "i", [&](Builder& inside, Inst* i) {
      Inst* element = loadFrom(inside, place.child(inside, i));
      inside.store(inside.access(copy, {i}), element);
    });
    return b.load(copy);
  }
  Operands children;
  for (uint32_t i = 0; i < place.type->childCount(); ++i) children.push_back(loadFrom(b, place.child(b, b.u32(i))));
  return b.construct(place.type, children);
}

template <typename Place>
void storeTo(Builder& b, const Place& place, Inst* value) {
  if (place.store(b, value) != nullptr) return;
  if (isCopiedByLoop(place.type)) {
    Inst* copy = b.var(place.type, "copy", value);
    b.countedLoop(b.u32(place.type->count), "i", [&](Builder& inside, Inst* i) {
      Inst* element = inside.load(inside.access(copy, {i}));
      storeTo(inside, place.child(inside, i), element);
    });
    return;
  }
  for (uint32_t i = 0; i < place.type->childCount(); ++i) {
    Inst* child = b.extract(value, i);
    storeTo(b, place.child(b, b.u32(i)), child);
  }
}

/// In an array of words, the pointer leads to a u32 whatever the number is.
Inst* atomicAt(Builder& b, const Inst* inst, Inst* pointer, const Type* type) {
  Operands operands = inst->operands;
  operands[0] = pointer;
  if (pointer->pointee() == type) return b.op(inst->op, operands);
  if (type->bits != 32) {
    throw CompileError(inst->location, "an atomic operation on memory that overlaps another member needs 32 bits");
  }
  if (inst->is(Op::AtomicMin) || inst->is(Op::AtomicMax)) {
    if (!type->holdsFloats()) return b.op(inst->op, operands);
    return updateByCompareExchange(b, inst->op, pointer, operands[1]);
  }
  if (type->holdsFloats() && inst->is(Op::AtomicAdd)) return updateByCompareExchange(b, inst->op, pointer, operands[1]);
  for (Inst*& value : std::span(operands).subspan(1)) value = b.bitcast(TypeKind::Uint, value);
  Inst* old = b.op(inst->op, operands);
  return inst->is(Op::AtomicStore) ? old : b.bitcast(inst->type, old);
}

/// Repeats a load, store or atomic operation at the place that `path` leads to.
template <typename Place>
Inst* redo(Builder& b, const Inst* inst, Place place, std::span<Inst* const> path) {
  for (Inst* index : path) place = place.child(b, index);
  if (inst->is(Op::Load)) return loadFrom(b, place);
  if (!inst->is(Op::Store)) return atomicAt(b, inst, place.address(b), place.type);
  storeTo(b, place, inst->operands[1]);
  return b.boolean(true);
}

/// A thread may wait for another to set a word of shared memory, and an atomic load is never hoisted out of its loop.
Inst* keepVolatile(Builder& b, const Inst* inst, const Inst* root) {
  if (root->type->space != Space::Workgroup || isAtomic(inst->op) || inst->operands[0]->pointee()->bits != 32)
    return nullptr;
  if (!inst->has(kVolatile) && (root->global == nullptr || !root->global->isVolatile)) return nullptr;
  return b.op(inst->is(Op::Load) ? Op::AtomicLoad : Op::AtomicStore, inst->operands);
}

bool isNonUniform(const Inst* pointer) {
  return pointer->is(Op::Access) && (pointer->has(kNonUniform) || isNonUniform(pointer->operands[0]));
}

/// Takes the indices of a descriptor array off the path, and gives them as one.
Inst* takeDescriptorIndex(Builder& b, const Type* type, std::span<Inst* const>& path) {
  Inst* flat = nullptr;
  for (; type->is(TypeKind::Array); type = type->element, path = path.subspan(1)) {
    const auto asUnsigned = [&](Inst* index) { return b.convert(b.types().u32(), index); };
    flat = flat == nullptr ? path[0] : b.add(b.mul(asUnsigned(flat), b.u32(type->count)), asUnsigned(path[0]));
  }
  return flat == nullptr ? b.u32(0) : flat;
}

class BufferLowering {
 public:
  BufferLowering(Module& module, const BufferTarget& target)
      : module_(module), target_(target), buffers_(declareBuffers(module, target)) {}

  void run() {
    rewrite(module_, [&](Builder& b, Inst* inst) { return lower(b, inst); });
    std::erase_if(module_.globals, [&](const Inst* global) { return buffers_.contains(global); });
    removeDeadCode(module_);
  }

 private:
  Inst* lower(Builder& b, const Inst* inst) {
    if (inst->is(Op::PointerAt)) buffers_[inst] = declareAddress(b, inst, target_);
    const Inst* old = accessedRoot(inst);
    const auto found = buffers_.find(old);
    if (found == buffers_.end()) return old == nullptr ? nullptr : keepVolatile(b, inst, old);
    const LoweredBuffer& buffer = found->second;
    const Operands wholePath = pathOf(inst->operands[0]);
    std::span<Inst* const> path = wholePath;

    Inst* pointer = buffer.root;
    Inst* descriptor = nullptr;
    if (pointer->is(Op::Global) && pointer->global->isDescriptorArray) {
      descriptor = takeDescriptorIndex(b, old->pointee(), path);
      pointer = b.access(pointer, {descriptor});
      if (isNonUniform(inst->operands[0])) pointer->flags |= kNonUniform;
    }
    const Layout& layout = old->global->layout;
    if (inst->is(Op::ArrayLength)) return length(b, buffer, pointer, descriptor, layout.children[path[0]->bits]);
    if (buffer.stored) return redoTyped(b, inst, old, pointer, path);

    RawMemory memory = buffer.raw;
    memory.base = buffer.isWrapped ? b.access(pointer, {b.u32(0)}) : pointer;
    memory.byAtomics = goesByAtomics(inst, old);
    memory.info = old->global;
    if (!memory.byAtomics) memory.partFunctions = &partFunctions_;
    return redo(b, inst, RawPlace{blockOf(old), &layout, memory, alignmentOf(old)}, path);
  }

  Inst* redoTyped(Builder& b, const Inst* inst, const Inst* old, Inst* pointer, std::span<Inst* const> path) {
    const LoweredBuffer& buffer = buffers_.at(old);
    TypedPlace place{blockOf(old), &*buffer.stored, pointer, goesByAtomics(inst, old)};
    if (buffer.isWrapped) place.pointer = b.access(pointer, {b.u32(0)});
    if (buffer.dropsBlock) place.type = place.type->child(0);
    if (buffer.dropsBlock && path.empty()) {
      if (inst->is(Op::Load)) return b.construct(inst->type, {loadFrom(b, place)});
      storeTo(b, place, b.extract(inst->operands[1], 0));
      return b.boolean(true);
    }
    for (Inst* index : path.subspan(buffer.dropsBlock ? 1 : 0)) place = place.child(b, index);
    if (!inst->is(Op::Load) || !old->is(Op::Global) || !isWorthAFunction(place)) return redo(b, inst, place, {});
    return b.call(unpackerFor(place, b.location), {b.load(place.pointer)});
  }

  bool isWorthAFunction(const TypedPlace& place) const {
    return !target_.isHlsl() && !place.byAtomics && place.stored->endsWithData && !place.stored->isLogical &&
           place.type->childCount() > kLargestInlineStruct;
  }

  Function* unpackerFor(TypedPlace place, Location location) {
    Function*& function = unpackers_[place.stored];
    if (function != nullptr) return function;
    function = module_.addFunction("unpack_" + place.type->name, place.type, location);
    Builder b(module_, function->body, location);
    place.pointer = b.var(place.stored->type, "stored", module_.addParameter(function, "stored", place.stored->type));
    b.ret(loadFrom(b, place));
    return function;
  }

  /// HLSL has a keyword for coherence, but none that keeps a load inside a loop that waits for another thread.
  bool goesByAtomics(const Inst* inst, const Inst* old) const {
    const GlobalInfo& info = *old->global;
    if (!target_.isHlsl()) return info.coherent && old->type->space != Space::Workgroup;
    const bool isOfWords = !contains(inst->type, [](const Type* part) { return part->isScalar() && part->bits != 32; });
    return inst->is(Op::Load) && (inst->has(kVolatile) || info.isVolatile) && isOfWords && !info.readOnly &&
           old->type->space == Space::Storage;
  }

  Inst* length(Builder& b, const LoweredBuffer& buffer, Inst* pointer, Inst* descriptor, const Layout& array) {
    if (target_.isHlsl() && buffer.stored) return b.op(Op::ArrayLength, {pointer});
    Inst* bound = buffer.root->global->viewOf != nullptr ? buffer.root->global->viewOf : buffer.root;
    Inst* bytes = nullptr;
    if (target_.isHlsl() || descriptor == nullptr) {
      bytes = b.op(Op::BufferSize, {target_.isHlsl() ? pointer : bound});
    } else {
      bytes = b.load(b.access(sizesOf(bound), {descriptor}));
    }
    return b.div(b.sub(bytes, b.u32(array.offset)), b.u32(array.stride));
  }

  Inst* sizesOf(const Inst* buffers) {
    Inst*& sizes = sizes_[buffers];
    if (sizes != nullptr) return sizes;
    const GlobalInfo info{.set = buffers->global->set,
                          .binding = buffers->global->binding,
                          .layout = {.stride = sizeof(uint32_t)},
                          .readOnly = true,
                          .added = ParameterKind::BufferSize};
    return sizes = module_.addGlobal(buffers->name + "_sizes", Space::Storage,
                                     module_.types.array(module_.types.u32(), 0), info, buffers->location);
  }

  Module& module_;
  BufferTarget target_;
  LoweredBuffers buffers_;
  PartFunctions partFunctions_;
  std::map<const Inst*, Inst*> sizes_;
  std::map<const StoredType*, Function*> unpackers_;
};

}  // namespace

void lowerBuffers(Module& module, BufferTarget target) { BufferLowering(module, target).run(); }

}  // namespace shadeport::passes
