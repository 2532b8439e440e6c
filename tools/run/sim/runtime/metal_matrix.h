// Matrices: `C` columns of `R` rows.
#pragma once

namespace metal {

template <class T, int C, int R = C>
struct matrix {
  static_assert(__is_floating_point(T), "a matrix holds half or float");
  using Column = vec<T, R>;
  Column __columns[C];

  matrix() = default;
  /// A scalar fills the diagonal alone.
  explicit constexpr matrix(T diagonal) : __columns{} {
    for (int i = 0; i < C && i < R; ++i) __columns[i].e[i] = diagonal;
  }
  template <bool... Packed, __sim::If<sizeof...(Packed) == C> = 0>
  constexpr matrix(__sim::Vector<T, R, Packed>... columns) : __columns{columns...} {}
  template <class... Scalars, __sim::If<sizeof...(Scalars) == C * R && (__is_arithmetic(Scalars) && ...)> = 0>
  constexpr matrix(Scalars... scalars) : __columns{} {
    const T values[] = {T(scalars)...};
    for (int i = 0; i < C * R; ++i) __columns[i / R].e[i % R] = values[i];
  }
  template <class U, __sim::If<!__is_same(T, U)> = 0>
  explicit constexpr matrix(const matrix<U, C, R>& other) : __columns{} {
    for (int c = 0; c < C; ++c) __columns[c] = Column(other.__columns[c]);
  }

  SHADEPORT_SUBSCRIPTS(Column, __columns, C, "a matrix's")

  friend matrix operator+(matrix a, matrix b) { return a += b, a; }
  friend matrix operator-(matrix a, matrix b) { return a -= b, a; }
  friend matrix operator*(matrix a, T scale) { return a *= scale, a; }
  friend matrix operator*(T scale, matrix a) { return a *= scale, a; }
  void operator+=(matrix other) {
    for (int c = 0; c < C; ++c) __columns[c] += other.__columns[c];
  }
  void operator-=(matrix other) {
    for (int c = 0; c < C; ++c) __columns[c] -= other.__columns[c];
  }
  void operator*=(T scale) {
    for (int c = 0; c < C; ++c) __columns[c] *= scale;
  }
  void operator*=(matrix<T, C, C> other) { *this = *this * other; }

  template <bool Packed>
  friend Column operator*(matrix m, __sim::Vector<T, C, Packed> v) {
    Column sum = m.__columns[0] * v.e[0];
    for (int c = 1; c < C; ++c) sum += m.__columns[c] * v.e[c];
    return sum;
  }
  template <bool Packed>
  friend vec<T, C> operator*(__sim::Vector<T, R, Packed> v, matrix m) {
    constexpr int N = C;
    using Row = vec<T, C>;
    SHADEPORT_EACH(Row, dot(Column(v), m.__columns[i]))
  }
  template <int K>
  friend matrix<T, K, R> operator*(matrix a, matrix<T, K, C> b) {
    matrix<T, K, R> product;
    for (int k = 0; k < K; ++k) product.__columns[k] = a * b.__columns[k];
    return product;
  }
};

template <class T, int C, int R>
matrix<T, R, C> transpose(matrix<T, C, R> m) {
  matrix<T, R, C> result(0);
  for (int i = 0; i < C * R; ++i) result.__columns[i % R].e[i / R] = m.__columns[i / R].e[i % R];
  return result;
}

template <class T, int N>
T determinant(matrix<T, N, N> m) {
  if constexpr (N == 2) {
    return m[0].x * m[1].y - m[1].x * m[0].y;
  } else {
    T sum = 0;
    for (int skipped = 0; skipped < N; ++skipped) {
      matrix<T, N - 1, N - 1> minor(0);
      for (int c = 0; c < N - 1; ++c) {
        for (int r = 0; r < N - 1; ++r) minor[c][r] = m[c + (c >= skipped)][r + 1];
      }
      sum += (skipped % 2 ? -m[skipped].x : m[skipped].x) * determinant(minor);
    }
    return sum;
  }
}

#define SHADEPORT_MATRICES(C, T)    \
  using T##C##x2 = matrix<T, C, 2>; \
  using T##C##x3 = matrix<T, C, 3>; \
  using T##C##x4 = matrix<T, C, 4>;
SHADEPORT_WIDTHS(SHADEPORT_MATRICES, half)
SHADEPORT_WIDTHS(SHADEPORT_MATRICES, float)

}  // namespace metal
