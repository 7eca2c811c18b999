#pragma once

#include <span>
#include <string>
#include <vector>

#include "eval/blame.hpp"

namespace specimen {

/// A line for each step, each cause two blanks further in than its effect. They hold no control characters.
std::vector<std::string> whyLines(std::span<const Blame> steps);

}  // namespace specimen
