#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "backend/common/version_gate.h"
#include "backend/cuda/cuda_images.h"
#include "backend/cuda/cuda_passes.h"
#include "ir/image_operands.h"
#include "ir/walk.h"
#include "support/diagnostics.h"

namespace shadeport::backend {
namespace {

using namespace ir;

constexpr uint32_t kPointerBytes = 8;
constexpr uint32_t kParameterBytesBeforeVolta = 4096;
constexpr uint32_t kParameterBytes = 32764;

struct Field {
  const char* name;
  const char* type = "uint";
  uint32_t count = 1;
};

/// Lays out the struct that the kernel declares for an image or a sampler.
void setFields(Parameter& parameter, std::initializer_list<Field> fields) {
  for (const Field& field : fields) {
    const uint32_t bytes = std::string_view(field.type) == "uint64_t" ? 8 : 4;
    Member member{field.name, field.type, parameter.size, bytes * field.count};
    if (field.count > 1) member.arraySizes = {field.count}, member.arrayStrides = {bytes};
    parameter.size += member.size;
    parameter.members.push_back(std::move(member));
  }
}

void describeHandle(Parameter& parameter, const Type* handle) {
  if (handle->is(TypeKind::Sampler)) {
    return setFields(parameter, {{"min_filter"},
                                 {"mag_filter"},
                                 {"level_filter"},
                                 {"address", "uint", 3},
                                 {"compare"},
                                 {"lod_bias", "float"},
                                 {"min_lod", "float"},
                                 {"max_lod", "float"},
                                 {"border", "float", 4}});
  }
  const bool isTexture = !isStorageLike(handle);
  parameter.kind = isTexture ? ParameterKind::Texture : ParameterKind::StorageImage;
  setFields(parameter, {{isTexture ? "nearest" : "surface", "uint64_t"},
                        {isTexture ? "linear" : "texels", "uint64_t"},
                        {"width"},
                        {"height"},
                        {"depth"},
                        {isTexture ? "levels" : "pitch"},
                        {"samples"},
                        {"channels"},
                        {"bits"},
                        {"encoding"}});
}

/// The bindings that no surface can serve. One has no atomics, and need not show a kernel what it has just written.
std::set<Descriptor> bindingsInPlainMemory(const Module& module) {
  std::set<Descriptor> plain;
  for (const Inst* global : module.globals) {
    const auto isTexelBuffer = [](const Type* type) { return type->image.dimension == ImageDimension::Buffer; };
    if (global->is(Op::Global) && contains(global->type, isTexelBuffer))
      plain.insert({global->global->set, global->global->binding});
  }
  std::map<Descriptor, Op> firstUses;
  forEachInst(module, [&](const Inst* inst) {
    if (inst->op < Op::ImageLoad || inst->op > Op::ImageTexel || !isStorageLike(imageIn(inst->operands[0]->type)))
      return;
    const Inst* image = inst->operands[0];
    const GlobalInfo& info = *rootOf(image->is(Op::Load) ? image->operands[0] : image)->global;
    const auto use = firstUses.emplace(Descriptor{info.set, info.binding}, inst->op).first;
    if (inst->is(Op::ImageTexel) || use->second != inst->op) plain.insert(use->first);
  });
  return plain;
}

void makeTable(Parameter& parameter, const Reflection& reflection) {
  if (parameter.size == 0) parameter.size = parameter.kind == ParameterKind::Buffer ? kPointerBytes : sizeof(uint32_t);
  parameter.element = std::exchange(parameter.kind, ParameterKind::DescriptorTable);
  for (const Resource& resource : reflection.resources) {
    if (resource.set != parameter.set || resource.binding != parameter.binding) continue;
    parameter.count = resource.count == 0 || parameter.count == 0 ? 0 : std::max(parameter.count, resource.count);
  }
}

void checkParameterBytes(const Job& job, const std::vector<Argument>& arguments) {
  uint64_t bytes = 0;
  for (const auto& [parameter, value] : arguments) {
    const bool isPointer = parameter.size == 0 || parameter.kind == ParameterKind::DescriptorTable;
    const uint64_t size = isPointer ? kPointerBytes : parameter.size;
    // No struct is aligned to more than its size allows.
    const uint64_t alignment =
        std::min<uint64_t>(size & -size, parameter.kind == ParameterKind::PushConstants ? 16 : 8);
    bytes = (bytes + alignment - 1) / alignment * alignment + size;
    const auto total = [&, &name = parameter.name] {
      return fmt::format("with '{}', the kernel's arguments take {} bytes, which", name, bytes);
    };
    if (bytes > kParameterBytes)
      throw CompileError(value->location, fmt::format("{} is past CUDA's limit of {}", total(), kParameterBytes));
    if (bytes > kParameterBytesBeforeVolta) requireVersion(job, {7, 0}, value->location, total());
  }
}

}  // namespace

std::vector<Argument> placeCudaArguments(const Job& job) {
  std::vector<Argument> arguments = listArguments(job);
  const std::set<Descriptor> plain = bindingsInPlainMemory(job.module);
  uint32_t position = 0;
  for (auto& [parameter, value] : arguments) {
    parameter.slot = {"argument", position++};
    if (!value->is(Op::Global)) continue;
    const bool isHandle = value->type->space == Space::Handle;
    const bool isHandleArray = isHandle && !value->pointee()->isHandle();
    if (isHandle) describeHandle(parameter, isHandleArray ? value->pointee()->element : value->pointee());
    parameter.linearMemory =
        parameter.kind == ParameterKind::StorageImage && plain.contains({parameter.set, parameter.binding});
    if (isHandleArray || value->global->isDescriptorArray || parameter.kind == ParameterKind::BufferSize)
      makeTable(parameter, job.reflection);
  }
  checkParameterBytes(job, arguments);
  placeArguments(job, arguments);
  return arguments;
}

}  // namespace shadeport::backend
