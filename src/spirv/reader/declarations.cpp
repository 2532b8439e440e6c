#include "spirv/reader/declarations.h"

#include <fmt/format.h>

#include "spirv/reader/operations.h"
#include "spirv/vocabulary.h"
#include "support/diagnostics.h"
#include "support/limits.h"

namespace shadeport::spirv {
namespace {

using enum spv::Op;
using ir::Space;
using ir::TypeKind;

ir::ImageShape imageShape(WordSpan in, Location usedAt) {
  const auto dimension = static_cast<spv::Dim>(in[1]);
  if (dimension > spv::Dim::Cube && dimension != spv::Dim::Buffer) refuse(usedAt, "a rectangle or subpass image");
  return {
      .dimension = dimension == spv::Dim::Buffer ? ir::ImageDimension::Buffer : static_cast<ir::ImageDimension>(in[1]),
      .arrayed = in[3] != 0,
      .multisampled = in[4] != 0,
      .storage = in[5] == 2,
      .format = std::string(in[6] < kImageFormats.size() ? kImageFormats[in[6]] : "")};
}

/// A name without the prefix that DXC puts on the type of a resource.
std::string structName(const std::string& name) {
  return name.starts_with("type.") ? name.substr(name.rfind('.') + 1) : name;
}

}  // namespace

void refuse(Location location, const std::string& construct) {
  throw CompileError(location, construct + " is not supported");
}

class Declarations::Nesting {
 public:
  Nesting(uint32_t& depth, Location at) : depth_(depth) {
    if (depth_ >= limits::kNestingDepth) {
      throw CompileError(at, fmt::format("types or constants nest deeper than the limit of {}", limits::kNestingDepth));
    }
    ++depth_;
  }
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { --depth_; }

 private:
  uint32_t& depth_;
};

const ir::Type* Declarations::type(Id id, Location usedAt) {
  if (const auto known = types_.find(id); known != types_.end()) return known->second;
  const Nesting nesting(depth_, usedAt);
  const ir::Type* translated = translateType(binary_.definition(id), usedAt);
  if (ir::tightSize(translated) > limits::kTypeBytes) {
    throw CompileError(usedAt, fmt::format("a type is larger than the limit of {} MiB", limits::kTypeBytes >> 20));
  }
  return types_[id] = translated;
}

const ir::Type* Declarations::translateType(const Instruction& inst, Location usedAt) {
  ir::Types& types = module_.types;
  const WordSpan in = inst.operands;
  switch (inst.op) {
    case OpTypeVoid: return types.voidType();
    case OpTypeBool: return types.boolean();
    case OpTypeInt: return types.number(in[1] != 0 ? TypeKind::Int : TypeKind::Uint, in[0]);
    case OpTypeFloat:
      if (in.size() > 1) refuse(usedAt, "a float that is not an IEEE 754 type");
      return types.number(TypeKind::Float, in[0]);
    case OpTypeVector:
      if (in[1] > 4) refuse(usedAt, "a vector of more than four components");
      return types.vector(type(in[0], usedAt), in[1]);
    case OpTypeMatrix: return types.matrix(type(in[0], usedAt), in[1]);
    case OpTypeArray: {
      const uint64_t count = value(in[1], usedAt)->bits;
      if (count == 0 || count > INT32_MAX) throw CompileError(usedAt, "an array's size must be positive");
      return types.array(type(in[0], usedAt), static_cast<uint32_t>(count));
    }
    case OpTypeRuntimeArray: return types.array(type(in[0], usedAt), 0);
    case OpTypeStruct: return structType(inst, usedAt);
    case OpTypePointer: return pointerType(inst, usedAt);
    case OpTypeImage: return types.image(type(in[0], usedAt), imageShape(in, usedAt));
    case OpTypeSampler: return types.sampler();
    case OpTypeSampledImage: return types.sampledImage(type(in[0], usedAt));
    default: refuse(usedAt, "the type " + nameOf(inst.op));
  }
}

const ir::Type* Declarations::structType(const Instruction& inst, Location usedAt) {
  std::vector<ir::StructMember> members;
  for (uint32_t i = 0; i < inst.operands.size(); ++i) {
    members.push_back({binary_.name(inst.result, i), type(inst.operands[i], usedAt)});
  }
  return module_.types.structure(structName(binary_.name(inst.result)), std::move(members));
}

const ir::Type* Declarations::pointerType(const Instruction& inst, Location usedAt) {
  const auto pointer = [&](Space space) { return module_.types.pointer(space, type(inst.operands[1], usedAt)); };
  switch (static_cast<spv::StorageClass>(inst.operands[0])) {
    case spv::StorageClass::Function: return pointer(Space::Function);
    case spv::StorageClass::Private: return pointer(Space::Private);
    case spv::StorageClass::Workgroup: return pointer(Space::Workgroup);
    case spv::StorageClass::StorageBuffer: return pointer(Space::Storage);
    case spv::StorageClass::PushConstant: return pointer(Space::PushConstant);
    case spv::StorageClass::UniformConstant: return pointer(Space::Handle);
    case spv::StorageClass::Input: return pointer(Space::Input);
    case spv::StorageClass::Output: return pointer(Space::Output);
    case spv::StorageClass::Uniform: {
      const bool isStorage = binary_.has(withoutArrays(inst.operands[1]), spv::Decoration::BufferBlock);
      return pointer(isStorage ? Space::Storage : Space::Uniform);
    }
    // To a host, a buffer address is a 64-bit integer. Code that follows one is refused where it does.
    case spv::StorageClass::PhysicalStorageBuffer: return module_.types.number(TypeKind::Uint, 64);
    case spv::StorageClass::Image: refuse(usedAt, "an atomic operation on an image");
    default: refuse(usedAt, fmt::format("storage class {}", inst.operands[0]));
  }
}

Id Declarations::withoutArrays(Id type) const {
  while (binary_.definition(type).op == OpTypeArray || binary_.definition(type).op == OpTypeRuntimeArray) {
    type = binary_.definition(type).operands[0];
  }
  return type;
}

// A matrix's stride and order sit on the struct member, and reach down to it through arrays.
ir::Layout Declarations::layoutOf(Id type, const ir::Layout& matrix) const {
  const Instruction& inst = binary_.definition(type);
  if (inst.op == OpTypeMatrix) return matrix;
  ir::Layout layout;
  if (inst.op == OpTypeArray || inst.op == OpTypeRuntimeArray) {
    layout.stride = binary_.decoration(type, spv::Decoration::ArrayStride).value_or(0);
    layout.children = {layoutOf(inst.operands[0], matrix)};
  }
  for (uint32_t i = 0; inst.op == OpTypeStruct && i < inst.operands.size(); ++i) {
    const ir::Layout memberMatrix = {.stride = binary_.decoration(type, spv::Decoration::MatrixStride, i).value_or(0),
                                     .rowMajor = binary_.has(type, spv::Decoration::RowMajor, i)};
    layout.children.push_back(layoutOf(inst.operands[i], memberMatrix));
    layout.children.back().offset = binary_.decoration(type, spv::Decoration::Offset, i).value_or(0);
  }
  return layout;
}

ir::Inst* Declarations::value(Id id, Location usedAt) {
  if (const auto known = values_.find(id); known != values_.end()) return known->second;
  const Nesting nesting(depth_, usedAt);
  ir::Inst* translated = translateValue(binary_.definition(id), usedAt);
  return values_[id] = translated;
}

ir::Inst* Declarations::translateValue(const Instruction& inst, Location usedAt) {
  if (inst.type == 0) refuse(usedAt, nameOf(inst.op) + " as a value");
  const ir::Type* valueType = type(inst.type, usedAt);
  const WordSpan in = inst.operands;
  switch (inst.op) {
    case OpConstantTrue:
    case OpSpecConstantTrue: return module_.scalarConstant(valueType, 1);
    case OpConstantFalse:
    case OpSpecConstantFalse:
    case OpConstantNull:
    case OpUndef:
      if (valueType->is(TypeKind::Pointer)) refuse(usedAt, "a null or undefined pointer");
      return module_.zero(valueType);
    case OpConstant:
    case OpSpecConstant: return module_.scalarConstant(valueType, in[0] | (in.size() > 1 ? uint64_t{in[1]} << 32 : 0));
    case OpConstantComposite:
    case OpSpecConstantComposite: {
      ir::Operands children;
      for (const Id child : in) children.push_back(value(child, usedAt));
      if (children.size() != valueType->childCount()) {
        throw CompileError(usedAt, "an array's initialiser does not have its specialised size");
      }
      return module_.compositeConstant(valueType, std::move(children));
    }
    case OpSpecConstantOp: return evaluate(inst, usedAt);
    case OpVariable: return variable(inst, usedAt);
    default: refuse(usedAt, nameOf(inst.op));
  }
}

ir::Inst* Declarations::evaluate(const Instruction& specOperation, Location usedAt) {
  Instruction operation = specOperation;
  operation.op = static_cast<spv::Op>(specOperation.operands[0]);
  operation.operands = specOperation.operands.subspan(1);
  operation.location = usedAt;
  ir::Body unfolded;
  const ValueLookup lookUp = [&](Id id) { return value(id, usedAt); };
  Translation translation{ir::Builder(module_, unfolded, usedAt), operation, type(operation.type, usedAt), lookUp};
  ir::Inst* result = translateOperation(translation);
  if (result == nullptr || operation.op == OpQuantizeToF16) {
    refuse(usedAt, nameOf(operation.op) + " on specialisation constants");
  }
  // What does not fold is undefined, such as a division by zero in a branch that these defaults never take.
  return result->is(ir::Op::Constant) ? result : module_.zero(result->type);
}

ir::Inst* Declarations::variable(const Instruction& inst, Location usedAt) {
  const ir::Type* pointer = type(inst.type, usedAt);
  const Id block = withoutArrays(binary_.definition(inst.type).operands[1]);
  const Instruction& blockType = binary_.definition(block);
  const auto memberCount = blockType.op == OpTypeStruct ? static_cast<uint32_t>(blockType.operands.size()) : 0;
  const auto membersWith = [&](spv::Decoration decoration) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < memberCount; ++i) count += binary_.has(block, decoration, i) ? 1 : 0;
    return count;
  };
  const auto wholly = [&](spv::Decoration decoration) {
    return binary_.has(inst.result, decoration) || (memberCount > 0 && membersWith(decoration) == memberCount);
  };
  const auto partly = [&](spv::Decoration decoration) {
    return binary_.has(inst.result, decoration) || membersWith(decoration) > 0;
  };

  const Space space = pointer->space;
  const bool isReadOnlySpace = space == Space::Uniform || space == Space::PushConstant;
  if (space == Space::Workgroup && binary_.has(block, spv::Decoration::Block)) {
    refuse(usedAt, "a shared-memory block with an explicit layout");
  }
  ir::GlobalInfo info{.set = binary_.decoration(inst.result, spv::Decoration::DescriptorSet).value_or(0),
                      .binding = binary_.decoration(inst.result, spv::Decoration::Binding).value_or(0),
                      .readOnly = isReadOnlySpace || wholly(spv::Decoration::NonWritable),
                      .writeOnly = wholly(spv::Decoration::NonReadable),
                      .coherent = partly(spv::Decoration::Coherent) || partly(spv::Decoration::Volatile)};
  if (isReadOnlySpace || space == Space::Storage) info.layout = layoutOf(block, {});
  ir::Operands initialiser;
  if (inst.operands.size() > 1) initialiser = {value(inst.operands[1], usedAt)};
  ir::Inst* global = module_.addGlobal(binary_.name(inst.result), space, pointer->element, std::move(info), usedAt);
  global->operands = std::move(initialiser);
  return global;
}

}  // namespace shadeport::spirv
