#include "passes/tess/interface.h"

#include <algorithm>
#include <set>

#include "ir/walk.h"
#include "passes/dead_code.h"
#include "passes/inline_calls.h"
#include "passes/tess/places.h"

namespace shadeport::tess {
namespace {

using namespace ir;
using Path = std::span<Inst* const>;

/// Repeats a load, or a store of `value`, at a place in one record.
class PlaceAccess {
 public:
  PlaceAccess(const BoundRecord& record, Inst* point) : record_(record), point_(point) {}

  Inst* redo(Builder& b, const Place& place, Path path, const Type* type, Inst* value) const {
    if (place.field) {
      Inst* result = direct(b, *place.field, place.path, path, value);
      return value != nullptr ? result : b.bitcast(type, result);
    }
    if (place.children.empty()) return b.module().zero(type);
    if (path.empty()) return byParts(b, place, value);
    if (path[0]->is(Op::Constant)) {
      const bool exists = path[0]->bits < place.children.size();
      return exists ? redo(b, place.children[path[0]->bits], path.subspan(1), type, value) : b.module().zero(type);
    }
    const Place& first = place.children[0];
    if (!isInStep(place)) return bySwitch(b, place, path, type, value);
    return direct(b, first.field.value_or(0), std::span(first.path).first(first.path.size() - 1), path, value);
  }

 private:
  /// True if child i is element i of one aggregate, as far as that goes.
  static bool isInStep(const Place& place) {
    const Place& first = place.children[0];
    if (!first.field || first.path.empty() || first.path.back() != 0) return false;
    std::vector<uint32_t> expected = first.path;
    return std::ranges::all_of(place.children, [&](const Place& child) {
      const bool fits = child.field ? child.field == first.field && child.path == expected : child.children.empty();
      ++expected.back();
      return fits;
    });
  }

  Inst* direct(Builder& b, size_t field, std::span<const uint32_t> fixed, Path path, Inst* value) const {
    Operands indices;
    if (point_ != nullptr) indices.push_back(point_);
    for (const uint32_t index : fixed) indices.push_back(b.u32(index));
    for (Inst* index : path) indices.push_back(withoutCasts(index));
    Inst* pointer = b.access(record_.globals[field], indices);
    return value != nullptr ? b.store(pointer, b.bitcast(pointer->pointee(), value)) : b.load(pointer);
  }

  Inst* byParts(Builder& b, const Place& place, Inst* value) const {
    Operands parts;
    for (const Place& child : place.children) {
      Inst* part = value != nullptr ? b.extract(value, static_cast<uint32_t>(parts.size())) : nullptr;
      parts.push_back(redo(b, child, {}, child.type, part));
    }
    return value != nullptr ? value : b.construct(place.type, parts);
  }

  Inst* bySwitch(Builder& b, const Place& place, Path path, const Type* type, Inst* value) const {
    Inst* result = value != nullptr ? nullptr : b.var(type, "element", b.module().zero(type));
    std::vector<std::vector<uint64_t>> labels;
    for (uint64_t i = 0; i < place.children.size(); ++i) labels.push_back({i});
    Inst* choice = b.switchOn(path[0], labels);
    for (size_t i = 0; i < place.children.size(); ++i) {
      Builder arm = b.in(choice->bodies[i]);
      Inst* part = redo(arm, place.children[i], path.subspan(1), type, value);
      if (result != nullptr) arm.store(result, part);
    }
    return result != nullptr ? b.load(result) : value;
  }

  const BoundRecord& record_;
  Inst* point_;
};

class Binder {
 public:
  Binder(Module& module, const Linkage& linkage, Interface& interface)
      : module_(module), linkage_(linkage), interface_(interface), stage_(module.entry().stage) {}

  void run(RecordStyle style) {
    Operands old = module_.globals;
    std::erase_if(old, [](const Inst* global) {
      return !global->is(Op::Global) || (global->type->space != Space::Input && global->type->space != Space::Output);
    });
    declareRecords(style);
    for (Inst* global : old) variables_[global] = variableFor(global);
    rewrite(module_, [&](Builder& b, Inst* inst) { return bind(b, inst); });
    passes::removeDeadCode(module_);
    std::erase_if(module_.globals, [&](const Inst* global) { return variables_.contains(global); });
  }

 private:
  struct Variable {
    const BoundRecord* record = nullptr;
    Place place;
    uint32_t points = 0;
  };

  void declare(BoundRecord& record, Record fields, Space space, uint32_t points) {
    record.fields = std::move(fields);
    for (const Field& field : record.fields) {
      const Type* type = points != 0 ? module_.types.array(field.type, points) : field.type;
      const GlobalInfo info{.builtin = field.builtin, .perPatch = points == 0};
      record.globals.push_back(module_.addGlobal(field.name, space, type, info, field.declaredAt));
    }
  }

  void declareRecords(RecordStyle style) {
    Types& types = module_.types;
    const TessModes& modes = linkage_.modes;
    const bool isControl = stage_ == Stage::TessControl;
    const Space between = isControl ? Space::Output : Space::Input;
    const RecordStyle pointStyle = style == RecordStyle::Hlsl ? style : RecordStyle::Buffer;
    // The control stage may keep values in the levels that its domain does not use.
    const auto exactLevels = style == RecordStyle::Hlsl && !isControl ? modes.domain : std::nullopt;
    declare(interface_.points, layOut(types, linkage_.points, pointStyle), between, modes.outputPoints.value_or(1));
    declare(interface_.patch, layOutPatch(types, linkage_.patch, exactLevels), between, 0);
    if (isControl) {
      declare(interface_.inputs, layOut(types, linkage_.inputs, pointStyle), Space::Input,
              modes.inputPoints.value_or(1));
    } else {
      declare(interface_.vertex, layOut(types, linkage_.vertex, style), Space::Output, 0);
    }
  }

  Variable variableFor(const Inst* global) const {
    const bool perPoint = isPerPoint(global, stage_);
    const bool isBetween = (global->type->space == Space::Output) == (stage_ == Stage::TessControl);
    const BoundRecord& record = isBetween                      ? (perPoint ? interface_.points : interface_.patch)
                                : stage_ == Stage::TessControl ? interface_.inputs
                                                               : interface_.vertex;
    const Type* type = perPoint ? global->pointee()->element : global->pointee();
    return {&record, findPlace(record.fields, type, *global->global),
            perPoint ? record.globals[0]->pointee()->count : 0};
  }

  static Inst* atPoint(Builder& b, const Variable& variable, Inst* point, Path path, const Type* type, Inst* value) {
    if (point->is(Op::Constant) && point->bits >= variable.points) return b.module().zero(type);
    return PlaceAccess(*variable.record, withoutCasts(point)).redo(b, variable.place, path, type, value);
  }

  Inst* bind(Builder& b, Inst* inst) const {
    if (inst->is(Op::Builtin) && inst->literalAs<Builtin>(0) == Builtin::PatchVertices) {
      return b.u32(
          (stage_ == Stage::TessControl ? linkage_.modes.inputPoints : linkage_.modes.outputPoints).value_or(0));
    }
    if (!inst->is(Op::Load) && !inst->is(Op::Store)) return nullptr;
    const auto found = variables_.find(rootOf(inst->operands[0]));
    if (found == variables_.end()) return nullptr;
    const Variable& variable = found->second;
    const Operands path = pathOf(inst->operands[0]);
    const Type* type = inst->operands[0]->pointee();
    Inst* value = inst->is(Op::Store) ? inst->operands[1] : nullptr;
    if (variable.points == 0) return PlaceAccess(*variable.record, nullptr).redo(b, variable.place, path, type, value);
    if (!path.empty()) return atPoint(b, variable, path[0], Path(path).subspan(1), type, value);
    Operands points;
    for (uint32_t i = 0; i < type->count; ++i) {
      points.push_back(
          atPoint(b, variable, b.u32(i), {}, type->element, value != nullptr ? b.extract(value, i) : value));
    }
    return value != nullptr ? value : b.construct(type, points);
  }

  Module& module_;
  const Linkage& linkage_;
  Interface& interface_;
  Stage stage_;
  std::map<const Inst*, Variable> variables_;
};

}  // namespace

void bindInterface(Module& module, const Linkage& linkage, RecordStyle style, Interface& interface) {
  Binder(module, linkage, interface).run(style);
}

void relocate(Module& module, Body& body, const Homes& homes) {
  rewrite(module, body, [&](Builder& b, Inst* inst) -> Inst* {
    if (!inst->is(Op::Load) && !inst->is(Op::Store)) return nullptr;
    Inst*& pointer = inst->operands[0];
    if (const auto home = homes.find(rootOf(pointer)); home != homes.end()) pointer = home->second(b, pathOf(pointer));
    return nullptr;
  });
}

void addHomes(Homes& homes, const BoundRecord& record, bool perPoint,
              const std::function<Inst*(Builder&, Inst*)>& prefix) {
  for (uint32_t member = 0; member < record.globals.size(); ++member) {
    homes[record.globals[member]] = [=](Builder& b, Operands path) {
      Inst* whole = prefix(b, perPoint ? path[0] : nullptr);
      if (perPoint) path.erase(path.begin());
      path.insert(path.begin(), b.u32(member));
      return b.access(whole, path);
    };
  }
}

void removeFields(Module& module, const Interface& interface) {
  passes::removeDeadCode(module);
  for (const BoundRecord* record : {&interface.inputs, &interface.points, &interface.patch, &interface.vertex}) {
    std::erase_if(module.globals, [&](const Inst* global) { return std::ranges::count(record->globals, global) > 0; });
  }
}

void inlineFunctionsThat(Module& module, const std::function<bool(const Inst*)>& test) {
  std::set<const Function*> chosen;
  const auto counts = [&](const Inst* inst) { return chosen.contains(inst->callee) || test(inst); };
  for (const Function* function : calleesFirst(module.entry().function)) {
    if (anyInst(function->body, counts)) chosen.insert(function);
  }
  passes::inlineCalls(module, [&](const Inst* call) { return chosen.contains(call->callee); });
  passes::removeDeadCode(module);
}

bool touchesOutput(const Inst* inst) {
  return (inst->is(Op::Load) || inst->is(Op::Store)) && inst->operands[0]->type->space == Space::Output;
}

Inst* withoutCasts(Inst* index) {
  while (index->is(Op::Bitcast) && index->name.empty() && index->operands[0]->type->isScalar() &&
         index->operands[0]->type->holdsIntegers()) {
    index = index->operands[0];
  }
  return index;
}

}  // namespace shadeport::tess
