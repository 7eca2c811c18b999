#pragma once

#include <cstdint>
#include <string>

#include "diagram.hpp"
#include "ground/space/problem.hpp"
#include "support/inputs.hpp"

namespace specimen {

/// A problem in the input languages.
struct Files {
  std::string model;
  std::string bounds;
  std::string terms;
  std::string state;
  std::string freeze;  ///< A class, or nothing.
};

/// Its parts are the five of `Files`.
Fragment randomScenario(std::uint32_t seed, Scale scale, Dialect dialect);
Files filesOf(const Fragment& scenario);
/// To be saved and run by hand.
std::string listingOf(const Files& files);

/// The files, read. Throws InputError.
struct Scenario {
  std::string boundsText;
  Inputs inputs;
  Model model;
  std::vector<Term> terms;
  Problem problem;

  explicit Scenario(const Files& files, Dialect dialect = Dialect::Use);
};

enum class Lift { Values, ValuesAndSizes };

/// A scenario's problem without the value keys of its bounds, and perhaps with -1 as the max of each class.
struct Unbounded {
  Inputs inputs;
  Problem problem;

  Unbounded(const Scenario& scenario, Lift lift);
};

}  // namespace specimen
