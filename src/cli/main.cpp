#include <algorithm>
#include <atomic>
#include <iostream>
#include <thread>

#include "cli/output_plan.h"
#include "cli/request.h"
#include "shadeport/shadeport.h"

namespace shadeport::cli {
namespace {

std::vector<Result> compileAll(const Request& request) {
  std::vector<Result> results(request.inputs.size());
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = next++; i < results.size(); i = next++) results[i] = compile({request.inputs[i]}, request.options);
  };
  const size_t workers =
      std::min<size_t>(request.jobs != 0 ? request.jobs : std::thread::hardware_concurrency(), results.size());
  std::vector<std::thread> threads;
  while (threads.size() + 1 < workers) threads.emplace_back(work);
  work();
  for (std::thread& thread : threads) thread.join();
  return results;
}

ExitStatus run(std::vector<std::string> arguments) {
  std::optional<Request> request = parseCommandLine(std::move(arguments));
  if (!request) return kDone;
  settleTargets(*request);
  const std::vector<Result> results = compileAll(*request);
  for (const Result& result : results) {
    std::cerr << result.irDump;
    for (const Diagnostic& diagnostic : result.diagnostics) std::cerr << toText(diagnostic);
  }
  writeFiles(planOutputs(*request, results));
  return std::ranges::all_of(results, &Result::ok) ? kDone : kRefused;
}

}  // namespace
}  // namespace shadeport::cli

int main(int argc, char** argv) {
  using namespace shadeport::cli;
  try {
    return run({argv + 1, argv + argc});
  } catch (const UsageError& error) {
    std::cerr << "shadeport: error: " << error.what() << "\nSee shadeport --help.\n";
    return kWrongUsage;
  } catch (const std::exception& error) {
    std::cerr << "shadeport: error: " << error.what() << "\n";
    return kRefused;
  }
}
