#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"

namespace specimen {

inline constexpr std::string_view traceMark = "specimen trace";
inline constexpr int traceVersion = 1;
/// Begins a comment on the first line, with the digest that the simulator saved the file with.
inline constexpr std::string_view savedMark = "saved as ";
inline constexpr std::string_view traceExtension = ".trace";

/// A trace file, divided into its parts. Their names get a meaning only as it is replayed, so one reading serves for
/// any version of the model. A part that is not stated has the empty span. docs/formats.md describes the format.
struct TraceText {
  struct Step {
    Span fireable;
    Span call;
    Span result;
    Span violation;
    Span changes;
    std::vector<std::string> notes;
  };

  const SourceFile* file = nullptr;
  std::vector<std::string> notes;
  Span start;
  std::vector<Step> steps;
  Span fireableAtEnd;
};

/// Throws InputError.
TraceText readTraceText(const SourceFile& file);

}  // namespace specimen
