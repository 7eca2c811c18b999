#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/simulation.hpp"
#include "workspace/run.hpp"

namespace specimen {

/// The simulator's commands, and the trace that they build. docs/simulate.md explains them.
class Simulator {
 public:
  /// The run must have its model.
  explicit Simulator(Run& run);

  /// Shows the state, and what can fire or why nothing may.
  void showAll();
  /// One line. Throws InputError, LimitReached and Stopped, and is then as it was before.
  void enter(const std::string& typed);
  /// Shows the start, and obeys each line. A faulty command ends a script, since the later ones count on it.
  void follow(std::streambuf* script);
  /// The words that may follow these in a line.
  std::vector<std::string> completions(std::string_view before) const;

  bool hasQuit() const { return hasQuit_; }
  bool hasValidStart() const { return startBreaches_.empty(); }
  /// Whether the start is valid, and no step that stands has a breach.
  bool isFlawless() const;
  SimulationReport report(const std::string& undecided) const { return {traces_, startBreaches_, answers_, undecided}; }
  /// States in the trace what was fireable.
  void noteFireable();

 private:
  struct Command {
    std::string_view name;
    std::string_view operand;  ///< In brackets if it may be left out.
    std::string_view purpose;
    void (Simulator::*run)(Span operand);
  };

  static std::span<const Command> commands();

  const Trace& trace() const { return traces_.back(); }
  const ObjectModel& state() const { return trace().end(); }
  void show(std::string_view text) { run_.client().show(text); }
  void obey(Span line);
  void showOffers(std::size_t mostRows);
  void checkStart();

  void fire(Span call);
  void listFireable(Span event);
  void showState(Span /*nothing*/);
  void query(Span expression);
  void edit(Span lines);
  void undo(Span count);
  void reset(Span /*nothing*/);
  void listSteps(Span /*nothing*/);
  void save(Span file);
  void draw(Span file);
  void help(Span /*nothing*/);
  void quit(Span /*nothing*/);

  Run& run_;

  const Model& model_;
  StepReader reader_;
  Stepper stepper_;
  std::vector<Trace> traces_;  ///< Each edit of the state begins another; the earlier ones are kept for `undo`.
  std::vector<Breach> startBreaches_;
  std::optional<std::vector<std::string>> offered_;  ///< The events that can fire, if all were tried.
  std::vector<std::string> answers_;
  bool hasQuit_ = false;
};

}  // namespace specimen
