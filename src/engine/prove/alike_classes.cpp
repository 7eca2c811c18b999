#include "engine/prove/alike_classes.hpp"

#include <algorithm>
#include <map>

#include "base/vectors.hpp"
#include "engine/reachable_expressions.hpp"
#include "model/navigation.hpp"

namespace specimen {
namespace {

/// The ways in which a question can see the class of an object.
class Distinctions {
 public:
  Distinctions(const Demands& demands, const Requirements& requirements, std::vector<const Expr*> roots)
      : model_(demands.model()), asKind_(model_.classes.size()), exactly_(model_.classes.size()) {
    for (const ClassId cls : model_.classes.ids()) {
      const std::optional<AssociationId> association = model_.classes[cls].association;
      exactly_[cls] = association || demands.isFrozen(cls) || demands.givenCount(cls) > 0;
      if (association) note(*association);
    }
    // The class of an object decides which of these associations it follows.
    for (const End& end : model_.ends) {
      if (!end.redefines.empty() || !end.subsets.empty()) note(end.association);
    }
    for (const Requirement& requirement : requirements) {
      note(requirement);
      if (requirement.need == Need::Invariant) roots.push_back(&model_.invariants[requirement.id<InvariantId>()].body);
    }
    forEachReachable(model_, std::move(roots), [&](const Expr& expr) { note(expr); });
    for (const ClassId cls : model_.classes.ids()) {
      const auto isCalled = [&](OperationId id) { return called_.contains(model_.operations[id].name); };
      if (std::ranges::any_of(model_.classes[cls].operations, isCalled)) asKind_[cls] = true;
    }
  }

  bool seesExactly(ClassId cls) const { return exactly_[cls]; }
  std::vector<ClassId> kindsOf(ClassId cls) const {
    return filtered(model_.classes[cls].ancestors, [&](ClassId ancestor) { return asKind_[ancestor]; });
  }

 private:
  void note(const Requirement& requirement) {
    switch (requirement.need) {
      case Need::Invariant:
        asKind_[model_.invariants[requirement.id<InvariantId>()].context] = true;
        return;
      case Need::Multiplicity:
      case Need::Subsets:
        return note(model_.ends[requirement.id<EndId>()].association);
      case Need::ClassMin:
      case Need::ClassMax:
        exactly_[requirement.id<ClassId>()] = true;
        return;
      case Need::TotalMax:
        asKind_[requirement.id<ClassId>()] = true;
        return;
      case Need::LinkMin:
      case Need::LinkMax:
      case Need::GivenLink:
        return note(requirement.id<AssociationId>());
      default:
        return;
    }
  }

  void note(const Expr& expr) {
    note(expr.type);
    if (const auto* test = expr.as<node::TypeOp>()) {
      note(test->target);
      const bool isExact = test->kind == TypeOpKind::IsTypeOf || test->kind == TypeOpKind::SelectByType;
      if (isExact) note(test->target, true);
    }
    if (const auto* read = expr.as<node::Attribute>()) asKind_[model_.attributes[read->attribute].owner] = true;
    if (const auto* instances = expr.as<node::AllInstances>()) asKind_[instances->cls] = true;
    if (const auto* navigation = expr.as<node::Navigate>()) note(model_.ends[navigation->from].association);
    if (const auto* links = expr.as<node::AllLinks>()) note(links->association);
    if (const auto* call = expr.as<node::Call>()) called_.insert(model_.operations[call->operation].name);
  }

  void note(const Type& type, bool isExact = false) {
    if (type.is(TypeKind::Class)) (isExact ? exactly_ : asKind_)[type.classId()] = true;
    for (const Type& part : type.parts) note(part, isExact);
  }

  void note(AssociationId association) {
    for (const EndId end : model_.associations[association].ends) asKind_[model_.ends[end].cls] = true;
  }

  const Model& model_;
  Table<ClassId, bool> asKind_;  ///< With its subclasses.
  Table<ClassId, bool> exactly_;
  std::set<std::string> called_;  ///< Overriding goes by name.
};

}  // namespace

Table<ClassId, ClassId> standInsFor(const Demands& demands, const Requirements& requirements,
                                    std::vector<const Expr*> goals) {
  const Model& model = demands.model();
  const Distinctions distinctions(demands, requirements, std::move(goals));
  std::vector<ClassId> classes = filtered(model.classes.ids(), [&](ClassId cls) {
    return model.classes[cls].hasObjects() && !distinctions.seesExactly(cls);
  });
  // A proof that fails suggests objects of the class that stands in, and the most general one is the likeliest to live.
  std::ranges::stable_sort(classes, {}, [&](ClassId cls) { return model.classes[cls].ancestors.size(); });
  Table<ClassId, ClassId> standIns;
  for (const ClassId cls : model.classes.ids()) standIns.add(cls);
  std::map<std::vector<ClassId>, ClassId> byKinds;
  for (const ClassId cls : classes) standIns[cls] = byKinds.try_emplace(distinctions.kindsOf(cls), cls).first->second;
  return standIns;
}

}  // namespace specimen
