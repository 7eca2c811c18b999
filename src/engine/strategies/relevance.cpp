#include "engine/strategies/relevance.hpp"

#include <algorithm>

#include "base/vectors.hpp"
#include "engine/reachable_expressions.hpp"
#include "model/navigation.hpp"
#include "normal/model_shapes.hpp"

namespace specimen {
namespace {

class Relevance {
 public:
  explicit Relevance(const Demands& demands)
      : demands_(demands),
        model_(demands.model()),
        classes_(model_.classes.size()),
        associations_(model_.associations.size()) {}

  Table<ClassId, bool> of(const Requirements& requirements, std::span<const Term> terms) && {
    std::vector<const Expr*> roots = mapped(terms, [](const Term& term) { return &term.expr; });
    for (const Requirement& requirement : requirements) {
      mark(requirement);
      if (requirement.need == Need::Invariant) roots.push_back(&model_.invariants[requirement.id<InvariantId>()].body);
    }
    for (const ObjectId object : demands_.facts().objects()) mark(demands_.facts()[object].identity->cls);
    forEachReachable(model_, roots, [&](const Expr& expr) {
      mark(expr.type);
      if (const auto* navigation = expr.as<node::Navigate>()) mark(model_.ends[navigation->from].association);
      if (const auto* links = expr.as<node::AllLinks>()) mark(links->association);
    });
    return std::move(classes_);
  }

 private:
  void mark(const Requirement& requirement) {
    switch (requirement.need) {
      case Need::Invariant:
        return mark(model_.invariants[requirement.id<InvariantId>()].context);
      case Need::Subsets:
        for (const EndId superset : model_.ends[requirement.id<EndId>()].subsets)
          mark(model_.ends[superset].association);
        [[fallthrough]];
      case Need::Multiplicity:
        return mark(model_.ends[requirement.id<EndId>()].association);
      case Need::NonEmpty:
        return markAll();
      case Need::ClassMin:
        return mark(requirement.id<ClassId>());
      case Need::LinkMax:
        // Stored links only get fewer when objects go, but derived ones may not.
        if (!model_.isComputed(requirement.id<AssociationId>())) return;
        [[fallthrough]];
      case Need::LinkMin:
        return mark(requirement.id<AssociationId>());
      case Need::DefinedMin:
        if (demands_.bounds().attributes[requirement.id<AttributeId>()].defined.min.value != unlimited)
          mark(model_.attributes[requirement.id<AttributeId>()].owner);
        return;
      default:
        return;
    }
  }

  void markAll() { std::fill(classes_.begin(), classes_.end(), true); }

  /// With what its objects cannot exist without: their values and, for link objects, their ends.
  void mark(ClassId id) {
    for (const ClassId descendant : model_.classes[id].descendants) {
      if (classes_[descendant]) continue;
      classes_[descendant] = true;
      const Class& cls = model_.classes[descendant];
      for (const AttributeId attribute : cls.attributes) mark(model_.attributes[attribute].type);
      if (cls.association) mark(*cls.association);
    }
  }

  void mark(AssociationId id) {
    if (associations_[id]) return;
    associations_[id] = true;
    const Association& association = model_.associations[id];
    if (association.linkClass) mark(*association.linkClass);
    for (const EndId end : association.ends) {
      mark(model_.ends[end].cls);
      for (const Parameter& qualifier : model_.ends[end].qualifiers) mark(qualifier.type);
    }
    for (const std::vector<EndId>& theirs : contributorsOf(model_, id)) mark(model_.ends[theirs.front()].association);
  }

  void mark(const Type& type) {
    const bool isClass = isObjectType(model_, type);
    if (isClass) mark(type.classId());
    if (type.is(TypeKind::Any) || (type.is(TypeKind::Class) && !isClass && holdsObjects(model_, type))) markAll();
    for (const Type& part : type.parts) mark(part);
  }

  const Demands& demands_;
  const Model& model_;
  Table<ClassId, bool> classes_;
  Table<AssociationId, bool> associations_;
};

}  // namespace

Table<ClassId, bool> relevantClasses(const Demands& demands, const Requirements& requirements,
                                     std::span<const Term> terms) {
  return Relevance(demands).of(requirements, terms);
}

}  // namespace specimen
