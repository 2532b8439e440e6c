#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "run/formats.h"
#include "run/runner.h"

namespace shadeport::run {

/// An image or a texel buffer of a job, known to suit the shader's declaration and its own bytes.
struct ImageLayout {
  struct Level {
    std::array<uint32_t, 3> size;
    size_t offset;  ///< In bytes.
  };

  const Format* format = nullptr;
  ShadeportDimension dimension = ShadeportDimension::D2;
  bool isArray = false;
  uint32_t layers = 1;
  uint32_t samples = 1;
  std::vector<Level> levels;
};

/// Stops the job if it does not describe, at `binding`, an image that `resource` can look at.
ImageLayout layOutImage(const Job& job, Binding binding, const Resource& resource);

/// The bytes that an image with a format takes, or a great many if it is absurdly large.
size_t bytesIn(const Image& image);

/// Such as "8x8x1 texels of rgba8 in 1 layer(s) and 4 level(s)".
std::string describe(const ImageLayout& layout);

/// Of the declarations at a binding, the one that best suits what the job has there. Null if there is none.
const Resource* declarationOf(const Reflection& reflection, const Job& job, Binding binding);

/// The job's bytes for one element of a resource. Stops the job if it has none.
const Bytes& bytesAt(const Job& job, Binding binding, const Resource& resource);

/// The job's sampler at `binding`, or the defaults.
Sampler samplerAt(const Job& job, Binding binding);

/// Stops the job, saying what is wrong with one element of a resource.
[[noreturn]] void reject(const Resource& resource, Binding binding, std::string_view problem);

}  // namespace shadeport::run
