#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "support/words.h"

// Random structured programs that log which lanes reach each point together.
namespace shadeport::test::random_programs {

/// The comments give the meaning of Node::n and Node::m, then the children.
enum class Kind {
  // Values, all uint.
  Constant,      ///< n
  Thread,        ///< The index in the workgroup.
  Group,         ///< The workgroup's number.
  ThreadInput,   ///< Input word n + the thread's index.
  UniformInput,  ///< Input word n.
  Variable,      ///< n
  Add,           ///< value, value
  Xor,           ///< value, value
  Pick,          ///< condition, value, value
  WaveSum,       ///< value
  WavePrefix,    ///< value
  WaveFirst,     ///< value
  Call,          ///< function n, with variable m as its inout argument; value

  // Conditions.
  Below,     ///< value % n < m; value
  And,       ///< condition, condition
  Or,        ///< condition, condition
  Not,       ///< condition
  WaveAny,   ///< condition
  Elect,     ///<
  Recorded,  ///< records at site n first; condition

  // Statements. A loop counts in variable n, up to `value % kMostTrips`; a `for` records at site m after each trip.
  Block,     ///< statements
  Record,    ///< logs the ballot of the active lanes at site n
  Assign,    ///< to variable n; value
  If,        ///< condition, block, block
  For,       ///< value, condition, block
  While,     ///< value, condition, block
  Do,        ///< value, condition, block
  Endless,   ///< value, condition, block; the tests are breaks in the body
  Switch,    ///< on value % n; value, cases
  Case,      ///< the labels are the bits of n, with kDefaultLabel; statements
  Break,     ///<
  Continue,  ///<
  Return,    ///< value, which main ignores
  Exchange,  ///< variable n takes its value from the thread m further on, through shared memory and barriers
};

struct Node {
  Kind kind = Kind::Block;
  uint32_t n = 0;
  uint32_t m = 0;
  std::vector<Node> children;
};

inline constexpr uint32_t kMostTrips = 4;
inline constexpr uint32_t kDefaultLabel = 1U << 31;

// Each function has two locals, a parameter, an inout parameter and loop counters. All share one global.
inline constexpr std::array kVariableNames = {"a", "b", "given", "lent", "global", "i", "j", "k"};
inline constexpr uint32_t kParameter = 2;
inline constexpr uint32_t kInoutParameter = 3;
inline constexpr uint32_t kGlobal = 4;
inline constexpr uint32_t kFirstCounter = 5;

inline constexpr uint32_t kGroups = 2;
inline constexpr uint32_t kMostThreads = 128;
inline constexpr uint32_t kInputWords = 256;
inline constexpr uint32_t kLogHashFactor = 0x01000193;

/// What a thread writes when it ends. The hash covers every site and ballot; the rest helps a reader.
struct Log {
  uint32_t hash = 0;
  uint32_t lastSite = 0;
  uint32_t lastBallot = 0;
  uint32_t sumOfVariables = 0;
};

struct Program {
  std::array<uint32_t, 3> groupSize = {1, 1, 1};
  std::vector<Node> functions;  ///< Blocks. The first is main, and each calls only later ones.
  Words input;

  uint32_t threads() const { return groupSize[0] * groupSize[1] * groupSize[2]; }
};

/// SPV_KHR_maximal_reconvergence does not say whether lanes with different selectors run a case together. `None` gives
/// each case one selector and no fall-through.
enum class Latitude { Any, None };

Program generate(uint64_t seed, Latitude latitude);

/// Without waves the text has no wave operation, and each thread computes what a wave of one lane would.
std::string toGlsl(const Program& program, bool hasWaves = true);

/// Runs the program on sets of lanes. Gives each thread's log.
std::vector<Log> expectedLogs(const Program& program, uint32_t waveWidth);

/// Says for each program whether it still shows the fault.
using FaultTest = std::function<std::vector<bool>(const std::vector<Program>&)>;
/// A smaller program with the same fault.
Program reduce(Program program, const FaultTest& showsFault);

}  // namespace shadeport::test::random_programs
