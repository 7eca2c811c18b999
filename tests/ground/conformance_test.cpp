// Every expression case has its value through the solver, and no other.

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <deque>
#include <fstream>
#include <ranges>
#include <sstream>

#include "eval/evaluator.hpp"
#include "ground/requirement_logic.hpp"
#include "ground/values/comparison.hpp"
#include "logic/solver.hpp"
#include "support/inputs.hpp"

namespace specimen {
namespace {

constexpr const char* folder = "tests/conformance/expressions/";
constexpr std::size_t deepestUnrolling = 64;

enum class Literals {
  Constant,
  Choices,  ///< Each is one of two values, and a fact decides which.
  Bits,     ///< The same, and numbers are words.
};

std::string textOf(const std::string& file) {
  std::ifstream stream(projectPath(folder + file));
  REQUIRE(stream);
  return {std::istreambuf_iterator<char>(stream), {}};
}

/// Another value of the same type, if there is a plain one.
std::optional<Value> decoyFor(const Value& value) {
  if (const Numeric* numeric = value.asNumeric()) return Value(Numeric{numeric->number + 1, numeric->isReal});
  if (value.asString() != nullptr) return Value::string(*value.asString() + "a");
  if (value.asBoolean() != nullptr) return Value::boolean(value.isFalse());
  return value.isNull() ? std::nullopt : std::optional(Value());
}

Expr literal(Value value, Type type) {
  return makeExpr(node::Literal{std::move(value)}, std::move(type), {});
}

/// A fixture whose objects, values and links are all left to the solver, which assumes the facts.
class OpenFixture {
 public:
  explicit OpenFixture(const std::string& name, Dialect dialect = Dialect::Use)
      : model_(inputs_.model(name.empty() ? "model M class Switch end" : textOf(name + ".use"), dialect)),
        state_(inputs_.state(model_, name.empty() ? "!create s1, s2, s3, s4, s5 : Switch" : textOf(name + ".soil"))),
        problem_(frozenProblem()),
        demands_(problem_) {
    relaxation_.dropped = {demands_.all().begin(), demands_.all().end()};
    std::erase_if(relaxation_.dropped,
                  [](const Requirement& each) { return each.isDomain() || each.need == Need::SizeMax; });
  }

  /// The printed value, or why there is not exactly one.
  std::string valueOf(const std::string& text, Literals literals) {
    Expr& expr = expressions_.emplace_back(closed(inputs_.expression(state_, text)));
    if (literals != Literals::Constant) hideLiterals(expr, literals);
    for (std::size_t unrolling = 2; unrolling <= deepestUnrolling; unrolling *= 2) {
      const auto [entry, isNew] = groundings_.try_emplace(unrolling, *this, unrolling);
      if (const auto value = entry->second.valueOf(expr)) return *value;
    }
    return "cut off";
  }

  /// What the evaluator prints, or "error: " and the first message.
  std::string evaluated(const std::string& text) {
    try {
      return toString(Evaluator(state_.objects, inputs_.control).evaluate(closed(inputs_.expression(state_, text))));
    } catch (const InputError& error) {
      return "error: " + error.diagnostics().front().message;
    }
  }

  std::size_t symbolicResults() const { return symbolicResults_; }

 private:
  class Grounding {
   public:
    Grounding(OpenFixture& fixture, std::size_t unrolling)
        : fixture_(fixture),
          objects_(circuit_, fixture.demands_, fixture.openSpace()),
          grounder_(circuit_, objects_, fixture.relaxation_, unrolling, fixture.inputs_.control),
          solver_(circuit_, 0, fixture.inputs_.control) {
      solver_.require(objects_.wellFormed());
      std::vector<Lit> facts;
      for (const Requirement& requirement : fixture.demands_.all()) {
        if (requirement.need < Need::FrozenClass) continue;
        facts.push_back(literalOf(grounder_, requirement).value);
        if (requirement.isGiven()) REQUIRE_FALSE(facts.back().isConstant());
      }
      facts_ = circuit_.all(std::move(facts));
      REQUIRE(isPossible(always));
      solution_.emplace(solver_.solution());
    }

    /// Empty if it takes more unrolling.
    std::optional<std::string> valueOf(const Expr& expr) {
      circuit_.allow(circuit_.spent() + 1'000'000);
      const auto [grounded, cutOff] = grounder_.run([&] { return grounder_.value(expr); });
      if ((*solution_)[cutOff]) return std::nullopt;
      const Value value = decode(grounded, *solution_);
      if (grounded.constant() == nullptr) ++fixture_.symbolicResults_;
      const Lit hasValue = circuit_.both(!cutOff, equal(circuit_, grounded, Sym(value)));
      return isPossible(!hasValue) ? "not only " + toString(value) : toString(value);
    }

   private:
    bool isPossible(Lit lit) {
      Effort budget = anyEffort;
      return solver_.check(std::array{facts_, lit}, budget) != Verdict::Unsatisfiable;
    }

    OpenFixture& fixture_;
    Circuit circuit_;
    SymbolicModel objects_;
    Grounder grounder_;
    Solver solver_;
    Lit facts_;
    std::optional<Assignment> solution_;
  };

  /// A freeze states the rest of the facts: no further link, no value where none was set, and the order of links.
  Problem frozenProblem() {
    const char* values =
        "Integer_min = 0\nInteger_max = 2\nReal_min = 0\nReal_max = 1\nReal_step = 0.5\nString = Set{'a', 'b'}";
    Problem problem{&model_, inputs_.bounds(model_, values), state_.objects};
    for (AttributeBounds& attribute : problem.bounds.attributes) attribute.size.maxIsGuess = false;
    for (const ClassId cls : model_.classes.ids()) problem.frozen.push_back(cls);
    return problem;
  }

  Space openSpace() const {
    SpaceBuilder builder(demands_, relaxation_, ClassCounts(model_.classes.size()), 2);
    for (const AssociationId association : model_.associations.ids()) builder.offerAll(association);
    return std::move(builder.space());
  }

  /// With the script's variables bound.
  Expr closed(Expr expr) const {
    for (const auto& [binding, value] : std::ranges::reverse_view(state_.variables)) {
      const Type type = expr.type;
      if (expr.reads(binding.slot)) expr = makeExpr(node::Let{binding}, type, {}, {literal(value, binding.type), expr});
    }
    return expr;
  }

  /// That the next of the fixture's objects exists.
  Expr someFact() {
    const std::vector<ObjectId> objects = state_.objects.objects();
    const Identity& object = *state_.objects[objects[nextObject_++ % objects.size()]].identity;
    const Expr name = literal(Value::string(object.name), Type::of(TypeKind::String));
    return makeExpr(node::Builtin{Op::IsDefined}, Type::of(TypeKind::Boolean), {},
                    {makeExpr(node::ObjectNamed{}, Type::of(object.cls), {}, {name})});
  }

  void hideLiterals(Expr& expr, Literals literals) {
    for (Expr& operand : expr.operands) hideLiterals(operand, literals);
    const auto* own = expr.as<node::Literal>();
    const auto decoy = own != nullptr ? decoyFor(own->value) : std::nullopt;
    if (!decoy) return;
    const Type type = expr.type;
    expr = makeExpr(node::If{}, type, {}, {someFact(), expr, literal(*decoy, type)});
    if (literals != Literals::Bits || decoy->asNumeric() == nullptr) return;
    // The greatest of a collection is always computed in bits.
    const Expr bag = makeExpr(node::CollectionLiteral{}, Type::of(CollectionKind::Bag, type), {}, {expr});
    expr = makeExpr(node::Builtin{Op::Largest}, type, {}, {bag});
  }

  Inputs inputs_;
  Model model_;
  ScriptState state_;
  Problem problem_;
  Demands demands_;
  Relaxation relaxation_;
  std::deque<Expr> expressions_;  ///< A grounder remembers them by address.
  std::map<std::size_t, Grounding> groundings_;
  std::size_t nextObject_ = 0;
  std::size_t symbolicResults_ = 0;
};

/// Gives the number of cases whose grounding did not fold to a constant.
std::size_t checkAllCases(Literals literals) {
  std::map<std::string, OpenFixture> fixtures;
  std::istringstream lines(textOf("cases.jsonl"));
  for (std::string line; std::getline(lines, line);) {
    const auto each = nlohmann::json::parse(line);
    // These are refused by the type checker, so they have no value.
    if (each.contains("error")) continue;
    const std::string name = each["fixture"].is_null() ? "" : each["fixture"].get<std::string>();
    const std::string text = each["expr"];
    INFO(each["id"].get<std::string>(), ": ", text);
    OpenFixture& fixture = fixtures.try_emplace(name, name).first->second;
    std::string value;
    CHECK_NOTHROW(value = fixture.valueOf(text, literals));
    CHECK(value == each["value"].get<std::string>());
  }
  std::size_t symbolic = 0;
  for (const auto& entry : fixtures) symbolic += entry.second.symbolicResults();
  MESSAGE(symbolic, " cases were symbolic");
  return symbolic;
}

TEST_CASE("the expression cases, with the fixtures' facts as assumptions") {
  CHECK(checkAllCases(Literals::Constant) > 150);
}

TEST_CASE("the expression cases, with literals that the solver chooses") {
  CHECK(checkAllCases(Literals::Choices) > 700);
}

TEST_CASE("the expression cases, with numbers in bits") {
  CHECK(checkAllCases(Literals::Bits) > 700);
}

TEST_CASE("the cases of OMG's dialect, in the evaluator and in the solver") {
  constexpr std::string_view arrow = " ==> ";
  OpenFixture fixture("omg", Dialect::Omg);
  std::istringstream lines(textOf("omg.txt"));
  for (std::string line; std::getline(lines, line);) {
    if (line.empty() || line.starts_with("--")) continue;
    const std::string text = line.substr(0, line.find(arrow));
    const std::string expected = line.substr(text.size() + arrow.size());
    INFO(text);
    const std::string evaluated = fixture.evaluated(text);
    CHECK(evaluated == expected);
    if (evaluated.starts_with("error: ")) continue;
    for (const Literals literals : {Literals::Constant, Literals::Choices, Literals::Bits})
      CHECK(fixture.valueOf(text, literals) == expected);
  }
  CHECK(fixture.symbolicResults() > 400);
}

}  // namespace
}  // namespace specimen
