#pragma once

#include <spirv-tools/libspirv.hpp>
#include <string>
#include <string_view>

#include "spirv/binary.h"

// What the callers of SPIRV-Tools share.
namespace shadeport::spirv {

/// The first error that SPIRV-Tools reports.
struct FirstError {
  static constexpr size_t kMostBytes = 1000;

  std::string message;
  spv_position_t position{};

  spvtools::MessageConsumer consumer() {
    return [this](spv_message_level_t level, const char*, const spv_position_t& at, const char* text) {
      if (level > SPV_MSG_ERROR || !message.empty()) return;
      // The validator puts the instruction on a line of its own.
      for (const char c : std::string_view(text)) {
        const bool isSpace = c == '\n' || c == ' ';
        if (!isSpace || !message.ends_with(' ')) message += isSpace ? ' ' : c;
      }
      if (message.ends_with(' ')) message.pop_back();
      // After a stray quote, the assembler quotes the rest of the file.
      if (message.size() > kMostBytes) message.replace(kMostBytes, std::string::npos, "...");
      position = at;
    };
  }
};

inline spv_target_env environmentOf(WordSpan words) {
  const uint32_t minor = words[1] >> 8 & 0xFF;
  if (minor <= 3) return SPV_ENV_VULKAN_1_1;
  return minor <= 5 ? SPV_ENV_VULKAN_1_2 : SPV_ENV_VULKAN_1_3;
}

/// Naming the ids takes as long as all the checks, and only a message needs it.
bool isValid(WordSpan words, bool scalarLayout, FirstError& error, bool withNames = false);

}  // namespace shadeport::spirv
