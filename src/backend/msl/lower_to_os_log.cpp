#include <algorithm>

#include "backend/msl/msl_passes.h"
#include "ir/walk.h"

namespace shadeport::backend {
namespace {

using namespace ir;

/// The value as the conversion reads it: a float, or an integer of 32 or 64 bits.
Inst* argumentFor(Builder& b, Inst* value, char conversion, bool isLong) {
  const Type* type = value->type;
  const bool wantsFloat = std::string_view("aAeEfFgG").find(conversion) != std::string_view::npos;
  if (type->holdsFloats()) value = b.convert(b.types().f32(), value);
  if (type->holdsBools() || (type->holdsIntegers() && (wantsFloat || !isLong))) {
    value = b.convert(type->holdsSigned() ? b.types().i32() : b.types().u32(), value);
  }
  if (wantsFloat) return b.bitcast(TypeKind::Float, value);
  const TypeKind kind = conversion == 'd' || conversion == 'i' ? TypeKind::Int : TypeKind::Uint;
  return b.convert(b.types().number(kind, isLong ? 64 : 32), b.bitcast(kind, value));
}

/// Rewrites one call. A vector's conversion, such as `%v3f`, becomes one for each component.
class LogCall {
 public:
  LogCall(Builder& b, const Inst* print) : b_(b), rest_(b.module().printFormats[print->literals[0]]) {
    for (Inst* operand : print->operands) {
      for (uint32_t i = 0; i < operand->type->width(); ++i) components_.push_back(b.extract(operand, i));
    }
  }

  Inst* lower() {
    while (!rest_.empty()) {
      format_ += take(rest_.find('%'));
      if (rest_.starts_with("%%")) {
        format_ += take(2);
      } else if (!rest_.empty()) {
        convert();
      }
    }
    std::vector<std::string>& formats = b_.module().printFormats;
    formats.push_back(format_);
    return b_.emit(Op::Print, b_.types().voidType(), arguments_, {static_cast<uint32_t>(formats.size() - 1)});
  }

 private:
  std::string take(size_t length) {
    std::string taken = rest_.substr(0, length);
    rest_.erase(0, length);
    return taken;
  }

  bool skip(char letter) { return rest_.starts_with(letter) && !take(1).empty(); }

  void convert() {
    const std::string flags = take(rest_.find_first_not_of("-+ #.0123456789", 1));
    const bool isVector = rest_.size() > 1 && rest_[1] >= '2' && rest_[1] <= '4' && skip('v');
    const size_t count = isVector ? take(1)[0] - '0' : 1;
    bool isLong = skip('l');
    const std::string letter = take(1);
    isLong = isLong || (letter == "u" && skip('l'));
    const bool isKnown = !letter.empty() && std::string_view("diouxXaAeEfFgG").find(letter) != std::string_view::npos;
    if (!isKnown || arguments_.size() + count > components_.size()) {
      format_ += "%" + flags + (letter == "%" ? "%%" : letter);
      return;
    }
    for (size_t i = 0; i < count; ++i) {
      arguments_.push_back(argumentFor(b_, components_[arguments_.size()], letter[0], isLong));
      format_.append(i == 0 ? "" : ", ").append(flags).append(arguments_.back()->type->bits == 64 ? "l" : "") += letter;
    }
  }

  Builder& b_;
  std::string rest_;
  Operands components_;
  std::string format_;
  Operands arguments_;
};

}  // namespace

void lowerToOsLog(Module& module) {
  rewrite(module, [](Builder& b, Inst* inst) { return inst->is(Op::Print) ? LogCall(b, inst).lower() : nullptr; });
}

}  // namespace shadeport::backend
