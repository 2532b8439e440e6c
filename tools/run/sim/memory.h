#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "run/arguments.h"
#include "run/sim/guarded_buffer.h"
#include "run/sim/texture.h"

namespace shadeport::run::sim {

/// What a handle stands for.
struct Handled {
  std::optional<Texture> texture;
  std::optional<ShadeportSampler> sampler;
  bool isWritable = false;
};

/// A simulated kernel's arguments, and all that they lead to.
class Memory : public Placement {
 public:
  explicit Memory(const Kernel& kernel);

  uint64_t addressOf(Binding buffer) override;
  uint64_t imageHandle(Binding image, ParameterKind kind, const ImageLayout& layout,
                       const std::optional<Sampler>& sampler) override;
  uint64_t samplerHandle(const Sampler& sampler) override;

  /// Gives the same handle for the same state.
  ShadeportHandle handleOf(const ShadeportSampler& state);
  /// Null for something that is no handle.
  const Handled* find(ShadeportHandle handle) const;
  /// By its position in the reflection.
  const GuardedBuffer& argument(size_t index) const { return *arguments_.at(index); }
  /// Explains a fault at an address in or near a buffer.
  std::optional<std::string> explain(const void* address) const;
  /// Throws a Fault if the kernel wrote next to a buffer.
  Outcome outcome() const;

 private:
  GuardedBuffer& bufferAt(Binding binding);
  ShadeportHandle add(Handled handled);

  const Kernel& kernel_;
  Arena arena_;
  std::deque<GuardedBuffer> blocks_;
  std::map<Binding, GuardedBuffer*> buffers_;
  std::vector<const GuardedBuffer*> arguments_;
  std::deque<Handled> handled_;
};

}  // namespace shadeport::run::sim
