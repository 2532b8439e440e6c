#include <fmt/format.h>

#include <algorithm>

#include "run/offload/test_file.h"
#include "run/offload/values.h"

namespace shadeport::run::offload {
namespace {

constexpr uint32_t kHlsl202x = 2022;

/// Flags that change nothing in what Shadeport's translation computes.
constexpr std::string_view kWithoutEffect[] = {"-Gis", "-Zi",    "-Zpc",          "-WX",
                                               "-Od",  "-O0",    "-O1",           "-O2",
                                               "-O3",  "-spirv", "-Qembed_debug", "-fspv-enable-maximal-reconvergence"};

class FlagReader {
 public:
  FlagReader(const Step& step, Options& options) : step_(step), options_(options) {}

  void run() {
    while (next_ < step_.flags.size()) {
      flag_ = step_.flags[next_++];
      if (flag_.starts_with('/')) flag_[0] = '-';
      if (!readSwitch() && !readValue() && !hasNoEffect()) {
        throw FileError(step_.flagsLine, fmt::format("Shadeport has no match for the compiler flag '{}'", flag_),
                        Status::Unavailable);
      }
    }
  }

 private:
  bool hasNoEffect() const {
    return std::ranges::count(kWithoutEffect, flag_) != 0 || flag_.starts_with("-Wno-") ||
           flag_.starts_with("-fspv-target-env=") || flag_.starts_with("-fspv-extension=");
  }

  bool readSwitch() {
    HlslOptions& hlsl = options_.hlsl;
    if (flag_ == "-enable-16bit-types") {
      hlsl.native16BitTypes = true;
    } else if (flag_ == "-Zpr" || flag_ == "-fspv-use-legacy-buffer-matrix-order") {
      hlsl.rowMajorByDefault = true;
    } else if (flag_ == "-fvk-use-dx-layout") {
      hlsl.layout = HlslLayout::Direct3D;
    } else if (flag_ == "-fvk-use-gl-layout") {
      hlsl.layout = HlslLayout::Vulkan;
    } else if (flag_ == "-fvk-use-scalar-layout") {
      hlsl.layout = HlslLayout::Scalar;
    } else {
      return false;
    }
    return true;
  }

  /// What follows the flag's name, in the same word or the next.
  std::string valueAfter(std::string_view name) {
    if (flag_.size() > name.size()) return flag_.substr(name.size());
    if (next_ == step_.flags.size()) throw FileError(step_.flagsLine, fmt::format("'{}' needs a value", flag_));
    return step_.flags[next_++];
  }

  uint32_t number(const std::string& text) const { return parseCount(text, step_.flagsLine); }

  bool readValue() {
    if (flag_.starts_with("-T")) {
      if (!valueAfter("-T").starts_with("cs_"))
        throw FileError(step_.flagsLine, "only compute shaders can be run", Status::Unavailable);
    } else if (flag_.starts_with("-E")) {
      options_.entries = {valueAfter("-E")};
    } else if (flag_.starts_with("-HV")) {
      const std::string version = valueAfter("-HV");
      options_.hlsl.version = version == "202x" ? kHlsl202x : number(version);
    } else if (flag_.starts_with("-D")) {
      const std::string define = valueAfter("-D");
      const size_t equals = define.find('=');
      options_.defines.push_back(
          {define.substr(0, equals), equals == std::string::npos ? "1" : define.substr(equals + 1)});
    } else if (flag_.starts_with("-I")) {
      options_.includeDirectories.push_back(valueAfter("-I"));
    } else if (flag_ == "-fvk-b-shift" || flag_ == "-fvk-s-shift" || flag_ == "-fvk-t-shift" ||
               flag_ == "-fvk-u-shift") {
      RegisterShift& shift = options_.hlsl.shifts.emplace_back(RegisterShift{flag_[5], number(valueAfter(flag_))});
      if (const std::string space = valueAfter(flag_); space != "all") shift.space = number(space);
    } else {
      return false;
    }
    return true;
  }

  const Step& step_;
  Options& options_;
  size_t next_ = 0;
  std::string flag_;
};

}  // namespace

void applyFlags(const Step& step, Options& options) { FlagReader(step, options).run(); }

}  // namespace shadeport::run::offload
