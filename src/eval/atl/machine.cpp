#include "eval/atl/machine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace specimen::atl {

Execution execute(const Program& program, const std::vector<Input>& inputs, const Control& control) {
  return Machine(program, control).run(inputs);
}

Machine::Machine(const Program& program, const Control& control)
    : program_(program), main_(*program.main), heap_(program, control), budget_(control) {
  std::uint32_t sites = main_.siteLimit;
  for (const Unit* library : program.libraries) sites = std::max(sites, library->siteLimit);
  sites_.resize(sites);
}

Execution Machine::run(const std::vector<Input>& inputs) {
  stack_.push_back({.span = main_.name.span});
  try {
    runUnits(inputs);
  } catch (Failure& failure) {
    result_.fault = faultHere(FaultKind::RuntimeError, std::move(failure.message), std::move(failure.hint));
  } catch (Fault& fault) {
    result_.fault = std::move(fault);
  } catch (const LimitReached& limit) {
    throw LimitReached(limit.what(), limit.span() ? limit.span() : stack_.back().span);
  }
  if (result_.fault) result_.outputs.clear();
  return std::move(result_);
}

void Machine::runUnits(const std::vector<Input>& inputs) {
  for (const Input& input : inputs) {
    const auto declared = std::ranges::find(main_.inputs, input.name, &ModelDeclaration::name);
    const auto isItsOwn = [&](const auto& named) { return named.second == &input.objects->model(); };
    const std::string& metamodel = declared != main_.inputs.end()
                                       ? declared->metamodel
                                       : std::ranges::find_if(program_.metamodels, isItsOwn)->first;
    heap_.load(heap_.addModel({input.name, metamodel}), input);
  }
  std::vector<HeapModel*> outputs;
  for (const ModelDeclaration& declared : main_.outputs) {
    const auto refined = std::ranges::find(main_.inputs, declared.metamodel, &ModelDeclaration::metamodel);
    const bool refines = main_.isRefining && refined != main_.inputs.end();
    outputs.push_back(refines ? &heap_.modelNamed(refined->name) : &heap_.addModel(declared));
    outputs.back()->isOutput = true;
    outputs.back()->isChanging = !refines;
  }

  std::vector<const Unit*> units = program_.libraries;
  units.push_back(&main_);
  for (const Unit* unit : units) declareHelpers(*unit);
  flattenRules();
  for (const Unit* unit : units) {
    for (const Helper& helper : unit->helpers) {
      if (helper.context || !helper.isAttribute) continue;
      KnownHelper& known = *findHelper(heap_.basic(Basic::Module), helper.name, true);
      budget_.restart(heap_.size());
      known.values[heap_.module()] = runHelper({&helper, known.context}, {&heap_.module(), 1});
      forgetConstants();
    }
  }

  if (main_.query) {
    Frame frame{heap_.module()};
    budget_.restart(heap_.size());
    const Value value = evaluate(*main_.query, frame);
    result_.value = value.asString() != nullptr ? *value.asString() : heap_.print(value);
  }
  runRules();
  at(main_.name.span);
  for (const HeapModel* output : outputs) result_.outputs.push_back(heap_.save(*output));
}

void Machine::declareHelpers(const Unit& unit) {
  for (const Helper& helper : unit.helpers) {
    // A library may serve more metamodels than this module has.
    if (helper.context && !helper.context->metamodel.empty() &&
        !program_.metamodels.contains(helper.context->metamodel))
      continue;
    const RuntimeType& context = helper.context ? typeOf(*helper.context) : heap_.basic(Basic::Module);
    helpers_[{&context, helper.name, helper.isAttribute}] = {&helper, &context};
  }
}

const RuntimeType& Machine::typeOf(const TypeName& name) {
  const RuntimeType*& known = types_[&name];
  at(name.span);
  if (known == nullptr) known = &heap_.typeNamed(name.metamodel, name.name);
  return *known;
}

Fault Machine::faultHere(FaultKind kind, std::string message, std::string hint) const {
  Fault fault{kind, stack_.back().span, std::move(message), std::move(hint)};
  for (const Running& running : std::views::reverse(stack_)) {
    if (running.name == nullptr) continue;
    Activation& activation = fault.stack.emplace_back(fmt::format("{} {}", running.kind, *running.name), running.span);
    for (const Value& argument : running.arguments) {
      if (heap_.typeOf(argument).model != nullptr) activation.objects.push_back(heap_.culprit(argument));
    }
  }
  return fault;
}

Value Machine::elementsOf(const Expr& source, Frame& frame) {
  const Value value = sourceValue(source, frame);
  if (value.asCollection() != nullptr) return inJavaOrder(value);
  at(source.span);
  throw Failure{fmt::format("a loop needs a collection, but this is {}", heap_.describe(value))};
}

bool Machine::truthOf(const Expr& condition, const Value& value) {
  if (value.asBoolean() != nullptr) return value.isTrue();
  at(condition.span);
  throw Failure{fmt::format("this condition is {}, not true or false", heap_.describe(value))};
}

/// Gives the value of the last expression that was a statement, which is what a called rule returns.
Value Machine::perform(const std::vector<Statement>& statements, Frame& frame) {
  Value last;
  for (const Statement& statement : statements) {
    const Expr& first = statement.operands.front();
    const Value value = statement.kind == Statement::Kind::For ? elementsOf(first, frame) : evaluate(first, frame);
    switch (statement.kind) {
      case Statement::Kind::Evaluate:
        last = value;
        break;
      case Statement::Kind::SetVariable:
        slotIn(frame, statement.slot) = value;
        break;
      case Statement::Kind::SetFeature: {
        const Value assigned = evaluate(statement.operands[1], frame);
        at(statement.span);
        assign(value, statement.feature, assigned, statement.replaces);
        break;
      }
      case Statement::Kind::If:
        last = perform(value.isTrue() ? statement.body : statement.otherwise, frame);
        break;
      case Statement::Kind::For: {
        Rebinding variable(frame, statement.slot);
        for (const Value& element : value.asCollection()->elements) {
          budget_.spend(1);
          variable.set(element);
          perform(statement.body, frame);
        }
      }
    }
  }
  return last;
}

void Machine::assign(const Value& holder, const std::string& feature, const Value& value, bool replaces) {
  requireNoTrial();
  const RuntimeType& type = heap_.typeOf(holder);
  if (type.basic == Basic::Module) {
    KnownHelper* known = findHelper(type, feature, true);
    if (known == nullptr) failForFeature(holder, feature);
    if (!std::exchange(known->isAssigned, true)) forgetConstants();
    known->values[holder] = value;
    return;
  }
  if (type.model == nullptr) throw Failure{fmt::format("cannot set '{}' of {}", feature, heap_.describe(holder))};
  Heap::Element& element = heap_[holder];
  if (feature == "__xmiID__") {
    if (value.asString() != nullptr) element.xmi = std::make_shared<const XmiOrigin>(XmiOrigin{*value.asString()});
    return;
  }
  if (value.isNull() && !replaces) return;
  const std::optional<std::size_t> index = type.featureNamed(feature);
  if (!index) failForFeature(holder, feature);
  HeapModel* model = element.model != nullptr ? element.model : element.readWith;
  if (!std::exchange(model->isChanging, true)) forgetConstants();
  if (replaces) heap_.clear(element, *index);
  assignFeature(element, *index, value);
}

void Machine::assignFeature(Heap::Element& holder, std::size_t feature, const Value& value) {
  const EcoreFeature& declared = holder.type->features()[feature];
  if (value.asCollection() != nullptr) {
    const Value ordered = inJavaOrder(value);
    Values elements = ordered.asCollection()->elements;
    if (!declared.isMany && elements.empty()) heap_.clear(holder, feature);
    if (!declared.isMany && elements.size() > 1) {
      warn(FaultKind::LostValues, [&] {
        return fmt::format("'{}' takes one value, so it gets only the first of these {}", declared.name,
                           elements.size());
      });
      elements = elements.first(1);
    }
    for (const Value& element : elements) assignFeature(holder, feature, element);
    return;
  }
  if (value.isNull()) return;
  const bool isElsewhere = heap_.typeOf(value).model != nullptr && heap_[value].model != holder.model &&
                           (heap_[value].readWith == nullptr || heap_[value].readWith != holder.model);
  if (!isElsewhere) return heap_.write(holder, feature, value);
  warn(FaultKind::UnresolvedBinding, [&] {
    const Culprit lost = heap_.culprit(value);
    const std::string origin = lost.origin ? " at " + locationOf(lost.origin) : "";
    return fmt::format("'{}' is left without {}{}, {}", declared.name, lost.description, origin,
                       lost.id && !links_.contains(value) ? "which no rule maps" : "which belongs to another model");
  });
}

}  // namespace specimen::atl
