#include "passes/lower_buffers.h"

#include <fmt/format.h>

#include "ir/walk.h"
#include "passes/buffer_places.h"
#include "passes/dead_code.h"
#include "support/diagnostics.h"
#include "support/text.h"

namespace shadeport::passes {
namespace {

using namespace ir;

/// A longer array is copied by a loop.
constexpr uint32_t kLongestUnrolledCopy = 4;
/// Direct3D's limit on the element of a structured buffer.
constexpr uint32_t kLargestStructure = 2048;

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

/// Repeats a load, store or atomic operation at the place that `path` leads to.
template <typename Place>
Inst* redo(Builder& b, const Inst* inst, Place place, std::span<Inst* const> path) {
  for (Inst* index : path) place = place.child(b, index);
  if (inst->is(Op::Load)) return loadFrom(b, place);
  if (inst->is(Op::Store)) {
    storeTo(b, place, inst->operands[1]);
    return b.boolean(true);
  }
  Operands operands = inst->operands;
  operands[0] = place.address(b);
  if (operands[0]->pointee() != place.type) {
    throw CompileError(inst->location,
                       "a signed atomic operation is not supported in an array that overlaps the next member");
  }
  return b.op(inst->op, operands);
}

/// A buffer's new declaration, and the way to it from the old one.
struct Buffer {
  Inst* global = nullptr;
  std::optional<StoredType> stored;
  bool dropsBlock = false;  ///< The global is the block's one array.
  bool addsArray = false;   ///< The block is element 0 of the global.
};

class BufferLowering {
 public:
  BufferLowering(Module& module, BufferModel model) : module_(module), types_(module.types), model_(model) {}

  void run() {
    for (Inst* old : std::vector(module_.globals)) {
      const Space space = old->type->space;
      if (space == Space::Storage || space == Space::Uniform || space == Space::PushConstant) declare(old);
    }
    rewrite(module_, [&](Builder& b, Inst* inst) { return lower(b, inst); });
    std::erase_if(module_.globals, [&](const Inst* global) { return buffers_.contains(global); });
    removeDeadCode(module_);
  }

 private:
  bool isHlsl() const { return model_ == BufferModel::Hlsl || model_ == BufferModel::PortableHlsl; }

  PackingRules rulesFor(const Inst* old) const {
    const Space space = old->type->space;
    const Packing hlsl = space == Space::Storage ? Packing::HlslStructured : Packing::HlslConstant;
    const bool portable = model_ == BufferModel::PortableHlsl;
    return {.packing = isHlsl()                       ? hlsl
                       : model_ == BufferModel::Metal ? Packing::Metal
                                                      : Packing::Cuda,
            .isWritable = !old->global->readOnly,
            .portable = portable,
            .fillsRegisters = portable && space == Space::PushConstant};
  }

  /// Gives the stride of a buffer that becomes a runtime array, the size of push constants in C++, or 0.
  uint32_t findType(const Inst* old, Buffer& buffer) {
    const Type* block = old->pointee();
    const Layout& layout = old->global->layout;
    const bool isStorage = old->type->space == Space::Storage;
    buffer.dropsBlock =
        isStorage && block->childCount() == 1 && block->child(0)->is(TypeKind::Array) && layout.children[0].offset == 0;
    if (buffer.dropsBlock) {
      buffer.stored =
          findStoredType(types_, types_.array(block->child(0)->element, 0), layout.children[0], rulesFor(old));
      if (buffer.stored) wrapBareElement(*buffer.stored);
      return layout.children[0].stride;
    }
    buffer.addsArray = isStorage && isHlsl();
    if (buffer.addsArray && contains(block, [](const Type* type) { return type->isRuntimeArray(); })) return 0;
    buffer.stored = findStoredType(types_, block, layout, rulesFor(old));
    const bool needsSize = buffer.addsArray || (!isHlsl() && old->type->space == Space::PushConstant);
    return needsSize && buffer.stored ? buffer.stored->size : 0;
  }

  /// An array cannot be the element of a buffer or a pointer, and only a member can say a matrix's order.
  void wrapBareElement(StoredType& array) {
    const Type* element = array.type->element;
    array.isLogical = false;
    if (!element->is(TypeKind::Array) && !(isHlsl() && element->is(TypeKind::Matrix))) return;
    array.type = types_.array(types_.structure("Element", {{"value", element}}), 0);
    array.wrapped = true;
  }

  void declare(const Inst* old) {
    Buffer& buffer = buffers_[old];
    const Type* block = old->pointee();
    const Space space = old->type->space;
    GlobalInfo info = *old->global;
    info.layout = {.stride = findType(old, buffer)};
    if (isHlsl() && info.layout.stride > kLargestStructure) buffer.stored.reset();

    const Type* type = nullptr;
    if (buffer.stored) {
      type = buffer.addsArray ? types_.array(buffer.stored->type, 0) : buffer.stored->type;
    } else if (!isHlsl()) {
      throw CompileError(old->location, fmt::format("the layout of '{}' cannot be written as a struct", block->name));
    } else if (space == Space::Storage) {
      type = types_.array(types_.u32(), 0);
      info.raw = true;
    } else {
      const auto registers = static_cast<uint32_t>((extent(block, old->global->layout) + 15) / 16);
      type = types_.structure(block->name,
                              {{"registers", types_.array(types_.vector(types_.u32(), 4), std::max(registers, 1U))}});
    }
    std::string name = old->name;
    if (name.empty()) name = buffer.dropsBlock ? block->members[0].name : uncapitalised(block->name);
    buffer.global = module_.addGlobal(name, space, type, std::move(info), old->location);
  }

  static std::string uncapitalised(std::string name) {
    const bool isAcronym = std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
    return isAcronym ? toLower(name) : name.replace(0, 1, toLower(name.substr(0, 1)));
  }

  Inst* lower(Builder& b, const Inst* inst) {
    const bool isAccess = inst->is(Op::Load) || inst->is(Op::Store) || inst->is(Op::ArrayLength) || isAtomic(inst->op);
    const Inst* old = isAccess ? rootOf(inst->operands[0]) : nullptr;
    const auto found = buffers_.find(old);
    if (found == buffers_.end()) return nullptr;
    const Buffer& buffer = found->second;
    const Layout& layout = old->global->layout;
    const Operands path = pathOf(inst->operands[0]);
    if (inst->is(Op::ArrayLength)) return length(b, buffer, layout.children[path[0]->bits]);
    if (!buffer.stored) return redo(b, inst, RawPlace{old->pointee(), &layout, buffer.global}, path);

    TypedPlace place{old->pointee(), &*buffer.stored, buffer.global, old->global->coherent && !isHlsl()};
    if (buffer.addsArray) place.pointer = b.access(buffer.global, {b.u32(0)});
    if (!buffer.dropsBlock) return redo(b, inst, place, path);
    place.type = old->pointee()->child(0);
    if (!path.empty()) return redo(b, inst, place, std::span(path).subspan(1));
    if (inst->is(Op::Load)) return b.construct(inst->type, {loadFrom(b, place)});
    storeTo(b, place, b.extract(inst->operands[1], 0));
    return b.boolean(true);
  }

  Inst* length(Builder& b, const Buffer& buffer, const Layout& array) const {
    if (isHlsl() && buffer.stored) return b.op(Op::ArrayLength, {buffer.global});
    return b.div(b.sub(b.op(Op::BufferSize, {buffer.global}), b.u32(array.offset)), b.u32(array.stride));
  }

  Module& module_;
  Types& types_;
  BufferModel model_;
  std::map<const Inst*, Buffer> buffers_;
};

}  // namespace

void lowerBuffers(Module& module, BufferModel model) { BufferLowering(module, model).run(); }

}  // namespace shadeport::passes
