#include "formats/trace/trace_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/diagnostic.hpp"
#include "formats/soil/script_lines.hpp"
#include "formats/syntax/syntax.hpp"

namespace specimen {
namespace {

/// The rest of a line after so many bytes, without the blanks before it.
Span restOfLine(Span line, std::size_t skipped) {
  const std::string_view text = textOf(line);
  line.begin += static_cast<std::uint32_t>(std::min(text.find_first_not_of(" \t", skipped), text.size()));
  return line;
}

/// Where a comment begins, outside strings; or the end of the line.
std::size_t commentStart(std::string_view line) {
  bool isInString = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (!isInString && (line.substr(at, 2) == "--" || line.substr(at, 2) == "//")) return at;
    if (line[at] == '\'') isInString = !isInString;
    if (isInString && line[at] == '\\') ++at;
  }
  return line.size();
}

class TraceSplitter {
 public:
  explicit TraceSplitter(const SourceFile& file) : trace_{&file} {}

  TraceText split() && {
    bool isFirst = true;
    for (Span rest = wholeOf(*trace_.file); rest.begin < rest.end;) {
      const std::uint32_t lineStart = rest.begin;
      const Span whole = takeLine(rest);
      const std::string_view text = textOf(whole);
      const std::size_t comment = commentStart(text);
      const Span line{whole.file, whole.begin,
                      whole.begin + static_cast<std::uint32_t>(text.substr(0, comment).find_last_not_of(" \t") + 1)};
      const bool isIndented = whole.begin > lineStart;
      const bool isHeader = comment > 0 && std::exchange(isFirst, false);
      if (isHeader) {
        readHeader(line);
      } else if (comment > 0) {
        isIndented ? extendState(line) : readKeyword(line);
      }
      if (comment == text.size()) continue;
      const std::string_view note = textOf(restOfLine(whole, comment + 2));
      if (!isHeader || !note.starts_with(savedMark)) notesFor(comment > 0 || isIndented).emplace_back(note);
    }
    if (isFirst) readHeader({trace_.file});
    trace_.fireableAtEnd = fireable_;
    std::ranges::move(notes_, std::back_inserter(trace_.notes));
    return std::move(trace_);
  }

 private:
  /// A comment within a step or the start is kept with that, and one between them with the next.
  std::vector<std::string>& notesFor(bool isWithin) {
    if (!isWithin || fireable_) return notes_;
    return trace_.steps.empty() ? trace_.notes : trace_.steps.back().notes;
  }

  static void readHeader(Span line) {
    if (!textOf(line).starts_with(traceMark)) {
      throw InputError(line, "this is not a trace",
                       fmt::format("a trace begins with '{} {}'", traceMark, traceVersion));
    }
    const Span version = restOfLine(line, traceMark.size());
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
      fireable_ = rest;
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
    trace_.start = rest;
    if (!textOf(trace_.start).empty())
      throw InputError(rest, "the starting state goes on indented lines below 'start'");
    std::ranges::move(std::exchange(notes_, {}), std::back_inserter(trace_.notes));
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
    step->violation = rest;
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
