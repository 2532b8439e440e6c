#include "passes/random_layouts.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "support/execution.h"

namespace shadeport::test {
namespace {

/// Every Vulkan device takes this many bytes of push constants.
constexpr uint32_t kPushBytes = 128;
constexpr uint32_t kMostElements = 6;
constexpr uint32_t kStatements = 14;

struct Shape {
  enum Kind { Scalar, Vector, Matrix, Array, Struct } kind = Scalar;
  std::string name;  ///< Without array dimensions.
  uint32_t count = 0;
  std::vector<Shape> children;
  bool isRuntime = false;

  const Shape& child(uint32_t index) const { return children[kind == Struct ? index : 0]; }
  bool holdsMatrix() const { return kind == Matrix || std::ranges::any_of(children, &Shape::holdsMatrix); }
};

enum class Form { Array, HeaderAndArray, Fixed };
enum class Home { Storage, Uniform, Push };

struct Block {
  std::string name;
  uint32_t binding = 0;
  Home home = Home::Storage;
  std::string qualifiers;
  std::string packing;
  std::vector<std::string> orders;
  bool hasGaps = false;
  std::vector<uint32_t> offsets;  ///< Explicit, unless empty.
};

class Generator {
 public:
  Generator(Language language, uint32_t seed, Numbers numbers)
      : isHlsl_(language == Language::Hlsl), numbers_(numbers), seed_(seed), random_(seed) {
    if (numbers == Numbers::Words) return;
    // A few types at a time, so that some buffers have no member that makes them raw.
    std::vector<std::string> choices = {"float", "float16_t", "uint16_t", "int16_t", "uint64_t"};
    if (!isHlsl_) choices.insert(choices.end(), {"uint8_t", "int8_t"});
    choices.emplace_back(numbers == Numbers::All ? "double" : "int64_t");
    for (std::string& scalar : scalars_) scalar = pick(choices);
    isAliased_ = !isHlsl_ && random_.chance(30);
  }

  run::Job job() {
    const auto home = static_cast<Home>(random_.below(3));
    chooseMembers(home);
    source_ = block("src", 1, home);
    target_ = block("dst", 2, Home::Storage);
    for (uint32_t i = 0; i < kStatements; ++i) addStatement();
    spread(source_);
    spread(target_);
    if (home == Home::Push && bytesOf(source_) > kPushBytes) source_.home = Home::Uniform;

    Words input(bytesOf(source_) / 4);
    for (size_t i = 0; i < input.size(); ++i) {
      // At no width or offset do these bits make a NaN or a subnormal number.
      const uint32_t anyWidth = (random_.word() & 0xBFBFBFBF) | 0x10101010;
      input[i] = numbers_ == Numbers::Words ? bitsOf(static_cast<float>(i + 1)) : anyWidth;
    }
    run::Job made = jobFromText(
        path(), text(),
        {{0, 1, 2, 3, 4, 5}, input, Words(bytesOf(target_) / 4, kUntouched), Words(listed_ + 1, kUntouched)});
    made.options.optimize = seed_ % 3 == 0;
    made.options.hlsl.native16BitTypes = numbers_ != Numbers::Words;
    if (source_.home == Home::Push) made.pushConstants = made.buffers.extract({0, 1}).mapped();
    return made;
  }

 private:
  std::string pick(const std::vector<std::string>& words) {
    return words[random_.below(static_cast<uint32_t>(words.size()))];
  }

  /// What stands before "vec" and "mat" in GLSL.
  static std::string prefixOf(const std::string& scalar) {
    if (scalar == "float") return "";
    const size_t digits = scalar.find_first_of("1368");
    return scalar[0] + (digits == std::string::npos ? "" : scalar.substr(digits, scalar.size() - digits - 2));
  }

  Shape vectorOf(const std::string& scalar, uint32_t count) const {
    const std::string stem = isHlsl_ ? scalar : prefixOf(scalar) + "vec";
    return {Shape::Vector, stem + std::to_string(count), count, {{Shape::Scalar, scalar}}};
  }

  static Shape arrayOf(const Shape& element, uint32_t count) { return {Shape::Array, element.name, count, {element}}; }

  Shape shape(uint32_t depth) {
    const uint32_t choice = random_.below(depth == 0 ? 6 : 12);
    const std::string scalar = pick(scalars_);
    const uint32_t count = 2 + random_.below(3);
    if (choice < 2) return {Shape::Scalar, scalar};
    if (choice < 5) return vectorOf(scalar, count);
    if (choice < 6) {
      const std::string real = scalar.find("int") == std::string::npos ? scalar : "float";
      const Shape line = vectorOf(real, 2 + random_.below(3));
      const std::string stem = isHlsl_ ? real : prefixOf(real) + "mat";
      return {Shape::Matrix, fmt::format("{}{}x{}", stem, count, line.count), count, {line}};
    }
    if (choice < 9) return arrayOf(shape(depth - 1), depth == 1 && random_.chance(20) ? 5 : count - 1);
    Shape structure{Shape::Struct, "", count - 1};
    std::string members;
    for (uint32_t i = 0; i < structure.count; ++i) {
      const Shape& member = structure.children.emplace_back(shape(depth - 1));
      members += fmt::format(" {}{};", isHlsl_ ? order(member) : "", declaration(member, fmt::format("m{}", i)));
    }
    structure.name = fmt::format("S{}", structCount_++);
    structs_ += fmt::format("struct {} {{{} }};\n", structure.name, members);
    return structure;
  }

  std::string order(const Shape& member) {
    const bool mayHaveOne = member.holdsMatrix() && !(isHlsl_ && member.name.starts_with('S'));
    return mayHaveOne && random_.chance(50) ? "row_major " : "";
  }

  static std::string declaration(const Shape& type, std::string name, bool mayBeRuntime = false) {
    for (const Shape* level = &type; level->kind == Shape::Array; level = level->children.data())
      name += level->isRuntime && mayBeRuntime ? "[]" : fmt::format("[{}]", level->count);
    return type.name + " " + name;
  }

  void chooseMembers(Home home) {
    const uint32_t depth = home == Home::Push ? 1 : 2 + random_.below(2);
    form_ = static_cast<Form>(random_.below(3));
    if (isHlsl_ && form_ == Form::HeaderAndArray) form_ = Form::Fixed;
    for (uint32_t i = form_ == Form::Array ? 0 : 1 + random_.below(4); i > 0; --i) members_.push_back(shape(depth));
    if (form_ == Form::Fixed) return;
    Shape element = shape(depth);
    // A structured buffer's element cannot be an array.
    while (isHlsl_ && element.kind == Shape::Array) element = Shape(element.children[0]);
    members_.push_back(arrayOf(element, 2 + random_.below(2)));
    members_.back().isRuntime = true;
  }

  Block block(const std::string& name, uint32_t binding, Home home) {
    Block made{name, binding, home, "", pick({"std140", "std430", "scalar"})};
    if (home == Home::Storage && random_.chance(25)) made.qualifiers = isHlsl_ ? "globallycoherent " : "coherent ";
    if (home == Home::Storage && binding == 1 && random_.chance(60)) made.qualifiers = isHlsl_ ? "" : "readonly ";
    for (const Shape& member : members_) made.orders.push_back(order(member));
    made.hasGaps = random_.chance(35) && (!isHlsl_ || (home == Home::Uniform && numbers_ == Numbers::Words));
    return made;
  }

  /// Moves the members apart from where their packing puts them.
  void spread(Block& block) {
    if (!block.hasGaps) return;
    uint32_t shift = 0;
    for (const Member& member : reflect(block).members) {
      const uint32_t words = random_.below(3) * (block.packing == "scalar" && !isHlsl_ ? 1 : 4);
      shift += words * (numbers_ == Numbers::Words ? 4 : 8);
      block.offsets.push_back(member.offset + shift);
    }
  }

  Resource reflect(const Block& block) const {
    const Result result = compile({path(), text()}, {.hlsl = {.native16BitTypes = numbers_ != Numbers::Words}});
    if (!result.ok()) throw std::runtime_error(text() + toText(result.diagnostics.back()));
    const Reflection& all = result.outputs[0].reflections[0];
    if (block.home == Home::Push) {
      const PushConstants push = all.pushConstants.value_or(PushConstants{});
      return {.size = push.size, .members = push.members};
    }
    return *std::ranges::find_if(all.resources, [&](const Resource& resource) {
      return resource.binding == block.binding && resource.name != "alias";
    });
  }

  uint32_t bytesOf(const Block& block) const {
    const Resource resource = reflect(block);
    const Member& last = resource.members.back();
    const uint32_t elements = form_ == Form::Fixed ? 1 : members_.back().count;
    if (last.size == 0) return (last.offset + last.arrayStrides[0] * elements + 3) / 4 * 4;
    return (resource.size + 15) / 16 * 16;
  }

  std::string index(uint32_t value) {
    return random_.chance(50) ? fmt::format("[at[{}]]", value % kMostElements) : fmt::format("[{}]", value);
  }

  /// Steps into `type`, down to a scalar unless it stops by chance.
  std::string descend(const Shape*& type, uint32_t stopPercent) {
    std::string path;
    while (type->kind != Shape::Scalar && (type->isRuntime || !random_.chance(stopPercent))) {
      const uint32_t i = random_.below(type->count);
      path += type->kind == Shape::Struct ? fmt::format(".m{}", i) : index(i);
      type = &type->child(i);
    }
    return path;
  }

  std::string root(const Block& block, uint32_t member) const {
    if (!isHlsl_) return fmt::format("{}.m{}", block.name, member);
    if (block.home != Home::Storage) return fmt::format("SRC(m{})", member);
    return form_ == Form::Array ? block.name : fmt::format("{}[0].m{}", block.name, member);
  }

  std::string asWord(const std::string& value, const std::string& type) const {
    if (type == "double") return isHlsl_ ? "high(" + value + ")" : "unpackDouble2x32(" + value + ").y";
    if (type.ends_with("64_t")) return "uint(" + value + " >> 16)";
    if (type.find("int") != std::string::npos) return "uint(" + value + ")";
    return fmt::format("{}(float({}))", isHlsl_ ? "asuint" : "floatBitsToUint", value);
  }

  void list(const std::string& value, const Shape* type) {
    const std::string scalar = value + descend(type, 0);
    body_ += fmt::format(" seen[{}] = {};", listed_++, asWord(scalar, type->name));
  }

  /// A mistake that is the same in both buffers would cancel out in a copy, so single components are listed too.
  void addStatement() {
    const uint32_t member = random_.below(static_cast<uint32_t>(members_.size()));
    const Shape* type = &members_[member];
    const std::string path = descend(type, 40);
    const std::string from = root(source_, member) + path;
    const std::string to = root(target_, member) + path;
    body_ += "  {";
    switch (random_.below(4)) {
      case 0: list(from, type); break;
      case 1:
        body_ += fmt::format(" {} = {};", declaration(*type, "copy"), random_.chance(70) ? from : to);
        for (int i = 0; i < 3; ++i) list("copy", type);
        break;
      default: body_ += fmt::format(" {} = {};", to, from); list(to, type);
    }
    body_ += " }\n";
  }

  std::string glslBlock(const Block& block) const {
    std::string members;
    for (size_t i = 0; i < members_.size(); ++i) {
      if (!block.offsets.empty()) members += fmt::format("layout(offset = {}) ", block.offsets[i]);
      if (!block.orders[i].empty()) members += "layout(row_major) ";
      members += declaration(members_[i], fmt::format("m{}", i), block.home == Home::Storage) + "; ";
    }
    return fmt::format("layout({}, {}) {}{} B{} {{ {}}} {};\n", block.packing,
                       block.home == Home::Push ? "push_constant" : fmt::format("binding = {}", block.binding),
                       block.qualifiers, block.home == Home::Storage ? "buffer" : "uniform", block.binding, members,
                       block.name);
  }

  std::string hlslBlock(const Block& block) const {
    std::string members;
    for (size_t i = 0; i < members_.size(); ++i) {
      members += block.orders[i] + declaration(members_[i], fmt::format("m{}", i));
      if (!block.offsets.empty())
        members += fmt::format(" : packoffset(c{}.{})", block.offsets[i] / 16, "xyzw"[block.offsets[i] % 16 / 4]);
      members += "; ";
    }
    if (block.home == Home::Uniform)
      return fmt::format("#define SRC(m) m\ncbuffer B : register(b1) {{ {}}};\n", members);
    const std::string structure = fmt::format("struct B{} {{ {}}};\n", block.binding, members);
    if (block.home == Home::Push)
      return structure + "#define SRC(m) src.m\n[[vk::push_constant]] ConstantBuffer<B1> src;\n";
    const bool isWritable = block.binding == 2 || !block.qualifiers.empty();
    return fmt::format("{}{}{}StructuredBuffer<{}> {} : register({}{});\n", structure, block.qualifiers,
                       isWritable ? "RW" : "",
                       form_ == Form::Array ? members_[0].name : fmt::format("B{}", block.binding), block.name,
                       isWritable ? 'u' : 't', block.binding);
  }

  std::string path() const {
    return fmt::format("{}{}.{}", numbers_ == Numbers::Words ? "layout" : "widths", seed_, isHlsl_ ? "hlsl" : "comp");
  }

  std::string text() const {
    if (isHlsl_) {
      return structs_ + hlslBlock(source_) + hlslBlock(target_) +
             "StructuredBuffer<uint> at : register(t0);\nRWStructuredBuffer<uint> seen : register(u3);\n"
             "uint high(double x) { uint low, high; asuint(x, low, high); return high; }\n"
             "[numthreads(1, 1, 1)]\nvoid main() {\n" +
             body_ + "}\n";
    }
    const std::string length = fmt::format("  seen[{}] = dst.m{}.length();\n", listed_, members_.size() - 1);
    const std::string alias = isAliased_ ? "layout(binding = 2) buffer Alias { uint first; } alias;\n" : "";
    const std::string throughAlias = isAliased_ ? "  seen[0] += alias.first;\n" : "";
    return "#version 450\n#extension GL_EXT_scalar_block_layout : require\n"
           "#extension GL_EXT_shader_explicit_arithmetic_types : require\nlayout(local_size_x = 1) in;\n" +
           structs_ + glslBlock(source_) + glslBlock(target_) + alias +
           "layout(binding = 0) readonly buffer At { uint at[]; };\nlayout(binding = 3) buffer Seen { uint seen[]; };\n"
           "void main() {\n" +
           body_ + throughAlias + (form_ == Form::Fixed ? "" : length) + "}\n";
  }

  bool isHlsl_;
  Numbers numbers_;
  std::vector<std::string> scalars_ = {"float", "uint", "int"};
  bool isAliased_ = false;  ///< A second declaration of the target's binding is read too.
  uint32_t seed_;
  Random random_;
  Form form_ = Form::Fixed;
  std::vector<Shape> members_;
  Block source_;
  Block target_;
  std::string structs_;
  uint32_t structCount_ = 0;
  std::string body_;
  uint32_t listed_ = 0;
};

}  // namespace

run::Job randomLayoutJob(Language language, uint32_t seed, Numbers numbers) {
  return Generator(language, seed, numbers).job();
}

}  // namespace shadeport::test
