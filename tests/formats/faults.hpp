#pragma once

#include <doctest/doctest.h>

#include <functional>
#include <initializer_list>
#include <string>

#include "base/system/stack.hpp"
#include "support/inputs.hpp"

namespace specimen {

/// "line:column: message (hint)", one a line.
inline std::string summaryOf(const std::vector<Diagnostic>& diagnostics) {
  std::string summary;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (!summary.empty()) summary += '\n';
    if (diagnostic.span) {
      const Position position = positionOf(diagnostic.span);
      summary += std::to_string(position.line) + ":" + std::to_string(position.column) + ": ";
    }
    summary += diagnostic.message + (diagnostic.hint.empty() ? "" : " (" + diagnostic.hint + ")");
  }
  return summary;
}

/// The summary of the errors that reading gives, or "".
inline std::string faultsOf(const std::function<void()>& read) {
  try {
    runOnDeepStack(read);
  } catch (const InputError& error) {
    return summaryOf(error.diagnostics());
  }
  return "";
}

struct Faulty {
  std::string text;
  std::string error;  ///< A part of the summary.
};

/// Each text gives exactly one error, the stated one.
inline void checkFaults(const std::function<void(const std::string&)>& read, std::initializer_list<Faulty> cases) {
  for (const Faulty& faulty : cases) {
    const std::string found = faultsOf([&] { read(faulty.text); });
    INFO(faulty.text.substr(0, 200), "\n  gave: ", found, "\n  not:  ", faulty.error);
    CHECK((found.find(faulty.error) != std::string::npos && found.find('\n') == std::string::npos));
  }
}

inline std::string repeated(const std::string& text, std::size_t count) {
  std::string all;
  for (std::size_t i = 0; i < count; ++i) all += text;
  return all;
}

}  // namespace specimen
