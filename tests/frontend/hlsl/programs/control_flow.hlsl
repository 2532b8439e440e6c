// Loops and switches.
#include "put.hlsli"

uint fallThrough(int selector) {
  uint trail = 0;
  switch (selector) {
    case -1: trail = trail * 10 + 1;
    case 1:
    case 2: trail = trail * 10 + 2; break;
    case 3: trail = trail * 10 + 3;
    default: trail = trail * 10 + 4;
    case 5:
      if (trail == 0) break;
      trail = trail * 10 + 5;
  }
  return trail;
}

uint plain(uint selector) {
  switch (selector) {
    default: return 9;
    case 0: uint shared_;
      shared_ = 4;
      return shared_;
    case 1: shared_ = 5;
      return shared_;
  }
}

uint firstMultiple(uint of) {
  for (uint row = 1;; ++row) {
    uint column = 0;
    while (++column < 4) {
      if (row * 10 + column > 12 && (row * 10 + column) % of == 0) return row * 10 + column;
    }
  }
  return 0;
}

[numthreads(1, 1, 1)]
void main() {
  put(uint3(fallThrough(i(-1)), fallThrough(i(2)), fallThrough(i(3))));  // => 12 2 345
  put(uint2(fallThrough(i(4)), fallThrough(i(5))));                      // => 45 0
  put(uint3(plain(u(0)), plain(u(1)), plain(u(2))));                     // => 4 5 9
  put(firstMultiple(u(7)));                                              // => 21

  uint sum = 0;
  [loop] for (uint a = 0, b = u(6); a < b; ++a, --b) sum += a * b;
  put(sum);                                                              // => 13
  sum = 0;
  [unroll(4)] for (uint k = 0; k < u(4); ++k) {
    [branch] switch (k) {
      case 1: continue;
      case 2: break;
      default: sum += 100;
    }
    sum += k;
  }
  put(sum);                                                              // => 205
  uint turns = 0;
  do {
    if (++turns < u(3)) continue;
    turns += 10;
  } while (turns < 2);
  put(turns);                                                            // => 2
  do { ++turns; } while (false);
  put(turns);                                                            // => 3
}
