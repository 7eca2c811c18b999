// What the names of features and operations mean for the values that they meet.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/vectors.hpp"
#include "eval/atl/machine.hpp"

namespace specimen::atl {

Value Machine::send(const Expr& expr, std::span<const Value> operands) {
  using Kind = node::Dynamic::Kind;
  const node::Dynamic& node = *expr.as<node::Dynamic>();
  std::vector<Meaning>& known = sites_[node.site];
  at(expr.span);
  if (node.kind == Kind::Module) return heap_.module();
  if (node.kind == Kind::Map) {
    std::vector<std::pair<Value, Value>> entries;
    for (std::size_t i = 0; i < operands.size(); i += 2) entries.emplace_back(operands[i], operands[i + 1]);
    return mapOf(std::move(entries));
  }
  if (node.kind == Kind::Type) {
    if (known.empty()) {
      const std::size_t mark = node.name.find('!');
      known.push_back(
          {&heap_.typeNamed(mark == std::string::npos ? "" : node.name.substr(0, mark), node.name.substr(mark + 1))});
    }
    return known.front().receiver->value;
  }
  const RuntimeType& type = heap_.typeOf(operands[0]);
  std::size_t place = 0;
  while (place < known.size() && known[place].receiver != &type) ++place;
  if (place == known.size()) {
    known.push_back(node.kind == Kind::Feature
                        ? featureMeaning(type, node.name)
                        : callMeaning(type, node.name, node.kind == Kind::SuperCall ? stack_.back().context : nullptr));
  }
  // A recursion may add to the cache.
  const Meaning meaning = known[place];
  return node.kind == Kind::Feature ? read(meaning, node.name, operands[0]) : call(meaning, node.name, operands);
}

bool Machine::isBefore(const Expr& key, const Value& left, const Value& right) {
  if (left.kind() == right.kind() && (left.asString() != nullptr || left.asNumeric() != nullptr)) return left < right;
  at(key.span);
  return call(callMeaning(heap_.typeOf(left), "<", nullptr), "<", std::array{left, right}).isTrue();
}

Machine::KnownHelper* Machine::findHelper(const RuntimeType& context, const std::string& name, bool isAttribute) {
  const auto found = helpers_.find({&context, name, isAttribute});
  return found != helpers_.end() ? &found->second : nullptr;
}

/// A helper hides a feature of the metamodel.
Machine::Meaning Machine::featureMeaning(const RuntimeType& receiver, const std::string& name) {
  for (const RuntimeType* type : receiver.lineage) {
    if (KnownHelper* helper = findHelper(*type, name, true)) return {&receiver, helper};
  }
  if (KnownHelper* helper = findHelper(heap_.basic(Basic::Any), name, true)) return {&receiver, helper};
  return {.receiver = &receiver, .feature = receiver.featureNamed(name)};
}

Machine::Meaning Machine::callMeaning(const RuntimeType& receiver, const std::string& name, const RuntimeType* above) {
  std::vector<const RuntimeType*> types = (above != nullptr ? *above : receiver).lineage;
  types.push_back(&heap_.basic(Basic::Any));
  Meaning meaning{&receiver};
  for (const RuntimeType* type : types) {
    if (type != above) meaning.helper = findHelper(*type, name, false);
    if (meaning.helper != nullptr) return meaning;
    if (type->model != nullptr) continue;
    const Basic basic = type->basic;
    for (const Basic owner : {basic, basic == Basic::Any ? receiver.basic : basic}) {
      meaning.standard = findStandard(name, owner);
      if (meaning.standard != nullptr) return meaning;
      meaning.reflective = findReflective(name, owner);
      if (meaning.reflective != nullptr) return meaning;
    }
  }
  for (const RuleId id : main_.rules.ids()) {
    const Rule& rule = main_.rules[id];
    if (receiver.basic == Basic::Module && rule.kind != RuleKind::Matched && rule.name == name) meaning.rule = id;
  }
  return meaning;
}

Value Machine::read(const Meaning& meaning, const std::string& name, const Value& receiver) {
  if (meaning.feature) {
    Heap::Element& element = heap_[receiver];
    if ((element.model != nullptr ? element.model : element.readWith)->isChanging) requireNoTrial();
    return heap_.read(element, *meaning.feature);
  }
  if (KnownHelper* known = meaning.helper) {
    if (known->isAssigned) requireNoTrial();
    if (const auto found = known->values.find(receiver); found != known->values.end()) return found->second;
    // The attributes of the module get their values one after the other, at the start.
    if (meaning.receiver->basic == Basic::Module) return {};
    Value value = runHelper(*known, {&receiver, 1});
    return known->values[receiver] = std::move(value);
  }
  if (const Value* part = receiver.asTuple() != nullptr && !isMap(receiver) ? receiver.asTuple()->find(name) : nullptr)
    return *part;
  if (meaning.receiver->basic == Basic::Tuple) return {};
  if (meaning.receiver->basic == Basic::Type && name == "name") return Value::string(heap_[receiver].denoted->name);
  if (meaning.receiver->model == nullptr || name != "__xmiID__") failForFeature(receiver, name);
  const std::shared_ptr<const XmiOrigin>& xmi = heap_[receiver].xmi;
  return xmi && !xmi->id.empty() ? Value::string(xmi->id) : Value();
}

void Machine::failForFeature(const Value& receiver, const std::string& name) const {
  if (receiver.isNull()) throw Failure{fmt::format("cannot read '{}' of an undefined value", name)};
  if (receiver.asCollection() != nullptr)
    throw Failure{fmt::format("a collection has no feature '{}'", name),
                  fmt::format("write ->collect(e | e.{})", name)};
  const RuntimeType& type = heap_.typeOf(receiver);
  std::vector<std::string> names = mapped(type.features(), [](const EcoreFeature& each) { return each.name; });
  for (const auto& [key, known] : helpers_) {
    if (known.helper->isAttribute && type.conformsTo(*known.context)) names.push_back(known.helper->name);
  }
  std::erase(names, name);
  throw Failure{fmt::format("{} has no feature '{}'", heap_.describe(receiver), name), suggestName(name, names)};
}

Value Machine::call(const Meaning& meaning, const std::string& name, Values operands) {
  if (meaning.standard != nullptr) {
    requireArguments(name, meaning.standard->arguments, {operands, heap_});
    return meaning.standard->function({operands, heap_});
  }
  if (meaning.helper != nullptr) return runHelper(*meaning.helper, operands);
  if (meaning.rule) return callRule(*meaning.rule, operands.subspan(1));
  if (meaning.reflective != nullptr) {
    requireArguments(name, meaning.reflective->arguments, {operands, heap_});
    return meaning.reflective->function(*this, operands);
  }
  if (operands[0].isNull()) throw Failure{fmt::format("cannot apply '{}' to an undefined value", name)};
  std::vector<std::string> names = standardNames(*meaning.receiver);
  for (const auto& [key, known] : helpers_) {
    if (!known.helper->isAttribute && meaning.receiver->conformsTo(*known.context)) names.push_back(known.helper->name);
  }
  throw Failure{fmt::format("{} has no operation '{}'", heap_.describe(operands[0]), name), suggestName(name, names)};
}

Value Machine::runHelper(const KnownHelper& known, Values operands) {
  const Helper& helper = *known.helper;
  const Budget::Call call(budget_, stack_.back().span);
  Frame frame(operands.begin(), operands.end());
  frame.resize(helper.parameters.size() + 1);
  stack_.push_back({"helper", &helper.name, helper.span, {operands.begin(), operands.end()}, known.context});
  Value value = evaluate(helper.body, frame);
  stack_.pop_back();
  return value;
}

Value Machine::allInstances(const RuntimeType& type, const HeapModel* only) {
  if (type.model == nullptr) throw Failure{fmt::format("{} is no class, so it has no instances", type.name)};
  Value all;
  for (const HeapModel& model : heap_.models()) {
    if (model.metamodel != type.model || (only != nullptr && only != &model)) continue;
    if (model.isChanging) requireNoTrial();
    const Value own = heap_.instances(type, model);
    if (all.isNull() || all.asCollection()->elements.empty()) {
      all = own;
    } else if (!own.asCollection()->elements.empty()) {
      all = findStandard("union", Basic::OrderedSet)->function({std::array{all, own}, heap_});
    }
  }
  return all.isNull() ? Value::collection(CollectionKind::OrderedSet, {}) : all;
}

Value Machine::newInstance(const RuntimeType& type, const std::string& model) {
  requireNoTrial();
  for (HeapModel& output : heap_.models()) {
    if (!output.isOutput || output.metamodel != type.model) continue;
    // In refining mode, the output goes by the name of the input.
    if (model.empty() || model == output.name || main_.isRefining) return heap_.create(type, &output).self;
  }
  throw Failure{
      fmt::format("no output{} can hold an object of {}", model.empty() ? "" : " named " + model, type.fullName())};
}

const Machine::Reflective* Machine::findReflective(std::string_view name, Basic receiver) {
  static constexpr auto container = [](Machine& machine, Values it) {
    const Heap::Element& element = machine.heap_[it[0]];
    if (element.model != nullptr && element.model->isChanging) machine.requireNoTrial();
    return element.container != nullptr ? element.container->self : Value();
  };
  static constexpr auto writeTo = [](Machine& machine, Values it) {
    machine.requireNoTrial();
    machine.result_.texts.push_back({*it[1].asString(), *it[0].asString(), machine.stack_.back().span});
    return Value::boolean(true);
  };
  static constexpr auto table = std::to_array<Reflective>({
      {"allInstances", Basic::Type, "",
       [](Machine& machine, Values it) { return machine.allInstances(*machine.heap_[it[0]].denoted, nullptr); }},
      {"allInstancesFrom", Basic::Type, "S",
       [](Machine& machine, Values it) {
         return machine.allInstances(*machine.heap_[it[0]].denoted, &machine.heap_.modelNamed(*it[1].asString()));
       }},
      {"newInstance", Basic::Type, "",
       [](Machine& machine, Values it) { return machine.newInstance(*machine.heap_[it[0]].denoted, ""); }},
      {"newInstanceIn", Basic::Type, "S",
       [](Machine& machine, Values it) {
         return machine.newInstance(*machine.heap_[it[0]].denoted, *it[1].asString());
       }},
      {"resolveTemp", Basic::Module, ".S",
       [](Machine& machine, Values it) { return machine.resolveTemp(it[1], *it[2].asString()); }},
      {"refImmediateComposite", Basic::Object, "", container},
      {"eContainer", Basic::Object, "", container},
      {"refGetValue", Basic::Any, "S",
       [](Machine& machine, Values it) {
         return machine.read(machine.featureMeaning(machine.heap_.typeOf(it[0]), *it[1].asString()), *it[1].asString(),
                             it[0]);
       }},
      {"refSetValue", Basic::Any, "S.",
       [](Machine& machine, Values it) {
         machine.assign(it[0], *it[1].asString(), it[2], false);
         return it[0];
       }},
      {"refUnsetValue", Basic::Any, "S",
       [](Machine& machine, Values it) {
         machine.assign(it[0], *it[1].asString(), {}, true);
         return it[0];
       }},
      {"debug", Basic::Any, "S",
       [](Machine& machine, Values it) {
         machine.requireNoTrial();
         const std::string& label = *it[1].asString();
         machine.result_.log.push_back((label.empty() ? "" : label + ": ") + machine.heap_.print(it[0]));
         return it[0];
       }},
      {"println", Basic::String, "",
       [](Machine& machine, Values it) {
         machine.requireNoTrial();
         machine.result_.log.push_back(*it[0].asString());
         return Value();
       }},
      {"writeTo", Basic::String, "S", writeTo},
  });
  const auto* found =
      std::ranges::find_if(table, [&](const Reflective& row) { return row.receiver == receiver && row.name == name; });
  return found != table.end() ? found : nullptr;
}

}  // namespace specimen::atl
