#include "cli/request.h"

#include <iostream>

#include "cli/compile_flags.h"
#include "cli/flag_helpers.h"
#include "shadeport/shadeport.h"

namespace shadeport::cli {
namespace {

constexpr const char* kDescription = R"(Translates GLSL, HLSL and SPIR-V shaders to SPIR-V, HLSL, MSL and CUDA.

Usage:
  shadeport [compile] INPUT... [-t TARGETS] [-o FILE|DIR] [options]
  shadeport check INPUT... [-t TARGETS] [options]   report errors, write nothing
  shadeport reflect INPUT [-t TARGET] [options]     print the reflection as JSON
)";

constexpr const char* kExamples = R"(
Examples:
  shadeport blur.comp -t msl                        print Metal source
  shadeport blur.hlsl -o blur.cu --reflect blur.json
  shadeport *.comp -t spirv,hlsl,msl,cuda -o out    out/blur.comp.spv, .hlsl, .metal, .cu
  shadeport check *.comp -t hlsl,msl,cuda

Exit status: 0 done, 1 a shader was refused or a file could not be written, 2 wrong usage.
To run a shader, see shadeport-run --help.
)";

/// Lists the options alone; the usage and the examples keep their own line breaks.
class HelpFormatter : public CLI::Formatter {
 public:
  std::string make_help(const CLI::App* app, std::string /*name*/, CLI::AppFormatMode mode) const override {
    return kDescription + make_groups(app, mode) + kExamples;
  }
};

Command takeCommand(std::vector<std::string>& arguments) {
  constexpr std::array kNames = {"compile", "check", "reflect"};
  const auto* found = std::find(kNames.begin(), kNames.end(), arguments[0]);
  if (found == kNames.end()) return Command::Compile;
  arguments.erase(arguments.begin());
  return static_cast<Command>(found - kNames.begin());
}

void addOutputFlags(CLI::App& app, Request& request) {
  const char* const group = "Output";
  const auto addTarget = [&](size_t index) {
    std::vector<Target>& targets = request.options.targets;
    const auto target = static_cast<Target>(index);
    if (std::find(targets.begin(), targets.end(), target) == targets.end()) targets.push_back(target);
  };
  addChoice(app, "-t,--target", {"spirv", "spirv-asm", "hlsl", "msl", "cuda"}, addTarget,
            "One or several, with commas; from the extension of -o if absent")
      ->delimiter(',')
      ->group(group);
  app.add_option("-j,--jobs", request.jobs, "Inputs to work on at once (default: all cores)")
      ->type_name("N")
      ->group(group);
  if (request.command == Command::Check) return;
  app.add_option("-o,--output", request.output, "A file, or a folder for several outputs; standard output if absent")
      ->type_name("FILE|DIR")
      ->group(group);
  if (request.command == Command::Reflect) return;
  app.add_option("--reflect", request.reflectionFile, "Also write the reflection as JSON")
      ->type_name("FILE")
      ->group(group);
  app.add_option("--depfile,--MF", request.depfile, "Also write Make-style dependencies (or -MF)")
      ->type_name("FILE")
      ->group(group);
  app.add_flag("--MD", request.wantsDepfile, "The same, as OUTPUT.d (or -MD)")->group(group);
  app.add_option("--MT", request.depfileTarget, "The rule's target in the dependencies (or -MT)")
      ->type_name("NAME")
      ->group(group);
}

/// Takes the spellings of C compilers, in which CLI11 would see several one-letter flags.
std::string fromCompilerSpelling(const std::string& argument) {
  if (argument == "-MD" || argument == "-MMD") return "--MD";
  if (argument.starts_with("-MF") || argument.starts_with("-MT"))
    return "-" + argument.substr(0, 3) + (argument.size() > 3 ? "=" + argument.substr(3) : "");
  if (argument.size() > 2 && argument.starts_with("-O"))
    throw UsageError("'" + argument + "': the optimiser has no levels; pass -O, or leave it out");
  return argument;
}

}  // namespace

std::optional<Request> parseCommandLine(std::vector<std::string> arguments) {
  if (arguments.empty()) throw UsageError("no input file");
  Request request{.command = takeCommand(arguments)};
  CLI::App app;
  app.formatter(std::make_shared<HelpFormatter>());
  app.set_version_flag("--version", "shadeport " + std::string(version()));
  app.add_option("INPUT", request.inputs);
  addOutputFlags(app, request);
  addCompileFlags(app, request.options);

  std::ranges::transform(arguments, arguments.begin(), fromCompilerSpelling);
  std::reverse(arguments.begin(), arguments.end());
  try {
    app.parse(arguments);
  } catch (const CLI::Success& helpOrVersion) {
    app.exit(helpOrVersion);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  if (request.inputs.empty()) throw UsageError("no input file");
  if (!request.depfileTarget.empty() && !request.wantsDepfile && request.depfile.empty())
    throw UsageError("-MT needs -MD or --depfile");
  return request;
}

}  // namespace shadeport::cli
