#pragma once

#include <stdexcept>
#include <string>

namespace shadeport::run::sim {

/// Something that the real language or hardware forbids.
struct Fault : std::runtime_error {
  explicit Fault(const std::string& message, unsigned line = 0) : std::runtime_error(message), line(line) {}

  unsigned line;  ///< In the kernel's text; zero when unknown.
};

}  // namespace shadeport::run::sim
