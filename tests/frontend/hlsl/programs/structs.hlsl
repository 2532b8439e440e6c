// Methods, operators, bit fields, enums and namespaces.
#include "put.hlsli"

struct Counter {
  static const uint kStep = 3;
  static uint made;
  uint value;

  static Counter make(uint start) { Counter c; c.value = start; ++made; return c; }
  void step() { add(kStep); }
  void add(uint amount) { this.value += amount; }
  uint doubled();
  uint next() { return ++value; }
  uint plus(uint other) { return value + other; }
  Counter operator+(Counter other) { return make(value + other.value); }
  bool operator<(uint limit) { return value < limit; }
  uint operator[](uint bit) { return value >> bit & 1; }
  uint operator()(uint a, uint b) { return value * a + b; }
};
uint Counter::made = 0;
uint Counter::doubled() { return value * 2; }

struct Named : Counter {
  uint id;
  uint doubled() { return Counter::doubled() + id; }
};

struct Bits { uint low : 4; uint middle : 12; uint next : 20; int sign : 5; };
enum Flags { kNone, kOne, kBig = 1 << 4, kAfter };
enum class Mode : uint { Off, On = 7 };

namespace outer {
static const uint kValue = 1;
namespace inner {
static const uint kValue = 2;
typedef uint2 Two;
uint sum() { return kValue * 10 + outer::kValue; }
}
}
using Two = outer::inner::Two;
groupshared Counter shared_[2];

[numthreads(1, 1, 1)]
void main() {
  Counter c = Counter::make(u(2));
  c.step();
  put(uint2(c.value, (c + c).doubled()));              // => 5 20
  put(uint4(c < 6, c[1], c[2], c(2, 1)));              // => 1 0 1 11
  put(Counter::made);                                  // => 2
  Named named = {u(4), 100};
  named.step();
  put(named.doubled());                                // => 114
  shared_[u(1)] = c;
  shared_[1].step();
  put(shared_[1].value);                               // => 8

  put(c.plus(c.next()));                               // => 12

  Bits bits = (Bits)0;
  bits.low = u(0x1f);
  bits.middle = 0xabc;
  bits.next = 0xfffff;
  bits.sign = i(-3);
  bits.middle += 1;
  put(uint3(bits.low, bits.middle, bits.next));        // => 0xf 0xabd 0xfffff
  put(bits.sign);                                      // => -3
  put((uint)sizeof(Bits) >= 8);                        // => 1

  Mode mode = (Mode)u(7);
  put(mode == Mode::On);                               // => 1
  Flags flags = kAfter | kOne;
  put((int)flags + (int)Flags::kBig);                  // => 33
  put(Two(outer::inner::sum(), ::u(3)));               // => 21 3
}
