#include <fmt/format.h>

#include <set>
#include <vector>

#include "run/sim/runtime_files.h"

namespace shadeport::run::sim {
namespace {

std::string property(const std::vector<int>& components) {
  std::string xyzw;
  std::string rgba;
  std::string reads;
  std::string writes;
  for (const int component : components) {
    writes +=
        fmt::format("e[{}] = value{};", component, components.size() > 1 ? fmt::format(".e[{}]", xyzw.size()) : "");
    reads += fmt::format(", e[{}]", component);
    xyzw += "xyzw"[component];
    rgba += "rgba"[component];
  }
  if (std::set(components.begin(), components.end()).size() < components.size()) {
    return fmt::format("  SHADEPORT_READABLE({}, {}, {}{})\n", xyzw, rgba, components.size(), reads);
  }
  return fmt::format("  SHADEPORT_WRITABLE({}, {}, {}, {}{})\n", xyzw, rgba, components.size(), writes, reads);
}

void appendExtensions(std::string& text, int width, std::vector<int>& components) {
  for (int component = 0; component < width && components.size() < 4; ++component) {
    components.push_back(component);
    text += property(components);
    appendExtensions(text, width, components);
    components.pop_back();
  }
}

}  // namespace

std::string metalSwizzles() {
  std::string text;
  for (int width = 2; width <= 4; ++width) {
    text += fmt::format(
        "template <class T, bool Packed>\nstruct Components<T, {0}, Packed> {{\n  SHADEPORT_STORAGE({0})\n", width);
    std::vector<int> components;
    appendExtensions(text, width, components);
    text += "};\n";
  }
  return text;
}

}  // namespace shadeport::run::sim
