#include <fmt/format.h>

#include "execution/suites.h"

namespace shadeport::test {
namespace {

using Triple = std::array<uint32_t, 3>;

constexpr const char* kGlsl = R"(#version 450
layout(local_size_x = X, local_size_y = Y, local_size_z = Z) in;
layout(binding = 0) buffer Out { uint w[]; } dst;
void put(uint at, uvec3 v) { dst.w[at] = v.x; dst.w[at + 1] = v.y; dst.w[at + 2] = v.z; }
void main() {
    uvec3 id = gl_GlobalInvocationID, grid = gl_NumWorkGroups * gl_WorkGroupSize;
    uint at = ((id.z * grid.y + id.y) * grid.x + id.x) * 10;
    put(at, id);
    put(at + 3, gl_WorkGroupID);
    put(at + 6, gl_LocalInvocationID);
    dst.w[at + 9] = gl_LocalInvocationIndex;
})";

constexpr const char* kHlsl = R"(
struct Ids { uint3 dispatch, group, inGroup; uint index; };
RWStructuredBuffer<Ids> dst : register(u0);
[numthreads(X, Y, Z)]
void main(uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID, uint3 inGroup : SV_GroupThreadID,
          uint index : SV_GroupIndex) {
    Ids ids = {id, group, inGroup, index};
    dst[(id.z * GRID_Y + id.y) * GRID_X + id.x] = ids;
})";

Check idCheck(const std::string& path, const char* text, Triple size, Triple groups) {
  const Triple grid = {size[0] * groups[0], size[1] * groups[1], size[2] * groups[2]};
  Check check{jobFromText(path, text)};
  check.job.groups = groups;
  Expected expected;
  for (size_t axis = 0; axis < 3; ++axis) {
    check.job.options.defines.push_back({std::string(1, "XYZ"[axis]), std::to_string(size[axis])});
    check.job.options.defines.push_back({fmt::format("GRID_{}", "XYZ"[axis]), std::to_string(grid[axis])});
  }
  for (uint32_t i = 0; i < grid[0] * grid[1] * grid[2]; ++i) {
    const Triple id = {i % grid[0], i / grid[0] % grid[1], i / grid[0] / grid[1]};
    for (size_t axis = 0; axis < 3; ++axis) expected.exactly(id[axis], "dispatch id");
    for (size_t axis = 0; axis < 3; ++axis) expected.exactly(id[axis] / size[axis], "group id");
    for (size_t axis = 0; axis < 3; ++axis) expected.exactly(id[axis] % size[axis], "id in the group");
    expected.exactly((id[2] % size[2] * size[1] + id[1] % size[1]) * size[0] + id[0] % size[0], "index in the group");
  }
  return check.writes(0, expected);
}

}  // namespace

Checks idChecks(run::Executor) {
  const std::pair<Triple, Triple> dispatches[] = {
      {{2, 2, 2}, {2, 2, 2}}, {{8, 4, 2}, {2, 2, 2}}, {{3, 1, 5}, {1, 4, 3}}};
  Checks checks;
  for (const auto& [size, groups] : dispatches) {
    checks.push_back(idCheck("ids.comp", kGlsl, size, groups));
    checks.push_back(idCheck("ids.hlsl", kHlsl, size, groups));
  }
  return checks;
}

}  // namespace shadeport::test
