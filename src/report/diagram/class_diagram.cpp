#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "model/metamodel.hpp"
#include "report/diagram/excerpt.hpp"
#include "report/diagram/net.hpp"
#include "report/diagram/uml.hpp"

namespace specimen {
namespace drawing {
namespace {

std::string parameterList(const Model& model, const std::vector<Parameter>& parameters) {
  std::vector<std::string> texts;
  texts.reserve(parameters.size());
  for (const auto& [name, type] : parameters) texts.push_back(fmt::format("{} : {}", name, toString(model, type)));
  return fmt::to_string(fmt::join(texts, ", "));
}

/// A long one leaves out its parameters, and so keeps its result.
std::string signatureOf(const Model& model, const Operation& operation) {
  constexpr std::size_t longestList = 32;
  const std::string list = parameterList(model, operation.parameters);
  return fmt::format("{}({}){}", operation.name, list.size() > longestList ? "…" : list,
                     operation.result ? " : " + toString(model, *operation.result) : "");
}

std::string roleWithProperties(const Model& model, const End& end) {
  std::vector<std::string> properties;
  if (end.ordered) properties.emplace_back("ordered");
  if (!end.isUnique) properties.emplace_back("nonunique");
  if (end.isUnion) properties.emplace_back("union");
  for (const EndId other : end.subsets) properties.push_back("subsets " + model.ends[other].role);
  for (const EndId other : end.redefines) properties.push_back("redefines " + model.ends[other].role);
  const std::string role = (end.derivation || end.isUnion ? "/" : "") + end.role;
  return properties.empty() ? role : fmt::format("{} {{{}}}", role, fmt::join(properties, ", "));
}

void appendEnums(const Type& type, std::vector<EnumId>& enums) {
  if (type.is(TypeKind::Enum)) enums.push_back(type.enumId());
  for (const Type& part : type.parts) appendEnums(part, enums);
}

/// The web's items are the classes. Its ties are the associations, and then the generalisations.
class ClassDrawer {
 public:
  ClassDrawer(const Model& model, const ClassView& view) : model_(model), view_(view) {}

  Diagram draw() && {
    diagram_.title = fmt::format("The classes of {}", model_.name);
    if (view_.sides != nullptr) diagram_.frames = {"source", "target"};
    weave();
    excerpt_ = excerptOf(web_, view_.most);
    for (const ClassId cls : model_.classes.ids()) {
      if (excerpt_.nodes[cls.index]) addClass(cls);
    }
    noteOmissions(diagram_, web_, excerpt_, "class", "relationship");
    addEnums();
    for (const std::size_t tie : excerpt_.ties) {
      if (tie < model_.associations.size()) {
        addAssociation(AssociationId{static_cast<std::uint32_t>(tie)});
      } else {
        const std::vector<std::size_t>& classes = web_.ties[tie].items;
        diagram_.edges.push_back(
            {{*excerpt_.nodes[classes[0]], Diagram::Tip::Triangle}, {*excerpt_.nodes[classes[1]]}});
      }
    }
    return std::move(diagram_);
  }

 private:
  bool showsPackages() const {
    if (!model_.metamodel || view_.sides != nullptr) return false;
    const auto& classes = model_.metamodel->classes;
    return std::ranges::any_of(classes, [&](const Declared& each) { return each.package != classes.begin()->package; });
  }

  void weave() {
    for (const ClassId cls : model_.classes.ids()) {
      const auto isBelow = [&](ClassId other) { return model_.isKindOf(other, cls); };
      web_.items.push_back({view_.sides != nullptr ? frameOf(view_.sides->classes[cls]) : std::nullopt,
                            std::ranges::count(view_.faultyClasses, cls) > 0,
                            std::ranges::count(view_.focus, cls) > 0});
      if (std::ranges::any_of(view_.faultyClasses, isBelow)) web_.items.back().isUrgent = true;
    }
    for (const AssociationId id : model_.associations.ids()) {
      const Association& association = model_.associations[id];
      Web::Tie& tie =
          web_.ties.emplace_back(Web::Tie{.isUrgent = std::ranges::count(view_.faultyAssociations, id) > 0});
      for (const EndId end : association.ends) tie.items.push_back(model_.ends[end].cls.index);
      if (association.linkClass) tie.items.push_back(association.linkClass->index);
      for (const std::size_t item : tie.items) web_.items[item].isUrgent |= tie.isUrgent;
    }
    for (const ClassId cls : model_.classes.ids()) {
      for (const ClassId parent : model_.classes[cls].parents) web_.ties.push_back({{parent.index, cls.index}, true});
    }
  }

  /// Only packages with something to show get a frame.
  void putInPackage(Diagram::Node& node, const Declared& declared) {
    const auto [entry, isNew] = packageFrames_.emplace(declared.package, diagram_.frames.size());
    if (isNew) diagram_.frames.push_back("package " + model_.metamodel->packages[declared.package].qualifiedName);
    node.frame = entry->second;
    node.name.text = declared.name;
  }

  void addClass(ClassId id) {
    const Class& cls = model_.classes[id];
    const Diagram::Mark mark =
        std::ranges::count(view_.faultyClasses, id) > 0 ? Diagram::Mark::Faulty : Diagram::Mark::Plain;
    Diagram::Node node{.mark = mark, .name = {cls.name, mark, cls.isAbstract}, .frame = web_.items[id.index].frame};
    if (cls.kind != ClassKind::Class) node.stereotype = cls.kind == ClassKind::DataType ? "«dataType»" : "«signal»";
    if (showsPackages()) putInPackage(node, model_.metamodel->classes[id]);
    node.compartments.resize(2);
    for (const AttributeId each : cls.attributes) {
      const Attribute& attribute = model_.attributes[each];
      if (attribute.owner != id) continue;
      node.compartments[0].push_back({fmt::format("{}{} : {}", attribute.derivation ? "/" : "", attribute.name,
                                                  toString(model_, attribute.type))});
    }
    for (const OperationId each : cls.operations)
      node.compartments[1].push_back({signatureOf(model_, model_.operations[each])});
    const auto hasIt = [&](const Web::Tie& tie) { return std::ranges::count(tie.items, id.index) > 0; };
    if (cls.attributes.empty() && std::ranges::none_of(web_.ties, hasIt)) node.compartments.push_back(invariantsOf(id));
    diagram_.nodes.push_back(std::move(node));
  }

  /// They are all there is to a class that holds a transformation's rules.
  std::vector<Diagram::Line> invariantsOf(ClassId cls) const {
    std::vector<Diagram::Line> lines;
    for (const Invariant& invariant : model_.invariants) {
      if (invariant.context == cls && !invariant.isImplied()) lines.push_back({fmt::format("{{{}}}", invariant.name)});
    }
    return lines;
  }

  /// An excerpt has only those that it uses.
  void addEnums() {
    std::vector<EnumId> used;
    for (const Attribute& attribute : model_.attributes) {
      if (excerpt_.nodes[attribute.owner.index]) appendEnums(attribute.type, used);
    }
    for (const Enumeration& type : model_.enums) {
      if (std::ranges::count(used, type.id) == 0 && excerpt_.size < model_.classes.size()) continue;
      Diagram::Node node{.stereotype = "«enumeration»", .name = {type.name}};
      if (showsPackages()) putInPackage(node, model_.metamodel->enums[type.id]);
      std::vector<Diagram::Line>& literals = node.compartments.emplace_back();
      for (const std::string& literal : type.literals) literals.push_back({literal});
      diagram_.nodes.push_back(std::move(node));
    }
  }

  void addAssociation(AssociationId id) {
    const Association& association = model_.associations[id];
    Connection connection{association.kind, model_.metamodel ? "" : association.name};
    if (association.linkClass) connection.linkNode = excerpt_.nodes[association.linkClass->index];
    if (web_.ties[id.index].isUrgent) connection.mark = Diagram::Mark::Faulty;
    for (const EndId each : association.ends) {
      const End& end = model_.ends[each];
      Diagram::End& drawn =
          connection.ends.emplace_back(Diagram::End{*excerpt_.nodes[end.cls.index], tipAt(model_, each)});
      if (!end.isNavigable) continue;
      drawn.role = roleWithProperties(model_, end);
      drawn.multiplicity = toString(end.multiplicity);
      drawn.qualifier = parameterList(model_, end.qualifiers);
    }
    connect(diagram_, std::move(connection));
  }

  const Model& model_;
  const ClassView& view_;
  Web web_;
  Excerpt excerpt_;
  std::map<PackageId, std::size_t> packageFrames_;
  Diagram diagram_;
};

}  // namespace
}  // namespace drawing

Diagram classDiagram(const Model& model, const ClassView& view) {
  return model.net ? netDiagram(ObjectModel(model)) : drawing::ClassDrawer(model, view).draw();
}

}  // namespace specimen
