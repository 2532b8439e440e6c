// The simulators' texture unit, which follows Vulkan's rules. Compiled into the kernels and into the program.
#pragma once

#include "host_calls.h"

/// An image or a sampler. An image's handle may carry a sampler, as a CUDA texture object does. Zero is none.
using ShadeportHandle = unsigned long;

enum class ShadeportDimension : unsigned { D1, D2, D3, Cube, Buffer };
/// What a format's channels hold. The last two are read as integers, the others as floats.
enum class ShadeportNumbers : unsigned { Float, Unorm, Snorm, Srgb, Signed, Unsigned };

struct ShadeportImage {
  ShadeportDimension dimension;
  unsigned size[3];  ///< Of the level asked for; 1 along an axis that the image lacks.
  unsigned layers;   ///< A cube has six.
  unsigned levels;
  unsigned samples;
  ShadeportNumbers numbers;
  unsigned channels;
  unsigned texelBytes;
  bool isArray;
  bool isDepth;
  bool isWritable;
};

/// Red, green, blue and alpha. A channel that the format lacks reads as 0, 0, 0, 1.
union ShadeportTexel {
  float floats[4];
  int ints[4];
  unsigned uints[4];
  unsigned long wide;  ///< The one channel of a 64-bit format.
};

/// One texel. Zero whatever the image lacks.
struct ShadeportPlace {
  int position[3];
  int layer;  ///< In a cube or an array of them, six times the cube plus the face.
  int level;
  int sample;
};

/// A filtered access. Zero whatever does not apply.
struct ShadeportLookup {
  float coordinates[3];  ///< A direction, for a cube.
  int layer;             ///< Clamped to the array. It counts whole cubes.
  int offset[3];
  float level;  ///< With gradients, a bias.
  float minLevel;
  bool hasGradients;
  float gradients[2][3];  ///< Along x and along y.
  bool compares;
  float reference;
};

/// For a sampler that the kernel's text defines. The numbers are those of Vulkan's enumerations.
struct ShadeportSampler {
  unsigned minFilter, magFilter, levelFilter;  ///< Nearest, linear.
  unsigned address[3];                         ///< Repeat, mirror, clamp, border, mirror once.
  unsigned comparison;  ///< Never, less, equal, less or equal, greater, not equal, greater or equal, always.
  bool compares;
  bool inTexels;  ///< Coordinates are not normalised.
  float minLevel, maxLevel;
  float border[4];
  float levelBias;
};

// Each of these ends the run when it is given something that is no handle of the right kind.
extern "C" {

void shadeport_describe_image(const ShadeportCall* call, ShadeportHandle image, unsigned level, ShadeportImage* result);
void shadeport_describe_sampler(const ShadeportCall* call, ShadeportHandle sampler, ShadeportSampler* result);
ShadeportHandle shadeport_make_sampler(const ShadeportSampler* state);

// `sampler` may be an image's handle that carries one. A comparison's result is the first float.
void shadeport_sample(const ShadeportCall* call, ShadeportHandle image, ShadeportHandle sampler,
                      const ShadeportLookup* lookup, ShadeportTexel* result);
/// Takes the first level. The order is (left, bottom), (right, bottom), (right, top), (left, top), with y downwards.
void shadeport_gather(const ShadeportCall* call, ShadeportHandle image, ShadeportHandle sampler,
                      const ShadeportLookup* lookup, unsigned channel, ShadeportTexel* result);

// These convert to and from the format. Outside the image they give false, and read zeros or write nothing.
bool shadeport_read_texel(const ShadeportCall* call, ShadeportHandle image, const ShadeportPlace* place,
                          ShadeportTexel* result);
bool shadeport_write_texel(const ShadeportCall* call, ShadeportHandle image, const ShadeportPlace* place,
                           const ShadeportTexel* texel);
/// The address of a texel's bytes, for atomics and for access without conversion. Zero outside the image.
unsigned long shadeport_texel_address(const ShadeportCall* call, ShadeportHandle image, const ShadeportPlace* place);
}
