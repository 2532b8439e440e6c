#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "run/sim/fault.h"
#include "run/sim/metal_text.h"

namespace shadeport::run::sim {
namespace {

unsigned slotsOf(std::string_view kind) { return kind == "buffer" ? 31 : kind == "texture" ? 128 : 16; }

bool isHandle(const Parameter& parameter) {
  return parameter.kind == ParameterKind::Texture || parameter.kind == ParameterKind::StorageImage ||
         parameter.kind == ParameterKind::Sampler;
}

class Binder {
 public:
  explicit Binder(const Reflection& reflection) : reflection_(reflection) {}

  std::string argumentFor(Tokens parameter) {
    const Tokens declarator = before(parameter, "[");
    const Tokens attribute = parameter.subspan(declarator.size());
    if (declarator.size() < 2 || attribute.size() < 5) {
      throw Fault(fmt::format("kernel parameter '{}' needs an attribute", textOf(parameter)), parameter[0].line);
    }
    const Tokens type = declarator.first(declarator.size() - 1);
    const std::string_view kind = attribute[2].text;
    if (kind == "buffer") return buffer(type, argumentOf(attribute, kind, UINT32_MAX));
    if (kind == "texture" || kind == "sampler") return handle(type, kind, argumentOf(attribute, kind, UINT32_MAX));
    return builtIn(type, attribute[2]);
  }

 private:
  /// Takes the slots of the reflection's parameter that starts at this one, and gives its position.
  size_t claim(std::string_view kind, unsigned slot, unsigned line) {
    const auto& parameters = reflection_.parameters;
    const auto found = std::ranges::find_if(parameters, [&](const Parameter& parameter) {
      return parameter.slot.index == slot && (parameter.slot.kind.empty() ? "buffer" : parameter.slot.kind) == kind;
    });
    const uint64_t end = uint64_t{slot} + (found != parameters.end() && isHandle(*found) ? found->count : 1);
    if (end > slotsOf(kind)) throw Fault(fmt::format("a {}'s index must be below {}", kind, slotsOf(kind)), line);
    for (unsigned index = slot; index < end; ++index) {
      if (!slots_.emplace(kind, index).second)
        throw Fault(fmt::format("two parameters have {} index {}", kind, index), line);
    }
    if (found == parameters.end()) throw Fault(fmt::format("the reflection has nothing for {} {}", kind, slot), line);
    return found - parameters.begin();
  }

  std::string buffer(Tokens type, unsigned slot) {
    const unsigned line = type[0].line;
    const size_t position = claim("buffer", slot, line);
    const bool isReference = type.back() == "&";
    if ((!isReference && type.back() != "*") || !(contains(type, "device") || contains(type, "constant"))) {
      throw Fault("a buffer must be a pointer or a reference to device or constant memory", line);
    }
    const Tokens referent = type.first(type.size() - 1);
    const Tokens outermost = before(referent, "<");
    const std::string_view name = outermost.back().text;
    const bool isTexture =
        outermost.size() < referent.size() && (name.starts_with("texture") || name.starts_with("depth"));
    if (referent.back() == "*" || name == "sampler" || isTexture) {
      throw Fault("a buffer can hold pointers, textures and samplers only in a struct", line);
    }
    const bool isEncoded = reflection_.parameters[position].kind == ParameterKind::ArgumentBuffer;
    return fmt::format("{}({}*){}", isReference ? "*" : "", textOf(referent),
                       isEncoded ? argumentBuffer() : addressOf(position));
  }

  static std::string addressOf(size_t position) { return fmt::format("::shadeport_argument({}, 0)", position); }

  /// Encodes it as a host would, from the reflection alone.
  std::string argumentBuffer() const {
    std::vector<std::string> words;
    for (size_t position = 0; position < reflection_.parameters.size(); ++position) {
      const Parameter& member = reflection_.parameters[position];
      if (member.slot.kind != "id") continue;
      words.resize(std::max<size_t>(words.size(), member.slot.index + 1), "0");
      words[member.slot.index] =
          isHandle(member) ? fmt::format("::__sim::handles<::ulong>({})", position) : addressOf(position);
    }
    return fmt::format("::__sim::Encoded<{}>{{{{{}}}}}.address()", words.size(), fmt::join(words, ", "));
  }

  std::string handle(Tokens type, std::string_view kind, unsigned slot) {
    if (contains(type, "sampler") != (kind == "sampler") || contains(type, "&") || contains(type, "*")) {
      throw Fault(fmt::format("[[{}]] cannot have type '{}'", kind, textOf(type)), type[0].line);
    }
    return fmt::format("::__sim::handles<{}>({})", textOf(type), claim(kind, slot, type[0].line));
  }

  // An attribute that Metal lacks is an unknown name to clang.
  std::string builtIn(Tokens type, const Token& attribute) {
    const std::string_view name = type.back().text;
    const size_t width = name.ends_with('3') ? 3 : name.ends_with('2') ? 2 : 1;
    const std::string_view component = name.substr(0, name.size() - (width > 1));
    const bool isPosition = attribute.text.find("position_in") != std::string_view::npos ||
                            attribute.text.ends_with("_per_grid") ||
                            attribute.text.ends_with("threads_per_threadgroup");
    if ((component != "uint" && component != "ushort") || (width > 1 && !isPosition)) {
      throw Fault(fmt::format("[[{}]] cannot have type '{}'", attribute.text, textOf(type)), attribute.line);
    }
    if (!attributes_.insert(attribute.text).second) {
      throw Fault(fmt::format("two parameters have [[{}]]", attribute.text), attribute.line);
    }
    if (isPosition && std::exchange(positionWidth_, width).value_or(width) != width) {
      throw Fault("positions and sizes must all have the same number of components", attribute.line);
    }
    return fmt::format("::{}(::__sim::attribute::{}(){})", name, attribute.text,
                       isPosition ? std::string_view(".xyz", width + 1) : "");
  }

  const Reflection& reflection_;
  std::set<std::pair<std::string_view, unsigned>> slots_;
  std::set<std::string_view> attributes_;
  std::optional<size_t> positionWidth_;
};

}  // namespace

std::string metalArguments(const Reflection& reflection, const Declaration& function) {
  Binder binder(reflection);
  std::vector<std::string> arguments;
  for (const Tokens parameter : function.parameters) {
    if (!parameter.empty()) arguments.push_back(binder.argumentFor(parameter));
  }
  // A thread starts with no write to a texture pending.
  if (!arguments.empty()) arguments[0] = "(::__sim::fenceTextures(), " + arguments[0] + ")";
  return fmt::format("{}", fmt::join(arguments, ", "));
}

}  // namespace shadeport::run::sim
