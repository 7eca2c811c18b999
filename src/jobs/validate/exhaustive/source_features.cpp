#include "jobs/validate/exhaustive/source_features.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/combinations.hpp"
#include "base/vectors.hpp"
#include "ground/operations.hpp"
#include "ground/values/comparison.hpp"
#include "ground/values/invalid.hpp"
#include "jobs/validate/exhaustive/source_expressions.hpp"

namespace specimen {
namespace {

class Collector {
 public:
  Collector(Circuit& circuit, ModelCopy& source, const AllPairs& pairs)
      : circuit_(circuit), source_(source), objects_(source.objects()), model_(objects_.model()), pairs_(pairs) {}

  SourceFeatures run() && {
    addCondition(never, {});
    addCondition(always, {});
    const Origins slots = slotsOf(std::nullopt);
    for (const ObjectId slot : slots) addCondition(always, {slot});
    for (const AssociationId association : model_.associations.ids()) {
      for (const SymbolicLink& link : objects_.links(association)) {
        if (link.guard != never) features_.conditions.push_back({link.guard, link.link->ends, link.keys});
      }
    }
    for (const ObjectId slot : slots) {
      for (const AttributeId id : model_.classes[classOf(slot)].attributes) {
        if (!model_.attributes[id].derivation)
          addValue(&model_.attributes[id], objects_.field(slot, id), model_.attributes[id].type, {slot});
      }
    }
    const std::size_t fields = features_.measures.size();
    for (const SourceExpression& each : sourceExpressions(model_, pairs_.sides())) addExpression(each);
    addConjunctions();
    addCoincidences(fields);
    return std::move(features_);
  }

 private:
  ClassId classOf(ObjectId slot) const { return objects_.space().slots[slot].identity->cls; }

  Origins slotsOf(std::optional<ClassId> cls) const {
    return filtered(objects_.space().slots.ids(), [&](ObjectId slot) {
      return pairs_.isSource(slot) && (!cls || model_.isKindOf(classOf(slot), *cls));
    });
  }

  Lit allExist(const Origins& origins) {
    return circuit_.all(mapped(origins, [&](ObjectId origin) { return objects_.exists(origin); }));
  }

  /// Whether it is new.
  bool addCondition(Lit holds, const Origins& origins) {
    holds = circuit_.both(holds, allExist(origins));
    const bool isNew = seen_.emplace(holds, holds == never ? Origins() : origins).second;
    if (isNew) features_.conditions.push_back({holds, origins});
    return isNew;
  }

  void addValue(const void* definition, const Sym& value, const Type& type, const Origins& origins) {
    for (const Value& literal : literalValues(model_, type)) {
      const Lit holds = equal(circuit_, value, Sym(literal));
      if (addCondition(holds, origins) && origins.size() == 1) traits_[origins.front()].push_back(holds);
    }
    const bool isCollection = type.is(TypeKind::Collection);
    if (const Type& element = isCollection ? type.element() : type; element.is(TypeKind::Class)) {
      for (const ObjectId slot : slotsOf(element.classId())) {
        Origins both = origins;
        both.push_back(slot);
        const Sym& object = objects_.self(slot);
        addCondition(isCollection ? truthOf(applySymbolic(circuit_, Op::Includes, std::vector{value, object},
                                                          Type::of(TypeKind::Boolean)))
                                        .yes
                                  : equal(circuit_, value, object),
                     both);
      }
    }
    const auto isSame = [&](const SourceFeatures::Measure& known) {
      return known.origins == origins && sameSym(known.value, value);
    };
    if (holdsObjects(model_, type) || std::ranges::any_of(features_.measures, isSame)) return;
    const std::size_t kind =
        kinds_.try_emplace({definition, origins.empty() ? ClassId() : classOf(origins.front())}, kinds_.size())
            .first->second;
    features_.measures.push_back({value, type, origins, allExist(origins), kind});
  }

  void addExpression(const SourceExpression& part) {
    const std::vector<Origins> columns =
        mapped(part.variables, [&](const Binding& variable) { return slotsOf(variable.type.classId()); });
    forEachCombination(columns, [&](const Origins& origins) {
      std::vector<Sym> frame(part.expr->freeVariables.empty() ? 0 : part.expr->freeVariables.back() + 1);
      for (std::size_t i = 0; i < origins.size(); ++i) frame[part.variables[i].slot] = objects_.self(origins[i]);
      Sym value = source_.guessValue(*part.expr, std::move(frame));
      // A target may take this value over, and cannot hold an invalid one.
      const Lit invalid = takeInvalid(circuit_, value);
      addValue(part.expr, choose(circuit_, invalid, Sym(), value), part.expr->type, origins);
    });
  }

  /// A relation that counts only for some objects, such as the properties of those classes that are persistent.
  void addConjunctions() {
    const std::vector<SourceFeatures::Condition> plain = features_.conditions;
    for (const SourceFeatures::Condition& relation : plain) {
      if (relation.origins.size() < 2) continue;
      for (const ObjectId origin : relation.origins) {
        for (const Lit trait : traits_[origin]) addCondition(circuit_.both(relation.holds, trait), relation.origins);
      }
    }
  }

  void addCoincidences(std::size_t fields) {
    for (std::size_t i = 0; i < fields; ++i) {
      const SourceFeatures::Measure& one = features_.measures[i];
      for (const SourceFeatures::Measure& other : std::span(features_.measures).first(i)) {
        if (one.type != other.type || !literalValues(model_, one.type).empty()) continue;
        features_.coincidences.push_back(equal(circuit_, one.value, other.value));
        addCondition(features_.coincidences.back(), {one.origins.front(), other.origins.front()});
      }
    }
  }

  Circuit& circuit_;
  ModelCopy& source_;
  const SymbolicModel& objects_;
  const Model& model_;
  const AllPairs& pairs_;
  SourceFeatures features_;
  std::set<std::pair<Lit, Origins>> seen_;
  std::map<ObjectId, std::vector<Lit>> traits_;  ///< The Boolean and enum values of each slot.
  std::map<std::pair<const void*, ClassId>, std::size_t> kinds_;
};

}  // namespace

SourceFeatures featuresOf(Circuit& circuit, ModelCopy& source, const AllPairs& pairs) {
  return Collector(circuit, source, pairs).run();
}

}  // namespace specimen
