#include "cli/spellings.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "cli/request.h"
#include "cli/words.h"

namespace shadeport::cli {
namespace {

struct Spelling {
  std::string_view theirs;
  std::string_view ours;
};

/// Those with nothing beside them ask for what happens anyway.
constexpr Spelling kSwitches[] = {
    {"-MD", "--MD"},
    {"-MMD", "--MD"},
    {"-MP", "--MP"},
    {"-O1", "--optimize"},
    {"-O2", "--optimize"},
    {"-O3", "--optimize"},
    {"-Os", "--optimize"},
    {"-P", "--preprocess"},
    {"-WX", "--warn=error"},
    {"-w", "--warn=none"},
    {"-no-warnings", "--warn=none"},
    {"-spirv", "--target=spirv"},
    {"-V", "--target=spirv"},
    {"--hlsl", "--target=hlsl"},
    {"--msl", "--target=msl"},
    {"--msl-ios", "--msl-platform=ios"},
    {"-enable-16bit-types", "--16bit-types"},
    {"-fhlsl-16bit-types", "--16bit-types"},
    {"-Zpr", "--row-major"},
    {"-fvk-use-dx-layout", "--hlsl-layout=d3d"},
    {"-fvk-use-gl-layout", "--hlsl-layout=vulkan"},
    {"-fvk-use-scalar-layout", "--hlsl-layout=scalar"},
    {"-Qstrip_debug", "--strip"},
    {"-Vd", "--no-validate"},
    {"-g0", "--strip"},
    {"-fcolor-diagnostics", "--color=always"},
    {"-fno-color-diagnostics", "--color=never"},
    {"-help", "--help"},
    {"-O0", ""},
    {"-Od", ""},
    {"-g", ""},
    {"-Zi", ""},
    {"-Zpc", ""},
    {"-Qembed_debug", ""},
    {"-nologo", ""},
    {"-fauto-bind-uniforms", ""},
    {"-fauto-map-locations", ""},
};

/// The value follows in the same word, after an optional `=`, or in the next.
constexpr Spelling kValued[] = {
    {"-MF", "MF"},
    {"-MT", "MT"},
    {"-Fo", "output"},
    {"-Fi", "output"},
    {"-Fh", "embed"},
    {"-Vn", "embed-name"},
    {"-Fre", "reflect"},
    {"-HV", "hlsl-version"},
    {"-fshader-stage", "stage"},
    {"-fentry-point", "entry"},
    {"-fspv-target-env", "target-env"},
    {"-fspv-extension", ""},
    {"-fdiagnostics-color", "color"},
};

/// The value is the next word. Without these rows, `-entry` would be `-e ntry`.
constexpr Spelling kSeparate[] = {
    {"-target", "target"},           {"-entry", "entry"},   {"-stage", "stage"}, {"-depfile", "depfile"},
    {"-reflection-json", "reflect"}, {"--colour", "color"},
};

constexpr Spelling kAdvice[] = {
    {"-M", "pass -MD or --depfile FILE, with an output"},
    {"-MM", "pass -MD or --depfile FILE, with an output"},
    {"-mfmt", "for a C array, pass --embed FILE"},
    {"--vn", "for a C array, pass --embed FILE --embed-name NAME"},
    {"-Fc", "for assembly, pass -t spirv-asm -o FILE"},
    {"-Fe", "diagnostics go to standard error; for a file, pass --report FILE"},
    {"-metal", "Shadeport writes Metal source: pass -t msl"},
    {"-profile", "pass -T cs_6_0, or --shader-model 6.0"},
    {"--target-spv", "the version of SPIR-V follows from --target-env vulkan1.1, vulkan1.2 or vulkan1.3"},
    {"-std", "the version of GLSL comes from the source's #version"},
    {"-fvk-bind-register", "pass --slot spirv:NAME=BINDING:SET"},
    {"--msl-decoration-binding", "pass --slot msl:NAME=N or --slot-shift msl:buffer=N"},
};

constexpr Spelling kStages[] = {
    {"compute", "comp"}, {"tesscontrol", "tesc"}, {"tesseval", "tese"}, {"hull", "tesc"},
    {"domain", "tese"},  {"cs", "comp"},          {"hs", "tesc"},       {"ds", "tese"},
};

template <size_t Count>
const Spelling* findIn(const Spelling (&table)[Count], std::string_view theirs) {
  const Spelling* found = std::find_if(table, table + Count, [&](const Spelling& row) { return row.theirs == theirs; });
  return found == table + Count ? nullptr : found;
}

/// An entry point or a macro cannot hold what a flag or a file name does.
bool isName(std::string_view word) { return !word.empty() && word.find_first_of("-./\\") == std::string_view::npos; }

bool exists(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

/// dxc takes `/Fo` for `-Fo`. A path that starts alike has another slash, or exists.
bool isSlashFlag(const std::string& word) {
  if (!word.starts_with('/') || exists(word)) return false;
  const std::string dashed = '-' + word.substr(1);
  const auto starts = [&](std::string_view flag) {
    return dashed.starts_with(flag) && dashed.find('/') == std::string::npos;
  };
  return findIn(kSwitches, dashed) != nullptr || std::ranges::any_of(kValued, starts, &Spelling::theirs) ||
         starts("-T") || starts("-E") || starts("-D") || starts("-I") || starts("-fvk-");
}

class Rewriter {
 public:
  Rewriter(const std::vector<std::string>& arguments, const std::vector<Flag>& flags)
      : arguments_(arguments), flags_(flags) {}

  std::vector<std::string> run() {
    while (next_ < arguments_.size() && arguments_[next_] != "--") {
      word_ = arguments_[next_++];
      if (isSlashFlag(word_)) word_[0] = '-';
      if (word_.size() < 2 || word_[0] != '-') {
        rewritten_.push_back(word_);
      } else if (!takeFromTables() && !takeSpecial()) {
        takeOwn();
      }
    }
    // glslc -c writes a.comp.spv into the working folder.
    if (compilesOnly_ && !hasOutput_) rewritten_.insert(rewritten_.end(), {"--output", "."});
    rewritten_.insert(rewritten_.end(), arguments_.begin() + static_cast<ptrdiff_t>(next_), arguments_.end());
    return rewritten_;
  }

 private:
  std::string peek() const { return next_ < arguments_.size() ? arguments_[next_] : ""; }

  std::string takeNext() {
    if (next_ == arguments_.size()) throw UsageError(fmt::format("'{}' needs a value", word_));
    return arguments_[next_++];
  }

  std::string valueAfter(std::string_view flag) {
    if (word_.size() == flag.size()) return takeNext();
    return word_.substr(flag.size() + (word_[flag.size()] == '=' ? 1 : 0));
  }

  const Flag& flagNamed(std::string_view name) const {
    const auto found = std::ranges::find(flags_, name, &Flag::name);
    if (found != flags_.end()) return *found;
    std::vector<std::string> names;
    for (const Flag& flag : flags_) names.push_back(flag.name);
    throw UsageError(fmt::format("this command has no option '{}'{}", word_, suggestion(name, names, "--")));
  }

  void emit(std::string_view name, std::string value) {
    const Spelling* stage = name == "stage" ? findIn(kStages, value) : nullptr;
    if (stage != nullptr) value = stage->ours;
    if (name == "target-env" && (value == "vulkan" || value == "vulkan1.0" || value.starts_with("opengl"))) {
      throw UsageError(fmt::format("'{}' is not supported; the oldest is --target-env vulkan1.1", value));
    }
    if (name == "target" && (value == "dxil" || value == "metallib" || value == "ptx")) {
      throw UsageError(fmt::format("Shadeport writes source for {}: pass -t hlsl, msl or cuda", value));
    }
    hasOutput_ |= name == "output";
    rewritten_.insert(rewritten_.end(), {"--" + flagNamed(name).name, value});
  }

  bool takeFromTables() {
    if (const Spelling* advice = findIn(kAdvice, word_.substr(0, word_.find('=')))) {
      throw UsageError(fmt::format("'{}': {}", word_, advice->ours));
    }
    if (const Spelling* row = findIn(kSwitches, word_)) {
      if (row->ours.empty()) return true;
      flagNamed(row->ours.substr(2, row->ours.find('=') - 2));
      rewritten_.emplace_back(row->ours);
      return true;
    }
    const Spelling* row = findIn(kSeparate, word_);
    for (const Spelling& valued : kValued) {
      if (word_.starts_with(valued.theirs)) row = &valued;
    }
    if (row == nullptr) return false;
    const std::string value = valueAfter(row->theirs);
    if (!row->ours.empty()) emit(row->ours, value);
    return true;
  }

  /// The flags that mean different things to different compilers, and those that take more than a row.
  bool takeSpecial() {
    if (word_.starts_with("-T")) {
      takeProfile(valueAfter("-T"));
    } else if (word_.starts_with("-E")) {
      if (word_ == "-E" && (!isName(peek()) || exists(peek()))) {
        throw UsageError("'-E' names the entry point, as in dxc; to preprocess, pass --preprocess");
      }
      emit("entry", valueAfter("-E"));
    } else if (word_ == "-S" && !isName(peek())) {
      throw UsageError("'-S' names the stage, as in glslang; for assembly, pass -t spirv-asm");
    } else if (word_ == "-D" && !isName(peek().substr(0, peek().find_first_of("=("))) && !peek().starts_with('=')) {
      throw UsageError("'-D' defines a macro; to read HLSL, pass -x hlsl");
    } else if (word_.size() == 12 && word_.starts_with("-fvk-") && word_.ends_with("-shift")) {
      const std::string amount = takeNext();
      const std::string space = takeNext();
      emit("shift", fmt::format("{}={}{}", word_[5], amount, space == "all" ? "" : ":" + space));
    } else if (word_ == "-c") {
      emit("target", "spirv");
      compilesOnly_ = std::ranges::count(flags_, "preprocess", &Flag::name) > 0;
    } else if (word_.size() > 2 && word_.starts_with("-O")) {
      throw UsageError(fmt::format("'{}': the optimiser has no levels; pass -O, or leave it out", word_));
    } else {
      return false;
    }
    return true;
  }

  void takeProfile(const std::string& profile) {
    const size_t split = profile.find('_');
    const std::string kind = profile.substr(0, split);
    if (split == std::string::npos) {
      throw UsageError("'-T' takes a profile, as in dxc's -T cs_6_0; for a stage pass -S, and for a target -t");
    }
    if (kind != "lib" && findIn(kStages, kind) == nullptr) {
      throw UsageError(fmt::format("the stage of '-T {}' is not supported; cs, hs, ds and lib are", profile));
    }
    if (kind == "lib") {
      rewritten_.emplace_back("--all-entries");
    } else {
      emit("stage", kind);
    }
    if (!profile.ends_with("_x")) emit("shader-model", profile.substr(split + 1));
  }

  /// Passes one of our own flags on with its value, which must not be taken for a flag.
  void takeOwn() {
    const bool isLong = word_.starts_with("--");
    const size_t length = isLong ? std::min(word_.find('='), word_.size()) : 2;
    const auto byLetter = isLong ? flags_.end() : std::ranges::find(flags_, word_.substr(1, 1), &Flag::letter);
    if (!isLong && byLetter == flags_.end()) {
      const std::string name = word_.substr(1, word_.find('=') - 1);
      throw UsageError(fmt::format("'{}' needs two dashes: --{}", word_, flagNamed(name).name));
    }
    const Flag& flag = isLong ? flagNamed(word_.substr(2, length - 2)) : *byLetter;
    if (flag.valueName.empty()) {
      rewritten_.push_back(word_);
    } else {
      emit(flag.name, word_.size() == length ? takeNext() : word_.substr(length + (isLong ? 1 : 0)));
    }
  }

  const std::vector<std::string>& arguments_;
  const std::vector<Flag>& flags_;
  std::vector<std::string> rewritten_;
  size_t next_ = 0;
  std::string word_;
  bool compilesOnly_ = false;
  bool hasOutput_ = false;
};

}  // namespace

std::vector<std::string> inOwnSpelling(const std::vector<std::string>& arguments, const std::vector<Flag>& flags) {
  return Rewriter(arguments, flags).run();
}

}  // namespace shadeport::cli
