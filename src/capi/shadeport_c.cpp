#include "shadeport/shadeport_c.h"

#include <deque>
#include <memory>

#include "cli/compile_flags.h"
#include "shadeport/shadeport.h"

struct shadeport_include {
  const shadeport::IncludeRequest& request;
  std::optional<shadeport::IncludedFile> file;
};

struct shadeport_result {
  shadeport::Result result;
  std::string messages;
  std::deque<std::string> reflections;
  std::vector<shadeport_output> outputs;
  std::vector<shadeport_diagnostic> diagnostics;
};

namespace shadeport {
namespace {

Result compileWith(const Source& source, const std::vector<std::string>& arguments, IncludeCallback findIncludes) {
  Options options;
  try {
    options = cli::FlagParser().parse(arguments);
  } catch (const std::runtime_error& error) {
    return {.diagnostics = {{.file = source.path, .message = error.what()}}};
  }
  options.includeCallback = std::move(findIncludes);
  return compile(source, options);
}

IncludeCallback adapt(shadeport_include_callback callback, void* userData) {
  if (callback == nullptr) return {};
  return [=](const IncludeRequest& request) {
    shadeport_include include{request};
    callback(userData, request.name.c_str(), request.includer.c_str(), request.angled ? 1 : 0, &include);
    return include.file;
  };
}

void makeViews(shadeport_result& held) {
  constexpr const char* kSeverities[] = {"note", "warning", "error"};
  for (const Output& output : held.result.outputs) {
    const std::string& json = held.reflections.emplace_back(toJson(output.reflections));
    held.outputs.push_back({toString(output.target).data(), output.code.c_str(), output.code.size(), json.c_str()});
  }
  for (const Diagnostic& each : held.result.diagnostics) {
    held.messages += toText(each);
    held.diagnostics.push_back({kSeverities[static_cast<size_t>(each.severity)], each.file.c_str(), each.line,
                                each.column, each.message.c_str(), each.rule.c_str()});
  }
}

template <typename Item>
const Item* itemAt(const std::vector<Item>& items, size_t index) {
  return index < items.size() ? &items[index] : nullptr;
}

}  // namespace
}  // namespace shadeport

// No exception may pass through the caller's frames, so an answer that cannot be given is no answer.

void shadeport_include_provide(shadeport_include* include, const char* path, const void* content, size_t size) try {
  include->file = {path, std::string(static_cast<const char*>(content), size)};
} catch (const std::exception&) {
  include->file.reset();
}

void shadeport_include_from_disk(shadeport_include* include) try {
  include->file = shadeport::findInclude(include->request);
} catch (const std::exception&) {
  include->file.reset();
}

shadeport_result* shadeport_compile(const char* path, const void* content, size_t size, const char* const* arguments,
                                    size_t argument_count, shadeport_include_callback callback, void* user_data) try {
  shadeport::Source source{path != nullptr ? path : "shader"};
  if (content != nullptr) source.content.emplace(static_cast<const char*>(content), size);
  auto held = std::make_unique<shadeport_result>();
  held->result =
      shadeport::compileWith(source, {arguments, arguments + argument_count}, shadeport::adapt(callback, user_data));
  shadeport::makeViews(*held);
  return held.release();
} catch (const std::exception&) {
  return nullptr;
}

void shadeport_result_free(shadeport_result* result) { delete result; }

int shadeport_result_ok(const shadeport_result* result) { return result->result.ok() ? 1 : 0; }

const char* shadeport_result_messages(const shadeport_result* result) { return result->messages.c_str(); }

const shadeport_output* shadeport_result_output(const shadeport_result* result, size_t index) {
  return shadeport::itemAt(result->outputs, index);
}

const shadeport_diagnostic* shadeport_result_diagnostic(const shadeport_result* result, size_t index) {
  return shadeport::itemAt(result->diagnostics, index);
}

const char* shadeport_result_dependency(const shadeport_result* result, size_t index) {
  const std::string* path = shadeport::itemAt(result->result.dependencies, index);
  return path != nullptr ? path->c_str() : nullptr;
}

const char* shadeport_version() { return shadeport::version().data(); }
