#include "frontend/glsl/glslang_log.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace shadeport::frontend {
namespace {

constexpr size_t kMostMessages = 100;

/// Takes a number and the colon after it from the front of `text`.
std::optional<uint32_t> takeNumber(std::string_view& text) {
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(std::min(static_cast<size_t>(end - text.data()) + 1, text.size()));
  return number;
}

/// glslang writes `'token' : reason`, also when it has no token.
std::string plainMessage(std::string_view text) {
  for (const std::string_view prefix : {" ", "'' : ", " ", "'#include' : "}) {
    if (text.starts_with(prefix)) text.remove_prefix(prefix.size());
  }
  text = text.substr(0, text.rfind(" for header name: "));
  std::string message(text.substr(0, text.find_last_not_of(' ') + 1));
  if (const size_t colon = message.find("' : "); colon != std::string::npos) message.replace(colon, 4, "': ");
  return message;
}

/// Takes `file:line:column:` from the front of a line, if it is there.
Location takePlace(SourceFiles& files, std::string_view& line) {
  const size_t colon = line.find(':');
  std::string_view rest = line.substr(colon + 1);
  const auto number = colon == std::string_view::npos ? std::nullopt : takeNumber(rest);
  if (!number) return {};
  const Location location = {fileNamed(files, line.substr(0, colon)), *number, takeNumber(rest).value_or(0)};
  line = rest;
  return location;
}

/// Reports one line of the form `ERROR: file:line:column: message`. The place or its column may be absent.
void reportLine(const Input& input, std::string_view line) {
  const bool isError = line.starts_with("ERROR: ");
  if (!isError && !line.starts_with("WARNING: ")) return;
  line.remove_prefix(line.find(' ') + 1);
  if (line.ends_with("No code generated.") || line.find("compilation terminated") != std::string_view::npos) return;

  Location location = takePlace(input.files, line);
  std::string message = plainMessage(line);
  // Before version 15 glslang gives no column, but it quotes the token.
  if (location.column == 0 && message.starts_with('\'')) {
    const size_t at = input.files.line(location.file, location.line).find(message.substr(1, message.find("':") - 1));
    if (at != std::string_view::npos) location.column = static_cast<uint32_t>(at) + 1;
  }
  // glslang reports each byte of such a character as a token of its own.
  if (message.ends_with("unexpected token") && static_cast<unsigned char>(message[1]) >= 0x80) {
    message = "this character is not ASCII, which GLSL allows only in comments; is it a no-break space?";
    const std::vector<Diagnostic>& earlier = input.diagnostics.all();
    if (!earlier.empty() && earlier.back().line == location.line && earlier.back().message == message) return;
  }
  if (message.ends_with("SPIR-V 1.4") || message.ends_with("SPIR-V 1.5") || message.ends_with("SPIR-V 1.6")) {
    message += message.ends_with('6') ? "; pass --target-env vulkan1.3" : "; pass --target-env vulkan1.2";
  }
  input.diagnostics.report(isError ? Severity::Error : Severity::Warning, location, std::move(message));
}

}  // namespace

std::string aliasOf(FileId file) { return fmt::format("{}{}", kAliasPrefix, file); }

FileId fileNamed(SourceFiles& files, std::string_view name) {
  std::string_view digits = name.substr(name.starts_with(kAliasPrefix) ? kAliasPrefix.size() : 0);
  const auto number = takeNumber(digits);
  // The preamble is "-1".
  if (!number && !name.empty() && name != "-1") return files.name(std::string(name));
  return name.starts_with(kAliasPrefix) && number < files.count() ? number.value_or(0) : 0;
}

std::string_view takeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

void reportLog(const Input& input, std::string_view log, bool succeeded) {
  for (size_t messages = 0; !log.empty();) {
    const std::string_view line = takeLine(log);
    const bool isFirstError = input.diagnostics.errorCount() == 0 && line.starts_with("ERROR: ");
    if (++messages <= kMostMessages || isFirstError) reportLine(input, line);
    if (messages == kMostMessages + 1) input.diagnostics.note({}, "there are too many messages to show them all");
  }
  if (!succeeded && input.diagnostics.errorCount() == 0) throw CompileError({}, "glslang refused the shader");
}

}  // namespace shadeport::frontend
