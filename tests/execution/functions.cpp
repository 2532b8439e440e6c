// The functions that work by component, on scalars and vectors, against the CPU.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "execution/suites.h"

namespace shadeport::test {
namespace {

// Each is a group of its own, because lavapipe compiles uniform addresses far sooner.
constexpr uint32_t kThreads = 16;

/// One thread's operands a, b and c, each with four components.
using Operands = std::array<std::array<uint32_t, 4>, 3>;

/// Builds a shader that evaluates expressions of `a`, `b` and `c`. Each is tried on a scalar and on one vector size,
/// and `I`, `U` and `F` name the int, uint and float types of that size.
class ComponentShader {
 public:
  using Draw = std::function<Operands(Random&, uint32_t thread)>;
  using Expect = std::function<void(Expected&, const Operands&, uint32_t component, const std::string& label)>;

  void add(char type, std::string_view expression, const Draw& draw, const Expect& expect) {
    for (const uint32_t size : {1U, 2 + rows_++ % 3}) {
      body_ += fmt::format("    {{ {} put({}); }}\n", declarations(type, size), withTypes(expression, size));
      const std::string label = fmt::format("{} on {}", expression, typeName(type, size));
      for (uint32_t thread = 0; thread < kThreads; ++thread) {
        const Operands operands = draw(random_, thread);
        for (const auto& operand : operands) input_.insert(input_.end(), operand.begin(), operand.end());
        for (uint32_t i = 0; i < size; ++i) expect(expected_, operands, i, label);
      }
    }
  }

  Check finish(const std::string& path) {
    std::string text = R"(#version 450
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { uvec4 operands[]; };
layout(binding = 1) writeonly buffer Out { uint w[]; };
uint at = 0;
)";
    for (uint32_t size = 1; size <= 4; ++size) {
      std::string stores;
      for (uint32_t i = 0; i < size; ++i) {
        stores += fmt::format("w[at + gl_WorkGroupID.x * {} + {}] = v.{}; ", size, i, "xyzw"[i]);
      }
      text += fmt::format("void put({} v) {{ {}at += {}; }}\n", typeName('U', size), stores, size * kThreads);
      text += fmt::format("void put({} v) {{ put({}(v)); }}\n", typeName('I', size), typeName('U', size));
      text += fmt::format("void put({} v) {{ put(floatBitsToUint(v)); }}\n", typeName('F', size));
    }
    Check check{
        jobFromText(path, text + "void main() {\n    uint first = gl_WorkGroupID.x * 3;\n" + body_ + "}\n", {input_})};
    check.job.groups = {kThreads, 1, 1};
    return check.writes(1, expected_);
  }

 private:
  static std::string typeName(char type, uint32_t size) {
    if (size == 1) return type == 'F' ? "float" : type == 'I' ? "int" : "uint";
    return fmt::format("{}vec{}", type == 'F' ? "" : type == 'I' ? "i" : "u", size);
  }

  /// A type's letter counts only before `(`, and not inside a name.
  static std::string withTypes(std::string_view expression, uint32_t size) {
    std::string text;
    for (size_t i = 0; i < expression.size(); ++i) {
      const char c = expression[i];
      const bool isType = std::string_view("IUF").find(c) != std::string_view::npos && i + 1 < expression.size() &&
                          expression[i + 1] == '(' && (i == 0 || std::isalpha(expression[i - 1]) == 0);
      text += isType ? typeName(c, size) : std::string(1, c);
    }
    return text;
  }

  std::string declarations(char type, uint32_t size) const {
    const std::string name = typeName(type, size);
    std::string text = fmt::format("{} exponent; {} spare", typeName('I', size), name);
    for (size_t i = 0; i < 3; ++i) {
      text += fmt::format(", {} = {}(operands[first + {}].{})", "abc"[i], type == 'F' ? "uintBitsToFloat" : name,
                          input_.size() / 4 + i, std::string_view("xyzw", size));
    }
    return text + ";";
  }

  Random random_{1};
  uint32_t rows_ = 0;
  std::string body_;
  Words input_;
  Expected expected_;
};

struct FloatFunction {
  std::string_view expression;
  double (*value)(double a, double b, double c);
  float low = -4;  ///< The range of `a`. `b` is from 0.5 to 3 and `c` from 3.5 to 5.
  float high = 4;
  double tolerance = 1e-5;
};

// Vulkan asks little of the trigonometric functions.
constexpr double kLoose = 1e-3;

double significand(double x) {
  int exponent = 0;
  return std::frexp(x, &exponent);
}

double smoothStep(double low, double high, double x) {
  const double t = std::clamp((x - low) / (high - low), 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

#define OF(value) []([[maybe_unused]] auto a, [[maybe_unused]] auto b, [[maybe_unused]] auto c) { return value; }
#define REAL(value) OF(static_cast<double>(value))

const FloatFunction kFloatFunctions[] = {
    {"-a / b - -c", REAL(-a / b + c)},
    {"a - (b - c) / (b * c)", REAL(a - (b - c) / (b * c))},
    {"abs(a)", REAL(std::abs(a))},
    {"sign(trunc(a))", REAL((a >= 1) - (a <= -1))},
    {"floor(a)", REAL(std::floor(a))},
    {"ceil(a)", REAL(std::ceil(a))},
    {"trunc(a)", REAL(std::trunc(a))},
    {"round(a)", REAL(std::round(a))},
    {"roundEven(floor(a) + 0.5)", REAL(std::nearbyint(std::floor(a) + 0.5))},
    {"fract(a)", REAL(a - std::floor(a))},
    {"mod(a, b)", REAL(a - b * std::floor(a / b))},
    {"mod(a, -b)", REAL(a + b * std::floor(a / -b))},
    {"radians(a)", REAL(a* std::numbers::pi / 180), -400, 400},
    {"degrees(a)", REAL(a * 180 / std::numbers::pi)},
    {"sin(a)", REAL(std::sin(a)), -3, 3, kLoose},
    {"cos(a)", REAL(std::cos(a)), -3, 3, kLoose},
    {"tan(a)", REAL(std::tan(a)), -1.2, 1.2, kLoose},
    {"asin(a)", REAL(std::asin(a)), -1, 1, kLoose},
    {"acos(a)", REAL(std::acos(a)), -1, 1, kLoose},
    {"atan(a)", REAL(std::atan(a)), -9, 9, kLoose},
    {"atan(a, b - 1.75)", REAL(std::atan2(a, b - 1.75)), -4, 4, kLoose},
    {"sinh(a)", REAL(std::sinh(a))},
    {"cosh(a)", REAL(std::cosh(a))},
    {"tanh(a)", REAL(std::tanh(a))},
    {"asinh(a)", REAL(std::asinh(a)), -9, 9, 1e-4},
    {"acosh(a)", REAL(std::acosh(a)), 1.1, 20},
    {"atanh(a)", REAL(std::atanh(a)), -0.9, 0.9},
    {"pow(b, a)", REAL(std::pow(b, a))},
    {"exp(a)", REAL(std::exp(a))},
    {"exp2(a)", REAL(std::exp2(a))},
    {"log(a)", REAL(std::log(a)), 0.1, 50},
    {"log2(a)", REAL(std::log2(a)), 0.1, 50},
    {"sqrt(a)", REAL(std::sqrt(a)), 0, 50},
    {"inversesqrt(a)", REAL(1 / std::sqrt(a)), 0.1, 50},
    {"min(a, b)", REAL(std::min(a, b))},
    {"max(a, b)", REAL(std::max(a, b))},
    {"clamp(a, b, c)", REAL(std::clamp(a, b, c)), -2, 8},
    {"mix(b, c, a)", REAL(b + (c - b) * a), -1, 2},
    {"step(b, a)", REAL(a >= b)},
    {"step(a, a)", REAL(1)},
    {"smoothstep(b, c, a)", REAL(smoothStep(b, c, a)), 0, 6},
    {"fma(a, b, c)", REAL(std::fma(a, b, c))},
    {"modf(a, spare)", REAL(a - std::trunc(a))},
    {"(modf(a, spare), spare)", REAL(std::trunc(a))},
    {"frexp(a, exponent)", REAL(significand(a)), -90, 90},
    {"(frexp(a, exponent), F(exponent))", REAL(std::ilogb(a) + 1), -2, 2},
    {"(frexp(a - a, exponent) + F(exponent))", REAL(0)},
    {"ldexp(b, I(a))", REAL(std::ldexp(b, static_cast<int>(a))), -9, 40},
    {"F(I(a))", REAL(std::trunc(a)), -1000, 1000},
    {"F(U(a))", REAL(std::trunc(a)), 2e9, 4e9},
};

struct IntegerFunction {
  char type;
  std::string_view expression;
  uint32_t (*value)(uint32_t a, uint32_t b, uint32_t c);
};

int64_t s(uint32_t bits) { return static_cast<int32_t>(bits); }
uint64_t lowBits(uint32_t count) { return (uint64_t{1} << count) - 1; }
int topBit(uint32_t bits) { return 31 - std::countl_zero(bits); }

uint32_t reversed(uint32_t bits) {
  uint32_t result = 0;
  for (int i = 0; i < 32; ++i) result |= (bits >> i & 1) << (31 - i);
  return result;
}

int64_t signExtended(uint64_t field, uint32_t count) {
  const bool isNegative = count > 0 && (field >> (count - 1) & 1) != 0;
  return static_cast<int64_t>(isNegative ? field | ~lowBits(count) : field);
}

#define BITS(value) OF(static_cast<uint32_t>(value))

const IntegerFunction kIntegerFunctions[] = {
    {'I', "a + b - c", BITS(a + b - c)},
    {'I', "a * b", BITS((a * b))},
    {'I', "-a", BITS(0 - a)},
    {'I', "~a & b | a ^ c", BITS((~a & b) | (a ^ c))},
    {'I', "(a >> 1) / (b | 1)", BITS((s(a) >> 1) / s(b | 1))},
    {'U', "a / (b | 1u)", BITS(a / (b | 1))},
    {'U', "a % (b | 1u)", BITS(a % (b | 1))},
    {'I', "(a & 0x7FFFFFFF) % (b & 0xFFFF | 1)", BITS((a & 0x7FFFFFFF) % ((b & 0xFFFF) | 1))},
    {'I', "a << (b & 31)", BITS(a << (b & 31))},
    {'I', "a >> U(b & 31)", BITS(s(a) >> (b & 31))},
    {'U', "a >> I(b & 31u)", BITS(a >> (b & 31))},
    {'I', "abs(a)", BITS(std::abs(s(a)))},
    {'I', "sign(a)", BITS((s(a) > 0) - (s(a) < 0))},
    {'I', "min(a, b)", BITS(std::min(s(a), s(b)))},
    {'I', "max(a, b)", BITS(std::max(s(a), s(b)))},
    {'U', "min(a, b)", BITS(std::min(a, b))},
    {'U', "max(a, b)", BITS(std::max(a, b))},
    {'I', "clamp(a, min(b, c), max(b, c))", BITS(std::clamp(s(a), std::min(s(b), s(c)), std::max(s(b), s(c))))},
    {'U', "clamp(a, min(b, c), max(b, c))", BITS(std::clamp(a, std::min(b, c), std::max(b, c)))},
    {'I', "bitCount(a)", BITS(std::popcount(a))},
    {'U', "bitCount(a)", BITS(std::popcount(a))},
    {'I', "bitfieldReverse(a)", BITS(reversed(a))},
    {'U', "bitfieldReverse(a)", BITS(reversed(a))},
    {'I', "findLSB(a)", BITS(a == 0 ? -1 : std::countr_zero(a))},
    {'U', "findLSB(a)", BITS(a == 0 ? -1 : std::countr_zero(a))},
    {'I', "findMSB(a)", BITS(topBit(s(a) < 0 ? ~a : a))},
    {'U', "findMSB(a)", BITS(topBit(a))},
    {'U', "uaddCarry(a, b, spare)", BITS(a + b)},
    {'U', "(uaddCarry(a, b, spare), spare)", BITS(a + b < a)},
    {'U', "usubBorrow(a, b, spare)", BITS(a - b)},
    {'U', "(usubBorrow(a, b, spare), spare)", BITS(a < b)},
    {'U', "(umulExtended(a, b, spare, c), spare)", BITS((uint64_t{a} * b) >> 32)},
    {'U', "(umulExtended(a, b, spare, c), c)", BITS((a * b))},
    {'I', "(imulExtended(a, b, spare, c), spare)", BITS((s(a) * s(b)) >> 32)},
    {'I', "(imulExtended(a, b, spare, c), c)", BITS((a * b))},
    {'I', "F(a >> 8)", BITS(bitsOf(static_cast<float>(s(a) >> 8)))},
    {'U', "F(a & ~255u)", BITS(bitsOf(static_cast<float>(a & ~255U)))},
};

#undef BITS
#undef REAL
#undef OF

/// The first threads get the edge values, each against several others.
Operands drawIntegers(Random& random, uint32_t thread) {
  constexpr uint32_t kEdges[] = {0, 1, ~0U, 0x80000000, 0x7FFFFFFF, 0xFFFFFFFE, 0x10000, 31};
  Operands operands{};
  for (auto& operand : operands) {
    for (uint32_t& value : operand)
      value = random.chance(25) ? kEdges[random.below(8)] : random.word() >> random.below(3) * 11;
  }
  for (uint32_t i = 0; i < 4 && thread < 8; ++i) operands[0][i] = kEdges[(thread + i) % 8];
  return operands;
}

/// Offset and count are scalars, so they travel in every component of `c`. Both reach 0 and 32.
void addBitFields(ComponentShader& shader) {
  const auto draw = [](Random& random, uint32_t thread) {
    constexpr std::pair<uint32_t, uint32_t> kEdges[] = {{0, 0}, {0, 32}, {32, 0}, {31, 1}, {0, 31}, {7, 0}, {1, 31}};
    Operands operands = drawIntegers(random, kThreads);
    const uint32_t offset = thread < 7 ? kEdges[thread].first : random.below(32);
    operands[2].fill(offset | (thread < 7 ? kEdges[thread].second : random.below(33 - offset)) << 8);
    for (uint32_t& value : operands[0]) value = random.word();
    return operands;
  };
  const std::string field = "int(c.x) & 255, int(c.x) >> 8";
  for (const char type : {'I', 'U'}) {
    shader.add(type, "bitfieldExtract(a, " + field + ")", draw,
               [=](Expected& out, const Operands& in, uint32_t i, auto& label) {
                 const uint64_t bits = uint64_t{in[0][i]} >> (in[2][i] & 255) & lowBits(in[2][i] >> 8);
                 out.exactly(type == 'I' ? signExtended(bits, in[2][i] >> 8) : bits, label);
               });
    shader.add(type, "bitfieldInsert(a, b, " + field + ")", draw,
               [](Expected& out, const Operands& in, uint32_t i, auto& label) {
                 const uint64_t mask = lowBits(in[2][i] >> 8) << (in[2][i] & 255);
                 out.exactly((in[0][i] & ~mask) | (uint64_t{in[1][i]} << (in[2][i] & 255) & mask), label);
               });
  }
}

}  // namespace

Checks floatFunctionChecks(run::Executor) {
  ComponentShader shader;
  for (const FloatFunction& function : kFloatFunctions) {
    const auto draw = [&](Random& random, uint32_t) {
      Operands operands{};
      for (size_t i = 0; i < 4; ++i) {
        operands[0][i] = bitsOf(random.between(function.low, function.high));
        operands[1][i] = bitsOf(random.between(0.5, 3));
        operands[2][i] = bitsOf(random.between(3.5, 5));
      }
      return operands;
    };
    shader.add('F', function.expression, draw, [&](Expected& out, const Operands& in, uint32_t i, auto& label) {
      out.near(function.value(floatOf(in[0][i]), floatOf(in[1][i]), floatOf(in[2][i])), function.tolerance, label);
    });
  }
  return {shader.finish("float_functions.comp")};
}

Checks integerFunctionChecks(run::Executor) {
  ComponentShader shader;
  for (const IntegerFunction& function : kIntegerFunctions) {
    shader.add(function.type, function.expression, drawIntegers,
               [&](Expected& out, const Operands& in, uint32_t i, auto& label) {
                 out.exactly(function.value(in[0][i], in[1][i], in[2][i]), label);
               });
  }
  addBitFields(shader);
  return {shader.finish("integer_functions.comp")};
}

}  // namespace shadeport::test
