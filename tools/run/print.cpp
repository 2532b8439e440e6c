#include "run/print.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>
#include <span>

namespace shadeport::run {
namespace {

constexpr uint32_t kHeaderWords = 2;
constexpr uint32_t kRecordWords = 3;

/// Removes the characters of `set` from the start of the text, and gives them.
std::string_view takeAll(std::string_view& text, std::string_view set) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(set));
  text.remove_prefix(taken.size());
  return taken;
}

/// Reads what follows a percent sign.
Conversion takeConversion(std::string_view& text) {
  Conversion conversion;
  conversion.flags = takeAll(text, "-+ #.0123456789");
  if (text.size() > 1 && text[0] == 'v' && text[1] >= '2' && text[1] <= '4') {
    conversion.components = text[1] - '0';
    text.remove_prefix(2);
  }
  conversion.isLong = takeAll(text, "hl").starts_with('l');
  if (text.empty()) return conversion;
  conversion.letter = text[0];
  // Vulkan's layers also spell an unsigned long this way round.
  const bool endsInLong = text.starts_with("ul");
  conversion.isLong |= endsInLong;
  text.remove_prefix(endsInLong ? 2 : 1);
  return conversion;
}

template <typename Value>
std::string printOne(const std::string& format, Value value) {
  std::array<char, 512> text{};
  std::snprintf(text.data(), text.size(), format.c_str(), value);
  return text.data();
}

std::string spell(const Conversion& conversion, uint64_t bits) {
  const std::string start = "%" + std::string(conversion.flags);
  if (conversion.isReal()) return printOne(start + conversion.letter, std::bit_cast<double>(bits));
  if (conversion.letter == 'c') return printOne(start + 'c', static_cast<int>(bits));
  if (conversion.isLong) return printOne(start + "ll" + conversion.letter, static_cast<unsigned long long>(bits));
  return printOne(start + conversion.letter, static_cast<unsigned>(bits));
}

std::string formatRecord(std::string_view format, uint32_t wideArguments, std::span<const uint32_t> words) {
  size_t used = 0;
  const auto nextWord = [&] { return used < words.size() ? words[used++] : 0; };
  return formatText(format, [&](const Conversion& conversion) -> uint64_t {
    const uint32_t low = nextWord();
    if (conversion.argument < 32 && (wideArguments >> conversion.argument & 1U) != 0)
      return low | uint64_t{nextWord()} << 32;
    if (conversion.isReal()) return std::bit_cast<uint64_t>(double{std::bit_cast<float>(low)});
    return conversion.letter == 'd' || conversion.letter == 'i' ? int64_t{static_cast<int32_t>(low)} : low;
  });
}

}  // namespace

bool Conversion::isReal() const { return std::string_view("aAeEfFgG").find(letter) != std::string_view::npos; }

std::string formatText(std::string_view format, const std::function<uint64_t(const Conversion&)>& nextComponent) {
  std::string text;
  unsigned arguments = 0;
  for (size_t at = 0; (at = format.find('%')) != std::string_view::npos;) {
    text += format.substr(0, at);
    const std::string_view whole = format.substr(at);
    format = whole.substr(1);
    Conversion conversion = takeConversion(format);
    if (!conversion.isReal() && std::string_view("cdiouxX").find(conversion.letter) == std::string_view::npos) {
      text += conversion.letter == '%' ? "%" : whole.substr(0, whole.size() - format.size());
      continue;
    }
    conversion.argument = arguments++;
    for (int component = 0; component < conversion.components; ++component)
      text += (component == 0 ? "" : ", ") + spell(conversion, nextComponent(conversion));
  }
  return text.append(format);
}

Bytes emptyPrintBuffer() {
  const std::array<uint32_t, kHeaderWords> header = {0, kPrintBufferBytes / sizeof(uint32_t) - kHeaderWords};
  Bytes bytes(kPrintBufferBytes);
  std::memcpy(bytes.data(), header.data(), sizeof header);
  return bytes;
}

std::string readPrintBuffer(const Bytes& buffer, const std::vector<std::string>& formats) {
  std::vector<uint32_t> words(buffer.size() / sizeof(uint32_t));
  std::memcpy(words.data(), buffer.data(), words.size() * sizeof(uint32_t));
  std::span<const uint32_t> rest = std::span(words).subspan(kHeaderWords);
  std::string text;
  while (!rest.empty() && rest[0] >= kRecordWords && rest[0] <= rest.size() && rest[1] < formats.size()) {
    text += formatRecord(formats[rest[1]], rest[2], rest.subspan(kRecordWords, rest[0] - kRecordWords));
    rest = rest.subspan(rest[0]);
  }
  return words[0] <= words[1] ? text : text + kPrintOverflow;
}

}  // namespace shadeport::run
