#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/control.hpp"

namespace specimen {

/// Reads lines from the process's terminal, with editing, history and completion.
class LineEditor {
 public:
  /// All that may follow `before`, which is the line up to the word at the cursor.
  using Completer = std::function<std::vector<std::string>(std::string_view before)>;

  /// The input ends when `control` stops.
  LineEditor(std::string prompt, Completer completer, Control control);
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;
  ~LineEditor();

  /// Without its end. Nothing at the end of input; Ctrl-C gives the empty line.
  std::optional<std::string> read();

 private:
  struct Session;
  std::unique_ptr<Session> session_;
};

}  // namespace specimen
