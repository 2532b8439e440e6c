#include "spirv/stray_spec_operations.h"

#include <algorithm>
#include <map>
#include <memory>
#include <vector>

#include "spirv/edit.h"

namespace shadeport::spirv {
namespace {

using enum spv::Op;

/// An ordinary instruction that does the work of a constant's.
struct Stray {
  spv::Op op;
  Words rest;  ///< The type, the result and the operands.

  WordSpan values() const {
    const WordSpan operands = WordSpan(rest).subspan(2);
    return operands.first(op == OpCompositeExtract                           ? 1
                          : op == OpCompositeInsert || op == OpVectorShuffle ? 2
                                                                             : operands.size());
  }
};

/// Those with an operand that is no plain constant, by their results.
std::map<Id, Stray> findStrays(WordSpan words) {
  std::vector<bool> isConstant(words[3]);
  std::map<Id, Stray> strays;
  forEachInstruction(words, [&](spv::Op op, WordSpan in) {
    if (op != OpUndef && (op < OpConstantTrue || op > OpSpecConstantOp)) return;
    isConstant[in[1]] = true;
    if (op != OpSpecConstantOp && op != OpSpecConstantComposite) return;
    Stray stray{op == OpSpecConstantOp ? static_cast<spv::Op>(in[2]) : OpCompositeConstruct, {in.begin(), in.end()}};
    if (op == OpSpecConstantOp) stray.rest.erase(stray.rest.begin() + 2);
    if (std::ranges::all_of(stray.values(), [&](Id value) { return isConstant[value]; })) return;
    isConstant[in[1]] = false;
    strays.emplace(in[1], std::move(stray));
  });
  return strays;
}

}  // namespace

Words mendStraySpecOperations(Words words, SourceFiles& files) {
  const std::map<Id, Stray> strays = findStrays(words);
  if (strays.empty()) return words;

  // Each goes after the last of its operands. Their ids grow, so one that needs another comes after it.
  const Binary binary(words, files);
  const auto code = std::ranges::find(binary.instructions(), OpFunction, &Instruction::op);
  std::map<Id, const Instruction*> anchorOf;
  std::multimap<const Instruction*, const Stray*> followers;
  for (const auto& [id, stray] : strays) {
    const Instruction* anchor = binary.instructions().data();
    for (const Id value : stray.values()) {
      anchor = std::max(anchor, anchorOf.contains(value) ? anchorOf.at(value) : &binary.definition(value));
    }
    // An extension's operand may be a type, or a constant of a newer kind.
    if (anchor > std::to_address(code)) followers.emplace(anchorOf[id] = anchor, &stray);
  }

  Words mended(words.begin(), words.begin() + kHeaderWords);
  forEachInstruction(words, [&](spv::Op op, WordSpan in) {
    const bool hasResult =
        in.size() > 1 && in[1] < binary.idBound() && binary.definition(in[1]).operands.data() == in.data() + 2;
    if (hasResult && anchorOf.contains(in[1])) return;
    appendInstruction(mended, op, in);
    if (!hasResult) return;
    for (auto [next, end] = followers.equal_range(&binary.definition(in[1])); next != end; ++next) {
      appendInstruction(mended, next->second->op, next->second->rest);
    }
  });
  return mended;
}

}  // namespace shadeport::spirv
