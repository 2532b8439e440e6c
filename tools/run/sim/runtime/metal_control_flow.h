// Metal's SIMD-group functions take no mask: they act on the lanes that came the same way. So each thread reports
// the calls and loop turns that it is in. -finstrument-functions reports the calls. For a kernel that has SIMD-group
// functions, the runner defines `for`, `do`, `while`, `switch` and `break` as the macros below.
#pragma once

extern "C" void __cyg_profile_func_enter(void*, void* place) { shadeport_enter_function((ulong)place); }
extern "C" void __cyg_profile_func_exit(void*, void*) { shadeport_leave_function(); }

namespace __sim {

class Statement {
 public:
  Statement() : depth_(shadeport_enter_statement((ulong)__builtin_return_address(0))) {}
  ~Statement() { shadeport_leave_statement(depth_); }

  explicit operator bool() const { return false; }
  bool once() { return entries_++ == 0; }
  bool nextTurn() const { return shadeport_next_turn(depth_, (ulong)__builtin_return_address(0)), false; }

 private:
  uint depth_;
  uint entries_ = 0;
};

}  // namespace __sim

// Each is one statement that a following `else` cannot attach to, and a loop still starts with a loop for the sake of
// `#pragma unroll`. `while` cannot declare anything, since it also ends a `do`, so its exits are reported one by one.
#define SHADEPORT_FOR(...)                        \
  for (::__sim::Statement __loop; __loop.once();) \
    for (__VA_ARGS__)                             \
      if (__loop.nextTurn()) {                    \
      } else
#define SHADEPORT_DO                                  \
  for (bool __once = true; __once; __once = false) do \
      if (__loop.nextTurn()) {                        \
      } else
#define SHADEPORT_WHILE(...) while (shadeport_reach_while(), (__VA_ARGS__) || shadeport_leave_while())
#define SHADEPORT_SWITCH(...)          \
  if (::__sim::Statement __switch{}) { \
  } else                               \
    switch (__VA_ARGS__)
#define SHADEPORT_BREAK          \
  if (shadeport_leave_while()) { \
  } else                         \
    break
