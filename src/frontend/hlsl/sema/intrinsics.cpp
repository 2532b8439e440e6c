#include "frontend/hlsl/sema/intrinsics.h"

namespace shadeport::hlsl {
namespace {

enum ResourceTraits : uint16_t {
  kIndexed = 1 << 0,
  kCounted = 1 << 1,
  kAppended = 1 << 2,
  kConsumed = 1 << 3,
  kBytes = 1 << 4,
  kWritableBytes = 1 << 5,
  kImage = 1 << 6,
  kOneLevel = 1 << 7,
  kLevels = 1 << 8,
  kSamples = 1 << 9,
  kSampled = 1 << 10,
  kCompared = 1 << 11,
  kGathered = 1 << 12,
};

constexpr IntrinsicRow kRows[] = {
#define DIRECT(operation, name, scalars, signature) \
  {Intrinsic::Direct, name, signature, ScalarClass::scalars, ir::Op::operation},
#define FUNCTION(id, name, scalars, signature) {Intrinsic::id, name, signature, ScalarClass::scalars},
#define ALIAS FUNCTION
#define METHOD(which, called, owners, form) \
  {.id = Intrinsic::which, .name = (called), .signature = (form), .resources = (owners)},
#define METHOD_ALIAS METHOD
#include "frontend/hlsl/sema/intrinsics.def"
};

unsigned imageTraits(const ResourceInfo& image) {
  if (!image.hasMips()) return kImage | (image.multisampled ? kSamples : kOneLevel);
  unsigned traits = kImage | kSampled;
  if (!image.isCube()) traits |= kLevels;
  if (image.dimension != ir::ImageDimension::D3) traits |= kCompared;
  if (image.dimension == ir::ImageDimension::D2 || image.isCube()) traits |= kGathered;
  return traits;
}

unsigned traitsOf(const ResourceInfo& resource) {
  switch (resource.family) {
    case ResourceFamily::Image: return imageTraits(resource);
    case ResourceFamily::Structured: return resource.isWritable() ? kIndexed | kCounted : kIndexed;
    case ResourceFamily::Append: return kAppended;
    case ResourceFamily::Consume: return kConsumed;
    case ResourceFamily::Bytes: return resource.isWritable() ? kBytes | kWritableBytes : kBytes;
    default: return 0;
  }
}

}  // namespace

bool IntrinsicRow::isMethodOf(const ResourceInfo& resource) const { return (resources & traitsOf(resource)) != 0; }

std::span<const IntrinsicRow> allIntrinsics() { return kRows; }

const IntrinsicRow* findIntrinsic(std::string_view name) {
  for (const IntrinsicRow& row : kRows) {
    if (row.resources == 0 && row.name == name) return &row;
  }
  return nullptr;
}

}  // namespace shadeport::hlsl
