// Matching rules, and applying them.
#include <fmt/format.h>

#include <algorithm>

#include "eval/atl/machine.hpp"

namespace specimen::atl {

/// What a rule states itself comes first, and replaces what it inherits under the same name.
Machine::FlatRule Machine::flattened(RuleId id) const {
  FlatRule flat;
  for (std::optional<RuleId> next = id; next; next = main_.rules[*next].parent) {
    const Rule& rule = main_.rules[*next];
    std::vector<const Definition*> definitions;
    for (const Definition& definition : rule.definitions) {
      const auto replacesIt = [&](const Definition* other) { return other->variable.slot == definition.variable.slot; };
      const auto replacing = std::ranges::find_if(flat.definitions, replacesIt);
      definitions.push_back(replacing != flat.definitions.end() ? *replacing : &definition);
      std::erase_if(flat.definitions, replacesIt);
    }
    // A subrule's definitions may read the inherited ones.
    flat.definitions.insert(flat.definitions.begin(), definitions.begin(), definitions.end());
    for (const TargetElement& element : rule.targets) {
      const auto known = std::ranges::find_if(flat.targets, [&](const FlatRule::Target& target) {
        return target.element->variable.slot == element.variable.slot;
      });
      FlatRule::Target& target =
          known != flat.targets.end() ? *known : flat.targets.emplace_back(FlatRule::Target{&element});
      const std::vector<const FeatureBinding*> stronger = target.bindings;
      for (const FeatureBinding& binding : element.bindings) {
        if (std::ranges::count(stronger, binding.feature, &FeatureBinding::feature) == 0)
          target.bindings.push_back(&binding);
      }
      for (const FeatureBinding& binding : element.reverseBindings) target.reverseBindings.push_back(&binding);
    }
  }
  for (const RuleId other : main_.rules.ids()) {
    if (main_.rules[other].parent == id) flat.candidates.push_back(other);
  }
  if (flat.candidates.empty()) return flat;
  if (!main_.rules[id].isAbstract) flat.candidates.push_back(id);
  std::ranges::stable_partition(flat.candidates, [&](RuleId each) { return main_.rules[each].guard.has_value(); });
  return flat;
}

void Machine::flattenRules() {
  for (const RuleId id : main_.rules.ids()) rules_.add(flattened(id));
}

void Machine::enter(RuleId id, const Frame& frame) {
  const Rule& rule = main_.rules[id];
  Running& running = stack_.emplace_back(Running{"rule", &rule.name, rule.span});
  for (const SourceElement& source : rule.sources) {
    if (source.variable.slot < frame.size()) running.arguments.push_back(frame[source.variable.slot]);
  }
}

void Machine::runRules() {
  const auto callEach = [&](RuleKind kind) {
    for (const RuleId id : main_.rules.ids()) {
      budget_.restart(heap_.size());
      if (main_.rules[id].kind == kind) callRule(id, {});
    }
  };
  callEach(RuleKind::Entrypoint);
  for (const RuleId id : main_.rules.ids()) {
    const Rule& rule = main_.rules[id];
    if (rule.kind != RuleKind::Matched || rule.parent) continue;
    Frame frame{heap_.module()};
    enter(id, frame);
    std::vector<Value> candidates;
    candidates.reserve(rule.sources.size());
    for (const SourceElement& source : rule.sources) candidates.push_back(candidatesFor(source));
    matchFrom(id, candidates, 0, frame);
    stack_.pop_back();
  }
  isMatched_ = true;
  for (const RuleId id : main_.rules.ids()) {
    if (main_.rules[id].isAbstract) continue;
    // Each is copied, since its statements may assign to the variables, which must still resolve as before.
    for (Frame frame : rules_[id].matches) {
      budget_.restart(heap_.size());
      enter(id, frame);
      applyRule(id, frame);
      stack_.pop_back();
    }
  }
  for (const Postponed& change : postponed_) {
    stack_.push_back(change.place);
    assign(change.holder, change.binding->feature, change.value, change.binding->replaces);
    stack_.pop_back();
  }
  for (const Value& object : dropped_) heap_.drop(heap_[object]);
  callEach(RuleKind::Endpoint);
}

Value Machine::candidatesFor(const SourceElement& source) {
  const RuntimeType& type = typeOf(source.variable.type);
  std::vector<Value> all;
  bool hasModel = false;
  for (const ModelDeclaration& input : main_.inputs) {
    if (source.models.empty() ? input.metamodel != source.variable.type.metamodel
                              : std::ranges::count(source.models, input.name) == 0)
      continue;
    hasModel = true;
    const Value own = allInstances(type, &heap_.modelNamed(input.name));
    for (const Value& object : own.asCollection()->elements) {
      if (heap_[object].readWith != nullptr) all.push_back(object);
    }
  }
  if (!hasModel) throw Failure{fmt::format("no input can have an object of {}", type.fullName())};
  return sequenceOf(std::move(all));
}

void Machine::matchFrom(RuleId id, std::span<const Value> candidates, std::size_t position, Frame& frame) {
  const Rule& rule = main_.rules[id];
  const Slot slot = rule.sources[position].variable.slot;
  const bool isLast = position + 1 == rule.sources.size();
  budget_.restart(heap_.size());
  const Value found =
      isLast && position > 0 && rule.guard ? matching(*rule.guard, slot, candidates[position], frame) : Value();
  for (const Value& object : (found.isNull() ? candidates[position] : found).asCollection()->elements) {
    slotIn(frame, slot) = object;
    stack_.back().arguments.resize(position + 1);
    stack_.back().arguments.back() = object;
    if (!isLast) {
      matchFrom(id, candidates, position + 1, frame);
      continue;
    }
    budget_.restart(heap_.size());
    budget_.spend(1);
    if (found.isNull() && rule.guard && !truthOf(*rule.guard, evaluate(*rule.guard, frame))) continue;
    if (const std::optional<RuleId> chosen = chooseSubrule(id, frame)) recordMatch(*chosen, frame);
  }
}

/// The first subrule that matches is the only one to be tried further. A parent with a guard is tried before the
/// subrules without one.
std::optional<RuleId> Machine::chooseSubrule(RuleId id, Frame& frame) {
  if (rules_[id].candidates.empty()) return id;
  for (const RuleId candidate : rules_[id].candidates) {
    const Rule& rule = main_.rules[candidate];
    const auto fits = [&](const SourceElement& source) {
      return heap_.typeOf(slotIn(frame, source.variable.slot)).conformsTo(typeOf(source.variable.type));
    };
    if (!std::ranges::all_of(rule.sources, fits)) continue;
    const std::string* outer = std::exchange(stack_.back().name, &rule.name);
    const bool holds = !rule.guard || truthOf(*rule.guard, evaluate(*rule.guard, frame));
    stack_.back().name = outer;
    if (holds) return candidate == id ? id : chooseSubrule(candidate, frame);
  }
  return std::nullopt;
}

void Machine::recordMatch(RuleId id, Frame frame) {
  const Rule& rule = main_.rules[id];
  const std::string* outer = std::exchange(stack_.back().name, &rule.name);
  instantiate(id, frame);
  Value key = frame[rule.sources.front().variable.slot];
  if (rule.drops) dropped_.push_back(key);
  if (rule.sources.size() > 1) {
    Tuple sources;
    for (const SourceElement& source : rule.sources) {
      sources.names.push_back(source.variable.name);
      sources.parts.push_back(frame[source.variable.slot]);
    }
    key = Value::tuple(std::move(sources));
  }
  if (!rule.isNoDefault) {
    const auto [link, isNew] = links_.try_emplace(key, TraceLink{id, rules_[id].matches.size()});
    if (!isNew) {
      const Rule& first = main_.rules[link->second.rule];
      at(rule.span);
      Fault conflict =
          faultHere(FaultKind::RuleConflict,
                    fmt::format("the rules {} and {} both match {}", first.name, rule.name, heap_.describe(key)),
                    "give them guards that exclude each other");
      conflict.span = first.span;
      throw Fault(std::move(conflict));
    }
  }
  rules_[id].matches.push_back(std::move(frame));
  stack_.back().name = outer;
}

/// Evaluates `using`, and makes the targets.
void Machine::instantiate(RuleId id, Frame& frame) {
  const Rule& rule = main_.rules[id];
  const FlatRule& flat = rules_[id];
  for (const Definition* definition : flat.definitions) {
    Value value = evaluate(definition->value, frame);
    slotIn(frame, definition->variable.slot) = std::move(value);
  }
  for (const FlatRule::Target& target : flat.targets) {
    const TargetElement& element = *target.element;
    const auto make = [&] { return newInstance(typeOf(element.variable.type), element.model); };
    Value made;
    if (main_.isRefining && rule.kind == RuleKind::Matched && !rule.drops && &target == &flat.targets.front()) {
      made = frame[rule.sources.front().variable.slot];
      if (!heap_.typeOf(made).conformsTo(typeOf(element.variable.type)))
        throw Failure{fmt::format("refining cannot change the class of {}", heap_.describe(made))};
    } else if (element.forEach) {
      std::vector<Value> each(elementsOf(element.forEach->collection, frame).asCollection()->elements.size());
      std::ranges::generate(each, make);
      made = sequenceOf(std::move(each));
    } else {
      made = make();
    }
    slotIn(frame, element.variable.slot) = std::move(made);
  }
}

Value Machine::applyRule(RuleId id, Frame& frame) {
  for (const FlatRule::Target& target : rules_[id].targets) {
    if (target.element->forEach) {
      applyForEach(target, frame);
      continue;
    }
    const Value object = frame[target.element->variable.slot];
    for (const FeatureBinding* binding : target.reverseBindings) {
      std::vector<Value> holders;
      appendResolved(evaluate(binding->value, frame), holders);
      for (const Value& holder : holders) bind(holder, *binding, object);
    }
    for (const FeatureBinding* binding : target.bindings) bind(object, *binding, evaluate(binding->value, frame));
  }
  return perform(main_.rules[id].actions, frame);
}

/// A collection in a binding is dealt out, one element to each object.
void Machine::applyForEach(const FlatRule::Target& target, Frame& frame) {
  const TargetElement::ForEach& loop = *target.element->forEach;
  const Value made = frame[target.element->variable.slot];
  const Value source = elementsOf(loop.collection, frame);
  Rebinding iterator(frame, loop.iterator);
  for (std::size_t i = 0; i < made.asCollection()->elements.size(); ++i) {
    const auto shareOf = [&](const Value& collection, Span span) {
      const Value ordered = inJavaOrder(collection);
      at(span);
      if (i < ordered.asCollection()->elements.size()) return ordered.asCollection()->elements[i];
      throw Failure{fmt::format("'foreach' makes {} objects, but this has only {} values to deal out",
                                made.asCollection()->elements.size(), ordered.asCollection()->elements.size())};
    };
    iterator.set(shareOf(source, loop.collection.span));
    for (const FeatureBinding* binding : target.bindings) {
      const Value value = evaluate(binding->value, frame);
      bind(made.asCollection()->elements[i], *binding,
           value.asCollection() != nullptr ? shareOf(value, binding->span) : value);
    }
  }
}

void Machine::bind(const Value& holder, const FeatureBinding& binding, const Value& value) {
  at(binding.span);
  if (main_.isRefining) return postponed_.push_back({stack_.back(), holder, &binding, resolved(value)});
  assign(holder, binding.feature, resolved(value), binding.replaces);
}

/// The engine checks neither the types nor the guard of a lazy rule, except to choose among its subrules.
Value Machine::callRule(RuleId id, Values arguments) {
  requireNoTrial();
  const Rule& rule = main_.rules[id];
  if (arguments.size() != rule.sources.size())
    throw Failure{
        fmt::format("the rule {} has {} parameters, but gets {}", rule.name, rule.sources.size(), arguments.size())};
  if (rule.kind == RuleKind::UniqueLazy) {
    const auto known = rules_[id].results.find(arguments.front());
    if (known != rules_[id].results.end()) return known->second;
  }
  const Budget::Call call(budget_, stack_.back().span);
  Frame frame{heap_.module()};
  for (std::size_t i = 0; i < arguments.size(); ++i) slotIn(frame, rule.sources[i].variable.slot) = arguments[i];
  enter(id, frame);
  Value result;
  if (const std::optional<RuleId> chosen = chooseSubrule(id, frame)) {
    stack_.back().name = &main_.rules[*chosen].name;
    instantiate(*chosen, frame);
    const bool isLazy = rule.kind == RuleKind::Lazy || rule.kind == RuleKind::UniqueLazy;
    if (isLazy && !rules_[*chosen].targets.empty())
      result = frame[rules_[*chosen].targets.front().element->variable.slot];
    // The engine looks for the first argument among all that the rule has had, in whatever place.
    for (const Value& argument : rule.kind == RuleKind::UniqueLazy ? arguments : Values())
      rules_[id].results[argument] = result;
    Value last = applyRule(*chosen, frame);
    if (!isLazy) result = std::move(last);
  }
  stack_.pop_back();
  return result;
}

/// With the first target in place of each matched source, and flat.
Value Machine::resolved(const Value& value) const {
  if (value.asCollection() != nullptr) {
    std::vector<Value> targets;
    appendResolved(value, targets);
    return sequenceOf(std::move(targets));
  }
  const auto link = value.asObject() != nullptr || value.asTuple() != nullptr ? links_.find(value) : links_.end();
  if (link == links_.end()) return value;
  const FlatRule& flat = rules_[link->second.rule];
  return flat.targets.empty() ? Value() : flat.matches[link->second.match][flat.targets.front().element->variable.slot];
}

void Machine::appendResolved(const Value& value, std::vector<Value>& targets) const {
  const Value own = value.asCollection() != nullptr ? inJavaOrder(value) : resolved(value);
  if (own.asCollection() == nullptr) return targets.push_back(own);
  for (const Value& element : own.asCollection()->elements) appendResolved(element, targets);
}

Value Machine::resolveTemp(const Value& source, const std::string& name) const {
  if (!isMatched_) requireNoTrial();
  const auto link = links_.find(source);
  if (link == links_.end()) return {};
  const FlatRule& flat = rules_[link->second.rule];
  for (const FlatRule::Target& target : flat.targets) {
    if (target.element->variable.name == name) return flat.matches[link->second.match][target.element->variable.slot];
  }
  return {};
}

}  // namespace specimen::atl
