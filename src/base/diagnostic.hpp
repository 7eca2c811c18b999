#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"

namespace specimen {

enum class Severity { Error, Warning };

struct Diagnostic {
  Severity severity = Severity::Error;
  Span span;
  std::string message;
  std::string hint;  ///< What to do about it, such as "did you mean 'title'?". May be empty.
};

/// Two lines, without a final line end: the source line on which the span begins, and a caret under the span.
std::string excerptOf(Span span);

/// "file:line:column: error: message", then the source line, a caret and the hint, without a final line end.
std::string render(const Diagnostic& diagnostic);
/// The first limits::shownDiagnostics of them, and how many more there are.
std::string render(std::span<const Diagnostic> diagnostics);

/// "did you mean 'x'?" for the candidate nearest to `name`, or "" if none is near.
std::string suggestName(std::string_view name, std::span<const std::string> candidates);

/// The user's input is wrong. `what()` is the rendered diagnostics.
class InputError : public std::runtime_error {
 public:
  explicit InputError(std::vector<Diagnostic> diagnostics);
  InputError(Span span, std::string message, std::string hint = {});

  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

 private:
  std::vector<Diagnostic> diagnostics_;
};

/// The input is sound, but the answer lies past one of the limits in limits.hpp.
class LimitReached : public std::runtime_error {
 public:
  explicit LimitReached(const std::string& message, Span span = {}) : std::runtime_error(message), span_(span) {}

  Span span() const { return span_; }

 private:
  Span span_;
};

/// Specimen contradicts itself. Never the user's fault.
class InternalError : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

}  // namespace specimen
