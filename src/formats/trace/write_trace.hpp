#pragma once

#include <filesystem>
#include <string>

#include "model/objects/trace.hpp"

namespace specimen {

/// Each line two columns further in.
std::string indentedLines(std::string_view lines);

/// In parentheses, each with its name.
std::string argumentsText(const Model& model, const Call& call);
/// As `fire` takes it: "ann.borrow(copy = c1)" or, in a net, "dispatch(r = Request1, s = s1)".
std::string callText(const Model& model, const Call& call);

/// "the precondition dispatch::Fits does not hold", with the detail if there is one.
std::string describe(const Breach& breach);

/// The content of a trace file.
std::string traceFile(const Trace& trace);

/// Saves a trace or a script with its digest. Throws InputError rather than replace a file that lacks its own.
void saveSealed(const std::filesystem::path& path, std::string text);

}  // namespace specimen
