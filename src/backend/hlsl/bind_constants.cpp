#include <set>

#include "backend/hlsl/hlsl_passes.h"
#include "ir/walk.h"
#include "shadeport/reflection.h"

namespace shadeport::backend {

using namespace ir;

void bindConstants(Module& module) {
  std::set<uint32_t> taken;
  for (const Inst* global : module.globals) {
    const bool isBound = global->type->space == Space::Storage || global->type->space == Space::Uniform;
    if (isBound && global->global->set == 0) taken.insert(global->global->binding);
  }
  const auto claim = [&] {
    uint32_t binding = 0;
    while (!taken.insert(binding).second) ++binding;
    return binding;
  };
  for (const Inst* global : module.globals) {
    if (global->type->space == Space::PushConstant) global->global->binding = claim();
  }

  // Push constants have no binding in Vulkan, and the group count has.
  for (const Inst* global : module.globals) {
    if (global->type->space == Space::Handle && global->global->set == 0) taken.insert(global->global->binding);
  }
  Inst* buffer = nullptr;
  rewrite(module, [&](Builder& b, Inst* inst) -> Inst* {
    if (!inst->is(Op::Builtin) || inst->literalAs<Builtin>(0) != Builtin::WorkgroupCount) return nullptr;
    if (buffer == nullptr) {
      const GlobalInfo info{
          .binding = claim(), .layout = {.children = {{}}}, .readOnly = true, .added = ParameterKind::GroupCount};
      buffer = module.addGlobal("dispatch", Space::Uniform,
                                module.types.structure("Dispatch", {{"group_count", inst->type}}), info);
    }
    return b.load(b.access(buffer, {b.u32(0)}));
  });
}

}  // namespace shadeport::backend
