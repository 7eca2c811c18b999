// Expressions drawn from the whole library seldom meet a rule of the normal form. These are drawn from the wordings
// that the rules are for, and from near misses.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "eval/evaluator.hpp"
#include "model/objects/instances.hpp"
#include "normal/normal_form.hpp"
#include "normal/trees.hpp"
#include "random.hpp"
#include "rounds.hpp"

namespace specimen {
namespace {

/// After `$`, B is a condition, N a number, O an object and C a collection of objects. A `+` before the letter brings
/// the variable `$v` into scope. `$w` is one more variable, and `$x` any in scope. Within one pattern, each `$S` is the
/// same collection, each `$k` the same feature and each `$g` the same test of an object.
const std::map<char, std::vector<std::string>> wordingPatterns{
    {'B',
     {"(not $B)",
      "(not $B)",
      "($B and $B)",
      "($B or $B)",
      "($B implies $B)",
      "($B xor $B)",
      "($B = $b)",
      "($b <> $B)",
      "if $B then $B else $b endif",
      "if $B then $b else $B endif",
      "if $B then self.n = $N else $N = self.n endif",
      "($N $< $N)",
      "($O $= $O)",
      "($O $= null)",
      "$O.oclIsUndefined()",
      "($O->size() $< $n)",
      "($C->size() $< $n)",
      "($n $< $C->size())",
      "(2 * self.kids->size() + $n $< $n * $n)",
      "(A.allInstances()->size() $< $n * B.allInstances()->size())",
      "Set{$n..2}->includes(self.kids->size())",
      "$C->$e()",
      "$C.$k->$e()",
      "$C->$q($v | $+B)",
      "$C->$q($v | $+B)",
      "$C.n->$q($v | $v $< $N)",
      "$C.n->isUnique($v | $v)",
      "$C->$i($O)",
      "$C.$k->$i($O.$k)",
      "(let $v = $O in $+B)",
      "(let $w = $N in $w $< $N or $w = 1)",
      "$O.likes($O)",
      "$O.isFine()",
      "$O.isOdd()",
      "($S->select($v | $+B)->size() $< $S->size())",
      "($S.$k->asSet()->size() $< $S->size())",
      "$S->$q($v, $w | $v $= $w $c $v.$k $= $w.$k)",
      "$S->forAll($v, $w | $v <> $w implies $v.$k <> $w.$k $c $w.n <> $v.n)",
      "$S->forAll($v, $w | $v = $w or $v.$k <> $w.$k or $v$g or $w$g)",
      "$S->forAll($v, $w | ($v $= $w) $= ($v.$k $= $w.$k))",
      "$S->forAll($v, $w | (($w.$k $= $v.$k) xor ($v $= $w)) or $v.m <> $w.m)",
      "$C->iterate($v; $w : Boolean = $b | $w $c $+B)",
      "$C->iterate($v; $w : Boolean = $b | if $+B then $w else $b endif)",
      "$S->forAll($v | $v$g implies $S->forAll($w | $w$g and $w <> $v implies $v.$k <> $w.$k))",
      "$S->forAll($v | $+B $c $S->excluding($v).$k->excludes($v.$k))",
      "$S->forAll($v | $S.$k->count($v.$k) $< $n)",
      "$S->forAll($v | $+B and $S->forAll($w | $w$g))",
      "A.allInstances()->one($v | $v.$k = self.$k)",
      "A.allInstances()->excluding(self).$k->excludes(self.$k)"}},
    {'N',
     {"$O.n", "$O.twice", "$C->size()", "$C.n->count($N)", "($N + $N)", "(2 div $N)", "if $B then $N else $N endif",
      "$C->iterate($v; $w : Integer = 0 | $w + $+N)",
      "$C->iterate($v; $w : Integer = $n | if $+B then $w else $n + $w endif)", "$C->collect($n)->sum()"}},
    {'O', {"$O.up", "$x", "$x", "$C->any($v | $+B)", "if $B then $O else $O endif"}},
    {'C',
     {"$O.kids", "$C->select($v | $+B)", "$C->reject($v | $+B)", "$C->excluding($O)", "$C.up", "$C.kids",
      "($C->asSet() - Set{$O})", "$C->asSequence()", "$C->asSet()", "$C->including($O)", "$O.others()",
      "$O.oclAsSet()"}},
};

const std::map<char, std::vector<std::string>> wordingLeaves{
    {'B', {"$x$g", "$x$g", "($x.$k $= $x.$k)", "($x $= $x)", "(self.kids->size() $< $n)", "$b"}},
    {'N', {"$x.n", "$x.m", "$n"}},
    {'O', {"$x", "$x", "$x.up"}},
    {'C', {"A.allInstances()", "A.allInstances()", "$x.kids", "$x.up.kids"}},
    {'b', {"true", "false", "true", "false", "oclUndefined(Boolean)"}},
    {'n', {"0", "1", "1", "2"}},
    {'k', {"n", "n", "m", "up", "on", "up.n", "twice"}},
    {'g', {".on", ".up.on", ".n.oclIsUndefined()", ".kids->isEmpty()", ".oclIsKindOf(B)"}},
    {'<', {"<", "<=", ">", ">=", "=", "=", "<>"}},
    {'=', {"=", "<>"}},
    {'c', {"and", "or", "implies"}},
    {'q', {"forAll", "forAll", "exists", "exists", "one"}},
    {'e', {"isEmpty", "notEmpty"}},
    {'i', {"includes", "excludes"}},
};

std::string randomWording(Dice& random, char sort, int depth, const std::vector<std::string>& scope) {
  const bool isLeaf = depth <= 0 || !wordingPatterns.contains(sort) || random.oneIn(6);
  const std::string& pattern = random.pick((isLeaf ? wordingLeaves : wordingPatterns).at(sort));
  std::vector<std::string> inner = scope;
  inner.push_back(fmt::format("v{}", depth));
  std::map<char, std::string> same{{'v', inner.back()}, {'w', fmt::format("w{}", depth)}};
  std::string text;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] != '$') {
      text += pattern[i];
      continue;
    }
    const char hole = pattern[++i];
    if (std::string_view("Skg").find(hole) != std::string_view::npos && !same.contains(hole))
      same[hole] = randomWording(random, hole == 'S' ? 'C' : hole, depth - 1, scope);
    text += same.contains(hole) ? same[hole]
            : hole == 'x'       ? (random.oneIn(2) ? scope.back() : random.pick(scope))
            : hole == '+'       ? randomWording(random, pattern[++i], depth - 1, inner)
                                : randomWording(random, hole, depth - 1, scope);
  }
  return text;
}

constexpr std::string_view wordedModel = R"(model M
class A
attributes
  n : Integer
  m : Integer
  on : Boolean
  twice : Integer derived = n + n
operations
  likes(other : A) : Boolean = other = self or other.n < self.m
  isFine() : Boolean = on implies kids->exists(k | k.likes(self))
  isOdd() : Boolean = n = 1
  others() : Set(A) = A.allInstances()->excluding(self)
end
class B < A
operations
  isOdd() : Boolean = m = 1
end
association Tree between A[0..1] role up A[*] role kids end
constraints
)";

/// It may leave attributes unset, and break the multiplicity.
std::string randomTreeScript(Dice& random) {
  std::string script;
  const std::size_t count = random.oneIn(12) ? 9 : random.below(5);
  for (std::size_t i = 0; i < count; ++i) {
    script += fmt::format("!new {}('a{}')\n", random.pick({"A", "A", "B"}), i);
    for (const char* attribute : {"n", "m"}) {
      if (!random.oneIn(5)) script += fmt::format("!a{}.{} := {}\n", i, attribute, random.below(3));
    }
    if (!random.oneIn(4)) script += fmt::format("!a{}.on := {}\n", i, random.oneIn(2));
  }
  for (std::size_t pair = 0; pair < count * count; ++pair) {
    if (random.oneIn(count)) script += fmt::format("!insert (a{}, a{}) into Tree\n", pair / count, pair % count);
  }
  return script;
}

bool areTrue(const Facts& facts, Evaluator& evaluator, Events& events) {
  const ObjectModel& objects = evaluator.objects();
  const Model& model = objects.model();
  const auto applies = [&](const auto& fact, const char* kind) {
    ++events[kind];
    return std::ranges::none_of(fact.unlessEmpty, [&](ClassId cls) { return instancesOf(objects, cls).empty(); });
  };
  bool holds = true;
  for (const PartnerBound& bound : facts.sizes.partners) {
    if (!applies(bound, "bounds on partners")) continue;
    const EndId from = model.opposite(bound.end);
    for (const ObjectId object : instancesOf(objects, model.ends[from].cls)) {
      const std::int64_t count = std::ssize(evaluator.partners(from, bound.end, object));
      holds = holds && bound.lower <= count && count <= bound.upper.value_or(count);
    }
  }
  for (const CountBound& bound : facts.sizes.counts) {
    std::int64_t sum = bound.constant;
    for (const auto& [cls, factor] : bound.factors) sum += factor * std::ssize(instancesOf(objects, cls));
    holds = holds && (!applies(bound, "bounds on counts") || sum >= 0);
  }
  for (const KeyFact& key : facts.keys) {
    if (!applies(key, "keys")) continue;
    std::set<std::vector<Value>> seen;
    for (const ObjectId object : instancesOf(objects, key.cls)) {
      std::vector<Value> values;
      values.reserve(key.attributes.size());
      for (const AttributeId attribute : key.attributes) values.push_back(objects.field(object, attribute).value);
      holds = holds && seen.insert(values).second;
    }
  }
  for (const Definition& definition : facts.definitions) {
    if (!applies(definition, "definitions")) continue;
    for (const ObjectId object : instancesOf(objects, definition.cls)) {
      const std::vector frame(definition.self + 1, Value(objects[object].identity));
      const auto isTrue = [&](const Expr* exemption) { return evaluator.evaluate(*exemption, frame).isTrue(); };
      holds =
          holds && (std::ranges::any_of(definition.unless, isTrue) ||
                    evaluator.evaluate(*definition.value, frame) == objects.field(object, definition.attribute).value);
    }
  }
  return holds;
}

/// Says what is wrong with the normal forms of the invariant and of its body, or "".
std::string wordingFault(InvariantId id, const Expr& bodyForm, Evaluator& evaluator, Events& events) {
  const ObjectModel& objects = evaluator.objects();
  const Invariant& invariant = objects.model().invariants[id];
  for (const ObjectId object : objects.objects()) {
    const std::vector self{Value(objects[object].identity)};
    const Value expected = evaluator.evaluate(invariant.body, self);
    ++events["bodies that are " + toString(expected)];
    if (!identical(evaluator.evaluate(bodyForm, self), expected)) return "another value";
  }
  const NormalModel& normal = normalFormOf(objects.model());
  const bool holds = evaluator.holds(id);
  if (evaluator.evaluate(normal.invariant(id)).isTrue() != holds) return "another verdict";
  return !holds || areTrue(normal.facts(id), evaluator, events) ? "" : "a false fact";
}

TEST_CASE("wordings: normal forms have the values of their originals, and their facts are true") {
  constexpr std::uint32_t rounds = 40;
  constexpr int invariantsPerRound = 60;
  constexpr int statesPerRound = 12;
  const Dialect dialect = eachDialect();
  Events events;
  const auto [first, past] = seedsFor(rounds);
  for (std::uint32_t seed = first; seed < past; ++seed) {
    Dice random(seed);
    std::string text(wordedModel);
    for (int i = 0; i < invariantsPerRound; ++i)
      text += fmt::format("context A inv: {}\n", randomWording(random, 'B', 1 + i % 4, {"self"}));
    Inputs inputs;
    const Model model = inputs.model(text, dialect);
    Table<InvariantId, Expr> bodyForms;
    for (const Invariant& invariant : model.invariants) {
      const InvariantId id = bodyForms.add(normalise(model, invariant.body));
      events["rewritten"] += isSameExpr(bodyForms[id], invariant.body) ? 0 : 1;
    }
    for (int i = 0; i < statesPerRound; ++i) {
      const std::string script = randomTreeScript(random);
      const ScriptState state = inputs.state(model, script);
      Evaluator evaluator(state.objects, inputs.control);
      for (const InvariantId id : model.invariants.ids()) {
        const std::string fault = wordingFault(id, bodyForms[id], evaluator, events);
        if (!fault.empty())
          FAIL(fmt::format("SPECIMEN_SEED={}: {} for {} in\n{}", seed, fault, textOf(model.invariants[id].body.span),
                           script));
      }
    }
  }
  if (past - first < rounds) return;
  CHECK(events["rewritten"] > rounds * invariantsPerRound / 2);
  for (const std::string event : {"bodies that are true", "bodies that are false", "bodies that are null",
                                  "bounds on partners", "bounds on counts", "keys", "definitions"})
    CHECK_MESSAGE(events[event] > rounds, event);
  CHECK((events["bodies that are invalid"] > 0) == (dialect == Dialect::Omg));
}

}  // namespace
}  // namespace specimen
