#pragma once

#include <cstdint>
#include <vector>

#include "ir/walk.h"
#include "passes/tess/memory_use.h"

namespace shadeport::tess {

/// A set of invocations, with bit i for id i.
using IdMask = uint32_t;

/// Why an instruction cannot run without another.
struct Dependence {
  enum class Kind {
    Value,   ///< It is an operand, or decides whether the instruction runs.
    Stored,  ///< It may have written the variable or output that the instruction reads.
    Memory,  ///< It comes first, and one of the two writes a buffer or image that both use.
  };
  const ir::Inst* on = nullptr;
  Kind kind = Kind::Value;
  /// The invocations whose run of it matters, which are then past a barrier. None means just the instruction's own.
  IdMask invocations = 0;
};

/// A read or write of a variable or an output.
struct Touch {
  const ir::Inst* by = nullptr;
  const ir::Inst* root = nullptr;
  ir::Operands path;
  bool reads = false;
  bool writes = false;
};

/// Who runs each instruction of a control stage that is cut into phases, and what it needs.
class DependenceGraph {
 public:
  struct Node {
    uint32_t position = 0;  ///< In program order.
    uint32_t bodyEnd = 0;   ///< The instructions from here to that position run only after this one.
    uint32_t phase = 0;
    const ir::Inst* parent = nullptr;
    const ir::Inst* outerLoop = nullptr;
    const ir::Inst* innerLoop = nullptr;
    IdMask reach = 0;        ///< The invocations that may get here.
    bool isUniform = false;  ///< They all do the same here.
    std::vector<Touch> touches;
    std::optional<MemoryUse> memory;
    std::vector<Dependence> needs;
  };

  DependenceGraph(ir::Module& module, uint32_t invocations);

  const Node& operator[](const ir::Inst* inst) const { return nodes_[inst]; }
  /// In program order, the Blocks of the phases among them.
  const std::vector<const ir::Inst*>& instructions() const { return instructions_; }
  const std::vector<const ir::Inst*>& phases() const { return phases_; }
  const ir::Inst* id() const { return id_; }
  uint32_t invocations() const { return invocations_; }
  IdMask everyone() const { return static_cast<IdMask>((uint64_t{1} << invocations_) - 1); }

  /// True if the touch is of the element that the invocation's id picks.
  bool isOwn(const Touch& touch) const;
  /// True for an output or a variable that outlives a barrier.
  bool isShared(const ir::Inst* root) const { return nodes_[root].parent == nullptr; }
  /// True if no store can change what the load of an output gives, once it has run.
  bool readsFinalValue(const ir::Inst* load) const;
  /// True if one of the two writes memory, an output or a variable that outlives a barrier, and the other uses it.
  bool interfere(const ir::Inst* a, const ir::Inst* b) const;

 private:
  void number(const ir::Body& body, Node around);
  void addNeed(const ir::Inst* inst, Dependence need);
  void addTouches(const ir::Inst* inst);
  bool mayPrecede(const ir::Inst* a, const ir::Inst* b) const;
  void addControlNeeds(const ir::Inst* inst);
  const ir::Inst* lastSureWrite(const Touch& read) const;
  void addStoredNeeds(const Touch& read);
  void addMemoryNeeds(const std::vector<const ir::Inst*>& users, bool hasFences);
  void findUniform();

  const ir::Inst* id_;
  uint32_t invocations_;
  size_t needCount_ = 0;
  mutable ir::SideTable<Node> nodes_;
  mutable ir::SideTable<std::vector<Touch>> writes_;   ///< By root.
  ir::SideTable<std::vector<const ir::Inst*>> exits_;  ///< By target.
  std::vector<const ir::Inst*> instructions_;
  std::vector<const ir::Inst*> phases_;
};

/// The invocations that may get to each instruction, as far as conditions on the id alone tell.
ir::SideTable<IdMask> findReach(ir::Module& module, const ir::Function& entry, uint32_t invocations);

}  // namespace shadeport::tess
