#include "spirv/writer/harness.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <spirv-tools/libspirv.hpp>
#include <utility>

#include "ir/text.h"
#include "ir/validate.h"
#include "run/vulkan/executors.h"
#include "spirv/writer.h"
#include "support/diagnostics.h"
#include "support/words.h"

namespace shadeport::test::writer {
namespace {

constexpr std::string_view kPrelude = R"(struct $Words { words: array<u32, 0> }
%out = global ptr<storage, $Words> binding 0 0 layout [0 stride 4]
%written = global ptr<private, u32> = 0u
fn @put(%word: u32) {
  %at = load %written
  %slot = access %out, 0u, %at
  store %slot, %word
  %next = add %at, 1u
  store %written, %next
}
)";

struct Written {
  std::unique_ptr<ir::Module> module;
  std::vector<uint32_t> words;
  std::string assembly;
  bool valid = false;
};

Written writeChecked(std::string_view text, VulkanVersion version) {
  Written written{ir::parseText(text)};
  ir::validate(*written.module);
  SourceFiles files;
  files.name("shader.ir");
  written.words = spirv::write(*written.module, files, version);
  ir::validate(*written.module);

  constexpr spv_target_env kEnvironments[] = {SPV_ENV_VULKAN_1_1, SPV_ENV_VULKAN_1_2, SPV_ENV_VULKAN_1_3};
  spvtools::SpirvTools tools(kEnvironments[static_cast<size_t>(version)]);
  std::string complaints;
  tools.SetMessageConsumer(
      [&](spv_message_level_t, const char*, const spv_position_t&, const char* message) { complaints += message; });
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(true);
  tools.Disassemble(written.words, &written.assembly);
  written.valid = tools.Validate(written.words.data(), written.words.size(), options);
  EXPECT_TRUE(written.valid) << complaints << "\n" << ir::toText(*written.module);
  return written;
}

ResourceKind kindOf(const ir::Type* type, ir::Space space) {
  if (space != ir::Space::Handle)
    return space == ir::Space::Storage ? ResourceKind::StorageBuffer : ResourceKind::UniformBuffer;
  if (type->is(ir::TypeKind::Sampler)) return ResourceKind::Sampler;
  if (type->is(ir::TypeKind::SampledImage)) return ResourceKind::CombinedImageSampler;
  if (type->image.dimension == ir::ImageDimension::Buffer) {
    return type->image.storage ? ResourceKind::StorageTexelBuffer : ResourceKind::UniformTexelBuffer;
  }
  return type->image.storage ? ResourceKind::StorageImage : ResourceKind::SampledImage;
}

/// Made without the reader, so that these tests stand on the writer alone.
Reflection reflectionOf(const ir::Module& module) {
  Reflection reflection{.function = "main", .workgroupSize = module.entry().workgroupSize};
  for (const ir::Inst* global : module.globals) {
    const ir::Space space = global->type->space;
    if (space != ir::Space::Storage && space != ir::Space::Uniform && space != ir::Space::Handle) continue;
    const ir::Type* type = global->pointee();
    Resource resource{.name = global->name, .set = global->global->set, .binding = global->global->binding};
    if (type->is(ir::TypeKind::Array)) resource.count = std::exchange(type, type->element)->count;
    resource.kind = kindOf(type, space);
    if (type->is(ir::TypeKind::SampledImage)) type = type->element;
    if (type->is(ir::TypeKind::Image)) {
      constexpr const char* kDimensions[] = {"1d", "2d", "3d", "cube", "buffer"};
      resource.image = {kDimensions[static_cast<size_t>(type->image.dimension)], type->image.arrayed, false,
                        type->element == module.types.f32() ? "float" : "int", type->image.format};
    }
    reflection.resources.push_back(resource);
  }
  return reflection;
}

}  // namespace

std::string assemblyOf(std::string_view text, VulkanVersion version) { return writeChecked(text, version).assembly; }

std::string refusalOf(std::string_view text) {
  try {
    writeChecked(text, VulkanVersion::V1_2);
  } catch (const CompileError& error) {
    return error.what();
  }
  return "";
}

Program& Program::with(run::Binding binding, const std::vector<uint32_t>& words) {
  job.buffers[binding] = toBytes(words);
  return *this;
}

std::string Program::wholeText() const {
  return fmt::format("{}{}\nentry compute main @main size {} 1 1\n", kPrelude, text, threads);
}

void expectResults(std::span<const Program> programs, std::span<const VulkanVersion> versions) {
  std::deque<Program> runs;
  std::vector<run::Kernel> kernels;
  for (const Program& original : programs) {
    for (const VulkanVersion version : versions) {
      Program program = original;
      program.name += fmt::format(" for Vulkan 1.{}", static_cast<int>(version) + 1);
      SCOPED_TRACE(program.name);
      program.expected.push_back(kUntouched);
      program.with({0, 0}, std::vector(program.expected.size(), kUntouched));
      const Written written = writeChecked(program.wholeText(), version);
      if (!written.valid) continue;
      const std::string code(reinterpret_cast<const char*>(written.words.data()),
                             written.words.size() * sizeof(uint32_t));
      kernels.push_back({code, reflectionOf(*written.module), &runs.emplace_back(std::move(program)).job});
    }
  }
  std::string unavailable;
  auto program = runs.begin();
  for (const run::Outcome& outcome : run::runSpirv(kernels)) {
    const Program& expected = *program++;
    if (outcome.status == run::Status::Unavailable) {
      unavailable = outcome.message;
    } else if (outcome.status != run::Status::Ran) {
      ADD_FAILURE() << expected.name << ": " << outcome.message;
    } else {
      const Words actual = toWords(outcome.buffers.at({0, 0}));
      const auto [wrong, right] = std::ranges::mismatch(actual, expected.expected);
      EXPECT_TRUE(wrong == actual.end()) << expected.name << ": word " << wrong - actual.begin() << " is " << *wrong
                                         << ", not " << *right;
    }
  }
  if (!unavailable.empty()) GTEST_SKIP() << unavailable;
}

}  // namespace shadeport::test::writer
