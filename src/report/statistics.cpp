#include "report/statistics.hpp"

#include <fmt/format.h>

#include "report/wording/words.hpp"

namespace specimen {

std::string describe(const Statistics& statistics, Statistics::Clock::duration total) {
  const auto line = [](std::string_view label, Statistics::Clock::duration duration) {
    return fmt::format("{:<12}{:.3f} s\n", label, std::chrono::duration<double>(duration).count());
  };
  std::string text;
  for (const auto& [label, phase] : {std::pair{"read", Phase::Reading},
                                     {"ground", Phase::Grounding},
                                     {"solve", Phase::Solving},
                                     {"check", Phase::Checking}}) {
    text += line(label, statistics.spent[static_cast<std::size_t>(phase)]);
  }
  text += line("total", total);
  if (statistics.attempts > 0) {
    text += fmt::format("{:<12}{} grounded, the largest with {} and {}; {} to the solver\n", "formulas",
                        statistics.attempts, counted(statistics.gates, "gate"), counted(statistics.clauses, "clause"),
                        counted(statistics.solverCalls, "call"));
  }
  if (!statistics.answeredBy.empty())
    text += fmt::format("{:<12}{}\n", "answered by", fmt::join(statistics.answeredBy, ", "));
  return text;
}

}  // namespace specimen
