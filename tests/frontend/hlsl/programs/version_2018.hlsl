// The meanings from before HLSL 2021, and habits from FXC.
// version: 2018
#include "put.hlsli"

struct A { uint x, y; };
struct B { uint2 both; };
static uint calls;
bool count(bool result) { ++calls; return result; }

[numthreads(1, 1, 1)]
void main() {
  put(count(false) && count(true));                // => 0
  put(u(1) ? count(true) : count(false));          // => 1
  put(calls);                                      // => 4
  put(bool2(u(1), u(0)) || bool2(false, false));   // => 1 0
  put(uint2(u(1), u(0)) ? float2(1, 2) : 9);       // => 1. 9.
  A a = {u(3), 4};
  B b = a;
  put(b.both);                                     // => 3 4
  unsigned int k = 100;
  {
    for (unsigned int k = 0; k < u(5); ++k) {}
    put(k);                                        // => 5
    for (unsigned int k = 0; k < u(2); ++k) {}
    put(k);                                        // => 2
  }
  min16float small = f(1.5);
  min16int whole = i(-3);
  put((float)(small * whole));                     // => -4.5
}
