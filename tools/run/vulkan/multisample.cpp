#include <fmt/format.h>

#include <bit>

#include "run/vulkan/descriptor_sets.h"
#include "run/vulkan/pipeline.h"

namespace shadeport::run::vulkan {
namespace {

constexpr const char* kCopier = R"(#version 450
layout(binding = 0, FORMAT) uniform uimageBuffer planes;
layout(binding = 1, FORMAT) uniform uimage2DMSArray image;
void main() {
  ivec3 at = ivec3(gl_WorkGroupID), size = ivec3(gl_NumWorkGroups);
  int index = (at.z * size.y + at.y) * size.x + at.x;
  ivec3 texel = ivec3(at.xy, at.z / SAMPLES);
  if (TO_IMAGE) {
    imageStore(image, texel, at.z % SAMPLES, imageLoad(planes, index));
  } else {
    imageStore(planes, index, imageLoad(image, texel, at.z % SAMPLES));
  }
})";

/// The bytes as a texel buffer and the image, both as plain integers.
std::vector<Descriptor> rawViewsOf(Objects& objects, const Descriptor& descriptor) {
  const Api& api = objects.api;
  const auto format = static_cast<VkFormat>(rawFormatOf(*descriptor.layout.format).vulkanFormat);
  const VkBufferViewCreateInfo planes{.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                      .buffer = descriptor.buffer.buffer,
                                      .format = format,
                                      .range = VK_WHOLE_SIZE};
  const VkImageViewCreateInfo image{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                    .image = descriptor.image,
                                    .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                    .format = format,
                                    .subresourceRange = descriptor.range};
  return {{.binding = {0, 0},
           .type = VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
           .texelView = objects.make(api.vkCreateBufferView, api.vkDestroyBufferView, planes, "a texel buffer")},
          {.binding = {0, 1},
           .type = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
           .view = {.imageView = objects.make(api.vkCreateImageView, api.vkDestroyImageView, image, "an image view"),
                    .imageLayout = VK_IMAGE_LAYOUT_GENERAL}}};
}

}  // namespace

const Format& rawFormatOf(const Format& format) {
  constexpr std::array kNames = {"r8ui", "r16ui", "r32ui", "rg32ui", "rgba32ui"};
  return findFormat(kNames.at(std::bit_width(format.texelBytes() - 1)));
}

// Vulkan has no command that copies between a buffer and a multisampled image.
void DescriptorSets::copySamples(const Commands& commands, const Descriptor& descriptor, bool toImage) const {
  const ImageLayout& layout = descriptor.layout;
  Options options;
  options.defines = {{"FORMAT", std::string(rawFormatOf(*layout.format).name)},
                     {"SAMPLES", std::to_string(layout.samples)},
                     {"TO_IMAGE", fmt::format("{}", toImage)}};
  const Output output = compile({"copy_samples.comp", kCopier}, options).outputs.at(0);
  const Job none;
  const Kernel kernel{output.code, output.reflections.at(0), &none};
  const ShaderStage stage(objects_, kernel, VK_SHADER_STAGE_COMPUTE_BIT);
  const DescriptorSets views(objects_, kernel, VK_SHADER_STAGE_COMPUTE_BIT, rawViewsOf(objects_, descriptor));

  views.bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE);
  objects_.api.vkCmdBindPipeline(commands.handle, VK_PIPELINE_BIND_POINT_COMPUTE,
                                 createComputePipeline(objects_, stage, views.pipelineLayout()));
  const auto& size = layout.levels[0].size;
  objects_.api.vkCmdDispatch(commands.handle, size[0], size[1], layout.layers * layout.samples);
}

}  // namespace shadeport::run::vulkan
