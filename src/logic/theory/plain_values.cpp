#include "logic/theory/plain_values.hpp"

#include <algorithm>
#include <array>

#include "base/budgets.hpp"
#include "base/utf8.hpp"
#include "logic/theory/products.hpp"

namespace specimen {
namespace {

std::map<std::uint32_t, std::vector<Assertion>> byVariable(const Terms& terms, std::span<const Assertion> assertions) {
  std::map<std::uint32_t, std::vector<Assertion>> uses;
  for (const Assertion& assertion : assertions) {
    for (const std::uint32_t variable : variablesOf(terms, assertion.term)) uses[variable].push_back(assertion);
  }
  return uses;
}

bool trySetting(const Terms& terms, std::span<const Assertion> uses, std::uint32_t variable, Value value,
                Valuation& values) {
  std::swap(values[variable], value);
  if (allHold(terms, uses, values)) return true;
  std::swap(values[variable], value);
  return false;
}

/// The first and the number of the digits or letters that this is one of.
std::optional<std::pair<char32_t, std::size_t>> alphabetOf(char32_t character) {
  for (const auto& [first, size] : {std::pair<char32_t, std::size_t>{'0', 10}, {'a', 26}, {'A', 26}}) {
    if (character >= first && character < first + size) return std::pair{first, size};
  }
  return std::nullopt;
}

/// Counts on from the text like an odometer whose lowest wheel is before `end`. Other characters stay.
std::u32string advanced(std::u32string text, std::size_t end, std::size_t steps) {
  for (std::size_t place = end; place-- > 0 && steps > 0;) {
    const auto alphabet = alphabetOf(text[place]);
    if (!alphabet) continue;
    steps += text[place] - alphabet->first;
    text[place] = static_cast<char32_t>(alphabet->first + steps % alphabet->second);
    steps /= alphabet->second;
  }
  return text;
}

bool isShortDecimal(const Value& value) {
  return value.asNumeric() == nullptr || roundedTo(value.asNumeric()->number, 2) == value.asNumeric()->number;
}

/// The numbers next to one, with ever more decimal places.
std::vector<Number> roundings(const Number& number) {
  std::vector<Number> near;
  for (const int places : {0, 1, 2, 4}) {
    const Number nearest = roundedTo(number, places);
    if (nearest == number) break;
    near.insert(near.end(), {nearest, nearest + (nearest < number ? 1 : -1) / *Number(10).power(places)});
  }
  return near;
}

/// Rounds one variable after another, and lets the solver move those that have not had their turn.
void roundTogether(SliceSolver& solver, const std::vector<std::uint32_t>& reals, Valuation& values, Effort& budget) {
  const auto countLong = [&](const Valuation& some) {
    return std::ranges::count_if(reals, [&](std::uint32_t each) { return !isShortDecimal(some[each]); });
  };
  Valuation rounded = values;
  SliceSolver::Pins pins;
  for (const std::uint32_t variable : reals) {
    const Number number = rounded[variable].asNumeric()->number;
    const bool isRounded =
        isShortDecimal(rounded[variable]) || std::ranges::any_of(roundings(number), [&](const Number& near) {
          pins[variable] = near;
          return solver.solve(rounded, budget, pins) == Verdict::Satisfiable;
        });
    pins[variable] = rounded[variable].asNumeric()->number;
    if (!isRounded) pins.erase(variable);
  }
  if (countLong(rounded) <= countLong(values)) values = std::move(rounded);
}

}  // namespace

void makeStringsPlain(const Terms& terms, std::span<const Assertion> assertions, Valuation& values) {
  for (const auto& [variable, uses] : byVariable(terms, assertions)) {
    if (values[variable].asString() == nullptr) continue;
    std::u32string text = codePointsOf(*values[variable].asString());
    if (text.empty() && trySetting(terms, uses, variable, Value::string("a"), values)) continue;
    for (std::size_t place = 0; place < text.size() && text.size() <= budgets::longestRespelt; ++place) {
      const auto letter = static_cast<char32_t>(place % 26);
      for (const char32_t character : std::array<char32_t, 5>{'a' + letter, 'A' + letter, '1' + letter % 9, 'a', 'A'}) {
        const char32_t before = std::exchange(text[place], character);
        if (trySetting(terms, uses, variable, Value::string(utf8Of(text)), values)) break;
        text[place] = before;
      }
    }
  }
}

void makeNumbersPlain(Z3Session& session, const Terms& terms, std::span<const Assertion> assertions,
                      const Valuation& plain, Valuation& values, Effort& budget) {
  std::vector<std::uint32_t> reals;
  for (const auto& [variable, uses] : byVariable(terms, assertions)) {
    if (values[variable].asNumeric() == nullptr) continue;
    if (sortOf(values[variable]) == Sort::Real) reals.push_back(variable);
    if (trySetting(terms, uses, variable, plain[variable], values)) continue;
    for (const Number& near : roundings(values[variable].asNumeric()->number)) {
      if (trySetting(terms, uses, variable, Value::real(near), values)) break;
    }
  }
  // Rounding what a model computes last may leave its inputs long, and the other way round.
  std::optional<SliceSolver> solver;
  for (int pass = 0; pass < 2; ++pass, std::ranges::reverse(reals)) {
    if (std::ranges::all_of(reals, [&](std::uint32_t each) { return isShortDecimal(values[each]); })) return;
    if (!solver) solver.emplace(session, terms, std::vector(assertions.begin(), assertions.end()));
    roundTogether(*solver, reals, values, budget);
  }
}

bool vary(const Terms& terms, std::span<const Assertion> assertions, std::uint32_t variable, Valuation& values,
          std::size_t& attempt) {
  const std::u32string text = codePointsOf(*values[variable].asString());
  // A form may fix its end, so the odometer moves to the left when counting there fails.
  for (const std::size_t tries : {std::size_t{2}, budgets::variationsPerPlace}) {
    for (std::size_t end = text.size(); end > 0 && text.size() - end < budgets::longestRespelt; --end) {
      for (std::size_t step = 1; step <= tries; ++step) {
        if (!trySetting(terms, assertions, variable, Value::string(utf8Of(advanced(text, end, attempt + step))),
                        values))
          continue;
        attempt += step;
        return true;
      }
    }
  }
  return false;
}

}  // namespace specimen
