// Function and class templates.
#include "put.hlsli"

template <typename T> T twice(T x) { return x + x; }
template <> bool twice<bool>(bool x) { return !x; }
template <typename T, int N> T total(vector<T, N> v) {
  T sum = 0;
  for (int k = 0; k < N; ++k) sum += v[k];
  return sum;
}
template <typename T, uint N> T last(T values[N]) { return values[N - 1]; }
template <typename To, typename From> To convert(From x) { return (To)x; }
template <typename T> T declaredFirst(T x);
template <typename T> T first(StructuredBuffer<T> buffer) { return buffer[3]; }

template <typename T, uint Size = 2>
struct Stack {
  T items[Size];
  uint count;
  void push(T item) { items[count++] = item; }
  T top();
  template <typename U> U topAs() { return (U)top(); }
  T neverCalled() { return items[0].missing; }
};
template <typename T, uint Size> T Stack<T, Size>::top() { return items[count - 1]; }

template <uint N> struct Factorial { static const uint value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static const uint value = 1; };
template <typename T> struct Width { static const uint value = 1; };
template <typename T, int N> struct Width<vector<T, N> > { static const uint value = N; };
template <bool B, typename T> struct EnableIf {};  // Not DXC.
template <typename T> struct EnableIf<true, T> { typedef T type; };  // Not DXC.
template <typename T> typename EnableIf<Width<T>::value == 1, uint>::type kind(T) { return 10; }  // Not DXC.
template <typename T> typename EnableIf<(Width<T>::value > 1), uint>::type kind(T) { return 20; }  // Not DXC.
template <typename T> using Triple = vector<T, 3>;

[numthreads(1, 1, 1)]
void main() {
  put(twice(float2(f(1), 2)));                     // => 2. 4.
  put(twice<int>(f(2.75)));                        // => 4
  put(twice(true));                                // => 0
  put(total(Triple<uint>(u(1), 2, 3)));            // => 6
  float values[Factorial<3>::value] = {1, 2, 3, 4, 5, f(6)};
  put(last(values));                               // => 6.
  put(convert<int>(f(-1.5)));                      // => -1
  put(declaredFirst(u(4)) + first(src));           // => 8

  Stack<float> stack;
  stack.count = 0;
  stack.push(1);
  stack.push(f(2.5));
  put(stack.top());                                // => 2.5
  put(stack.topAs<int>());                         // => 2
  put(uint2(kind(f(1)), kind(f(1).xx)));           // Not DXC. => 10 20
}

template <typename T> T declaredFirst(T x) { return x + 1; }
