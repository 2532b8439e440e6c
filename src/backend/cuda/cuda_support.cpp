#include "backend/cuda/cuda_support.h"

#include <fmt/format.h>

#include "support/text.h"

namespace shadeport::backend {
namespace {

struct Alias {
  std::string_view name;
  std::string_view type;
};

// Named after CUDA's vectors. <stdint.h>'s names would clash with the headers that nvcc includes.
constexpr std::array<Alias, 6> kAliases = {{{"uint", "unsigned int"},
                                            {"schar", "signed char"},
                                            {"uchar", "unsigned char"},
                                            {"ushort", "unsigned short"},
                                            {"longlong", "long long"},
                                            {"ulonglong", "unsigned long long"}}};

bool hasWord(std::string_view text, std::string_view word) {
  const auto continues = [&](size_t at) { return at < text.size() && isIdentifierCharacter(text[at]); };
  for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    if (!continues(at - 1) && !continues(at + word.size())) return true;
  }
  return false;
}

}  // namespace

const Snippet kBitCast = {R"(template <typename To, typename From>
static __device__ To bit_cast(From from) {
    To to;
    memcpy(&to, &from, sizeof(To));
    return to;
})"};

const Snippet kFloatToHalf = {R"(static __device__ ushort float_to_half_bits(float x) {
    ushort bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
    return bits;
})"};

const Snippet kHalfToFloat = {R"(static __device__ float half_bits_to_float(ushort bits) {
    float x;
    asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
    return x;
})"};

void CudaSupport::add(const std::string& text) {
  if (std::ranges::count(definitions_, text) > 0) return;
  noteTypesIn(text);
  definitions_.push_back(text);
}

void CudaSupport::add(const Snippet& snippet) {
  for (const Snippet* needed : snippet.needs) {
    if (needed != nullptr) add(*needed);
  }
  add(std::string(snippet.text));
}

void CudaSupport::noteTypesIn(std::string_view text) {
  for (size_t i = 1; i < kAliases.size(); ++i) {
    if (!aliases_.contains(i) && hasWord(text, kAliases[i].name)) aliases_.insert(i);
  }
}

std::string CudaSupport::text() const {
  std::string text;
  for (const size_t i : aliases_) text += fmt::format("using {} = {};\n", kAliases[i].name, kAliases[i].type);
  bool followsLine = false;
  for (const std::string& definition : definitions_) {
    const bool isLine = definition.find('\n') == std::string::npos;
    text += (isLine && followsLine ? "" : "\n") + definition + "\n";
    followsLine = isLine;
  }
  return text;
}

}  // namespace shadeport::backend
