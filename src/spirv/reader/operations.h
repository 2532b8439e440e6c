#pragma once

#include <functional>

#include "ir/builder.h"
#include "spirv/newer_opcodes.h"
#include "spirv/reader/declarations.h"

namespace shadeport::spirv {

/// Among the operands of OpExtInst.
inline constexpr size_t kFirstArgument = 2;

using ValueLookup = std::function<ir::Inst*(Id)>;

/// One instruction on its way into the IR.
struct Translation {
  ir::Builder b;
  const Instruction& inst;
  const ir::Type* type;  ///< Of the result; null if it has none.
  const ValueLookup& lookUp;
  Declarations& declarations;

  ir::Inst* value(size_t operand) const { return lookUp(inst.operands[operand]); }
  uint32_t constant(size_t operand) const { return static_cast<uint32_t>(declarations.fix(value(operand))->bits); }
  /// An integer operand as a u32.
  ir::Inst* count(size_t operand) { return b.convert(b.types().u32(), value(operand)); }

  /// SPIR-V's opcode gives an integer operation its signedness, and the IR's operand types do. This gives the
  /// operands from `first` on as `kind`, or as they are for TypeKind::Void.
  ir::Operands valuesAs(ir::TypeKind kind, size_t first = 0) {
    ir::Operands values;
    for (size_t i = first; i < inst.operands.size(); ++i) {
      values.push_back(kind == ir::TypeKind::Void ? value(i) : b.bitcast(kind, value(i)));
    }
    return values;
  }

  /// The value as the result's type, if only its signedness differs.
  ir::Inst* asResult(ir::Inst* value) { return b.bitcast(type, value); }
};

// Each gives null for an instruction that is not of its kind.

/// Arithmetic, comparisons, conversions and composites: all that a specialisation constant may use too.
ir::Inst* translateOperation(Translation& t);
/// OpExtInst from GLSL.std.450.
ir::Inst* translateGlslStd450(Translation& t);
/// Atomics and barriers.
ir::Inst* translateSynchronization(Translation& t);
ir::Inst* translateWaveOperation(Translation& t);
/// Derivatives too.
ir::Inst* translateImageOperation(Translation& t);
/// The opcodes that small extensions add.
ir::Inst* translateExtension(Translation& t);
ir::Inst* translateIntelOperation(Translation& t);
ir::Inst* translateAmdInstruction(Translation& t, std::string_view set);

/// Has `translate` do the instruction, for one component at a time if it works on long vectors.
ir::Inst* translateWithLongVectors(Translation& t, ir::Inst* (*translate)(Translation&));

/// OpExtInst from any set. Refuses one that it does not know.
ir::Inst* translateExtendedInstruction(Translation& t);
/// The distinct format strings of debug printf, in the module's order.
std::vector<std::string> printFormatsOf(const Binary& binary);

}  // namespace shadeport::spirv
