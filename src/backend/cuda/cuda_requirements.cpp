#include "backend/common/refusals.h"
#include "backend/common/version_gate.h"
#include "backend/cuda/cuda_images.h"
#include "backend/cuda/cuda_passes.h"
#include "ir/constant.h"
#include "ir/derivatives.h"
#include "ir/image_operands.h"
#include "ir/walk.h"

namespace shadeport::backend {
namespace {

using namespace ir;

void checkImageAccess(const Job& job, const Inst* inst) {
  const Type* image = imageIn(inst->operands[0]->type);
  const std::optional<size_t> level = findOperand(inst, kImageLod);
  if (image->element->bits == 64 && (!isStorageLike(image) || image->element->holdsFloats())) {
    refuse(job, inst->location, isStorageLike(image) ? "an image of doubles" : "a texture of 64-bit numbers",
           "CUDA has no such format");
  }
  if (inst->is(Op::ImageGather) && (level || findOperand(inst, kImageBias)))
    refuse(job, inst->location, "a gather from a chosen level");
  if (isStorageLike(image) && level && !isZeroConstant(inst->operands[*level]))
    refuse(job, inst->location, "a level of a storage image", "a surface has only one");
}

void checkAtomic(const Job& job, const Inst* inst) {
  if (inst->is(Op::AtomicLoad) || inst->is(Op::AtomicStore)) return;
  const uint32_t bits = inst->type->scalar()->bits * inst->type->width();
  if (bits < 16 || bits > 64) refuse(job, inst->location, "an atomic operation of this width");
  if (bits == 16) requireVersion(job, {7, 0}, inst->location, "a 16-bit atomic operation");
}

}  // namespace

void checkCudaSupport(const Job& job) {
  requireVersion(job, {5, 0}, job.module.entry().function->location, "CUDA output");
  forEachInst(job.module, [&](const Inst* inst) {
    if (inst->op >= Op::ImageSample && inst->op <= Op::ImageTexel) checkImageAccess(job, inst);
    if (isAtomic(inst->op)) checkAtomic(job, inst);
    // Before Volta, the lanes of a mask cannot wait for each other.
    if (takesDerivatives(inst)) requireVersion(job, {7, 0}, inst->location, "a derivative");
    if (hasEffect(inst->op, kWave)) requireVersion(job, {7, 0}, inst->location, "a wave operation");
  });
}

}  // namespace shadeport::backend
