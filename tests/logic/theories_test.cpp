// The encodings of numbers and strings, against the library that defines their operations.

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <random>

#include "base/diagnostic.hpp"
#include "eval/library/library.hpp"
#include "logic/solver.hpp"
#include "logic/theory/automaton.hpp"
#include "logic/theory/slice_solver.hpp"
#include "logic/z3_session.hpp"

namespace specimen {
namespace {

constexpr Effort theoryEffort = 5'000'000;

struct Signature {
  Op op;
  Sort result;
  std::vector<Sort> operands;
  TermKind kind = TermKind::Apply;
  bool isEncoded = true;  ///< If not, the solver only learns values from the library.
};

std::vector<Value> samplesOf(Sort sort) {
  std::vector<Value> values;
  if (sort == Sort::String) {
    for (const char* text :
         {"",   "a",  "A",   "ab", "aba", "b", "aB", " a ", "0",   "12",
          "-7", "+3", "007", "-",  "1.5", "é", "É",  "ß",   "a😀", "a string that is longer than any first window"})
      values.push_back(Value::string(text));
  } else {
    for (const std::int64_t number : {0, 1, 2, 3, 4, -1, -2, -7, 10, 99, -100})
      values.push_back(sort == Sort::Real ? Value::real(Number(number) / 4) : Value::integer(number));
  }
  return values;
}

/// An application to unknowns that equations tie to the values. The last operand may be the value itself.
struct Application {
  Control control;
  Circuit circuit;
  std::vector<Assertion> assertions;  ///< The last says that it has the library's value.

  Application(const Signature& signature, const std::vector<Value>& values, bool lastIsConstant) {
    Terms& terms = circuit.terms();
    const auto equation = [&](TermId term, const Value& value) {
      return value.asBoolean() != nullptr
                 ? Assertion{term, value.isTrue()}
                 : Assertion{terms.apply(Op::Equal, Sort::Boolean, {term, terms.constant(value)})};
    };
    std::vector<TermId> operands;
    for (const Value& value : values) {
      const bool isConstant = lastIsConstant && !operands.empty() && &value == &values.back();
      operands.push_back(isConstant ? terms.constant(value) : circuit.variable(samplesOf(sortOf(value)).front()));
      if (!isConstant) assertions.push_back(equation(operands.back(), value));
    }
    const TermId result = signature.kind == TermKind::Defined ? terms.defined(signature.op, operands)
                                                              : terms.apply(signature.op, signature.result, operands);
    assertions.push_back(equation(result, applyNode({signature.kind, signature.result, signature.op}, values)));
  }

  /// The equations are not put in first, as they are for a Solver, so this tests the encoding.
  Verdict bySlice(Z3Session& session) {
    std::vector<Assertion> open = assertions;
    for (const Assertion& each : assertions) {
      if (!circuit.terms()[each.term].isConstant()) continue;
      if (circuit.terms()[each.term].constant.isTrue() != each.holds) return Verdict::Unsatisfiable;
      std::erase(open, each);
    }
    Valuation values = circuit.plainValues();
    Effort budget = theoryEffort;
    return SliceSolver(session, circuit.terms(), open).solve(values, budget);
  }

  /// This tests the axioms of the abstraction.
  Verdict bySolver() {
    Solver solver(circuit, 0, control);
    for (const auto& [term, holds] : assertions) solver.require(holds ? circuit.atom(term) : !circuit.atom(term));
    Effort budget = theoryEffort;
    return solver.check({}, budget);
  }
};

void checkApplication(Z3Session& session, const Signature& signature, const std::vector<Value>& values,
                      bool lastIsConstant) {
  INFO("operation ", static_cast<int>(signature.op), " on ",
       toString(Value::collection(CollectionKind::Sequence, values)), lastIsConstant ? ", the last a constant" : "");
  Application application(signature, values, lastIsConstant);
  const auto isBeyondAscii = [](const Value& value) {
    return std::ranges::any_of(toString(value), [](unsigned char byte) { return byte > 127; });
  };
  const bool isExact = signature.isEncoded && std::ranges::none_of(values, isBeyondAscii);
  CHECK(application.bySolver() == Verdict::Satisfiable);
  const Verdict right = application.bySlice(session);
  CHECK((isExact ? right == Verdict::Satisfiable : right != Verdict::Unsatisfiable));
  application.assertions.back().holds = !application.assertions.back().holds;
  const Verdict wrong = application.bySlice(session);
  CHECK((isExact ? wrong == Verdict::Unsatisfiable : wrong != Verdict::Satisfiable));
}

TEST_CASE("theories: an operation can have the library's value, and no other") {
  using enum Sort;
  const auto learnt = [](Op op, Sort result, std::vector<Sort> operands) {
    return Signature{op, result, std::move(operands), TermKind::Apply, false};
  };
  const std::vector<Signature> signatures{{Op::Add, Real, {Integer, Real}},
                                          {Op::Less, Boolean, {Real, Integer}},
                                          {Op::Multiply, Integer, {Integer, Integer}},
                                          {Op::Multiply, Real, {Real, Integer}},
                                          {Op::Divide, Real, {Integer, Real}},
                                          {Op::Div, Integer, {Integer, Integer}},
                                          {Op::Floor, Integer, {Real}},
                                          {Op::ToString, String, {Integer}},
                                          {Op::Length, Integer, {String}},
                                          {Op::Equal, Boolean, {String, String}},
                                          {Op::Less, Boolean, {String, String}},
                                          {Op::Concat, String, {String, String}},
                                          {Op::Substring, String, {String, Integer, Integer}},
                                          {Op::Find, Integer, {String, String}},
                                          {Op::FindLast, Integer, {String, String}},
                                          {Op::ToUpper, String, {String}},
                                          {Op::ToLower, String, {String}},
                                          {Op::EqualsIgnoreCase, Boolean, {String, String}},
                                          {Op::ToInteger, Integer, {String}},
                                          {Op::ToInteger, Boolean, {String}, TermKind::Defined},
                                          learnt(Op::Sqrt, Real, {Real}),
                                          learnt(Op::Pow, Real, {Real, Integer}),
                                          learnt(Op::ToString, String, {Real}),
                                          learnt(Op::ToReal, Real, {String}),
                                          learnt(Op::Trim, String, {String})};
  const Control control;
  Z3Session session(control);
  std::mt19937 random(1);
  for (const Signature& signature : signatures) {
    // The first operand takes each sample once.
    for (const Value& first : samplesOf(signature.operands.front())) {
      std::vector<Value> values{first};
      for (const Sort sort : std::span(signature.operands).subspan(1)) {
        const std::vector<Value> samples = samplesOf(sort);
        values.push_back(samples[random() % (random() % 2 == 0 ? 5 : samples.size())]);
      }
      checkApplication(session, signature, values, random() % 2 == 0);
    }
  }
}

bool accepts(const Automaton& automaton, std::string_view asciiText) {
  std::vector<bool> isActive(automaton.states.size());
  isActive[0] = true;
  for (const char32_t character : asciiText) {
    std::vector<bool> next(isActive.size());
    for (std::size_t i = 1; i < next.size(); ++i) {
      const Automaton::State& state = automaton.states[i];
      next[i] = std::ranges::any_of(state.predecessors, [&](std::uint32_t each) -> bool { return isActive[each]; }) &&
                std::ranges::any_of(automaton.classes[state.characters].ranges, [&](const auto& range) {
                  return range.first <= character && character <= range.second;
                });
    }
    isActive = std::move(next);
  }
  for (std::size_t i = 0; i < isActive.size(); ++i) {
    if (isActive[i] && automaton.states[i].accepts) return true;
  }
  return false;
}

std::string randomPattern(std::mt19937& random, int depth) {
  constexpr std::array atoms{"a",   "b",   "1",           ".",       "[ab]",  "[^a]", "\\d",
                             "\\w", "\\S", "[a-z&&[^b]]", "\\p{Lu}", "\\x41", "^",    "$"};
  constexpr std::array repeats{"", "", "", "?", "{2}", "{0,2}", "{0}", "*", "+", "{2,}", "*?", "*+"};
  std::string pattern;
  for (std::size_t left = 1 + random() % 3; left > 0; --left) {
    pattern +=
        depth > 0 && random() % 3 == 0 ? "(" + randomPattern(random, depth - 1) + ")" : atoms[random() % atoms.size()];
    pattern += repeats[random() % repeats.size()];
    if (random() % 6 == 0) pattern += "|";
  }
  return pattern;
}

TEST_CASE("theories: the automaton of a pattern accepts the strings that match it") {
  std::vector<std::string> texts{""};
  for (std::size_t i = 0; texts[i].size() < 3; ++i) {
    for (const char character : {'a', 'b', 'A', '1', '\n'}) texts.push_back(texts[i] + character);
  }
  std::vector<std::string> patterns{"",        "^a|b$",   "(?i)a+", "(?s).",   "(ab?)*", "(a|b1)+", "(a*b){2,}",
                                    "(?:a|)b", "a{1,}?1", "[]a]",   "\\Qa\\E", "(a)\\1", "(?=a).",  "a$\\n"};
  std::mt19937 random(1);
  while (patterns.size() < 300) patterns.push_back(randomPattern(random, 1));
  int automata = 0;
  for (const std::string& pattern : patterns) {
    try {
      const std::optional<Automaton> automaton = automatonOf(pattern);
      if (!automaton) continue;
      const auto differs = std::ranges::find_if(texts, [&](const std::string& text) {
        const std::array arguments{Value::string(text), Value::string(pattern)};
        return accepts(*automaton, text) != apply(Op::Matches, arguments, {}, Dialect::Omg).isTrue();
      });
      CHECK_MESSAGE(differs == texts.end(), pattern, " on '", (differs == texts.end() ? "" : *differs), "'");
      ++automata;
    } catch (const LimitReached&) {
      continue;  // The library gives up on some repetitions of what may be empty.
    }
  }
  CHECK(automata > 100);
  CHECK_FALSE(automatonOf("(a"));
}

TEST_CASE("theories: a pattern is encoded as the library matches it") {
  const Control control;
  Z3Session session(control);
  for (const char* pattern : {"[a-z]+", "a(ba)*|", "[+-]?\\d{1,2}", "\\p{Lu}.?", ".*long.*"}) {
    for (const Value& text : samplesOf(Sort::String))
      checkApplication(session, {Op::Matches, Sort::Boolean, {Sort::String, Sort::String}},
                       {text, Value::string(pattern)}, true);
  }
}

}  // namespace
}  // namespace specimen
