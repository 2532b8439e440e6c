// Every subgroup operation, with what the SPIR-V specification says it gives.
#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "execution/wave_model.h"

namespace shadeport::test {
namespace {

using Operations = std::vector<WaveOperation>;
using Result = std::optional<uint32_t>;
using LaneTest = std::function<bool(const LaneView&, uint32_t other)>;

constexpr std::string_view kExtensions =
    "GL_KHR_shader_subgroup_vote GL_KHR_shader_subgroup_ballot GL_KHR_shader_subgroup_arithmetic "
    "GL_KHR_shader_subgroup_shuffle GL_KHR_shader_subgroup_shuffle_relative GL_KHR_shader_subgroup_clustered "
    "GL_KHR_shader_subgroup_quad";

Words flagged(const LaneView& at) {
  return at.lanesWhere([&](uint32_t other) { return at.wave[other].flag; });
}

uint32_t flaggedBelow(const LaneView& at, uint32_t end) {
  return std::ranges::count_if(flagged(at), [&](uint32_t other) { return other < end; });
}

Words sameValueAs(const LaneView& at, uint32_t size) {
  const auto& own = at.self().value;
  return at.lanesWhere(
      [&](uint32_t other) { return std::equal(own.begin(), own.begin() + size, at.wave[other].value.begin()); });
}

#define MODEL(value) [=]([[maybe_unused]] const LaneView& at) -> Result { return value; }

void addLaneMasks(Operations& operations) {
  const std::pair<const char*, std::function<bool(uint32_t, uint32_t)>> masks[] = {{"Eq", std::equal_to()},
                                                                                   {"Ge", std::greater_equal()},
                                                                                   {"Gt", std::greater()},
                                                                                   {"Le", std::less_equal()},
                                                                                   {"Lt", std::less()}};
  for (const auto& mask : masks) {
    operations.push_back({fmt::format("gl_Subgroup{}Mask", mask.first), kUint, kBallot, [=](const LaneView& at) {
                            Words lanes;
                            for (uint32_t other = 0; other < at.width(); ++other) {
                              if (mask.second(other, at.lane)) lanes.push_back(other);
                            }
                            return at.ballotOf(lanes);
                          }});
  }
}

Operations queries() {
  Operations operations = {
      {"gl_SubgroupSize", kUint, kUint, MODEL(at.width())},
      {"gl_NumSubgroups", kUint, kUint, MODEL(at.waveCount)},
      {"gl_LocalInvocationIndex", kUint, kUint, MODEL(at.waveIndex * at.width() + at.lane)},
      {"subgroupElect()", kUint, kBool, MODEL(at.activeLanes()[0] == at.lane)},
      {"subgroupAll(flag)", kUint, kBool, MODEL(flagged(at) == at.activeLanes())},
      {"subgroupAny(flag)", kUint, kBool, MODEL(!flagged(at).empty())},
      {"subgroupBallot(true)", kUint, kBallot, MODEL(at.ballotOf(at.activeLanes()))},
      {"subgroupBallot(flag)", kUint, kBallot, MODEL(at.ballotOf(flagged(at)))},
      {"subgroupInverseBallot(subgroupBallot(flag))", kUint, kBool, MODEL(at.self().flag)},
      {"subgroupBallotBitExtract(subgroupBallot(flag), partner)", kUint, kBool, MODEL(at.wave[at.self().partner].flag)},
      {"subgroupBallotBitCount(subgroupBallot(flag))", kUint, kUint, MODEL(flagged(at).size())},
      {"subgroupBallotInclusiveBitCount(subgroupBallot(flag))", kUint, kUint, MODEL(flaggedBelow(at, at.lane + 1))},
      {"subgroupBallotExclusiveBitCount(subgroupBallot(flag))", kUint, kUint, MODEL(flaggedBelow(at, at.lane))},
      {"subgroupBallotFindLSB(subgroupBallot(flag))", kUint, kUint,
       MODEL(flagged(at).empty() ? Result() : flagged(at).front())},
      {"subgroupBallotFindMSB(subgroupBallot(flag))", kUint, kUint,
       MODEL(flagged(at).empty() ? Result() : flagged(at).back())},
      // Bits past the wave's width do not count.
      {"subgroupBallotBitCount(~subgroupBallot(flag))", kUint, kUint, MODEL(at.width() - flagged(at).size())},
      {"subgroupBallotFindMSB(uvec4(~0u) | key)", kUint, kUint, MODEL(at.width() - 1)},
  };
  addLaneMasks(operations);
  for (const ValueType& type : kWaveTypes) {
    operations.push_back({"subgroupAllEqual(v)", type, kBool, MODEL(sameValueAs(at, type.size) == at.activeLanes())});
  }
  return operations;
}

Operations moves() {
  const std::pair<const char*, std::function<Result(const LaneView&)>> sources[] = {
      {"subgroupBroadcastFirst(v)", MODEL(at.activeLanes()[0])},
      {"subgroupBroadcast(v, 2u)", MODEL(2)},
      {"subgroupShuffle(v, partner)", MODEL(at.self().partner)},
      {"subgroupShuffleXor(v, 3u)", MODEL(at.lane ^ 3)},
      {"subgroupShuffleXor(v, lane ^ partner)", MODEL(at.self().partner)},
      {"subgroupShuffleUp(v, 1u)", MODEL(at.lane - 1)},
      {"subgroupShuffleDown(v, gl_WorkGroupID.x)", MODEL(at.lane + at.group)},
      {"subgroupQuadBroadcast(v, 1u)", MODEL((at.lane & ~3U) + 1)},
      {"subgroupQuadSwapHorizontal(v)", MODEL(at.lane ^ 1)},
      {"subgroupQuadSwapVertical(v)", MODEL(at.lane ^ 2)},
      {"subgroupQuadSwapDiagonal(v)", MODEL(at.lane ^ 3)},
  };
  Operations operations;
  for (const auto& source : sources) {
    for (const ValueType& type : kWaveTypes) {
      operations.push_back({source.first, type, type, MODEL(at.valueOf(source.second(at).value_or(0)))});
    }
  }
  return operations;
}

Operations rotations() {
  Operations operations;
  for (const ValueType& type : kWaveTypes) {
    operations.push_back({"subgroupRotate(v, gl_WorkGroupID.x + 3u)", type, type,
                          MODEL(at.valueOf((at.lane + at.group + 3) % at.width()))});
    operations.push_back(
        {"subgroupClusteredRotate(v, 3u, 4u)", type, type, MODEL(at.valueOf((at.lane & ~3U) + (at.lane + 3) % 4))});
  }
  return operations;
}

enum class Combiner { Add, Mul, Min, Max, And, Or, Xor };
constexpr std::string_view kCombinerNames[] = {"Add", "Mul", "Min", "Max", "And", "Or", "Xor"};

template <typename T>
T arithmetic(Combiner combiner, T a, T b) {
  if (combiner == Combiner::Min) return std::min(a, b);
  if (combiner == Combiner::Max) return std::max(a, b);
  return combiner == Combiner::Add ? a + b : a * b;
}

uint32_t combine(Combiner combiner, Scalar scalar, uint32_t a, uint32_t b) {
  if (combiner == Combiner::And) return a & b;
  if (combiner == Combiner::Or) return a | b;
  if (combiner == Combiner::Xor) return a ^ b;
  if (scalar == Scalar::Float) return bitsOf(arithmetic(combiner, floatOf(a), floatOf(b)));
  if (scalar == Scalar::Uint) return arithmetic(combiner, a, b);
  return arithmetic<int64_t>(combiner, static_cast<int32_t>(a), static_cast<int32_t>(b));
}

uint32_t identity(Combiner combiner, Scalar scalar) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  switch (combiner) {
    case Combiner::Mul: return scalar == Scalar::Float ? bitsOf(1) : 1;
    case Combiner::Min: return scalar == Scalar::Float ? bitsOf(kInfinity) : scalar == Scalar::Int ? 0x7FFFFFFF : ~0U;
    case Combiner::Max: return scalar == Scalar::Float ? bitsOf(-kInfinity) : scalar == Scalar::Int ? 0x80000000 : 0;
    case Combiner::And: return scalar == Scalar::Bool ? 1 : ~0U;
    default: return 0;
  }
}

/// Adds `pattern`, with each combiner's name in place of `{}`, for each of `types` that it takes.
void addCombining(Operations& operations, std::string_view pattern, std::span<const ValueType> types,
                  const LaneTest& takesPart, uint32_t narrowestWave = 1) {
  for (size_t index = 0; index < std::size(kCombinerNames); ++index) {
    const auto combiner = static_cast<Combiner>(index);
    for (const ValueType& type : types) {
      if (type.scalar == (combiner >= Combiner::And ? Scalar::Float : Scalar::Bool)) continue;
      const auto model = [=](const LaneView& at) {
        uint32_t total = identity(combiner, type.scalar);
        for (uint32_t other = 0; other < at.width(); ++other) {
          const Lane& lane = at.wave[other];
          if (lane.isActive && takesPart(at, other))
            total = combine(combiner, type.scalar, total, lane.value[at.component]);
        }
        return total;
      };
      operations.push_back(
          {fmt::format(fmt::runtime(pattern), kCombinerNames[index]), type, type, model, narrowestWave});
    }
  }
}

#define LANES(test) [=]([[maybe_unused]] const LaneView& at, [[maybe_unused]] uint32_t other) { return test; }

// A vector is combined by component, so each form takes all scalars and only some of the vectors.
constexpr std::span kScalars = std::span(kWaveTypes).first<4>();
constexpr std::span kVectors = std::span(kWaveTypes).last<4>();

void addScans(Operations& operations, std::string_view prefix, std::string_view suffix, const LaneTest& isPeer) {
  const auto add = [&](std::string_view kind, std::span<const ValueType> vectors, const LaneTest& isInRange) {
    for (const auto types : {std::span<const ValueType>(kScalars), vectors}) {
      addCombining(operations, fmt::format("{}{}{{}}{}", prefix, kind, suffix), types,
                   LANES(isPeer(at, other) && isInRange(at, other)));
    }
  };
  add("", kVectors.last(2), LANES(true));
  add("Inclusive", kVectors.first(1), LANES(other <= at.lane));
  add("Exclusive", kVectors.last(3), LANES(other < at.lane));
}

Operations clusters() {
  Operations operations;
  const auto add = [&](uint32_t size, std::span<const ValueType> types) {
    addCombining(operations, fmt::format("subgroupClustered{{}}(v, {}u)", size), types,
                 LANES(other / size == at.lane / size), size);
  };
  add(4, kScalars);
  add(2, kVectors.last(2));
  for (const uint32_t size : {1, 16, 32}) add(size, kScalars.subspan(1, 1));
  return operations;
}

Operations partitions() {
  Operations operations;
  for (const ValueType& type : kWaveTypes) {
    operations.push_back({"subgroupPartitionNV(v)", type, kBallot, MODEL(at.ballotOf(sameValueAs(at, type.size)))});
  }
  addScans(operations, "subgroupPartitioned", "NV(v, subgroupPartitionNV(key))",
           LANES(at.wave[other].key == at.self().key));
  return operations;
}

#undef LANES
#undef MODEL

}  // namespace

Checks waveQueryChecks(run::Executor executor) { return waveChecks("queries", kExtensions, queries(), executor); }

Checks waveMoveChecks(run::Executor executor) { return waveChecks("moves", kExtensions, moves(), executor); }

Checks waveArithmeticChecks(run::Executor executor) {
  Operations operations;
  addScans(operations, "subgroup", "(v)", [](const LaneView&, uint32_t) { return true; });
  return waveChecks("arithmetic", kExtensions, operations, executor);
}

Checks waveClusterChecks(run::Executor executor) { return waveChecks("clusters", kExtensions, clusters(), executor); }

Checks waveRotateChecks(run::Executor executor) {
  if (!oldGlslangExcuse("#extension GL_KHR_shader_subgroup_rotate : require").empty()) return {};
  return waveChecks("rotation", "GL_KHR_shader_subgroup_basic GL_KHR_shader_subgroup_rotate", rotations(), executor);
}

Checks wavePartitionChecks(run::Executor executor) {
  return waveChecks("partitions", "GL_NV_shader_subgroup_partitioned", partitions(), executor);
}

}  // namespace shadeport::test
