// A pair is drawn twice: once as it is, and once with a probe for its evaluation stage, which tells the tessellator's
// coordinates and the control stage's outputs. Transform feedback keeps the primitives in one order both times.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "run/process.h"
#include "run/tess/fixtures.h"
#include "run/tess/stages.h"
#include "run/vulkan/descriptor_sets.h"
#include "run/vulkan/shader_stage.h"

namespace shadeport::run::tess {
namespace {

using namespace vulkan;

constexpr size_t kFirstCapacity = 16384;
constexpr size_t kMostCapturedBytes = size_t{1} << 30;
constexpr VkShaderStageFlags kStages =
    VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT | VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT;

/// Zeroed memory for transform feedback.
struct Feedback {
  Feedback(Objects& objects, size_t size) {
    const Api& api = objects.api;
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .size = size,
                                  .usage = VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT};
    buffer = objects.make(api.vkCreateBuffer, api.vkDestroyBuffer, info, "the capture buffer");
    VkMemoryRequirements needs{};
    api.vkGetBufferMemoryRequirements(objects.device.handle, buffer, &needs);
    VkDeviceMemory memory =
        objects.allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    check(api.vkBindBufferMemory(objects.device.handle, buffer, memory, 0), "bind the capture buffer");
    void* mapped = nullptr;
    check(api.vkMapMemory(objects.device.handle, memory, 0, size, 0, &mapped), "map the capture buffer");
    bytes = {static_cast<uint8_t*>(mapped), size};
    std::ranges::fill(bytes, 0);
  }

  VkBuffer buffer = VK_NULL_HANDLE;
  std::span<uint8_t> bytes;
};

VkRenderPass createEmptyPass(Objects& objects) {
  const VkSubpassDescription subpass{.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS};
  const VkRenderPassCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, .subpassCount = 1, .pSubpasses = &subpass};
  return objects.make(objects.api.vkCreateRenderPass, objects.api.vkDestroyRenderPass, info, "a render pass");
}

VkPipeline createPipeline(Objects& objects, std::span<const VkPipelineShaderStageCreateInfo> stages, uint32_t patchSize,
                          VkPipelineLayout layout, VkRenderPass pass) {
  const VkPipelineVertexInputStateCreateInfo input{.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST};
  const VkPipelineTessellationStateCreateInfo patches{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, .patchControlPoints = patchSize};
  const VkPipelineRasterizationStateCreateInfo discard{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
      .rasterizerDiscardEnable = VK_TRUE,
      .lineWidth = 1};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .stageCount = countOf(stages),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pTessellationState = &patches,
                                          .pRasterizationState = &discard,
                                          .layout = layout,
                                          .renderPass = pass};
  const auto create = [&](VkDevice device, const auto* one, const VkAllocationCallbacks* allocator, VkPipeline* made) {
    return objects.api.vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, one, allocator, made);
  };
  return objects.make(create, objects.api.vkDestroyPipeline, info, "the graphics pipeline");
}

void recordDraw(Objects& objects, VkCommandBuffer commands, VkRenderPass pass, VkBuffer feedback, uint32_t points) {
  const Api& api = objects.api;
  const VkFramebufferCreateInfo size{
      .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, .renderPass = pass, .width = 1, .height = 1, .layers = 1};
  const VkRenderPassBeginInfo begin{
      .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
      .renderPass = pass,
      .framebuffer = objects.make(api.vkCreateFramebuffer, api.vkDestroyFramebuffer, size, "a framebuffer"),
      .renderArea = {.extent = {1, 1}}};
  const VkDeviceSize offset = 0;
  api.vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
  api.load<PFN_vkCmdBindTransformFeedbackBuffersEXT>("vkCmdBindTransformFeedbackBuffersEXT")(commands, 0, 1, &feedback,
                                                                                             &offset, nullptr);
  api.load<PFN_vkCmdBeginTransformFeedbackEXT>("vkCmdBeginTransformFeedbackEXT")(commands, 0, 0, nullptr, nullptr);
  api.vkCmdDraw(commands, points, 1, 0, 0);
  api.load<PFN_vkCmdEndTransformFeedbackEXT>("vkCmdEndTransformFeedbackEXT")(commands, 0, 0, nullptr, nullptr);
  api.vkCmdEndRenderPass(commands);
}

/// A geometry shader cannot read these.
StageRecord capturable(StageRecord vertex) {
  std::erase_if(vertex.varyings,
                [](const Varying& each) { return each.builtin == "layer" || each.builtin == "viewport_index"; });
  return vertex;
}

class Capture {
 public:
  Capture(const Device& device, const Stages& stages)
      : device_(device),
        stages_(stages),
        info_(stages.info()),
        job_(*stages.control.job),
        all_{"", stages.control.reflection, &job_} {
    for (const char* feature :
         {"tessellationShader", "geometryShader", "transformFeedback", "vertexPipelineStoresAndAtomics"}) {
      device.require(feature);
    }
    const Reflection& other = stages.evaluation.reflection;
    Reflection& merged = all_.reflection;
    merged.resources.insert(merged.resources.end(), other.resources.begin(), other.resources.end());
    if (other.pushConstants.value_or(PushConstants{}).size > merged.pushConstants.value_or(PushConstants{}).size) {
      merged.pushConstants = other.pushConstants;
    }
    inputs_ = addBuffer(stages.inputs.bytes);
    points_ =
        addBuffer(Bytes(size_t{stages.patchCount()} * info_.modes.outputPoints.value_or(0) * info_.outputPoint.stride));
    patches_ = addBuffer(Bytes(size_t{stages.patchCount()} * info_.patch.stride));
    feeder_ = fixture(feedingVertexShader(stages.inputs.record, inputs_));
  }

  /// What was captured is at the bindings of the parameters that hold it on other targets.
  Outcome run() {
    Outcome probed = draw(fixture(probingEvaluationShader(info_, points_, patches_)), domainPointRecord());
    Outcome outcome = draw(stages_.evaluation, capturable(infoOf(stages_.evaluation).vertex));
    outcome.buffers[bindingOf(ParameterKind::DomainCoordinates)] = probed.buffers[bindingOf(ParameterKind::Vertices)];
    outcome.buffers[bindingOf(ParameterKind::OutputPoints)] = probed.buffers[points_];
    outcome.buffers[bindingOf(ParameterKind::PatchData)] = probed.buffers[patches_];
    return outcome;
  }

 private:
  Binding addBuffer(Bytes bytes) {
    Binding binding;
    std::vector<Resource>& resources = all_.reflection.resources;
    const auto isThere = [&](const Resource& each) { return each.set == 0 && each.binding == binding.binding; };
    while (job_.buffers.contains(binding) || std::ranges::any_of(resources, isThere)) ++binding.binding;
    job_.buffers[binding] = std::move(bytes);
    resources.push_back({.name = "a buffer of the capture", .binding = binding.binding, .access = Access::ReadWrite});
    return binding;
  }

  Kernel fixture(std::string code) const {
    return {std::move(code), {.stage = Stage::TessEvaluation, .function = "main"}, &job_};
  }

  Outcome draw(const Kernel& evaluation, const StageRecord& vertex) {
    const Kernel watcher = fixture(capturingGeometryShader(vertex, info_.modes));
    for (; capacity_ * vertex.stride <= kMostCapturedBytes; capacity_ *= 8) {
      Outcome outcome = drawOnce(evaluation, watcher, vertex.stride);
      if (outcome.buffers[bindingOf(ParameterKind::Vertices)].size() < capacity_ * vertex.stride) return outcome;
    }
    throw Stop(Status::Failed, fmt::format("the mesh is larger than the limit of {} bytes", kMostCapturedBytes));
  }

  Outcome drawOnce(const Kernel& evaluation, const Kernel& watcher, size_t stride) const {
    Objects objects(device_);
    const ShaderStage vertex(objects, feeder_, VK_SHADER_STAGE_VERTEX_BIT);
    const ShaderStage control(objects, stages_.control, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT);
    const ShaderStage evaluator(objects, evaluation, VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT);
    const ShaderStage geometry(objects, watcher, VK_SHADER_STAGE_GEOMETRY_BIT);
    const DescriptorSets resources(objects, all_, kStages);
    const size_t marked = stride + sizeof(uint32_t);
    const Feedback feedback(objects, capacity_ * marked);
    VkRenderPass pass = createEmptyPass(objects);
    VkPipeline pipeline =
        createPipeline(objects, std::array{vertex.info(), control.info(), evaluator.info(), geometry.info()},
                       info_.inputPoints.value_or(1), resources.pipelineLayout(), pass);
    const Commands commands(objects);
    resources.bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS);
    device_.api.vkCmdBindPipeline(commands.handle, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    recordDraw(objects, commands.handle, pass, feedback.buffer, countOf(stages_.inputs));
    resources.readBack(commands);
    commands.submit();

    Outcome outcome = resources.outcome();
    Bytes& captured = outcome.buffers[bindingOf(ParameterKind::Vertices)];
    for (auto rest = feedback.bytes; !rest.empty() && rest[stride] != 0; rest = rest.subspan(marked)) {
      captured.insert(captured.end(), rest.data(), rest.data() + stride);
    }
    return outcome;
  }

  const Device& device_;
  const Stages& stages_;
  const TessellationInfo& info_;
  Job job_;
  Kernel all_;  ///< Has the resources of all stages.
  Kernel feeder_;
  Binding inputs_;
  Binding points_;
  Binding patches_;
  size_t capacity_ = kFirstCapacity;  ///< In corners.
};

void fill(Mesh& mesh, const Stages& stages, Outcome outcome) {
  if (outcome.status != Status::Ran) throw Stop(outcome.status, outcome.message);
  const auto take = [&](ParameterKind kind) { return std::move(outcome.buffers.at(bindingOf(kind))); };
  const TessellationInfo& info = stages.info();
  mesh.modes = info.modes;
  mesh.vertices = {capturable(infoOf(stages.evaluation).vertex), take(ParameterKind::Vertices)};
  mesh.points = {info.outputPoint, take(ParameterKind::OutputPoints)};
  mesh.patches = {info.patch, take(ParameterKind::PatchData)};
  const Bytes corners = take(ParameterKind::DomainCoordinates);
  mesh.corners.resize(corners.size() / sizeof(DomainPoint));
  std::ranges::copy(corners, reinterpret_cast<uint8_t*>(mesh.corners.data()));
  if (mesh.corners.size() != mesh.vertices.size())
    throw Stop(Status::Failed, "two draws of the same patches gave different primitives");
  for (const auto& given : stages.control.job->buffers)
    mesh.buffers[given.first] = std::move(outcome.buffers.at(given.first));
  mesh.status = Status::Ran;
}

}  // namespace

void captureOnVulkan(Batch batch, std::span<Mesh> meshes) {
  std::optional<Device> device;
  std::vector<Outcome> outcomes = runIsolated(batch.size(), [&](size_t index) {
    const std::optional<Stages>& stages = batch[index];
    if (!stages) return Outcome();
    if (!device) device.emplace(std::nullopt);
    return Capture(*device, *stages).run();
  });
  for (size_t i = 0; i < batch.size(); ++i) {
    if (const std::optional<Stages>& stages = batch[i])
      stopping(meshes[i], [&] { fill(meshes[i], *stages, std::move(outcomes[i])); });
  }
}

}  // namespace shadeport::run::tess
