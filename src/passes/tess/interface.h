#pragma once

#include <functional>
#include <map>

#include "ir/builder.h"
#include "passes/tess/records.h"

namespace shadeport::tess {

/// A record, and the global that stands for each field until the record has a home. Where each control point has a
/// record, the global is an array of the field, and is only ever accessed by its elements.
struct BoundRecord {
  Record fields;
  ir::Operands globals;
};

/// A stage has three of these four.
struct Interface {
  BoundRecord inputs;
  BoundRecord points;
  BoundRecord patch;
  BoundRecord vertex;
};

/// Replaces the stage's variables by the fields of its records. An input that no field holds reads as zero.
void bindInterface(ir::Module& module, const Linkage& linkage, RecordStyle style, Interface& interface);

/// Makes the pointer that takes the place of one into a field's global, from the indices of that one.
using Home = std::function<ir::Inst*(ir::Builder&, ir::Operands path)>;
using Homes = std::map<const ir::Inst*, Home>;

/// Moves the loads and stores of these globals to their homes.
void relocate(ir::Module& module, ir::Body& body, const Homes& homes);

/// Gives each field of the record the home `prefix(b, point)` and then the field's member. The point's index is null
/// unless `perPoint`.
void addHomes(Homes& homes, const BoundRecord& record, bool perPoint,
              const std::function<ir::Inst*(ir::Builder&, ir::Inst* point)>& prefix);

/// Removes the globals of the fields, once nothing loads or stores them.
void removeFields(ir::Module& module, const Interface& interface);

/// Inlines each function in which `test` holds for an instruction, and each that calls such a function.
void inlineFunctionsThat(ir::Module& module, const std::function<bool(const ir::Inst*)>& test);
bool touchesOutput(const ir::Inst* inst);

/// The value under any changes of an integer's signedness.
ir::Inst* withoutCasts(ir::Inst* index);

}  // namespace shadeport::tess
