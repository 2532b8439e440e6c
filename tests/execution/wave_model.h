#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "execution/suites.h"

namespace shadeport::test {

enum class Scalar { Uint, Int, Float, Bool };

struct ValueType {
  std::string_view name;
  Scalar scalar = Scalar::Uint;
  uint32_t size = 1;
};

inline constexpr ValueType kUint = {"uint"};
inline constexpr ValueType kBool = {"bool", Scalar::Bool};
inline constexpr ValueType kBallot = {"uvec4", Scalar::Uint, 4};
inline constexpr ValueType kWaveTypes[] = {kUint,
                                           {"int", Scalar::Int},
                                           {"float", Scalar::Float},
                                           kBool,
                                           {"uvec2", Scalar::Uint, 2},
                                           {"ivec3", Scalar::Int, 3},
                                           {"vec4", Scalar::Float, 4},
                                           {"bvec2", Scalar::Bool, 2}};

/// One thread. Its shader sees `lane`, `key`, `flag`, `partner` and `v`, which is `value` in the operation's type.
struct Lane {
  bool isActive = false;
  uint32_t key = 0;      ///< From 0 to 2, so that many lanes share one.
  bool flag = false;     ///< True in every lane of some waves, and false in every lane of others.
  uint32_t partner = 0;  ///< An active lane of the same wave.
  std::array<uint32_t, 4> value{};
};

/// What one lane knows when it works out one component of a result.
struct LaneView {
  const std::vector<Lane>& wave;  ///< Lanes past the end of the workgroup are there, and inactive.
  uint32_t lane = 0;
  uint32_t component = 0;
  uint32_t waveIndex = 0;
  uint32_t waveCount = 0;
  uint32_t group = 0;

  uint32_t width() const { return static_cast<uint32_t>(wave.size()); }
  const Lane& self() const { return wave[lane]; }
  /// Undefined for a lane that is inactive or out of range.
  std::optional<uint32_t> valueOf(uint32_t other) const;
  /// The active lanes that pass the test, in order.
  std::vector<uint32_t> lanesWhere(const std::function<bool(uint32_t)>& test) const;
  std::vector<uint32_t> activeLanes() const;
  /// This component of the ballot of `lanes`.
  uint32_t ballotOf(const std::vector<uint32_t>& lanes) const;
};

/// A GLSL expression and its model. The model gives nothing where the result is undefined.
struct WaveOperation {
  std::string expression;
  ValueType operand;
  ValueType result;
  std::function<std::optional<uint32_t>(const LaneView&)> model;
  uint32_t narrowestWave = 1;
};

/// Runs the operations in a 2D group with a partial last wave, under several patterns of active lanes, at each of the
/// executor's widths; and at the widest, in a 3D group of whole waves with every lane active.
Checks waveChecks(const std::string& name, std::string_view extensions, const std::vector<WaveOperation>& operations,
                  run::Executor executor);

}  // namespace shadeport::test
