#include "run/sim/trail.h"

#include <algorithm>

namespace shadeport::run::sim {

void Trail::enter(Kind kind, uintptr_t place) { steps_.push_back({kind, place}); }

void Trail::leaveCall() {
  while (steps_.back().kind != Kind::Call) steps_.pop_back();
  steps_.pop_back();
}

void Trail::nextTurn(size_t depth, uintptr_t place) {
  cutTo(depth);
  ++steps_.back().turn;
  steps_.back().origin = place;
}

void Trail::reachWhile(uintptr_t place) {
  if (steps_.back().kind == Kind::While && steps_.back().place == place) {
    ++steps_.back().turn;
  } else {
    enter(Kind::While, place);
  }
}

void Trail::leaveWhile() {
  if (steps_.back().kind == Kind::While) steps_.pop_back();
}

std::strong_ordering Trail::operator<=>(const Trail& other) const {
  uintptr_t origin = 0;
  const Step* theirs = other.steps_.data();
  for (const Step *mine = steps_.data(), *end = mine + std::min(depth(), other.depth()); mine != end; ++mine) {
    if (mine->place != theirs->place) return mine->place - origin <=> theirs->place - origin;
    if (mine->turn != theirs->turn) return mine->turn <=> theirs->turn;
    origin = theirs++->origin;
  }
  return depth() <=> other.depth();
}

}  // namespace shadeport::run::sim
