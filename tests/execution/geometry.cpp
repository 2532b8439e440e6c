// Vector geometry and matrix algebra in every shape, against the CPU.
#include <fmt/format.h>

#include <cmath>

#include "execution/suites.h"

namespace shadeport::test {
namespace {

/// A scalar is 1 by 1, and a vector one column.
struct Matrix {
  uint32_t columns = 1;
  uint32_t rows = 1;
  std::vector<double> cells;  ///< Column by column.

  double operator()(uint32_t column, uint32_t row) const { return cells[column * rows + row]; }
};

Matrix tabulate(uint32_t columns, uint32_t rows, const std::function<double(uint32_t, uint32_t)>& cell) {
  Matrix matrix{columns, rows};
  for (uint32_t i = 0; i < columns * rows; ++i) matrix.cells.push_back(cell(i / rows, i % rows));
  return matrix;
}

Matrix scalar(double value) { return {1, 1, {value}}; }

Matrix transposed(const Matrix& m) {
  return tabulate(m.rows, m.columns, [&](uint32_t c, uint32_t r) { return m(r, c); });
}

Matrix product(const Matrix& a, const Matrix& b) {
  return tabulate(b.columns, a.rows, [&](uint32_t c, uint32_t r) {
    double sum = 0;
    for (uint32_t k = 0; k < a.columns; ++k) sum += a(k, r) * b(c, k);
    return sum;
  });
}

/// x a + y b
Matrix blend(double x, const Matrix& a, double y, const Matrix& b) {
  return tabulate(a.columns, a.rows, [&](uint32_t c, uint32_t r) { return x * a(c, r) + y * b(c, r); });
}

Matrix scaled(double x, const Matrix& a) { return blend(x, a, 0, a); }
double dot(const Matrix& a, const Matrix& b) { return product(transposed(a), b)(0, 0); }
Matrix normalized(const Matrix& a) { return scaled(1 / std::sqrt(dot(a, a)), a); }

double determinant(const Matrix& m);

double cofactor(const Matrix& m, uint32_t column, uint32_t row) {
  const Matrix minor = tabulate(m.columns - 1, m.rows - 1,
                                [&](uint32_t c, uint32_t r) { return m(c < column ? c : c + 1, r < row ? r : r + 1); });
  return (column + row) % 2 == 0 ? determinant(minor) : -determinant(minor);
}

double determinant(const Matrix& m) {
  double sum = m.rows == 0 ? 1 : 0;
  for (uint32_t row = 0; row < m.rows; ++row) sum += m(0, row) * cofactor(m, 0, row);
  return sum;
}

Matrix refracted(const Matrix& incident, const Matrix& normal, double eta) {
  const double cosine = dot(normal, incident);
  const double k = 1 - eta * eta * (1 - cosine * cosine);
  return k < 0 ? scaled(0, normal) : blend(eta, incident, -(eta * cosine + std::sqrt(k)), normal);
}

std::string typeOf(const Matrix& m) {
  if (m.columns > 1) return fmt::format("mat{}x{}", m.columns, m.rows);
  return m.rows > 1 ? fmt::format("vec{}", m.rows) : "float";
}

class GeometryShader {
 public:
  /// Declares `name`, read from the input. A heavy diagonal keeps a matrix far from singular.
  Matrix declare(std::string_view name, uint32_t columns, uint32_t rows) {
    std::string reads;
    Matrix value = tabulate(columns, rows, [&](uint32_t c, uint32_t r) {
      reads += fmt::format("{}f[{}]", reads.empty() ? "" : ", ", input_.size());
      return input_.emplace_back(random_.between(-1, 1) + (columns > 1 && c == r ? 3.0F : 0.0F));
    });
    body_ += fmt::format("    {0} {1} = {0}({2});\n", typeOf(value), name, reads);
    return value;
  }

  void expect(std::string_view expression, const Matrix& value) {
    body_ += fmt::format("    {{ {} r = {};", typeOf(value), expression);
    for (uint32_t i = 0; i < value.cells.size(); ++i) {
      const std::string column = value.columns > 1 ? fmt::format("[{}]", i / value.rows) : "";
      body_ += fmt::format(" w[{}] = r{}.{};", expected_.size(), column, "xyzw"[i % value.rows]);
      expected_.near(value.cells[i], 2e-5, fmt::format("{} {}", typeOf(value), expression));
    }
    body_ += " }\n";
  }

  void inScope(const std::function<void()>& add) {
    body_ += "  {\n";
    add();
    body_ += "  }\n";
  }

  Check finish(const std::string& path) {
    const std::string head = R"(#version 450
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { float f[]; };
layout(binding = 1) writeonly buffer Out { float w[]; };
void main() {
)";
    Check check{jobFromText(path, head + body_ + "}\n", {bitsOf(input_)})};
    return check.writes(1, expected_);
  }

 private:
  Random random_{1};
  std::string body_;
  std::vector<float> input_;
  Expected expected_;
};

void addVectors(GeometryShader& shader, uint32_t size) {
  const Matrix a = shader.declare("a", 1, size);
  const Matrix b = shader.declare("b", 1, size);
  const Matrix c = shader.declare("c", 1, size);
  const Matrix apart = blend(1, a, -1, b);
  shader.expect("dot(a, b)", scalar(dot(a, b)));
  shader.expect("length(-abs(a))", scalar(std::sqrt(dot(a, a))));
  shader.expect("distance(a, b)", scalar(std::sqrt(dot(apart, apart))));
  shader.expect("normalize(a)", normalized(a));
  shader.expect("normalize(-a)", scaled(-1, normalized(a)));
  shader.expect("faceforward(a, b, c)", scaled(dot(b, c) < 0 ? 1 : -1, a));
  shader.expect("faceforward(a, -b, c)", scaled(dot(b, c) > 0 ? 1 : -1, a));
  shader.expect("faceforward(a, b - b, c)", scaled(-1, a));
  shader.expect("reflect(a, normalize(b))", blend(1, a, -2 * dot(normalized(b), a), normalized(b)));
  for (const double eta : {0.75, 9.0}) {
    shader.expect(fmt::format("refract(normalize(a), normalize(b), {:.2f})", eta),
                  refracted(normalized(a), normalized(b), eta));
  }
  if (size != 3) return;
  shader.expect("cross(a, b)", tabulate(1, 3, [&](uint32_t, uint32_t i) {
                  return a(0, (i + 1) % 3) * b(0, (i + 2) % 3) - a(0, (i + 2) % 3) * b(0, (i + 1) % 3);
                }));
}

void addMatrices(GeometryShader& shader, uint32_t columns, uint32_t rows) {
  const Matrix m = shader.declare("m", columns, rows);
  const Matrix n = shader.declare("n", columns, rows);
  const Matrix right = shader.declare("right", 2 + (columns + rows) % 3, columns);
  const Matrix across = shader.declare("across", 1, columns);
  const Matrix down = shader.declare("down", 1, rows);
  const double s = shader.declare("s", 1, 1)(0, 0);
  shader.expect("m * right", product(m, right));
  shader.expect("m * across", product(m, across));
  shader.expect("down * m", product(transposed(m), down));
  shader.expect("m * s - n", blend(s, m, -1, n));
  shader.expect("transpose(m)", transposed(m));
  shader.expect("outerProduct(down, across)", product(down, transposed(across)));
  shader.expect("matrixCompMult(m, n)",
                tabulate(columns, rows, [&](uint32_t c, uint32_t r) { return m(c, r) * n(c, r); }));
  shader.expect(typeOf(m) + "(s)", tabulate(columns, rows, [&](uint32_t c, uint32_t r) { return c == r ? s : 0; }));
  if (columns != rows) return;
  shader.expect("m * n", product(m, n));
  shader.expect("determinant(m)", scalar(determinant(m)));
  shader.expect("inverse(m)",
                tabulate(rows, rows, [&](uint32_t c, uint32_t r) { return cofactor(m, r, c) / determinant(m); }));
}

}  // namespace

Checks geometryChecks(run::Executor) {
  GeometryShader vectors;
  for (uint32_t size = 1; size <= 4; ++size) vectors.inScope([&] { addVectors(vectors, size); });
  GeometryShader matrices;
  for (uint32_t shape = 0; shape < 9; ++shape)
    matrices.inScope([&] { addMatrices(matrices, 2 + shape / 3, 2 + shape % 3); });
  return {vectors.finish("vectors.comp"), matrices.finish("matrices.comp")};
}

}  // namespace shadeport::test
