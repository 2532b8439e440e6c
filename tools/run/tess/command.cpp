#include "run/tess/command.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <locale>
#include <sstream>

#include "run/stop.h"
#include "run/tess/draw.h"

namespace shadeport::run::tess {
namespace {

std::vector<double> numbersIn(const std::string& path, std::string_view text) {
  std::istringstream lines{std::string(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0))};
  std::vector<double> numbers;
  size_t lineNumber = 0;
  for (std::string line; std::getline(lines, line);) {
    ++lineNumber;
    std::istringstream words(line.substr(0, line.find('#')));
    for (std::string word; words >> word;) {
      std::istringstream digits(word);
      digits.imbue(std::locale::classic());
      if (!(digits >> numbers.emplace_back()) || !digits.eof()) {
        throw Stop(Status::Failed, fmt::format("{}:{}: '{}' is not a number", path, lineNumber, word));
      }
    }
  }
  return numbers;
}

Table readPoints(const std::string& path, const std::string& text, const StageRecord& record, uint32_t patchSize) {
  const std::vector<double> numbers = numbersIn(path, text);
  if (!numbers.empty() && numbers.size() % (size_t{scalarsIn(record)} * patchSize) == 0)
    return tableOf(record, numbers);
  std::vector<std::string> parts;
  for (const Varying& each : record.varyings) parts.push_back(fmt::format("{} for {}", scalarsIn(each), each.name));
  throw Stop(Status::Failed, fmt::format("{}; a patch is {} control points of {} numbers each ({})",
                                         path.empty() ? "pass the input control points with --points FILE"
                                                      : fmt::format("'{}' has {} numbers", path, numbers.size()),
                                         patchSize, scalarsIn(record), fmt::join(parts, ", ")));
}

}  // namespace

DrawResult drawAsRequested(Executor executor, const Job& job, const DrawRequest& request,
                           const std::string& pointsText) {
  const std::vector<Draw> draws = {{job, [&](const StageRecord& record, uint32_t patchSize) {
                                      return readPoints(request.points, pointsText, record, patchSize);
                                    }}};
  const bool needsOriginal = executor != Executor::Hlsl || request.compares;
  const std::vector<Mesh> originals = needsOriginal ? drawOriginals(draws) : std::vector<Mesh>();
  const Mesh mesh = executor == Executor::Vulkan ? originals[0] : drawTranslations(executor, draws, originals)[0];
  if (mesh.status != Status::Ran) return {{mesh.status, mesh.message}};
  if (request.compares) {
    if (originals[0].status != Status::Ran) return {{originals[0].status, originals[0].message}};
    const std::string difference = findDifference(mesh, originals[0]);
    if (!difference.empty()) return {{Status::Failed, "the mesh differs from the original's: " + difference}};
  }
  const uint32_t corners = cornersPerPrimitive(mesh.modes);
  const size_t primitives = mesh.corners.size() / corners;
  const std::string summary =
      fmt::format("{} patch{} gave {} {}{}{}\n", mesh.patches.size(), mesh.patches.size() == 1 ? "" : "es", primitives,
                  std::array{"point", "line", "triangle"}[corners - 1], primitives == 1 ? "" : "s",
                  request.compares ? ", the same as the original's" : "");
  return {{Status::Ran, summary, mesh.buffers}, request.obj.empty() ? "" : toObj(mesh)};
}

}  // namespace shadeport::run::tess
