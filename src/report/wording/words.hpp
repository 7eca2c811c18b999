#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/outcome.hpp"
#include "eval/violations.hpp"

/// The wording that text, JSON and files share.
namespace specimen {

std::string_view nameOf(Status status);
std::string_view nameOf(CauseKind kind);
std::string_view nameOf(ViolationKind kind);

std::vector<std::string> namesOf(const std::vector<Term>& terms);

/// "1 class", "2 classes".
std::string counted(std::size_t count, std::string_view noun);

/// Each as USE prints it.
std::vector<std::string> toStrings(const std::vector<Value>& values);

}  // namespace specimen
