#include "execution/images/probes.h"

#include <fmt/format.h>

#include <algorithm>

#include "run/formats.h"

namespace shadeport::test {
namespace images {
namespace {

/// A depth is the texel's number over this.
constexpr float kFar = 2048;

void addTexel(run::Bytes& bytes, const run::Format& format, uint32_t number) {
  ShadeportTexel texel{};
  for (uint32_t channel = 0; channel < format.channels(); ++channel) {
    const uint32_t value = number + 10000 * channel;
    const float real = static_cast<float>(value) / (format.isDepth() ? kFar : 1);
    texel.uints[channel] = format.holdsIntegers() ? value : bitsOf(real);
  }
  bytes.resize(bytes.size() + format.texelBytes());
  encodeTexel(format, texel, &bytes[bytes.size() - format.texelBytes()]);
}

run::Bytes numberedTexels(const run::Image& image, uint32_t first) {
  run::Bytes bytes;
  for (uint32_t level = 0; level < image.levels; ++level) {
    const auto side = [&](size_t axis) { return std::max(image.size[axis] >> level, 1U); };
    for (uint32_t i = 0; i < side(0) * side(1) * side(2) * image.layers * image.samples; ++i) {
      const uint32_t row = i / side(0);
      addTexel(bytes, run::findFormat(image.format),
               first + i % side(0) + 10 * (row % side(1)) + 100 * (row / side(1)) + 1000 * level);
    }
  }
  return bytes;
}

}  // namespace

void bind(Check& check, uint32_t binding, const Bound& bound) {
  for (uint32_t element = 0; element < bound.samplers.size(); ++element)
    check.job.samplers[{0, binding, element}] = bound.samplers[element];
  for (uint32_t element = 0; !bound.image.format.empty() && element < bound.images; ++element) {
    check.job.images[{0, binding, element}] = bound.image;
    check.job.buffers[{0, binding, element}] = numberedTexels(bound.image, 5000 * element);
  }
  if (bound.stores.empty()) return;
  Words words = toWords(check.job.buffers.at({0, binding, bound.images - 1}));
  for (const auto& [index, word] : bound.stores) words.at(index) = word;
  check.elementOutputs[{0, binding, bound.images - 1}] = Expected(words);
}

Check probing(const std::string& name, const std::vector<Bound>& resources, const std::vector<Probe>& probes,
              const std::string& functions) {
  const bool isGlsl = name.ends_with(".comp");
  Check check{jobFromText(name, "")};
  std::string text = isGlsl ? R"(#version 450
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
layout(binding = 0) buffer Out { float results[]; };
)"
                            : "[[vk::binding(0)]] RWStructuredBuffer<float> results;\n";
  for (uint32_t binding = 1; const Bound& bound : resources) {
    text += isGlsl ? fmt::format("layout(binding = {}) uniform {};\n", binding, bound.declaration)
                   : fmt::format("[[vk::binding({})]] {};\n", binding, bound.declaration);
    bind(check, binding++, bound);
  }
  text +=
      functions + (isGlsl ? "\nvoid main() {\n  int zero = int(gl_GlobalInvocationID.x);\n"
                          : "\n[numthreads(1, 1, 1)] void main(uint id : SV_DispatchThreadID) {\n  int zero = id;\n");
  Expected expected;
  for (const auto& [expression, values] : probes) {
    if (values.size() <= 1) {
      text += values.empty() ? expression + ";" : fmt::format("results[{}] = {};", expected.size(), expression);
    } else {
      text += fmt::format("{{ {}{} value = {};", isGlsl ? "vec" : "float", values.size(), expression);
      for (size_t i = 0; i < values.size(); ++i)
        text += fmt::format(" results[{}] = value[{}];", expected.size() + i, i);
      text += " }";
    }
    text += "\n";
    for (const double value : values) expected.near(value, 1e-6, expression);
  }
  check.job.source.content = text + "}\n";
  return check.writes(0, expected);
}

}  // namespace images

Checks imageChecks(run::Executor executor) {
  Checks checks = images::glslChecks(executor);
  for (Check& check : images::hlslChecks(executor)) checks.push_back(std::move(check));
  return checks;
}

}  // namespace shadeport::test
