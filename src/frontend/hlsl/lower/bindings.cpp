#include <algorithm>
#include <limits>
#include <set>

#include "frontend/hlsl/lower/emitter.h"
#include "ir/walk.h"

// HLSL has four classes of register where Vulkan has one run of bindings. Every declared resource takes part, used
// or not, so that all the entry points of a file agree; but only those in use can clash.
namespace shadeport::hlsl::lower {
namespace {

using Slot = std::pair<uint32_t, uint32_t>;  // Set, binding.

const ResourceInfo& resourceOf(const Variable& variable) { return *variable.type->withoutArrays()->resource; }
bool isExplicit(const Variable& variable) { return variable.attributes.has(AttributeKind::Binding); }

/// Variables of one descriptor type can be views of one binding, and an image and a sampler can be a combined one.
/// Unbounded arrays of any types can be a heap.
bool mayShare(const Variable& a, const Variable& b) {
  const ResourceInfo& x = resourceOf(a);
  const ResourceInfo& y = resourceOf(b);
  if ((x.isSampler() && y.hasMips()) || (y.isSampler() && x.hasMips())) return true;
  if (!isExplicit(a) || !isExplicit(b)) return false;
  const auto isUnbounded = [](const Variable& each) { return each.type->is(TypeKind::Array) && each.type->count == 0; };
  if (isUnbounded(a) && isUnbounded(b)) return true;
  const auto descriptorType = [](const ResourceInfo& r) {
    if (r.isBuffer()) return r.registerClass == 'b' ? 0 : 1;
    return r.isSampler() ? 2 : 3 + (r.isWritable() ? 1 : 0) + (r.dimension == ir::ImageDimension::Buffer ? 2 : 0);
  };
  return descriptorType(x) == descriptorType(y) && (a.type != b.type || a.type->is(TypeKind::Array));
}

class Binder {
 public:
  explicit Binder(Unit& unit) : unit_(unit) {}

  std::map<std::string, std::string> run() {
    std::vector<const Variable*> resources(unit_.program.resources.begin(), unit_.program.resources.end());
    std::erase_if(resources,
                  [](const Variable* variable) { return variable->attributes.has(AttributeKind::PushConstant); });
    for (const Variable* variable : resources) claimStatedSlots(*variable);
    for (const Variable* variable : resources) {
      if (variable->isHeap) continue;
      if (!slots_.contains(variable)) slots_[variable] = freeSlot(variable->slot ? variable->slot->space : 0);
      if (resourceOf(*variable).family == ResourceFamily::Append ||
          resourceOf(*variable).family == ResourceFamily::Consume) {
        counterSlot(*variable);
      }
    }
    for (const Variable* variable : resources) {
      if (unit_.resources.contains(variable)) bind(*variable);
    }
    return std::move(counters_);
  }

 private:
  std::optional<Slot> statedSlot(const Variable& variable) const {
    if (const Attribute* binding = variable.attributes.find(AttributeKind::Binding)) {
      return Slot{binding->arguments.size() > 1 ? binding->integer(1) : 0, binding->integer()};
    }
    if (!variable.slot || variable.slot->registerClass == 0) return std::nullopt;
    const Register& slot = *variable.slot;
    uint64_t shift = 0;
    for (const RegisterShift& option : unit_.options.shifts) {
      if (option.registerClass == slot.registerClass && option.space.value_or(slot.space) == slot.space)
        shift = option.amount;
    }
    if (slot.index + shift > std::numeric_limits<uint32_t>::max())
      fail(slot.position, "the shifted register does not fit in 32 bits");
    return Slot{slot.space, static_cast<uint32_t>(slot.index + shift)};
  }

  void claimStatedSlots(const Variable& variable) {
    const std::optional<Slot> slot = statedSlot(variable);
    if (slot) taken_.insert(slots_[&variable] = *slot);
    if (const Attribute* counter = variable.attributes.find(AttributeKind::CounterBinding)) {
      const uint32_t set = slot ? slot->first : variable.slot ? variable.slot->space : 0;
      taken_.insert(counterSlots_[&variable] = {set, counter->integer()});
    }
  }

  Slot freeSlot(uint32_t set) {
    uint32_t& binding = firstFree_[set];
    while (!taken_.emplace(set, binding).second) ++binding;
    return {set, binding};
  }

  Slot counterSlot(const Variable& variable) {
    if (!counterSlots_.contains(&variable)) counterSlots_[&variable] = freeSlot(slots_[&variable].first);
    return counterSlots_[&variable];
  }

  /// A heap is one binding, which each type views through a global of its own.
  Slot heapSlot(const std::string& heap) {
    if (!heapSlots_.contains(heap)) heapSlots_[heap] = freeSlot(0);
    return heapSlots_[heap];
  }

  /// `t0` and `u0` are two places on Direct3D, so without shifts the later one moves. Any other clash is an error.
  Slot resolveClash(const Variable& variable, const Variable& other, Slot slot) {
    const char own = resourceOf(variable).registerClass;
    const std::string clash = fmt::format("'{}' and '{}' are both at binding {} of set {}", other.name, variable.name,
                                          slot.second, slot.first);
    const bool shiftMends = !isExplicit(variable) && (isExplicit(other) || own != resourceOf(other).registerClass);
    if (shiftMends && unit_.options.shifts.empty()) {
      const Slot moved = freeSlot(slot.first);
      unit_.reporter.warning(variable.position,
                             fmt::format("{}, so '{}' moves to binding {}; choose with --shift or [[vk::binding]]",
                                         clash, variable.name, moved.second));
      return moved;
    }
    Failure(variable.position,
            clash + (shiftMends ? fmt::format("; move the '{}' registers with --shift", own)
                                : "; give one of them another register or [[vk::binding]]"),
            {{other.position, fmt::format("'{}' is declared here", other.name)}})
        .report(unit_.reporter);
    return slot;
  }

  Slot occupy(const Variable& variable, Slot slot) {
    for (const Variable* other : users_[slot]) {
      if (mayShare(variable, *other) || shareNoEntryPoint(variable, *other)) continue;
      slot = resolveClash(variable, *other, slot);
      break;
    }
    users_[slot].push_back(&variable);
    return slot;
  }

  bool shareNoEntryPoint(const Variable& a, const Variable& b) {
    if (unit_.module.entryPoints.size() == 1) return false;
    return std::ranges::none_of(unit_.module.entryPoints, [&](const ir::EntryPoint& entry) {
      return reaches(entry, unit_.resources[&a]) && reaches(entry, unit_.resources[&b]);
    });
  }

  static bool reaches(const ir::EntryPoint& entry, const ResourceGlobals& globals) {
    const auto usesIt = [&](const Inst* inst) {
      return std::ranges::any_of(
          inst->operands, [&](const Inst* operand) { return operand == globals.main || operand == globals.companion; });
    };
    return std::ranges::any_of(ir::calleesFirst(entry.function),
                               [&](const ir::Function* function) { return ir::anyInst(function->body, usesIt); });
  }

  void bind(const Variable& variable) {
    const auto place = [](Inst* global, Slot slot) { std::tie(global->global->set, global->global->binding) = slot; };
    const ResourceGlobals globals = unit_.resources[&variable];
    const Slot slot = variable.isHeap ? heapSlot(variable.name) : occupy(variable, slots_[&variable]);
    slots_[&variable] = slot;
    if (globals.main != nullptr) place(globals.main, slot);
    if (globals.companion == nullptr) return;
    if (resourceOf(variable).family == ResourceFamily::Bytes) return place(globals.companion, slot);
    const Slot counter = variable.isHeap ? heapSlot(globals.companion->name) : counterSlot(variable);
    for (const auto& [other, otherSlot] : slots_) {
      if (otherSlot != counter || !unit_.resources.contains(other)) continue;
      fail(variable.position, "the counter of '{}' has the binding of '{}'; change vk::counter_binding", variable.name,
           other->name);
    }
    place(globals.companion, counter);
    counters_[globals.companion->name] = variable.name;
  }

  Unit& unit_;
  std::map<const Variable*, Slot> slots_;
  std::map<const Variable*, Slot> counterSlots_;
  std::map<std::string, Slot> heapSlots_;
  std::set<Slot> taken_;
  std::map<uint32_t, uint32_t> firstFree_;
  std::map<Slot, std::vector<const Variable*>> users_;
  std::map<std::string, std::string> counters_;
};

}  // namespace

std::map<std::string, std::string> assignBindings(Unit& unit) { return Binder(unit).run(); }

}  // namespace shadeport::hlsl::lower
