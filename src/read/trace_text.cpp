#include "read/trace_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/diagnostic.hpp"
#include "read/script_lines.hpp"
#include "read/syntax.hpp"

namespace specimen {
namespace {

/// The rest of a line after so many bytes, without the blanks before it.
Span restOfLine(Span line, std::size_t skipped) {
  const std::string_view text = textOf(line);
  line.begin += static_cast<std::uint32_t>(std::min(text.find_first_not_of(" \t", skipped), text.size()));
  return line;
}

/// For the lines that hold only names, in which `--` can be nothing but a comment.
Span withoutComment(Span line) {
  const std::string_view text = textOf(line);
  line.end = line.begin + static_cast<std::uint32_t>(text.substr(0, text.find("--")).find_last_not_of(" \t") + 1);
  return line;
}

class TraceSplitter {
 public:
  explicit TraceSplitter(const SourceFile& file) : trace_{&file} {}

  TraceText split() && {
    bool isFirst = true;
    for (Span rest = wholeOf(*trace_.file); rest.begin < rest.end;) {
      const std::uint32_t lineStart = rest.begin;
      const Span line = takeLine(rest);
      if (line.begin == line.end) continue;
      if (textOf(line).starts_with("--")) {
        if (line.begin == lineStart) notes_.emplace_back(textOf(restOfLine(line, 2)));
      } else if (std::exchange(isFirst, false)) {
        readHeader(line);
      } else if (line.begin > lineStart) {
        extendState(line);
      } else {
        readKeyword(line);
      }
    }
    if (isFirst) readHeader({trace_.file});
    trace_.fireableAtEnd = fireable_;
    std::ranges::move(notes_, std::back_inserter(trace_.notes));
    return std::move(trace_);
  }

 private:
  static void readHeader(Span line) {
    if (!textOf(line).starts_with(traceMark)) {
      throw InputError(line, "this is not a trace",
                       fmt::format("a trace begins with '{} {}'", traceMark, traceVersion));
    }
    const Span version = withoutComment(restOfLine(line, traceMark.size()));
    if (textOf(version) == std::to_string(traceVersion)) return;
    throw InputError(version,
                     fmt::format("this Specimen reads traces of version {}, not '{}'", traceVersion, textOf(version)));
  }

  void extendState(Span line) {
    if (state_ == nullptr) {
      throw InputError(line, "an indented line must follow 'start', or a 'fire' that has no 'violates'",
                       "only the lines of a state are indented");
    }
    *state_ = {line.file, state_->begin < state_->end ? state_->begin : line.begin, line.end};
  }

  void readKeyword(Span line) {
    const std::string_view word = textOf(line).substr(0, textOf(line).find_first_of(" \t"));
    const Span rest = restOfLine(line, word.size());
    if (word == "start") return readStart(line, rest);
    if (word == "returns" || word == "violates") return readOutcome(line, word == "violates", rest);
    if (word == "fireable") {
      if (fireable_) throw InputError(line, "'fireable' is stated twice for this state");
      fireable_ = withoutComment(rest);
      state_ = nullptr;
    } else if (word == "fire") {
      trace_.steps.push_back(
          {.fireable = std::exchange(fireable_, {}), .call = rest, .notes = std::exchange(notes_, {})});
      state_ = &trace_.steps.back().changes;
    } else {
      throw InputError(line, "expected 'start', 'fireable', 'fire', 'returns' or 'violates'",
                       "the lines of a state are indented");
    }
  }

  void readStart(Span line, Span rest) {
    if (trace_.start || fireable_ || !trace_.steps.empty())
      throw InputError(line, "'start' comes once, before all steps");
    trace_.start = withoutComment(rest);
    if (!textOf(trace_.start).empty())
      throw InputError(rest, "the starting state goes on indented lines below 'start'");
    trace_.notes = std::exchange(notes_, {});
    state_ = &trace_.start;
  }

  void readOutcome(Span line, bool isViolation, Span rest) {
    TraceText::Step* step = trace_.steps.empty() ? nullptr : &trace_.steps.back();
    if (step == nullptr || state_ != &step->changes || step->changes || step->result) {
      throw InputError(line, "one 'returns' or 'violates' may stand right after a 'fire', and nowhere else");
    }
    if (!isViolation) {
      step->result = rest;
      return;
    }
    step->violation = withoutComment(rest);
    if (textOf(step->violation).empty()) throw InputError(line, "'violates' needs the kind and the name of a rule");
    state_ = nullptr;
  }

  TraceText trace_;
  Span* state_ = nullptr;  ///< What indented lines belong to.
  Span fireable_;
  std::vector<std::string> notes_;
};

}  // namespace

TraceText readTraceText(const SourceFile& file) {
  return TraceSplitter(file).split();
}

}  // namespace specimen
