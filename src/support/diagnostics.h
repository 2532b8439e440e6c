#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "shadeport/diagnostic.h"
#include "support/source_files.h"

namespace shadeport {

/// A second place that explains an error.
struct Note {
  Location location;
  std::string message;
};

/// Refuses the input. The driver turns it into a diagnostic.
class CompileError : public std::runtime_error {
 public:
  CompileError(Location location, const std::string& message, std::optional<Note> note = {})
      : std::runtime_error(message), location_(location), note_(std::move(note)) {}
  Location location() const { return location_; }
  const std::optional<Note>& note() const { return note_; }

 private:
  Location location_;
  std::optional<Note> note_;
};

/// A fault in Shadeport, never in the input.
class InternalError : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

/// Collects the messages of stages that go on after an error.
class Diagnostics {
 public:
  explicit Diagnostics(const SourceFiles& files) : files_(files) {}

  void report(Severity severity, Location location, std::string message, std::string_view rule = {});
  void error(Location location, std::string message) { report(Severity::Error, location, std::move(message)); }
  void warning(Location location, std::string message, std::string_view rule = {}) {
    report(Severity::Warning, location, std::move(message), rule);
  }
  void note(Location location, std::string message) { report(Severity::Note, location, std::move(message)); }

  uint32_t errorCount() const { return errorCount_; }
  const std::vector<Diagnostic>& all() const { return all_; }

 private:
  const SourceFiles& files_;
  std::vector<Diagnostic> all_;
  uint32_t errorCount_ = 0;
};

}  // namespace shadeport
