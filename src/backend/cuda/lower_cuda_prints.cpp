#include <string>
#include <string_view>
#include <utility>

#include "backend/cuda/cuda_passes.h"
#include "ir/walk.h"
#include "support/text.h"

namespace shadeport::backend {
namespace {

using namespace ir;

constexpr size_t kMostArguments = 32;

/// What follows a `%` in Vulkan's debug printf: C's flags, width and precision, then as in `v3f`, `lu` or `ul`.
struct Conversion {
  std::string_view flags;
  char letter = 0;  ///< Zero if the text is no conversion.
  size_t length = 0;
};

Conversion parseConversion(std::string_view text) {
  size_t at = std::min(text.find_first_not_of("-+ #.0123456789"), text.size());
  const std::string_view flags = text.substr(0, at);
  if (at + 1 < text.size() && text[at] == 'v' && isDigit(text[at + 1])) at += 2;
  at = text.find_first_not_of('l', at);
  if (at == std::string_view::npos || std::string_view("diouxXaAeEfFgG").find(text[at]) == std::string_view::npos)
    return {};
  return {flags, text[at], at + (text.substr(at, 2) == "ul" ? 2 : 1)};
}

/// A conversion of the wrong kind shows the argument's bits, as Vulkan's layers do.
Inst* promote(Builder& b, Inst* value, char letter) {
  Types& types = b.types();
  if (value->type->holdsBools()) value = b.convert(types.u32(), value);
  if (value->type->bits < 32) value = b.convert(types.number(value->type->kind, 32), value);
  if (letter == 'd' || letter == 'i') return b.bitcast(TypeKind::Int, value);
  const bool isUnsigned = std::string_view("ouxX").find(letter) != std::string_view::npos;
  return b.bitcast(isUnsigned ? TypeKind::Uint : TypeKind::Float, value);
}

Inst* lowerPrint(Builder& b, const Inst* print) {
  std::vector<std::string>& formats = b.module().printFormats;
  const std::string source = formats[print->literals[0]];
  std::string format;
  Operands arguments;
  const auto flush = [&] {
    formats.push_back(std::exchange(format, ""));
    return b.emit(Op::Print, b.types().voidType(), std::exchange(arguments, {}),
                  {static_cast<uint32_t>(formats.size() - 1)});
  };
  auto next = print->operands.begin();
  for (size_t at = 0; at < source.size(); ++at) {
    const Conversion conversion =
        source[at] == '%' ? parseConversion(std::string_view(source).substr(at + 1)) : Conversion{};
    if (conversion.letter == 0 || next == print->operands.end()) {
      format += source[at] == '%' ? "%%" : source.substr(at, 1);
      if (source.compare(at, 2, "%%") == 0) ++at;
      continue;
    }
    Inst* value = *next++;
    for (uint32_t i = 0; i < value->type->width(); ++i) {
      if (arguments.size() == kMostArguments) flush();
      const Type* type = arguments.emplace_back(promote(b, b.extract(value, i), conversion.letter))->type;
      format.append(i == 0 ? "%" : ", %").append(conversion.flags);
      format.append(type->bits == 64 && type->holdsIntegers() ? "ll" : "").push_back(conversion.letter);
    }
    at += conversion.length;
  }
  return flush();
}

}  // namespace

void lowerCudaPrints(Module& module) {
  rewrite(module, [](Builder& b, Inst* inst) { return inst->is(Op::Print) ? lowerPrint(b, inst) : nullptr; });
}

}  // namespace shadeport::backend
