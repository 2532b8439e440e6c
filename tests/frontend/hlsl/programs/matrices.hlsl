// Matrices of every scalar and shape.
#include "put.hlsli"

struct Holder { int2x3 byColumns; row_major int2x3 byRows; };

[numthreads(1, 1, 1)]
void main() {
  float2x3 m = {f(1), 2, 3, 4, 5, 6};
  put(m[1]);                                          // => 4. 5. 6.
  put(m._m02_m10);                                    // => 3. 4.
  put(m._23);                                         // => 6.
  put(mul(m, float3(1, 10, 100)));                    // => 321. 654.
  put(mul(float2(1, 10), m));                         // => 41. 52. 63.
  put(mul(m, transpose(m))[0]);                       // => 14. 32.
  put(mul(2, m)[u(1)][u(2)]);                         // => 12.
  put(determinant((float2x2)m));                      // => -3.
  put((float4)(float2x2)m);                           // => 1. 2. 4. 5.
  put(((float2x2)float4(f(1), 2, 3, 4))[1]);          // Not DXC. => 3. 4.
  put(max(m, 3.5)[0]);                                // => 3.5 3.5 3.5
  put((-m + 1)[1]);                                   // => -3. -4. -5.
  put((m > 2)[0]);                                    // Not DXC. => 0 0 1
  put(all(m) && !any(m > 6));                         // Not DXC. => 1
  m._11_22 = m._22_11;
  m[u(1)].z = 9;
  m[0].yz *= 2;
  put(m[0]);                                          // => 5. 4. 6.
  put(m[1]);                                          // => 4. 1. 9.

  int2x3 n = int2x3(i(1), 2, 3, 4, 5, 6);
  put(mul(n, int3(1, 10, 100)));                      // => 321 654
  put(mul(int2(1, 10), n));                           // => 41 52 63
  put(mul(transpose(n), n)[2]);                       // => 27 36 45
  put(((n << 1) % 5)[1]);                             // Not DXC. => 3 0 2
  put(((float2x3)n / 2)[0]);                          // => .5 1. 1.5

  Holder holder = {n, n * 10};
  holder.byColumns[u(1)][u(0)] = 7;
  holder.byColumns[0] += holder.byRows[1];
  put(holder.byColumns[0]);                           // => 41 52 63
  put(holder.byColumns._m10_m12);                     // => 7 6

  float1x3 row = {f(1), 2, 3};
  float3x1 column = {4, 5, f(6)};
  put(mul(row, column)._11);                          // Not DXC. => 32.
  put(mul(column, row)[2]);                           // Not DXC. => 6. 12. 18.
  put(column[u(1)][0] + row[0][u(2)]);                // => 8.
  put((float3)transpose(column));                     // Not DXC. => 4. 5. 6.
}
