#pragma once

#include <string>

#include "model/trace.hpp"

namespace specimen {

/// Each line two columns further in.
std::string indentedLines(std::string_view lines);

/// As `fire` takes it: "ann.borrow(copy = c1)" or, in a net, "dispatch(r = Request1, s = s1)".
std::string callText(const Model& model, const Call& call);

/// "the precondition dispatch::Fits does not hold", with the detail if there is one.
std::string describe(const Breach& breach);

/// The content of a trace file. Save it with `writeReportFile` and `traceMark`.
std::string traceFile(const Trace& trace);

}  // namespace specimen
