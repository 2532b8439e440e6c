#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>

#include "run/sim/fault.h"
#include "run/sim/metal_text.h"

namespace shadeport::run::sim {
namespace {

/// What the host sets a function constant to, as an expression of the declared type.
std::optional<std::string> givenValue(const Kernel& kernel, unsigned index, std::string_view type) {
  const auto& constants = kernel.reflection.specConstants;
  const auto constant = std::ranges::find(constants, std::optional(index), &SpecConstant::functionConstant);
  if (constant == constants.end() || !kernel.job->specOverrides.contains(constant->id)) return std::nullopt;
  if (const double* number = std::get_if<double>(&constant->value)) {
    return fmt::format("{}(::__sim::specialised<float>({}ul))", type,
                       std::bit_cast<uint32_t>(static_cast<float>(*number)));
  }
  const uint64_t bits = std::visit([](auto number) { return static_cast<uint64_t>(number); }, constant->value);
  return fmt::format("::__sim::specialised<{}>({}ul)", type, bits);
}

}  // namespace

std::string withFunctionConstants(const Kernel& kernel, const Outline& outline) {
  const Tokens tokens = outline.tokens();
  std::map<std::string_view, bool> isDefined;
  std::string code;
  const char* copied = kernel.code.data();
  const auto replace = [&](Tokens old, std::string_view text) {
    code.append(copied, textOf(old).data()).append(text);
    copied = textOf(old).data() + textOf(old).size();
  };
  for (size_t i = 4; i + 5 < tokens.size(); ++i) {
    if (tokens[i] == "function_constant" && tokens[i - 1] == "[") {
      const std::string_view type = tokens[i - 4].text;
      const auto value = givenValue(kernel, argumentOf(tokens.subspan(i), "function_constant", UINT32_MAX), type);
      isDefined[tokens[i - 3].text] = value.has_value();
      replace(tokens.subspan(i - 2, 8),
              "= " + value.value_or(fmt::format("::__sim::specialised<{}>(0xBADBAD01)", type)));
    } else if (tokens[i] == "is_function_constant_defined") {
      const auto found = isDefined.find(tokens[i + 2].text);
      if (found == isDefined.end())
        throw Fault(fmt::format("'{}' is no function constant", tokens[i + 2].text), tokens[i].line);
      replace(tokens.subspan(i, 4), fmt::format("::__sim::specialised<bool>({:d})", found->second));
    }
  }
  return code.append(copied, kernel.code.data() + kernel.code.size());
}

}  // namespace shadeport::run::sim
