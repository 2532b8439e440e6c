// Seeded accesses. The simulators' texture unit gives the expected values, so on `vulkan` these test that unit against
// the driver, and elsewhere they test the translation.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "execution/suites.h"
#include "run/kernel.h"
#include "run/sim/texture.h"

namespace shadeport::test {
namespace {

using enum run::AddressMode;
using enum run::Filter;
using run::Comparison;

constexpr uint32_t kThreads = 64;

/// Floats lie between 0 and 1, and other formats take any bits.
run::Bytes randomTexels(const run::Image& image, Random& random) {
  const run::Format& format = run::findFormat(image.format);
  run::Bytes bytes(run::bytesIn(image));
  std::ranges::generate(bytes, [&] { return random.word(); });
  for (size_t at = 0; format.numbers == ShadeportNumbers::Float && at < bytes.size(); at += format.texelBytes()) {
    ShadeportTexel texel{};
    std::ranges::generate(texel.floats, [&] { return random.between(0, 1); });
    encodeTexel(format, texel, &bytes[at]);
  }
  return bytes;
}

/// An odd number of 64ths, which is never on the edge or the centre of a texel, and needs few bits of a weight.
float offGrid(Random& random, int least, int most) {
  return static_cast<float>(64 * least + 2 * static_cast<int>(random.below(32 * (most - least))) + 1) / 64;
}

struct Sampled {
  std::string type;
  ImageInfo shape;
  run::Image image;
  run::Sampler sampler;
  std::string coordinates;
};

const std::vector<Sampled> kSampled = {
    {"2D", {"2d"}, {"rgba32f", {6, 5, 1}, 1, 3}, {Linear, Linear, Linear, Repeat}, "at.xy"},
    {"2D", {"2d"}, {"rg16f", {8, 3, 1}, 1, 4}, {Nearest, Linear, Nearest, Mirror}, "at.xy"},
    {"2D", {"2d"}, {"rgba16", {4, 4, 1}, 1, 3}, {Linear, Nearest, Linear, Border, 0, 1000, 0.25}, "at.xy"},
    {"2D", {"2d"}, {"r32f", {8, 8, 1}, 1, 4}, {Linear, Linear, Linear, MirrorOnce, 0.75, 1.25}, "at.xy"},
    {"2DArray", {"2d", true}, {"rg32f", {5, 4, 1}, 3, 2}, {Linear, Linear, Nearest, Border}, "at.xyw"},
    {"1DArray", {"1d", true}, {"r32f", {7, 1, 1}, 3}, {Linear, Linear, Nearest, Repeat}, "at.xw"},
    {"3D", {"3d"}, {"rg32f", {4, 3, 6}, 1, 2}, {Linear, Linear, Linear, Repeat}, "at.xyz"},
    {"Cube", {"cube"}, {"rg32f", {4, 4, 1}, 6, 3}, {Linear, Linear, Linear, Repeat}, "ray.xyz"},
    {"CubeArray",
     {"cube", true},
     {"r32f", {3, 3, 1}, 12, 2},
     {Nearest, Linear, Nearest, Border},
     "vec4(ray.xyz, at.w)"},
    {"2DShadow",
     {"2d"},
     {"depth32f", {4, 4, 1}, 1, 2},
     {.address = Repeat, .comparison = Comparison::Greater},
     "at.xy"},
    {"CubeShadow", {"cube"}, {"depth16", {4, 4, 1}, 6}, {.comparison = Comparison::LessEqual}, "ray.xyz"},
    {"2D", {"2d"}, {"rg32f", {7, 6, 1}, 1, 3}, {Linear, Nearest, Linear, Clamp}, "at.xy"},
};

/// What one thread reads.
struct Access {
  std::array<float, 3> coordinates;
  float layer;
  std::array<float, 3> direction;
  float reference;
  float level;
  float texelsApart;
  std::array<float, 2> padding;
};

Access randomAccess(Random& random) {
  Access access{.layer = offGrid(random, -1, 4),
                .reference = random.between(0, 1),
                .level = offGrid(random, -1, 3),
                .texelsApart = std::array{0.5F, 2.0F, 4.0F}[random.below(3)]};
  std::ranges::generate(access.coordinates, [&] { return offGrid(random, -1, 2); });
  std::ranges::generate(access.direction, [&] { return 2 * offGrid(random, -1, 1); });
  access.direction[random.below(3)] = random.chance(50) ? 2 : -2;
  return access;
}

enum class Way { Level, Offset, Gradient, Gather };

/// The GLSL for one way to read an image named `t`; empty if there is none.
std::string callFor(Way way, const Sampled& sampled) {
  const std::string& at = sampled.coordinates;
  const bool isFlat = sampled.shape.dimension == "2d";
  const bool isCube = sampled.shape.dimension == "cube";
  const std::string_view offset = isFlat ? "ivec2(3, -2)" : sampled.shape.dimension == "1d" ? "3" : "ivec3(3, -2, 1)";
  if (sampled.sampler.comparison) {
    if (way == Way::Gather) return fmt::format("textureGather(t, {}, ray.w)", at);
    if (way != Way::Level) return "";
    return isCube ? "vec4(texture(t, ray))" : "vec4(textureLod(t, vec3(at.xy, ray.w), lod.x))";
  }
  switch (way) {
    case Way::Level: return fmt::format("textureLod(t, {}, lod.x)", at);
    case Way::Offset: return isCube ? "" : fmt::format("textureLodOffset(t, {}, lod.x, {})", at, offset);
    case Way::Gradient:
      return isFlat ? fmt::format("textureGrad(t, {}, vec2(0), vec2(0, lod.y / {}))", at, sampled.image.size[1]) : "";
    case Way::Gather: return isFlat || isCube ? fmt::format("textureGather(t, {})", at) : "";
  }
  return "";
}

ShadeportTexel modelOf(Way way, const Sampled& sampled, const run::sim::Texture& texture, const Access& access) {
  const ShadeportSampler sampler = run::sim::stateOf(sampled.sampler);
  ShadeportLookup lookup{.layer = static_cast<int>(std::lrint(access.layer)),
                         .level = way == Way::Gradient ? 0 : access.level,
                         .hasGradients = way == Way::Gradient,
                         .compares = sampler.compares,
                         .reference = access.reference};
  std::ranges::copy(sampled.shape.dimension == "cube" ? access.direction : access.coordinates, lookup.coordinates);
  if (way == Way::Offset) std::ranges::copy(std::array{3, -2, 1}, lookup.offset);
  lookup.gradients[1][1] = access.texelsApart / static_cast<float>(sampled.image.size[1]);
  if (way == Way::Gather) return texture.gather(sampler, lookup, 0);
  ShadeportTexel texel = texture.sample(sampler, lookup);
  if (sampler.compares) std::ranges::fill(texel.floats, float{texel.floats[0]});
  return texel;
}

Check filtering() {
  Random random(1);
  std::array<Access, kThreads> accesses{};
  std::ranges::generate(accesses, [&] { return randomAccess(random); });
  Check check{jobFromText("filtering.comp", "")};
  check.job.buffers[{0, 1}] = run::bytesOf(accesses);
  std::string declarations;
  std::string body;
  Expected expected;
  for (uint32_t binding = 2; const Sampled& sampled : kSampled) {
    const run::Binding place{0, binding};
    declarations += fmt::format("layout(binding = {0}) uniform sampler{1} t{0};\n", binding, sampled.type);
    check.job.images[place] = sampled.image;
    check.job.samplers[place] = sampled.sampler;
    run::Bytes& bytes = check.job.buffers[place] = randomTexels(sampled.image, random);
    const run::sim::Texture texture{layOutImage(check.job, place, {.image = sampled.shape}), bytes.data()};
    for (const Way way : {Way::Level, Way::Offset, Way::Gradient, Way::Gather}) {
      std::string call = callFor(way, sampled);
      if (call.empty()) continue;
      call.insert(call.find("(t,") + 2, std::to_string(binding));
      body += fmt::format("  results[{} + id] = {};\n", expected.size() / 4, call);
      for (const Access& access : accesses) {
        const ShadeportTexel texel = modelOf(way, sampled, texture, access);
        for (const float value : texel.floats) expected.near(value, 4e-3, call);
      }
    }
    ++binding;
  }
  check.job.source.content = fmt::format(R"(#version 450
layout(local_size_x = {}) in;
layout(binding = 0) buffer Out {{ vec4 results[]; }};
layout(binding = 1) readonly buffer In {{ vec4 accesses[]; }};
{}void main() {{
  uint id = gl_LocalInvocationIndex;
  vec4 at = accesses[3 * id], ray = accesses[3 * id + 1], lod = accesses[3 * id + 2];
{}}})",
                                         kThreads, declarations, body);
  return check.writes(0, expected);
}

/// Reads an image of each format, and writes one where GLSL has a name for the format.
class Conversions {
 public:
  Check of(const std::string& name, bool integers) && {
    for (const run::Format& format : run::allFormats()) {
      if (format.holdsIntegers() != integers || format.bits[0] == 64 || format.name.starts_with("rgb32")) continue;
      const bool isStorable = !format.isDepth() && !format.swapsRedAndBlue && format.numbers != ShadeportNumbers::Srgb;
      read(format, isStorable);
      if (isStorable) write(format);
    }
    check_.job.source = {name, fmt::format(R"(#version 450
layout(local_size_x = {}) in;
layout(binding = 0) buffer Out {{ uvec4 results[]; }};
layout(binding = 1) readonly buffer In {{ uvec4 values[]; }};
{}void main() {{
  ivec2 at = ivec2(gl_LocalInvocationIndex, 0);
{}}})",
                                           kWidth, declarations_, body_)};
    check_.job.buffers[{0, 1}] = toBytes(values_);
    return check_.writes(0, expected_);
  }

 private:
  static constexpr uint32_t kWidth = 8;

  run::Bytes& declare(const run::Format& format, const std::string& qualifiers, std::string_view type) {
    const std::string_view prefix = format.numbers == ShadeportNumbers::Signed ? "i"
                                    : format.holdsIntegers()                   ? "u"
                                                                               : "";
    ++binding_;
    declarations_ +=
        fmt::format("layout(binding = {0}) {1} uniform {2}{3} t{0};\n", binding_, qualifiers, prefix, type);
    const run::Image& image = check_.job.images[{0, binding_}] = {std::string(format.name), {kWidth, 1, 1}};
    return check_.job.buffers[{0, binding_}] = randomTexels(image, random_);
  }

  void read(const run::Format& format, bool isStorable) {
    const run::Bytes& bytes = isStorable ? declare(format, fmt::format("layout({}) readonly", format.name), "image2D")
                                         : declare(format, "", "sampler2D");
    body_ += fmt::format("  results[{} + at.x] = {}({}(t{}, at{}));\n", expected_.size() / 4,
                         format.holdsIntegers() ? "uvec4" : "floatBitsToUint", isStorable ? "imageLoad" : "texelFetch",
                         binding_, isStorable ? "" : ", 0");
    // Lavapipe takes a polynomial for the sRGB curve.
    const double tolerance = format.numbers == ShadeportNumbers::Srgb ? 3e-3 : 1e-6;
    for (size_t at = 0; at < bytes.size(); at += format.texelBytes()) {
      const ShadeportTexel texel = decodeTexel(format, &bytes[at]);
      for (const uint32_t word : texel.uints) {
        format.holdsIntegers() ? expected_.exactly(word, std::string(format.name))
                               : expected_.near(floatOf(word), tolerance, std::string(format.name));
      }
    }
  }

  /// A normalised channel gets a value off its steps, or past its range. The rounding of the others is not fixed.
  void write(const run::Format& format) {
    declare(format, fmt::format("layout({}) writeonly", format.name), "image2D");
    const bool isSigned = format.numbers == ShadeportNumbers::Signed;
    body_ += fmt::format("  imageStore(t{}, at, {}(values[{} + at.x]));\n", binding_,
                         isSigned                 ? "ivec4"
                         : format.holdsIntegers() ? "uvec4"
                                                  : "uintBitsToFloat",
                         values_.size() / 4);
    run::Bytes bytes = randomTexels(check_.job.images.at({0, binding_}), random_);
    const bool isNormalised = format.numbers == ShadeportNumbers::Unorm || format.numbers == ShadeportNumbers::Snorm;
    for (size_t at = 0; at < bytes.size(); at += format.texelBytes()) {
      ShadeportTexel texel = decodeTexel(format, &bytes[at]);
      for (uint32_t channel = 0; isNormalised && channel < format.channels(); ++channel) {
        const float nudge = at < 2 * size_t{format.texelBytes()} ? 2 : std::ldexp(0.3F, -format.bits[channel]);
        texel.floats[channel] += random_.chance(50) ? nudge : -nudge;
      }
      values_.insert(values_.end(), std::begin(texel.uints), std::end(texel.uints));
      encodeTexel(format, texel, &bytes[at]);
    }
    check_.outputs[binding_] = Expected(toWords(bytes));
  }

  Random random_{2};
  Check check_{jobFromText("", "")};
  uint32_t binding_ = 1;
  std::string declarations_;
  std::string body_;
  Words values_;
  Expected expected_;
};

/// Against a plain convolution. The picture's steps of 16 keep each result a whole number.
Check gaussianBlur() {
  constexpr int kWidth = 12;
  constexpr int kHeight = 9;
  const Words steps = Random(3).words(size_t{4} * kWidth * kHeight, 16);
  std::vector<float> picture;
  run::Bytes blurred;
  for (int i = 0; i < static_cast<int>(steps.size()); ++i) {
    picture.push_back(static_cast<float>(16 * steps[i]) / 255);
    uint32_t sum = 0;
    for (int tap = 0; tap < 9; ++tap) {
      const int x = std::clamp(i / 4 % kWidth + tap % 3 - 1, 0, kWidth - 1);
      const int y = std::clamp(i / 4 / kWidth + tap / 3 - 1, 0, kHeight - 1);
      sum += steps[(y * kWidth + x) * 4 + i % 4] * (1 + tap % 3 % 2) * (1 + tap / 3 % 2);
    }
    blurred.push_back(sum);
  }
  Check check{jobFromFile("shaders/gaussian_blur.comp", {bitsOf(picture)})};
  check.job.groups = {2, 2, 1};
  check.job.images = {{{0, 0}, {"rgba32f", {kWidth, kHeight, 1}}}, {{0, 1}, {"rgba8", {kWidth, kHeight, 1}}}};
  return check.writes(1, Expected(toWords(blurred)));
}

}  // namespace

Checks seededImageChecks(run::Executor /*executor*/) {
  return {filtering(), Conversions().of("float_formats.comp", false), Conversions().of("integer_formats.comp", true),
          gaussianBlur()};
}

}  // namespace shadeport::test
