#pragma once

#include "engine/sampling/subject.hpp"
#include "engine/sampling/text/text_facts.hpp"
#include "engine/sampling/text/text_kinds.hpp"

namespace specimen {

/// Some strings that meet the conditions, of several lengths and shapes if they can be. They are guessed from the
/// facts, and else left to the solver. Empty if that finds none either.
std::vector<std::u32string> prototypesOf(const Subject& subject, const Conditions& conditions, const TextFacts& facts,
                                         Alphabet alphabet);

}  // namespace specimen
