#include <fmt/format.h>

#include <algorithm>

#include "run/sim/fault.h"
#include "run/sim/metal_text.h"

namespace shadeport::run::sim {
namespace {

/// Versions are written as 10 x release + revision. A name that ends in `*` stands for all that start with it.
struct Introduction {
  std::string_view names;
  uint32_t macOs;
  uint32_t ios;
};

// From the Metal Shading Language Specification 4.1. The first row that has a name counts.
constexpr Introduction kIntroductions[] = {
    {"simd_shuffle_and_fill* quad_shuffle_and_fill* atomic_ulong atomic_bool atomic_min_explicit atomic_max_explicit",
     24, 24},
    {"simd_shuffle_rotate* simd_all simd_any simd_ballot simd_is_first simd_broadcast_first simd_active_threads_mask",
     21, 22},
    {"simd_shuffle* simd_broadcast thread_index_in_simdgroup threads_per_simdgroup simdgroup_index_in_threadgroup "
     "simdgroups_per_threadgroup",
     20, 22},
    {"simd_sum simd_product simd_prefix* simd_min simd_max simd_and simd_or simd_xor", 21, 23},
    {"quad_broadcast quad_shuffle quad_shuffle_up quad_shuffle_down quad_shuffle_xor", 21, 20},
    {"max_total_threads_per_threadgroup texture_buffer reverse_bits", 21, 21},
    {"long long2 long3 long4 ulong ulong2 ulong3 ulong4 min_lod_clamp", 22, 22},
    {"texture2d_ms_array", 20, 23},
    {"packed_long2 packed_long3 packed_long4", 23, 23},
    {"atomic_float", 30, 30},
    {"atomic_load atomic_store atomic_exchange atomic_compare_exchange_weak atomic_fetch_add atomic_fetch_sub "
     "atomic_fetch_min atomic_fetch_max atomic_fetch_and atomic_fetch_or atomic_fetch_xor atomic_min atomic_max",
     31, 31},
    {"atomic_thread_fence coherent memory_coherence_device os_log_default", 32, 32},
};

bool lists(std::string_view names, std::string_view word) {
  while (!names.empty()) {
    const std::string_view name = names.substr(0, names.find(' '));
    if (name.ends_with('*') ? word.starts_with(name.substr(0, name.size() - 1)) : word == name) return true;
    names.remove_prefix(std::min(name.size() + 1, names.size()));
  }
  return false;
}

}  // namespace

TargetVersion metalVersionOf(const Kernel& kernel) {
  return kernel.job->options.mslVersion.value_or(kernel.reflection.requiredVersion.value_or(TargetVersion{4, 0}));
}

void checkMetalVersion(const Kernel& kernel, const Outline& outline) {
  const TargetVersion version = metalVersionOf(kernel);
  const bool isIos = kernel.job->options.mslPlatform == MslPlatform::Ios;
  std::set<std::string_view> seen;
  for (const Token& token : outline.tokens()) {
    if (!token.isWord() || !seen.insert(token.text).second) continue;
    const auto* row =
        std::ranges::find_if(kIntroductions, [&](const Introduction& each) { return lists(each.names, token.text); });
    const uint32_t needed = row == std::end(kIntroductions) ? 0 : isIos ? row->ios : row->macOs;
    if (version >= TargetVersion{needed / 10, needed % 10}) continue;
    throw Fault(fmt::format("'{}' came with Metal {}.{} on {}, and the kernel is compiled as {}.{}", token.text,
                            needed / 10, needed % 10, isIos ? "iOS" : "macOS", version.release, version.revision),
                token.line);
  }
}

}  // namespace shadeport::run::sim
