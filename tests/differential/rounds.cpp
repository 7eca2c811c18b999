#include "rounds.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cstdlib>

namespace specimen {
namespace {

/// Shrinking takes long, and later failures mostly repeat the first.
constexpr int shownFailures = 3;

std::uint32_t setting(const char* variable, std::uint32_t fallback) {
  const char* text = std::getenv(variable);
  return text != nullptr ? static_cast<std::uint32_t>(std::stoul(text)) : fallback;
}

/// Throws InputError.
std::string faultIn(const Fragment& scenario, Dialect dialect, std::uint32_t seed, const Comparison& comparison,
                    Events& events) {
  const Scenario read(filesOf(scenario), dialect);
  try {
    return comparison(read, seed, events);
  } catch (const std::logic_error& error) {
    return fmt::format("internal error: {}", error.what());
  } catch (const LimitReached&) {
    ++events["past a limit"];
    return "";
  }
}

std::string shrunkReport(const Fragment& failing, Dialect dialect, std::string fault, std::uint32_t seed,
                         const Comparison& comparison) {
  const Fragment smallest = shrink(failing, [&](const Fragment& smaller) {
    try {
      Events ignored;
      const std::string own = faultIn(smaller, dialect, seed, comparison, ignored);
      if (!own.empty()) fault = own;
      return !own.empty();
    } catch (const InputError&) {
      return false;
    }
  });
  return fmt::format("SPECIMEN_SEED={}: {}\n{}", seed, fault, listingOf(filesOf(smallest)));
}

}  // namespace

Dialect eachDialect() {
  Dialect dialect = Dialect::Use;
  SUBCASE("use") {}
  SUBCASE("omg") {
    dialect = Dialect::Omg;
  }
  return dialect;
}

std::pair<std::uint32_t, std::uint32_t> seedsFor(std::uint32_t rounds) {
  const std::uint32_t first = setting("SPECIMEN_SEED", 1);
  return {first, first + setting("SPECIMEN_ROUNDS", rounds)};
}

Events compareAtRandom(std::uint32_t rounds, Scale scale, const Comparison& comparison) {
  return compareAtRandom(
      rounds, [&](std::uint32_t seed, Dialect dialect) { return randomScenario(seed, scale, dialect); }, comparison);
}

Events compareAtRandom(std::uint32_t rounds, const std::function<Fragment(std::uint32_t seed, Dialect)>& make,
                       const Comparison& comparison) {
  const Dialect dialect = eachDialect();
  Events events;
  const auto [first, past] = seedsFor(rounds);
  int failures = 0;
  for (std::uint32_t seed = first; seed < past && failures < shownFailures; ++seed) {
    INFO("seed ", seed);
    ++events["rounds"];
    std::string report;
    try {
      const Fragment scenario = make(seed, dialect);
      const std::string fault = faultIn(scenario, dialect, seed, comparison, events);
      if (!fault.empty()) report = shrunkReport(scenario, dialect, fault, seed, comparison);
    } catch (const InputError& error) {
      report = fmt::format("SPECIMEN_SEED={}: the generated files are refused:\n{}", seed, error.what());
    }
    CHECK_MESSAGE(report.empty(), report);
    failures += report.empty() ? 0 : 1;
  }
  std::string summary;
  for (const auto& [event, count] : events) summary += fmt::format("\n{:>8} {}", count, event);
  MESSAGE(summary);
  return events;
}

}  // namespace specimen
