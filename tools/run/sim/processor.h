#pragma once

// Where the host's processor has to be told to act like a GPU. Both work on x86-64 only.
namespace shadeport::run::sim {

/// Makes the division that trapped give all ones, in the context that a signal handler got. False if it cannot.
bool stepOverDivision(void* context);

/// For as long as it exists, arithmetic takes denormals as zero if `flushes` says so.
class DenormalMode {
 public:
  explicit DenormalMode(bool flushes);
  ~DenormalMode();
  DenormalMode(const DenormalMode&) = delete;
  DenormalMode& operator=(const DenormalMode&) = delete;
};

}  // namespace shadeport::run::sim
