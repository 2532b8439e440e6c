#include <fmt/format.h>

#include <algorithm>

#include "passes/tess/functions.h"
#include "passes/tess/split_plan.h"
#include "passes/tidy.h"
#include "support/diagnostics.h"

namespace shadeport::tess {
namespace {

using namespace ir;

class HullSplitter {
 public:
  HullSplitter(Module& module, const Linkage& linkage, Interface& interface)
      : module_(module),
        linkage_(linkage),
        interface_(interface),
        location_(module.entry().function->location),
        graph_(module, linkage.modes.outputPoints.value_or(1)),
        plan_(planSplit(graph_)),
        pointType_(structOf(module.types, kControlPointStruct, interface.points.fields)),
        narrowed_(layOutPatch(module.types, linkage.patch, linkage.modes.domain)) {}

  void run() {
    if (plan_.carried.size() != linkage_.carriedValues)
      throw InternalError("the two stages split the hull shader differently");
    declareFinishedPoints();
    Function* points = module_.addFunction(module_.entry().function->name, pointType_, location_);
    Function* patch = module_.addFunction(kPatchFunction, structOf(module_.types, kPatchStruct, narrowed_), location_);
    Builder pointCode(module_, points->body, location_);
    Inst* id = pointCode.builtin(Builtin::InvocationId);
    id->name = "id";
    replay(pointCode, graph_, plan_.points, id, {.sent = carriedIn(interface_.points)});
    Builder patchCode(module_, patch->body, location_);
    replay(patchCode, graph_, plan_.patch, nullptr, {.received = carriedIn(finished_), .finalReads = finalReads()});

    std::erase(module_.functions, module_.entry().function);
    module_.entry().function = points;
    module_.entryPoints.push_back(module_.entry());
    module_.entryPoints[1].name = kPatchFunction;
    module_.entryPoints[1].function = patch;
    passes::simplify(module_);
    returnPoint(*points, id);
    returnPatch(*patch);
    gatherInputs();
    interface_.patch.fields = narrowed_;
  }

 private:
  void declareFinishedPoints() {
    for (const Inst* field : interface_.points.globals) {
      finished_.globals.push_back(module_.addGlobal(field->name, Space::Input, field->pointee()));
    }
  }

  std::map<const Inst*, Inst*> carriedIn(const BoundRecord& record) const {
    const Record& fields = interface_.points.fields;
    auto next = static_cast<size_t>(std::ranges::count_if(fields, [](const Field& field) { return !field.builtin; })) -
                plan_.carried.size();
    std::map<const Inst*, Inst*> homes;
    for (const Inst* value : plan_.carried) homes[value] = record.globals[next++];
    return homes;
  }

  std::map<const Inst*, Inst*> finalReads() const {
    const Operands& fields = interface_.points.globals;
    std::map<const Inst*, Inst*> homes;
    for (const Inst* load : plan_.finalReads) {
      homes[load] = finished_.globals[std::ranges::find(fields, rootOf(load->operands[0])) - fields.begin()];
    }
    return homes;
  }

  static Home inVariable(Inst* variable) {
    return [variable](Builder& b, const Operands& path) { return b.access(variable, path); };
  }

  /// Outputs that a function only passes through on the way to its own are its variables.
  static void addLocalHomes(Builder& b, const BoundRecord& record, Homes& homes) {
    for (const Inst* field : record.globals) homes[field] = inVariable(b.var(field->pointee(), field->name));
  }

  void finish(Function& function, const Body& start, const Homes& homes, Inst* result) {
    relocate(module_, function.body, homes);
    function.body.insert(function.body.begin(), start.begin(), start.end());
    Builder b(module_, function.body, location_);
    b.ret(b.load(result));
  }

  void returnPoint(Function& function, Inst* id) {
    Body start;
    Builder b(module_, start, location_);
    Inst* result = b.var(pointType_, "output", module_.zero(pointType_));
    Homes homes;
    addLocalHomes(b, interface_.patch, homes);
    addHomes(homes, interface_.points, true, [=](Builder&, Inst*) { return result; });
    Builder end(module_, function.body, location_);
    for (uint32_t member = 0; member < pointType_->childCount(); ++member) {
      const Inst* field = interface_.points.globals[member];
      const auto isOfAnother = [&](const Inst* inst) {
        return touchesOutput(inst) && rootOf(inst->operands[0]) == field && pathOf(inst->operands[0])[0] != id;
      };
      if (!anyInst(function.body, isOfAnother)) continue;
      Inst* all = b.var(field->pointee(), field->name);
      homes[field] = inVariable(all);
      end.store(end.access(result, {end.u32(member)}), end.load(end.access(all, {id})));
    }
    finish(function, start, homes, result);
  }

  void returnPatch(Function& function) {
    Body start;
    Builder b(module_, start, location_);
    // Direct3D wants every output written.
    Inst* result = b.var(function.returnType, "output", module_.zero(function.returnType));
    Homes homes;
    addLocalHomes(b, interface_.points, homes);
    const Operands& fields = interface_.patch.globals;
    // Both records end with the same located fields.
    for (size_t last = 1; last + 2 <= fields.size(); ++last) {
      homes[fields[fields.size() - last]] = [result, member = narrowed_.size() - last](Builder& at, Operands path) {
        path.insert(path.begin(), at.u32(static_cast<uint32_t>(member)));
        return at.access(result, path);
      };
    }
    const Body copies = narrowLevels(b, function.body, interface_.patch, narrowed_, result, homes);
    function.body.insert(function.body.end(), copies.begin(), copies.end());
    finish(function, start, homes, result);
  }

  void gatherInputs() {
    Types& types = module_.types;
    const Type* inputType = structOf(types, kInputPointStruct, interface_.inputs.fields);
    Inst* input =
        module_.addGlobal("input", Space::Input, types.array(inputType, linkage_.modes.inputPoints.value_or(1)));
    Inst* points = module_.addGlobal("points", Space::Input, types.array(pointType_, graph_.invocations()));
    Homes homes;
    addHomes(homes, interface_.inputs, true, [=](Builder& b, Inst* point) { return b.access(input, {point}); });
    addHomes(homes, finished_, true, [=](Builder& b, Inst* point) { return b.access(points, {point}); });
    for (Function* function : module_.functions) relocate(module_, function->body, homes);
    removeFields(module_, interface_);
    removeFields(module_, {.points = finished_});
  }

  Module& module_;
  const Linkage& linkage_;
  Interface& interface_;
  Location location_;
  DependenceGraph graph_;
  SplitPlan plan_;
  const Type* pointType_;
  Record narrowed_;
  BoundRecord finished_;  ///< The points as the patch-constant function is given them.
};

}  // namespace

StageVariables findCarriedValues(Module& module, const Linkage& linkage) {
  uint32_t location = 0;
  for (const StageVariables* variables : {&linkage.points, &linkage.patch}) {
    for (const StageVariable& variable : *variables) {
      if (variable.info.location) location = std::max(location, *variable.info.location + locationsIn(variable.type));
    }
  }
  const DependenceGraph graph(module, linkage.modes.outputPoints.value_or(1));
  StageVariables carried;
  for (const Inst* value : planSplit(graph).carried) {
    const Type* type =
        value->type->holdsBools() ? module.types.withScalar(value->type, module.types.u32()) : value->type;
    carried.push_back({fmt::format("carried{}", carried.size()), type, {.location = location}, value->location, true});
    location += locationsIn(type);
  }
  return carried;
}

void splitHull(Module& module, const Linkage& linkage, Interface& interface) {
  HullSplitter(module, linkage, interface).run();
}

}  // namespace shadeport::tess
