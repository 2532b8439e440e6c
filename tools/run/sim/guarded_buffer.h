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

/// A copy of some bytes that ends where a long run of forbidden pages starts.
class GuardedBuffer {
 public:
  GuardedBuffer(std::string name, const Bytes& bytes, bool writable);
  ~GuardedBuffer();
  GuardedBuffer(const GuardedBuffer&) = delete;
  GuardedBuffer& operator=(const GuardedBuffer&) = delete;

  const std::string& name() const { return name_; }
  std::byte* data() const { return data_; }
  size_t size() const { return size_; }

  /// Throws if the kernel wrote next to the buffer, where no page could stop it.
  Bytes contents() const;
  /// Explains a fault at an address in or near this buffer.
  std::optional<std::string> explain(const void* address) const;

 private:
  std::string name_;
  size_t size_;
  size_t pagesSize_;
  std::byte* pages_;
  std::byte* data_;
};

}  // namespace shadeport::run::sim
