#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "run/kernel.h"
#include "run/stop.h"

namespace shadeport::run {
namespace {

template <typename Integer>
bool parse(const std::string& text, Integer& value) {
  const bool isHex = text.starts_with("0x");
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data() + (isHex ? 2 : 0), end, value, isHex ? 16 : 10);
  return result.ec == std::errc() && result.ptr == end;
}

bool parse(const std::string& text, bool& value) {
  value = text == "true" || text == "1";
  return value || text == "false" || text == "0";
}

bool parse(const std::string& text, double& value) {
  char* end = nullptr;
  value = std::strtod(text.c_str(), &end);
  return !text.empty() && *end == '\0';
}

/// As a person would write it after `-D`.
std::string literalOf(const SpecConstant& constant) {
  if (const double* real = std::get_if<double>(&constant.value)) return fmt::format("{:#}", *real);
  return std::visit([](auto value) { return fmt::format("{}", value); }, constant.value);
}

void resizeGroup(Reflection& reflection, const SpecConstant& constant) {
  for (size_t axis = 0; axis < 3; ++axis) {
    if (reflection.workgroupSizeIds[axis] != constant.id) continue;
    reflection.workgroupSize[axis] =
        std::visit([](auto value) { return static_cast<uint32_t>(value); }, constant.value);
  }
}

}  // namespace

void applyOverrides(Kernel& kernel) {
  Reflection& reflection = kernel.reflection;
  std::string definitions;
  for (SpecConstant& constant : reflection.specConstants) {
    const auto given = kernel.job->specOverrides.find(constant.id);
    if (given == kernel.job->specOverrides.end()) continue;
    const auto before = constant.value;
    if (!std::visit([&](auto& value) { return parse(given->second, value); }, constant.value)) {
      throw Stop(Status::Failed, fmt::format("'{}' is no value for constant {}, which is of type {}", given->second,
                                             constant.id, constant.type));
    }
    const bool isFixed = reflection.target != Target::Spirv && constant.macro.empty() && !constant.functionConstant;
    if (isFixed && constant.value != before) {
      throw Stop(Status::Failed,
                 fmt::format("constant {} is fixed in the translation, so only --spec can set it", constant.id));
    }
    if (!constant.macro.empty()) definitions += fmt::format("#define {} {}\n", constant.macro, literalOf(constant));
    resizeGroup(reflection, constant);
  }
  kernel.code.insert(0, definitions);
}

}  // namespace shadeport::run
