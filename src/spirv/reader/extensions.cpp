#include <fmt/format.h>

#include <algorithm>

#include "spirv/reader/operations.h"

namespace shadeport::spirv {
namespace {

using enum spv::Op;
using ir::Inst;
using ir::Op;
using ir::Operands;
using ir::TypeKind;

std::string setOf(const Binary& binary, const Instruction& extended) {
  return literalString(binary.definition(extended.operands[0]).operands);
}

std::string formatOf(const Binary& binary, const Instruction& print) {
  return literalString(binary.definition(print.operands[kFirstArgument]).operands);
}

bool isPrint(const Binary& binary, const Instruction& inst) {
  return inst.op == OpExtInst && inst.operands.size() > kFirstArgument &&
         setOf(binary, inst) == "NonSemantic.DebugPrintf";
}

Inst* print(Translation& t) {
  const std::vector<std::string>& formats = t.b.module().printFormats;
  const auto format = std::ranges::find(formats, formatOf(t.declarations.binary(), t.inst));
  Operands arguments = t.valuesAs(TypeKind::Void, kFirstArgument + 1);
  if (!std::ranges::all_of(arguments, &ir::Type::isScalarOrVector, &Inst::type)) {
    refuse(t.b.location, "printing anything but scalars and vectors");
  }
  return t.b.op(Op::Print, std::move(arguments), {static_cast<uint32_t>(format - formats.begin())});
}

/// The opcodes are signed, unsigned and mixed, and then the same three with an accumulator.
Inst* integerDot(Translation& t) {
  ir::Builder& b = t.b;
  const uint32_t index = static_cast<uint32_t>(t.inst.op) - static_cast<uint32_t>(OpSDotKHR);
  const std::array isSigned = {index % 3 != 1, index % 3 == 0};
  const bool isPacked = t.value(0)->type->isScalar();
  const auto kindOf = [](bool hasSign) { return hasSign ? TypeKind::Int : TypeKind::Uint; };
  const auto side = [&](size_t i) { return b.bitcast(kindOf(isSigned[i] && !isPacked), t.value(i)); };
  const ir::Type* type = b.types().withKind(t.type, kindOf(isSigned[0]));
  Inst* dot = isPacked ? b.emit(Op::PackedDot, type, {side(0), side(1)}, {isSigned[0], isSigned[1]})
                       : b.emit(Op::IntegerDot, type, {side(0), side(1)});
  return t.asResult(index < 3 ? dot : b.op(Op::AddSaturate, {dot, b.bitcast(type, t.value(2))}));
}

}  // namespace

std::vector<std::string> printFormatsOf(const Binary& binary) {
  std::vector<std::string> formats;
  for (const Instruction& inst : binary.instructions()) {
    if (!isPrint(binary, inst)) continue;
    std::string format = formatOf(binary, inst);
    if (std::ranges::count(formats, format) == 0) formats.push_back(std::move(format));
  }
  return formats;
}

Inst* translateExtendedInstruction(Translation& t) {
  const std::string set = setOf(t.declarations.binary(), t.inst);
  if (isPrint(t.declarations.binary(), t.inst)) return print(t);
  if (set.starts_with("NonSemantic.") || set.find("DebugInfo") != std::string::npos) return t.b.boolean(true);
  Inst* result = set == "GLSL.std.450" ? translateGlslStd450(t) : translateAmdInstruction(t, set);
  if (result == nullptr) refuse(t.inst.location, fmt::format("instruction {} of {}", t.inst.operands[1], set));
  return result;
}

Inst* translateExtension(Translation& t) {
  const spv::Op op = t.inst.op;
  if (op >= OpSDotKHR && op <= OpSUDotAccSatKHR) return integerDot(t);
  if (op == kOpFma) {
    Inst* fused = t.b.op(Op::Fma, t.valuesAs(TypeKind::Void));
    if (!fused->is(Op::Fma)) return fused;
    fused->flags |= ir::kPrecise;
    // The literal tells a target whose own function may round twice that it may not.
    fused->literals = {1};
    return fused;
  }
  if (op == kOpCompositeConstructReplicate) {
    t.declarations.fixLengths(t.type);
    return t.b.construct(t.type, Operands(t.type->is(TypeKind::Vector) ? 1 : t.type->childCount(), t.value(0)));
  }
  switch (op) {
    case OpAssumeTrueKHR:
    case OpExpectKHR: return t.value(0);
    case OpReadClockKHR: {
      const bool isWave = static_cast<spv::Scope>(t.constant(0)) == spv::Scope::Subgroup;
      return t.asResult(
          t.b.op(Op::ReadClock, {}, {static_cast<uint32_t>(isWave ? ir::Scope::Wave : ir::Scope::Device)}));
    }
    default: return translateIntelOperation(t);
  }
}

}  // namespace shadeport::spirv
