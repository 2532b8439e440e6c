// Image operations whose results can be worked out by hand. The texel at (x, y) of plane z and level l holds
// x + 10 y + 100 z + 1000 l, plus 10000 for each channel after red and 5000 for each element of an array after the
// first. A plane is a slice, a layer, a face or a sample.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "execution/suites.h"

namespace shadeport::test::images {

inline constexpr run::Sampler kTrilinear{.levelFilter = run::Filter::Linear};
inline constexpr run::Sampler kNearest{.minFilter = run::Filter::Nearest, .magFilter = run::Filter::Nearest};
inline constexpr run::Sampler kRepeating{.address = run::AddressMode::Repeat};
inline constexpr run::Sampler kLess{.comparison = run::Comparison::Less};

inline const run::Image kLine{"r32f", {4, 1, 1}};
inline const run::Image kLines{"r32f", {4, 1, 1}, 3};
inline const run::Image kSquare{"rgba32f", {4, 4, 1}, 1, 3};
inline const run::Image kSheets{"rg32f", {4, 2, 1}, 3, 2};
inline const run::Image kVolume{"r32f", {4, 2, 4}, 1, 2};
inline const run::Image kCube{"r32f", {4, 4, 1}, 6, 2};
inline const run::Image kCubes{"r32f", {4, 4, 1}, 12, 2};
inline const run::Image kTile{"r32f", {4, 4, 1}};
inline const run::Image kCounts{"r32ui", {4, 4, 1}};
inline const run::Image kDepths{"depth32f", {4, 4, 1}, 1, 2};
inline const run::Image kSamples{"rg32f", {3, 2, 1}, 1, 1, 4};
inline const run::Image kSampleSheets{"r32i", {3, 2, 1}, 2, 1, 4};

/// A declaration, at the next binding. A sampler alone has an image without a format.
struct Bound {
  std::string declaration;
  run::Image image;
  std::vector<run::Sampler> samplers;
  uint32_t images = 1;
  std::map<size_t, uint32_t> stores;  ///< The words that the shader changes in the last element.
};

/// An expression and its components, or a statement and nothing. `zero` is an int that no compiler can fold.
struct Probe {
  std::string text;
  std::vector<double> values;
};

void bind(Check& check, uint32_t binding, const Bound& bound);

/// A shader that stores each probe's components in turn. The name's extension gives the language.
Check probing(const std::string& name, const std::vector<Bound>& resources, const std::vector<Probe>& probes,
              const std::string& functions = "");

Checks glslChecks(run::Executor executor);
Checks hlslChecks(run::Executor executor);

}  // namespace shadeport::test::images
