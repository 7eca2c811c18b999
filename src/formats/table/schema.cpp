#include "formats/table/schema.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/vectors.hpp"
#include "model/metamodel.hpp"
#include "model/objects/link_order.hpp"

namespace specimen::relational {
namespace {

bool isBinary(const Model& model, AssociationId association) {
  return model.associations[association].ends.size() == 2;
}

bool isQualified(const Model& model, AssociationId association) {
  return std::ranges::any_of(model.associations[association].ends,
                             [&](EndId end) { return !model.ends[end].qualifiers.empty(); });
}

/// An end also shows its order through one that it subsets or redefines.
bool showsOrder(const Model& model, EndId id) {
  std::vector<EndId> above{id};
  for (std::size_t next = 0; next < above.size(); ++next) {
    const End& end = model.ends[above[next]];
    if (end.ordered) return true;
    for (const auto* parents : {&end.subsets, &end.redefines}) {
      for (const EndId parent : *parents) {
        if (std::ranges::count(above, parent) == 0) above.push_back(parent);
      }
    }
  }
  return false;
}

/// Those at which a navigation can give several objects in an order.
std::vector<EndId> orderedEndsOf(const Model& model, AssociationId association) {
  const bool isPlain = isBinary(model, association) && !isQualified(model, association);
  return filtered(model.associations[association].ends, [&](EndId end) {
    return showsOrder(model, end) && (!isPlain || model.ends[end].multiplicity.isMany());
  });
}

class RelationBuilder {
 public:
  RelationBuilder(const Model& model, Relation relation) : model_(model), relation_(std::move(relation)) {}

  Relation ofClass(const std::vector<EndId>& embedded) && {
    const ClassId cls = *relation_.cls;
    for (const AttributeId attribute : model_.classes[cls].attributes) {
      if (!model_.attributes[attribute].derivation) addAttribute(attribute);
    }
    // After the attributes, so that one which is called "id" keeps its name.
    addKey(cls);
    for (const StateMachine* machine : model_.stateMachinesOf(cls)) {
      add({.name = machine->name + "_state",
           .kind = ColumnKind::State,
           .type = Type::of(TypeKind::String),
           .isRequired = true,
           .machine = machine,
           .aliases = {machine->name}});
    }
    if (relation_.association) addWholeLink(*relation_.association);
    for (const EndId end : embedded) {
      if (model_.isKindOf(cls, model_.ends[model_.opposite(end)].cls)) addForeignKey(end);
    }
    for (const EndId end : embedded) {
      const End& near = model_.ends[model_.opposite(end)];
      if (!near.multiplicity.isMany() && model_.isKindOf(cls, model_.ends[end].cls))
        addEnd(model_.opposite(end), false).isSpare = true;
    }
    return std::move(relation_);
  }

  Relation ofLinks() && {
    addWholeLink(*relation_.association);
    return std::move(relation_);
  }

 private:
  Column& add(Column column) {
    column.name = names_.take(column.name);
    return relation_.columns.emplace_back(std::move(column));
  }

  void addKey(ClassId cls) {
    Column& key = add({.name = names_.isFree("id") ? "id" : "object_id",
                       .type = Type::of(cls),
                       .span = model_.classes[cls].span,
                       .isRequired = true,
                       .aliases = {"id", relation_.name + "_id"}});
    if (model_.metamodel) {
      if (const auto id = model_.metamodel->classes[cls].id) key.aliases.push_back(model_.attributes[*id].name);
    }
    std::rotate(relation_.columns.begin(), relation_.columns.end() - 1, relation_.columns.end());
  }

  void addAttribute(AttributeId id) {
    const Attribute& attribute = model_.attributes[id];
    Column& column = add({.name = attribute.name + (isReference(model_, attribute.type) ? "_id" : ""),
                          .kind = ColumnKind::Attribute,
                          .type = attribute.type,
                          .span = attribute.span,
                          .attribute = id,
                          .aliases = {attribute.name}});
    if (!model_.metamodel) return;
    const EcoreAttribute& ecore = model_.metamodel->attributes[id];
    column.isRequired = !ecore.mayBeNull || ecore.count.lower > 0;
    column.isDate = isDate(ecore.form);
  }

  Column& addEnd(EndId id, bool isRequired) {
    const End& end = model_.ends[id];
    return add({.name = end.role + "_id",
                .kind = ColumnKind::End,
                .type = Type::of(end.cls),
                .span = end.span,
                .isRequired = isRequired,
                .end = id,
                .aliases = {end.role}});
  }

  void addForeignKey(EndId id) {
    const End& end = model_.ends[id];
    // A link of a redefining association meets the multiplicity too.
    const bool isRequired = end.multiplicity.lower() > 0 && end.redefinedBy.empty();
    const std::string name = addEnd(id, isRequired).name;
    if (!model_.ends[model_.opposite(id)].multiplicity.isMany()) relation_.uniques.push_back({name});
    addOrder(end.association, isRequired);
  }

  void addWholeLink(AssociationId association) {
    const std::vector<EndId>& ends = model_.associations[association].ends;
    std::vector<std::pair<EndId, std::string>> parts;
    for (const EndId id : ends) {
      const End& end = model_.ends[id];
      Column& object = addEnd(id, true);
      object.aliases.push_back(model_.classes[end.cls].name + "_id");
      parts.emplace_back(id, object.name);
      for (std::size_t number = 0; number < end.qualifiers.size(); ++number) {
        const Parameter& qualifier = end.qualifiers[number];
        parts.emplace_back(id, add({.name = qualifier.name + (isReference(model_, qualifier.type) ? "_id" : ""),
                                    .kind = ColumnKind::Qualifier,
                                    .type = qualifier.type,
                                    .span = end.span,
                                    .end = id,
                                    .qualifier = number,
                                    .aliases = {qualifier.name}})
                                   .name);
      }
    }
    addOrder(association, true);
    if (mayRepeatLinks(model_, association)) return;
    const auto uniqueWithout = [&](std::optional<EndId> left) {
      std::vector<std::string>& names = relation_.uniques.emplace_back();
      for (const auto& [end, name] : parts) {
        if (end != left) names.push_back(name);
      }
    };
    uniqueWithout(std::nullopt);
    for (const EndId end : ends) {
      // Under qualifiers of its own, one partner may have several links.
      if (!model_.ends[end].multiplicity.isMany() && model_.ends[end].qualifiers.empty()) uniqueWithout(end);
    }
  }

  /// In a `.use` model all ordered ends of an association show one order, so several of them share a column.
  void addOrder(AssociationId association, bool isRequired) {
    const std::vector<EndId> ordered = orderedEndsOf(model_, association);
    const bool isByEnd = isBinary(model_, association) && (ordered.size() == 1 || hasTwoOrders(model_, association));
    for (const EndId end : ordered) {
      add({.name = isByEnd ? model_.ends[end].role + "_position" : "position",
           .kind = isByEnd ? ColumnKind::Position : ColumnKind::Serial,
           .type = Type::of(TypeKind::Integer),
           .span = model_.ends[end].span,
           .isRequired = isRequired,
           .end = end,
           .aliases = {"position"}});
      if (!isByEnd) return;
    }
  }

  const Model& model_;
  Relation relation_;
  NamePool names_{NamePool::Use::Columns};
};

}  // namespace

Schema schemaOf(const Model& model) {
  Schema schema;
  std::vector<EndId> embedded;
  for (const AssociationId association : model.associations.ids()) {
    if (const std::optional<EndId> end = embeddedEndOf(model, association)) embedded.push_back(*end);
  }
  for (const ClassId cls : model.classes.ids()) {
    const Class& declared = model.classes[cls];
    if (!declared.hasObjects()) continue;
    Relation named{.name = schema.names.take(declared.name), .cls = cls, .association = declared.association};
    schema.relations.push_back(RelationBuilder(model, std::move(named)).ofClass(embedded));
  }
  for (const AssociationId association : model.associations.ids()) {
    const Association& declared = model.associations[association];
    if (declared.linkClass || model.isComputed(association)) continue;
    Relation named{.name = schema.names.take(declared.name), .association = association};
    schema.relations.push_back(RelationBuilder(model, std::move(named)).ofLinks());
  }
  return schema;
}

std::optional<EndId> embeddedEndOf(const Model& model, AssociationId association) {
  const Association& declared = model.associations[association];
  if (!isBinary(model, association) || declared.linkClass || model.isComputed(association) ||
      isQualified(model, association) || mayRepeatLinks(model, association))
    return std::nullopt;
  const auto toOne = without(declared.ends, [&](EndId end) { return model.ends[end].multiplicity.isMany(); });
  if (toOne.empty()) return std::nullopt;
  // Of two: the one that can be NOT NULL, or else the whole, or else the second.
  return std::ranges::max(toOne, {}, [&](EndId id) {
    const End& end = model.ends[id];
    const bool isWhole = declared.kind != AssociationKind::Plain && end.position == 0;
    return std::tuple(end.multiplicity.lower() > 0, isWhole, end.position);
  });
}

bool holdsPlace(const Model& model, const Column& column) {
  const End& end = model.ends[column.end];
  return column.kind == ColumnKind::Position && end.position == 0 && orderedEndsOf(model, end.association).size() == 2;
}

bool isReference(const Model& model, const Type& type) {
  return type.is(TypeKind::Class) && model.classes[type.classId()].kind == ClassKind::Class;
}

}  // namespace specimen::relational
