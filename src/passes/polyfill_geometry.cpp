#include <bit>
#include <map>

#include "passes/polyfill_recipes.h"

namespace shadeport::passes {
namespace {

using namespace ir;

template <typename Term>
Inst* sum(Builder& b, uint32_t count, const Term& term) {
  Inst* total = term(0);
  for (uint32_t i = 1; i < count; ++i) total = b.add(total, term(i));
  return total;
}

template <typename Child>
Inst* assemble(Builder& b, uint32_t count, const Child& child) {
  Operands children;
  for (uint32_t i = 0; i < count; ++i) children.push_back(child(i));
  const Type* type = children[0]->type;
  return b.construct(type->isScalar() ? b.types().vector(type, count) : b.types().matrix(type, count), children);
}

Inst* dotOf(Builder& b, Inst* x, Inst* y) { return x->type->isScalar() ? b.mul(x, y) : b.op(Op::Dot, {x, y}); }

Inst* productOf(Builder& b, const Operands& in, uint32_t first, uint32_t second) {
  Inst* left = b.extract(in[0], first);
  return b.mul(left, b.extract(in[1], second));
}

Inst* dot(Builder& b, const Operands& in) {
  return sum(b, in[0]->type->width(), [&](uint32_t i) { return productOf(b, in, i, i); });
}

Inst* length(Builder& b, const Operands& in) {
  return in[0]->type->isScalar() ? b.op(Op::Abs, in) : b.op(Op::Sqrt, {dotOf(b, in[0], in[0])});
}

Inst* distance(Builder& b, const Operands& in) { return b.op(Op::Length, {b.sub(in[0], in[1])}); }
Inst* normalize(Builder& b, const Operands& in) { return b.div(in[0], b.op(Op::Length, in)); }

Inst* cross(Builder& b, const Operands& in) {
  return assemble(b, 3, [&](uint32_t i) {
    Inst* forward = productOf(b, in, (i + 1) % 3, (i + 2) % 3);
    return b.sub(forward, productOf(b, in, (i + 2) % 3, (i + 1) % 3));
  });
}

Inst* faceForward(Builder& b, const Operands& in) {
  Inst* facing = dotOf(b, in[2], in[1]);
  Inst* isBehind = b.op(Op::Lt, {facing, like(b, facing, 0)});
  return b.select(isBehind, in[0], b.op(Op::Neg, {in[0]}));
}

Inst* reflect(Builder& b, const Operands& in) {
  Inst* cosine = dotOf(b, in[1], in[0]);
  return b.sub(in[0], b.mul(b.mul(like(b, cosine, 2), cosine), in[1]));
}

Inst* refract(Builder& b, const Operands& in) {
  Inst* eta = in[2];
  Inst* one = like(b, eta, 1);
  Inst* cosine = named("cosine", dotOf(b, in[1], in[0]));
  Inst* etaSquared = b.mul(eta, eta);
  Inst* k = named("k", b.sub(one, b.mul(etaSquared, b.sub(one, b.mul(cosine, cosine)))));
  Inst* along = b.mul(eta, in[0]);
  Inst* root = b.op(Op::Sqrt, {k});
  Inst* bent = b.sub(along, b.mul(b.add(b.mul(eta, cosine), root), in[1]));
  return b.select(b.op(Op::Lt, {k, like(b, k, 0)}), like(b, bent, 0), bent);
}

Inst* matrixScale(Builder& b, const Operands& in) {
  return assemble(b, in[0]->type->count, [&](uint32_t i) { return b.mul(b.extract(in[0], i), in[1]); });
}

Inst* matrixProduct(Builder& b, const Operands& in) {
  const uint32_t count = in[1]->type->count;
  if (in[1]->type->is(TypeKind::Vector)) return sum(b, count, [&](uint32_t i) { return productOf(b, in, i, i); });
  const Op op = in[0]->type->is(TypeKind::Vector) ? Op::Dot : Op::MatrixProduct;
  return assemble(b, count, [&](uint32_t i) { return b.op(op, {in[0], b.extract(in[1], i)}); });
}

Inst* outerProduct(Builder& b, const Operands& in) {
  return assemble(b, in[1]->type->count, [&](uint32_t i) { return b.mul(in[0], b.extract(in[1], i)); });
}

Inst* element(Builder& b, Inst* matrix, uint32_t column, uint32_t row) {
  return b.extract(b.extract(matrix, column), row);
}

Inst* transpose(Builder& b, const Operands& in) {
  return assemble(b, in[0]->type->element->count, [&](uint32_t row) {
    return assemble(b, in[0]->type->count, [&](uint32_t column) { return element(b, in[0], column, row); });
  });
}

/// Determinants of a square matrix's parts, each computed once. Sets of columns and rows are bit masks.
class Minors {
 public:
  Minors(Builder& b, Inst* matrix) : b_(b), matrix_(matrix), all_((1U << matrix->type->count) - 1) {}

  Inst* whole() { return of(all_, all_); }
  Inst* cofactor(uint32_t column, uint32_t row) {
    Inst* minor = of(all_ ^ 1U << column, all_ ^ 1U << row);
    return (column + row) % 2 == 0 ? minor : b_.op(Op::Neg, {minor});
  }

 private:
  Inst* of(uint32_t columns, uint32_t rows) {
    const auto column = static_cast<uint32_t>(std::countr_zero(columns));
    if (std::has_single_bit(columns)) return element(b_, matrix_, column, std::countr_zero(rows));
    Inst*& total = known_[{columns, rows}];
    if (total != nullptr) return total;
    bool subtracts = false;
    for (uint32_t rest = rows; rest != 0; rest &= rest - 1, subtracts = !subtracts) {
      const auto row = static_cast<uint32_t>(std::countr_zero(rest));
      Inst* minor = of(columns ^ 1U << column, rows ^ 1U << row);
      Inst* term = b_.mul(element(b_, matrix_, column, row), minor);
      total = total == nullptr ? term : b_.op(subtracts ? Op::Sub : Op::Add, {total, term});
    }
    total->flags |= kNameIsHint;
    return named("part", total);
  }

  Builder& b_;
  Inst* matrix_;
  uint32_t all_;
  std::map<std::pair<uint32_t, uint32_t>, Inst*> known_;
};

Inst* determinant(Builder& b, const Operands& in) { return Minors(b, in[0]).whole(); }

Inst* inverse(Builder& b, const Operands& in) {
  Minors minors(b, in[0]);
  const uint32_t size = in[0]->type->count;
  Inst* whole = named("whole", minors.whole());
  return assemble(b, size, [&](uint32_t i) {
    return b.div(assemble(b, size, [&](uint32_t j) { return minors.cofactor(j, i); }), whole);
  });
}

constexpr Recipe kRecipes[] = {
    {Op::Dot, "dot a b", dot},
    {Op::Length, "length v", length},
    {Op::Distance, "distance a b", distance},
    {Op::Normalize, "normalize v", normalize},
    {Op::Cross, "cross a b", cross},
    {Op::FaceForward, "face_forward normal incident reference", faceForward},
    {Op::Reflect, "reflect_about incident normal", reflect},
    {Op::Refract, "refract_through incident normal eta", refract},
    {Op::MatrixScale, "mul a b", matrixScale},
    {Op::MatrixProduct, "mul a b", matrixProduct},
    {Op::OuterProduct, "outer_product a b", outerProduct},
    {Op::Transpose, "transpose m", transpose},
    {Op::Determinant, "determinant m", determinant},
    {Op::Inverse, "inverse m", inverse},
};

}  // namespace

std::span<const Recipe> geometryRecipes() { return kRecipes; }

}  // namespace shadeport::passes
