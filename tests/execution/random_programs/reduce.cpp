#include <algorithm>

#include "execution/random_programs/program.h"

namespace shadeport::test::random_programs {
namespace {

/// A simulator compiles this many programs in little more time than one.
constexpr size_t kBatch = 12;

bool isValue(Kind kind) { return kind <= Kind::Call; }
bool isCondition(Kind kind) { return !isValue(kind) && kind < Kind::Block; }
bool isLoop(Kind kind) { return kind >= Kind::For && kind <= Kind::Endless; }

/// Whether a break or continue in `node` leaves it.
bool exitsFrom(const Node& node, bool breakCounts = true) {
  if (node.kind == Kind::Continue || (node.kind == Kind::Break && breakCounts)) return true;
  return !isLoop(node.kind) && std::ranges::any_of(node.children, [&](const Node& child) {
    return exitsFrom(child, breakCounts && node.kind != Kind::Switch);
  });
}

/// Each way to make the node itself simpler. None moves a barrier into divergent flow.
std::vector<Node> simplerForms(const Node& node) {
  std::vector<Node> forms;
  const auto replacing = [&](size_t index, const std::vector<Node>& replacement) {
    std::vector<Node>& children = forms.emplace_back(node).children;
    children.insert(children.erase(children.begin() + index), replacement.begin(), replacement.end());
  };
  const bool isList = node.kind == Kind::Block || node.kind == Kind::Case;
  for (size_t i = 0; i < node.children.size(); ++i) {
    const Node& child = node.children[i];
    if (isList || (child.kind == Kind::Case && node.children.size() > 2)) replacing(i, {});
    if (isValue(node.kind) ? isValue(child.kind) : isCondition(node.kind) && isCondition(child.kind))
      forms.push_back(child);
    if (!isList) continue;
    for (const Node& body : child.children) {
      const bool isBody = (body.kind == Kind::Block || body.kind == Kind::Case) && !body.children.empty();
      if (isBody && (child.kind == Kind::If || !exitsFrom(body))) replacing(i, body.children);
    }
  }
  if (isValue(node.kind) && node.kind != Kind::Constant) forms.push_back({Kind::Constant, 1});
  if (node.kind == Kind::For && node.m != 0) forms.emplace_back(node).m = 0;
  return forms;
}

size_t sizeOf(const Node& node) {
  size_t size = 1;
  for (const Node& child : node.children) size += sizeOf(child);
  return size;
}

struct Edit {
  Node* place;
  Node form;
  size_t saving;
};

void collectEdits(Node& node, std::vector<Edit>& edits) {
  for (Node& form : simplerForms(node)) {
    const size_t saving = sizeOf(node) - sizeOf(form);
    edits.push_back({&node, std::move(form), saving});
  }
  for (Node& child : node.children) collectEdits(child, edits);
}

/// Tries the edits from number `next` on, largest first, and keeps the first that leaves the fault.
bool shrinkOnce(Program& program, size_t& next, const FaultTest& showsFault) {
  std::vector<Edit> edits;
  for (Node& function : program.functions) {
    if (function.children.size() > 1) edits.push_back({&function, {}, sizeOf(function)});
    collectEdits(function, edits);
  }
  std::ranges::stable_sort(edits, std::greater(), &Edit::saving);
  for (; next < edits.size(); next += kBatch) {
    std::vector<Program> candidates;
    for (size_t i = next; i < std::min(next + kBatch, edits.size()); ++i) {
      std::swap(*edits[i].place, edits[i].form);
      candidates.push_back(program);
      std::swap(*edits[i].place, edits[i].form);
    }
    const std::vector<bool> faulty = showsFault(candidates);
    const size_t found = std::find(faulty.begin(), faulty.end(), true) - faulty.begin();
    if (found == faulty.size()) continue;
    program = std::move(candidates[found]);
    next += found;
    return true;
  }
  return false;
}

}  // namespace

Program reduce(Program program, const FaultTest& showsFault) {
  for (bool shrank = true; shrank;) {
    shrank = false;
    for (size_t next = 0; shrinkOnce(program, next, showsFault);) shrank = true;
  }
  return program;
}

}  // namespace shadeport::test::random_programs
