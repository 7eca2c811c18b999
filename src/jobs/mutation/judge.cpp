#include "jobs/mutation/judge.hpp"

#include <algorithm>
#include <set>

#include "base/budgets.hpp"
#include "base/combinations.hpp"
#include "engine/values/stored_values.hpp"
#include "eval/violations.hpp"
#include "ground/space/domain.hpp"

namespace specimen {
namespace {

/// Nothing if it reaches a limit, or an operation without a body.
template <class Evaluate>
std::optional<Value> ifDecided(const Evaluate& evaluate) {
  try {
    return evaluate();
  } catch (const LimitReached&) {
    return std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// Shortens the longest columns after the first until they have few enough combinations.
void trimArguments(std::vector<std::vector<Value>>& columns) {
  for (;;) {
    const auto arguments = std::span(columns).subspan(1);
    double lists = 1;
    for (const std::vector<Value>& column : arguments) lists *= static_cast<double>(column.size());
    if (lists <= budgets::argumentListsTried) return;
    std::ranges::max_element(arguments, {}, &std::vector<Value>::size)->pop_back();
  }
}

bool isCheckedBy(const Site& site, const ContractCheck& check) {
  if (site.isTextual) return false;
  if (check.condition == nullptr) return site.kind == SiteKind::Query && site.operation == check.operation;
  const Span body = check.condition->body.span;
  return site.isContract() && site.span.file == body.file && site.span.begin == body.begin;
}

}  // namespace

std::vector<Value> Judge::valuesFor(const Site& site, const Type& type) {
  const ObjectModel& objects = evaluator_.objects();
  if (type.is(TypeKind::Collection)) {
    const CollectionKind kind = type.collection == CollectionKind::Collection ? CollectionKind::Bag : type.collection;
    return {Value::collection(kind, {}), Value::collection(kind, valuesFor(site, type.element()))};
  }
  std::vector<Value> known = literalValues(objects.model(), type);
  for (const ObjectId id : objects.objects()) known.emplace_back(objects[id].identity);
  forEachNode(site.original.body, [&](const Expr& expr) {
    if (const auto* literal = expr.as<node::Literal>()) known.push_back(literal->value);
  });
  known.insert(known.end(), {Value::integer(0), Value::integer(1), Value::string("")});
  std::ranges::move(basicValuesOf(objects), std::back_inserter(known));
  std::set<Value> seen;
  std::erase_if(known, [&](const Value& value) {
    return value.isUndefined() || !hasType(objects.model(), value, type, false) || !seen.insert(value).second;
  });
  return known;
}

const std::vector<Judge::Probe>& Judge::probesOf(const Site& site) {
  if (const auto known = probes_.find(&site); known != probes_.end()) return known->second;
  const ObjectModel& objects = evaluator_.objects();
  std::vector<std::vector<Value>> columns(site.frame.size());
  for (Slot slot = 0; slot < columns.size(); ++slot) {
    if (slot > 0) {
      columns[slot] = valuesFor(site, site.frame[slot]);
      continue;
    }
    for (const ClassId cls : classesInSlot(objects.model(), site, slot)) {
      for (const ObjectId id : objects.objectsOf(cls)) columns[slot].emplace_back(objects[id].identity);
    }
  }
  if (site.needsCall()) trimArguments(columns);
  std::vector<Probe> probes;
  forEachCombination(columns, [&](const std::vector<Value>& frame) {
    probes.push_back({frame, valueOf(site, site.original, frame)});
  });
  return probes_[&site] = std::move(probes);
}

std::optional<Value> Judge::valueOf(const Site& site, const Meaning& meaning, std::span<const Value> frame) {
  return ifDecided([&] {
    if (site.kind != SiteKind::Multiplicity) return evaluator_.evaluateLasting(meaning.body, frame);
    return Value::boolean(violationsOf(evaluator_, site.end, meaning.multiplicity).empty());
  });
}

std::optional<bool> Judge::tellsApart(const Variant& variant) {
  const Site& site = *variant.site;
  if (site.isContract() || site.isTextual) return false;
  for (const Probe& probe : probesOf(site)) {
    const std::optional<Value> mutated = probe.original ? valueOf(site, variant.meaning, probe.frame) : std::nullopt;
    if (!mutated) return std::nullopt;
    if (site.differs(*probe.original, *mutated)) return true;
  }
  return false;
}

bool Trial::counts(const Site& site) const {
  const bool hasVerdict = site.kind == SiteKind::Invariant || site.kind == SiteKind::Multiplicity;
  return !isSource || !hasVerdict || std::ranges::count(result.verdicts, site.name, &ConstraintVerdict::constraint) > 0;
}

Trial runTrial(Replayer& replayer, const TestCase& test, std::span<const Mutant* const> mutants) {
  Trial trial{.isSource = test.isSource,
              .script = test.script != nullptr ? test.script->text : "",
              .killsByCalls = std::vector<bool>(mutants.size())};
  trial.result = replayer.replay(test, [&](const ContractCheck& check) {
    std::optional<Value> original;
    for (std::size_t index = 0; index < mutants.size(); ++index) {
      const Site& site = mutants[index]->site();
      if (trial.killsByCalls[index] || !isCheckedBy(site, check)) continue;
      if (!original) original = check.evaluate(site.original.body);
      const auto mutated = ifDecided([&] { return check.evaluate(mutants[index]->variant.meaning.body); });
      trial.killsByCalls[index] = mutated && site.differs(*original, *mutated);
    }
  });
  return trial;
}

std::optional<ScriptKills> killsOf(const Model& model, const std::string& script,
                                   std::span<const Mutant* const> mutants, const Control& control) {
  Sources sources;
  Replayer replayer(model, sources, control);
  Trial trial = runTrial(replayer, {.script = &sources.add("a new test", script)}, mutants);
  if (!trial.result.objects || !trial.result.undecided.empty()) return std::nullopt;
  Judge judge(*trial.result.objects, control);
  ScriptKills found{std::move(trial.killsByCalls), std::move(trial.result.verdicts), trial.result.objects->size()};
  for (std::size_t index = 0; index < mutants.size(); ++index) {
    found.kills[index] = found.kills[index] || judge.tellsApart(mutants[index]->variant).value_or(false);
  }
  return found;
}

}  // namespace specimen
