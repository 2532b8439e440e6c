#include "run/tess/mesh.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <map>

#include "run/formats.h"
#include "run/stop.h"

namespace shadeport::run::tess {
namespace {

constexpr double kTolerance = 1e-4;
constexpr double kHighestLevel = 64;

bool isFloat(const Varying& varying) { return varying.type.starts_with("float"); }

bool isNear(double value, double expected, double tolerance = kTolerance) {
  if (std::isnan(value) || std::isnan(expected)) return std::isnan(value) && std::isnan(expected);
  return value == expected || std::abs(value - expected) <= tolerance * std::max(1.0, std::abs(expected));
}

std::string compareRow(const Table& table, const Table& original, size_t row, const TessellationModes& modes) {
  for (const Varying& expected : original.record.varyings) {
    const Varying* varying = table.find(expected);
    if (varying == nullptr || scalarsIn(*varying) < scalarsIn(expected))
      return fmt::format("'{}' is missing", expected.name);
    for (uint32_t i = 0; i < scalarsIn(expected) / expected.count * usedCount(expected, modes); ++i) {
      const double value = table.at(row, *varying, i);
      const double right = original.at(row, expected, i);
      if (isNear(value, right, isFloat(expected) ? kTolerance : 0)) continue;
      return fmt::format("scalar {} of '{}' is {:.7g}, and should be {:.7g}", i, expected.name, value, right);
    }
  }
  return "";
}

/// A half-precision factor must cut its edge into as many segments as the level does.
std::string compareFactors(const Mesh& mesh, size_t patch) {
  std::vector<double> levels;
  for (const Varying& varying : std::span(mesh.patches.record.varyings).first(2)) {
    for (uint32_t i = 0; i < usedCount(varying, mesh.modes); ++i) levels.push_back(mesh.patches.at(patch, varying, i));
  }
  for (size_t i = 0; i < levels.size(); ++i) {
    const uint8_t* bytes = &mesh.factors.at((patch * levels.size() + i) * 2);
    const double factor = decodeTexel(findFormat("r16f"), bytes).floats[0];
    const double level = levels[i] > 0 ? std::clamp(levels[i], 1.0, kHighestLevel) : 0;
    if (std::ceil(factor) == std::ceil(level) && isNear(factor, level, 1.0 / 1024)) continue;
    return fmt::format("factor {} is {}, for a level of {}", i, factor, levels[i]);
  }
  return "";
}

bool isDiscarded(const Mesh& mesh, size_t patch) {
  const Varying& outer = mesh.patches.record.varyings.at(0);
  for (uint32_t i = 0; i < usedCount(outer, mesh.modes); ++i) {
    if (!(mesh.patches.at(patch, outer, i) > 0)) return true;
  }
  return false;
}

std::string comparePatch(const Mesh& mesh, const Mesh& original, size_t patch) {
  if (std::string fault = mesh.factors.empty() ? "" : compareFactors(mesh, patch); !fault.empty()) return fault;
  if (isDiscarded(original, patch)) return isDiscarded(mesh, patch) ? "" : "it should be discarded";
  const size_t points = original.modes.outputPoints.value_or(0);
  for (size_t point = 0; point < points; ++point) {
    const std::string fault = compareRow(mesh.points, original.points, patch * points + point, original.modes);
    if (!fault.empty()) return fmt::format("control point {}: {}", point, fault);
  }
  return compareRow(mesh.patches, original.patches, patch, original.modes);
}

std::string compareCorner(const Mesh& mesh, const Mesh& original, size_t corner) {
  const DomainPoint& at = mesh.corners[corner];
  const DomainPoint& right = original.corners[corner];
  const auto isSame = [](float a, float b) { return isNear(a, b); };
  if (at.patch == right.patch && std::ranges::equal(at.coordinates, right.coordinates, isSame)) {
    return compareRow(mesh.vertices, original.vertices, corner, original.modes);
  }
  return fmt::format("it is at ({}) in patch {}", fmt::join(at.coordinates, ", "), at.patch);
}

/// Buffers have no types here, so a word may also be a float that was rounded another way.
std::string compareBuffers(const Buffers& buffers, const Buffers& original) {
  for (const auto& [binding, right] : original) {
    const Bytes& bytes = buffers.at(binding);
    for (size_t at = 0; at < right.size(); at += 4) {
      std::array<float, 2> words{};
      std::memcpy(&words[0], &bytes.at(at), std::min<size_t>(4, right.size() - at));
      std::memcpy(&words[1], &right[at], std::min<size_t>(4, right.size() - at));
      const auto bits = std::bit_cast<std::array<uint32_t, 2>>(words);
      const bool isRounding = std::abs(words[1]) > kTolerance && std::abs(words[0] / words[1] - 1) < kTolerance;
      if (bits[0] == bits[1] || isRounding) continue;
      return fmt::format("word {} at binding {}.{} is {:#x}, and should be {:#x}", at / 4, binding.set, binding.binding,
                         bits[0], bits[1]);
    }
  }
  return "";
}

}  // namespace

double Table::at(size_t row, const Varying& varying, uint32_t scalar) const {
  uint32_t bits = 0;
  std::memcpy(&bits, &bytes.at(row * record.stride + varying.offset + scalar * sizeof bits), sizeof bits);
  if (isFloat(varying)) return std::bit_cast<float>(bits);
  return varying.type.starts_with("int") ? static_cast<double>(static_cast<int32_t>(bits)) : bits;
}

const Varying* Table::find(const Varying& like) const {
  const auto found = std::ranges::find_if(record.varyings, [&](const Varying& each) {
    return each.builtin == like.builtin && (!like.builtin.empty() || each.location == like.location);
  });
  return found == record.varyings.end() ? nullptr : &*found;
}

uint32_t scalarsIn(const Varying& varying) {
  for (const std::string_view scalar : {"float", "int", "uint"}) {
    if (!varying.type.starts_with(scalar) || varying.type.size() > scalar.size() + 1) continue;
    return varying.count * (varying.type == scalar ? 1 : static_cast<uint32_t>(varying.type.back() - '0'));
  }
  throw Stop(Status::Unavailable,
             fmt::format("'{}' is a {}, and a draw can pass and capture only 32-bit values between stages",
                         varying.name, varying.type));
}

uint32_t scalarsIn(const StageRecord& record) {
  uint32_t scalars = 0;
  for (const Varying& varying : record.varyings) scalars += scalarsIn(varying);
  return scalars;
}

Table tableOf(const StageRecord& record, std::span<const double> numbers) {
  Table table{record, Bytes(numbers.size() / scalarsIn(record) * record.stride)};
  auto next = numbers.begin();
  for (size_t row = 0; row < table.size(); ++row) {
    for (const Varying& varying : record.varyings) {
      for (size_t i = 0; i < scalarsIn(varying); ++i, ++next) {
        const uint32_t bits = isFloat(varying) ? std::bit_cast<uint32_t>(static_cast<float>(*next))
                                               : static_cast<uint32_t>(std::llround(*next));
        std::memcpy(&table.bytes[row * record.stride + varying.offset + i * sizeof bits], &bits, sizeof bits);
      }
    }
  }
  return table;
}

uint32_t cornersPerPrimitive(const TessellationModes& modes) {
  return modes.pointMode ? 1 : modes.domain == TessellationDomain::Isolines ? 2 : 3;
}

uint32_t usedCount(const Varying& varying, const TessellationModes& modes) {
  const uint32_t inner = modes.domain == TessellationDomain::Quads       ? 2
                         : modes.domain == TessellationDomain::Triangles ? 1
                                                                         : 0;
  return varying.builtin == "tess_level_outer"   ? inner + 2
         : varying.builtin == "tess_level_inner" ? inner
                                                 : varying.count;
}

std::string findDifference(const Mesh& mesh, const Mesh& original) {
  for (size_t patch = 0; patch < original.patches.size(); ++patch) {
    const std::string fault = comparePatch(mesh, original, patch);
    if (!fault.empty()) return fmt::format("patch {}: {}", patch, fault);
  }
  const uint32_t corners = cornersPerPrimitive(original.modes);
  if (cornersPerPrimitive(mesh.modes) != corners || mesh.corners.size() != original.corners.size()) {
    return fmt::format("there are {} primitives of {} corners, and should be {} of {}",
                       mesh.corners.size() / cornersPerPrimitive(mesh.modes), cornersPerPrimitive(mesh.modes),
                       original.corners.size() / corners, corners);
  }
  for (size_t corner = 0; corner < original.corners.size(); ++corner) {
    const std::string fault = compareCorner(mesh, original, corner);
    if (fault.empty()) continue;
    return fmt::format("corner {} of primitive {}, at ({}) in patch {}: {}", corner % corners, corner / corners,
                       fmt::join(original.corners[corner].coordinates, ", "), original.corners[corner].patch, fault);
  }
  return compareBuffers(mesh.buffers, original.buffers);
}

std::string toObj(const Mesh& mesh) {
  const Varying* position = mesh.vertices.find({.builtin = "position"});
  if (position == nullptr) throw Stop(Status::Failed, "the evaluation stage writes no position, so there is no mesh");
  const uint32_t corners = cornersPerPrimitive(mesh.modes);
  std::map<std::pair<uint32_t, std::array<float, 3>>, size_t> numbers;
  std::string vertices;
  std::string primitives;
  for (size_t corner = 0; corner < mesh.corners.size(); ++corner) {
    const DomainPoint& at = mesh.corners[corner];
    const auto [number, isNew] = numbers.emplace(std::pair(at.patch, at.coordinates), numbers.size() + 1);
    const double w = mesh.vertices.at(corner, *position, 3);
    const auto axis = [&](uint32_t i) { return mesh.vertices.at(corner, *position, i) / (w == 0 ? 1 : w); };
    if (isNew) vertices += fmt::format("v {:.6g} {:.6g} {:.6g}\n", axis(0), axis(1), axis(2));
    if (corner % corners == 0) primitives += "plf"[corners - 1];
    primitives += fmt::format(" {}{}", number->second, corner % corners == corners - 1 ? "\n" : "");
  }
  return vertices + primitives;
}

}  // namespace shadeport::run::tess
