#include "ir/constant.h"
#include "spirv/writer/emitter.h"

namespace shadeport::spirv::writer {

using namespace ir;

Id Emitter::widened(size_t index) {
  Inst* scalar = inst_->operands[index];
  const uint32_t width = inst_->type->width();
  if (scalar->type->width() == width) return idOf(scalar);
  const Type* vector = types_.vector(scalar->type, width);
  if (scalar->is(Op::Constant)) return idOf(module_.compositeConstant(vector, Operands(width, scalar)));
  return value(spv::Op::OpCompositeConstruct, vector, Words(width, idOf(scalar)));
}

Id Emitter::convert(Id id, const Type* from, const Type* to) {
  if (from == to) return id;
  if (from->holdsBools())
    return value(spv::Op::OpSelect, to, {id, idOf(integerConstant(module_, to, 1)), idOf(module_.zero(to))});
  if (to->holdsBools()) {
    return value(from->holdsFloats() ? spv::Op::OpFUnordNotEqual : spv::Op::OpINotEqual, to,
                 {id, idOf(module_.zero(from))});
  }
  if (from->holdsFloats()) {
    return value(to->holdsFloats()   ? spv::Op::OpFConvert
                 : to->holdsSigned() ? spv::Op::OpConvertFToS
                                     : spv::Op::OpConvertFToU,
                 to, {id});
  }
  if (to->holdsFloats()) return value(from->holdsSigned() ? spv::Op::OpConvertSToF : spv::Op::OpConvertUToF, to, {id});
  if (from->scalar()->bits == to->scalar()->bits) return value(spv::Op::OpBitcast, to, {id});
  if (from->holdsSigned()) return value(spv::Op::OpSConvert, to, {id});
  // OpUConvert gives only unsigned types.
  const Type* unsignedTo = types_.withKind(to, TypeKind::Uint);
  return convert(value(spv::Op::OpUConvert, unsignedTo, {id}), unsignedTo, to);
}

/// By a scalar condition, which before SPIR-V 1.4 chooses only between scalars.
Id Emitter::select(Id condition, Id ifTrue, Id ifFalse, const Type* type) {
  if (type->isScalar() || binary_.version() >= kSpirv14)
    return value(spv::Op::OpSelect, type, {condition, ifTrue, ifFalse});
  if (type->is(TypeKind::Vector)) {
    const Id conditions =
        value(spv::Op::OpCompositeConstruct, types_.withScalar(type, types_.boolean()), Words(type->count, condition));
    return value(spv::Op::OpSelect, type, {conditions, ifTrue, ifFalse});
  }
  Words parts;
  for (uint32_t i = 0; i < type->childCount(); ++i) {
    const Id first = value(spv::Op::OpCompositeExtract, type->child(i), {ifTrue, i});
    const Id second = value(spv::Op::OpCompositeExtract, type->child(i), {ifFalse, i});
    parts.push_back(select(condition, first, second, type->child(i)));
  }
  return value(spv::Op::OpCompositeConstruct, type, parts);
}

Id Emitter::emitComposite() {
  const Type* type = inst_->type;
  switch (inst_->op) {
    case Op::Construct:
      if (type->is(TypeKind::Vector) && inst_->operands.size() == 1) return widened(0);
      return value(spv::Op::OpCompositeConstruct, type, operands());
    case Op::Extract: return value(spv::Op::OpCompositeExtract, type, operands() + inst_->literals);
    case Op::Insert: return value(spv::Op::OpCompositeInsert, type, Words{operand(1), operand(0)} + inst_->literals);
    case Op::ExtractDynamic: return value(spv::Op::OpVectorExtractDynamic, type, operands());
    case Op::InsertDynamic: return value(spv::Op::OpVectorInsertDynamic, type, operands());
    case Op::Swizzle: return value(spv::Op::OpVectorShuffle, type, Words{operand(0), operand(0)} + inst_->literals);
    case Op::Convert: return convert(operand(0), operandType(0), type);
    case Op::Bitcast: return operandType(0) == type ? operand(0) : value(spv::Op::OpBitcast, type, operands());
    default: break;
  }
  const Words ids = operands();
  return operandType(0)->isScalar() ? select(ids[0], ids[1], ids[2], type) : value(spv::Op::OpSelect, type, ids);
}

}  // namespace shadeport::spirv::writer
