#pragma once

#include <span>
#include <string>
#include <vector>

#include "jobs/behaviour/stepper.hpp"

/// What the simulator shows. Each text is of whole lines.
namespace specimen {

/// A net's globals and marking, or else the objects and links.
std::string stateView(const ObjectModel& state);

/// What can fire, each with as many of its calls as fit on a line. Past `mostRows`, the rest is counted.
std::string offersView(const Model& model, const Offers& offers, std::size_t mostRows);
/// Each call on a line of its own.
std::string callsView(const Model& model, const Offer& offer);

/// In words, with the rule's source line and, for an invariant in `state`, what makes it false.
std::string breachView(const Breach& breach, const ObjectModel* state, const Control& control);

/// The step of that number, from 1, with what it changed or broke.
std::string stepView(const Trace& trace, std::size_t number, const Control& control);
/// The calls so far, a line each.
std::string historyView(const Trace& trace);

/// What a simulation has come to.
struct SimulationReport {
  std::span<const Trace> traces;         ///< Each edit of the state begins another.
  std::span<const Breach> ofStart;       ///< Of the last.
  std::span<const std::string> answers;  ///< The values of its queries.
  std::string undecided;
};

std::string verdictOf(const SimulationReport& report);
/// Empty: the simulator has shown each step as it was taken.
std::string textReport(const SimulationReport& report);
std::string jsonReport(const SimulationReport& report);

}  // namespace specimen
