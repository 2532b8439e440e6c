// What a simulated kernel may ask of the program that runs it. Compiled into both, so it uses no other header.
#pragma once

/// `const char*`, in whichever address space the language keeps string literals.
using ShadeportText = decltype(+"");

struct ShadeportIds {
  unsigned position[3];  ///< Within the group.
  unsigned group[3];
  unsigned groupSize[3];
  unsigned groupCount[3];
  unsigned index;  ///< `position`, flattened.
  unsigned lane;
  unsigned waveWidth;
};

/// A call in the kernel's text.
struct ShadeportCall {
  ShadeportText name;
  unsigned line;        ///< Zero when unknown.
  unsigned long place;  ///< The return address.
};

/// What the lanes that made a wave call together brought to it.
struct ShadeportMeeting {
  unsigned long lanes;
  unsigned long votes;  ///< The lanes whose value is not zero.
  unsigned long values[64];
};

extern "C" {

const ShadeportIds* shadeport_ids();
/// The address of a parameter, by its position in the reflection. The kernel is about to read `size` bytes there.
unsigned long shadeport_argument(unsigned index, unsigned long size);
unsigned shadeport_random();

/// Ends the run with the message `call->name`, `problem`.
[[noreturn]] void shadeport_fail(const ShadeportCall* call, ShadeportText problem);
/// The same for one of the compiler's own checks, whose data starts with a file name and a line.
[[noreturn]] void shadeport_check_failed(const void* data, ShadeportText problem);
// These two are for what merely gives an undefined value on a GPU. In a lenient run they return.
void shadeport_undefined(const ShadeportCall* call, ShadeportText problem);
void shadeport_check_undefined(const void* data, ShadeportText problem);

/// C's printf, with each argument in a word: an integer extended to 64 bits, or the bits of a double.
void shadeport_print(ShadeportText format, const unsigned long* arguments, unsigned count);

/// Lets other threads run.
void shadeport_yield();
/// Waits for the group's live threads, and counts those that voted.
unsigned shadeport_barrier(const ShadeportCall* call, bool vote);

/// CUDA: waits for the live lanes in `mask`. The result lasts until the thread's next meeting.
const ShadeportMeeting* shadeport_meet_mask(const ShadeportCall* call, unsigned mask, unsigned long value);
/// CUDA: the lanes that happen to be at this call now.
unsigned shadeport_lanes_here(const ShadeportCall* call);

/// Metal: waits for all the lanes that come to this call by the same way.
const ShadeportMeeting* shadeport_meet_converged(const ShadeportCall* call, unsigned long value);

// Metal: the thread reports its way through the control flow. Those that return a bool return false.
void shadeport_enter_function(unsigned long place);
void shadeport_leave_function();
/// Starts a `for`, `do` or `switch`, and gives the depth to pass to the next two.
unsigned shadeport_enter_statement(unsigned long place);
void shadeport_next_turn(unsigned depth, unsigned long place);
void shadeport_leave_statement(unsigned depth);
void shadeport_reach_while();
bool shadeport_leave_while();
}
