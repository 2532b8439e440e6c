#pragma once

#include <array>
#include <cstddef>

// The driver API's structs, laid out as in cuda.h, which the build does not need. A test checks them against it.
namespace shadeport::run::cuda {

using DevicePointer = unsigned long long;

enum ArrayFlags : unsigned { kLayered = 1, kForSurfaces = 2, kCubemap = 4 };
enum TextureFlags : unsigned { kReadAsInteger = 1, kNormalizedCoordinates = 2, kSrgb = 0x10 };

struct ArrayDescriptor {
  size_t width, height, depth;
  unsigned format;
  unsigned channels;
  unsigned flags;
};

struct ResourceDescriptor {
  enum Kind { kArray, kMipmappedArray } kind;
  void* handle;
  std::array<int, 30> unused = {};
  unsigned flags = 0;
};

struct TextureDescriptor {
  static constexpr int kClamp = 1;

  std::array<int, 3> addressModes = {kClamp, kClamp, kClamp};
  int filter = 0;
  unsigned flags = 0;
  unsigned maxAnisotropy = 1;
  int levelFilter = 0;
  float levelBias = 0, minLevel = 0, maxLevel = 0;
  std::array<int, 16> unused = {};
};

/// One side of a copy.
struct CopyPlace {
  enum Kind { kHost = 1, kArray = 3 };

  std::array<size_t, 4> origin = {};
  Kind kind = kHost;
  void* host = nullptr;
  DevicePointer device = 0;
  void* array = nullptr;
  void* reserved = nullptr;
  size_t pitch = 0, height = 0;
};

struct Copy3D {
  CopyPlace from, to;
  size_t rowBytes, height, depth;
};

}  // namespace shadeport::run::cuda
