#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "run/runner.h"

namespace shadeport::run::sim {

/// Fills memory that a kernel has no right to rely on. Four of them make a NaN.
constexpr int kPoison = 0xff;

/// Maps pages that any access faults on.
std::byte* reserveAddresses(size_t size);

/// A vast run of addresses, in which buffers lie far apart. Between them an access faults, or if the arena is lenient,
/// finds memory that starts as zeros.
class Arena {
 public:
  explicit Arena(bool isLenient);
  ~Arena();
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  bool isLenient() const { return isLenient_; }
  /// Whole pages, readable and writable.
  std::byte* allocate(size_t size);

 private:
  bool isLenient_;
  std::byte* start_;
  size_t used_;
};

/// Some bytes that end where a long run of an arena's unused pages starts.
class GuardedBuffer {
 public:
  GuardedBuffer(Arena& arena, std::string name, size_t size);

  void fill(const Bytes& bytes, bool writable);
  const std::string& name() const { return name_; }
  std::byte* data() const { return data_; }
  size_t size() const { return size_; }

  /// Throws if the kernel wrote next to the buffer, where no page could stop it.
  Bytes contents() const;
  /// Explains a fault at an address in or near this buffer.
  std::optional<std::string> explain(const void* address) const;

 private:
  std::string name_;
  bool isChecked_;
  size_t size_;
  size_t pagesSize_;
  std::byte* pages_;
  std::byte* data_;
};

}  // namespace shadeport::run::sim
