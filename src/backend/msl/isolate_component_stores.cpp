#include "backend/msl/msl_passes.h"
#include "ir/walk.h"

namespace shadeport::backend {

using namespace ir;

void isolateComponentStores(Module& module) {
  rewrite(module, [](Builder& b, Inst* inst) -> Inst* {
    if (!inst->is(Op::Store) || !inst->operands[0]->is(Op::Access)) return nullptr;
    const Inst* pointer = inst->operands[0];
    const Space space = pointer->type->space;
    if (space != Space::Storage && space != Space::Device && space != Space::Workgroup) return nullptr;
    Operands path = pathOf(pointer);
    Inst* index = path.back();
    path.pop_back();
    Inst* parent = b.access(rootOf(inst->operands[0]), path);
    if (!parent->pointee()->is(TypeKind::Vector) || parent->pointee()->packed) return nullptr;
    return b.op(Op::RawStore, {parent, index, inst->operands[1]});
  });
}

}  // namespace shadeport::backend
