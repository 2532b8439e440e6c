#include "spirv/writer.h"

#include "passes/dead_code.h"
#include "passes/floats_as_bits.h"
#include "passes/wave/waves.h"
#include "spirv/writer/descriptor_arrays.h"
#include "spirv/writer/emitter.h"
#include "spirv/writer/entry_points.h"
#include "spirv/writer/exits.h"
#include "spirv/writer/pointer_arguments.h"
#include "spirv/writer/polyfills.h"
#include "spirv/writer/resources.h"

namespace shadeport::spirv {
namespace {

using namespace writer;

uint32_t spirvVersion(VulkanVersion version) {
  if (version == VulkanVersion::V1_1) return kSpirv13;
  return version == VulkanVersion::V1_2 ? kSpirv15 : kSpirv16;
}

void legalise(ir::Module& module, uint32_t version) {
  legalisePointerArguments(module);
  splitDescriptorArrayLoads(module);
  passes::removeDeadCode(module);  // A resource that nothing uses need not be traced.
  resolveResources(module);
  passes::removeDeadCode(module);
  flattenDescriptorArrays(module);  // Needs every access to lead straight to its global.
  passes::storeFloatsAsBits(module, [](const ir::Inst* inst) { return inst->is(ir::Op::AtomicCompareExchange); });
  passes::lowerWaves(module, passes::WaveTarget::Vulkan);  // Few drivers have matches and partitions.
  polyfillOperations(module, version);
  passes::removeDeadCode(module);
  legaliseExits(module);  // Last, as the others add constructs.
}

/// In the source's order, and only those in use.
void declareGlobals(const ir::Module& module, Declarations& declarations) {
  std::set<const ir::Inst*> used;
  for (const ir::EntryPoint& entry : module.entryPoints) used.merge(Usage(module, entry).globals);
  for (const ir::Inst* global : module.globals) {
    if (used.contains(global)) declarations.value(global);
  }
}

}  // namespace

std::vector<uint32_t> write(ir::Module& module, const SourceFiles& files, VulkanVersion version) {
  Binary binary(spirvVersion(version));
  // A host may set any specialisation constant, so all stay, although the passes drop the unused.
  std::vector<ir::Inst*> constants = module.globals;
  std::erase_if(constants, [](const ir::Inst* global) { return !global->is(ir::Op::SpecConstant); });
  legalise(module, binary.version());

  binary.require(spv::Capability::Shader);
  // Every module that is written here comes from HLSL, where a patch's length is its true size.
  constexpr uint32_t kShaderModel = 660;
  append(binary[Section::Strings], spv::Op::OpSource, {word(spv::SourceLanguage::HLSL), kShaderModel});
  Declarations declarations(module, binary);
  for (const ir::Inst* constant : constants) declarations.value(constant);
  declareGlobals(module, declarations);
  Emitter emitter(module, files, binary, declarations);
  for (const ir::Function* function : module.functions) emitter.emitFunction(*function);
  for (const ir::EntryPoint& entry : module.entryPoints) {
    declareEntryPoint(module, entry, emitter.idOf(entry.function), binary, declarations);
  }
  const bool hasAddresses = binary.has(spv::Capability::PhysicalStorageBufferAddresses);
  append(binary[Section::MemoryModel], spv::Op::OpMemoryModel,
         {word(hasAddresses ? spv::AddressingModel::PhysicalStorageBuffer64 : spv::AddressingModel::Logical),
          word(spv::MemoryModel::GLSL450)});
  return binary.finish();
}

}  // namespace shadeport::spirv
