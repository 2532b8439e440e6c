#pragma once

#include <csetjmp>
#include <cstddef>

namespace shadeport::run::sim {

/// A stack of its own for a function that suspends itself. Switching makes no system call.
class Fiber {
 public:
  /// The fiber calls `body` each time that it is resumed with no call in progress.
  explicit Fiber(void (*body)());
  ~Fiber();
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  /// Returns when the body suspends or ends.
  void resume();
  /// Called on the running fiber.
  static void suspend();
  /// Drops the call in progress, without unwinding it.
  void abandon() { started_ = false; }
  bool guards(const void* address) const;

 private:
  static void start();

  void (*body_)();
  std::byte* memory_;
  bool started_ = false;
  std::jmp_buf state_{};
};

}  // namespace shadeport::run::sim
