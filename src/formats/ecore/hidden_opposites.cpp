#include <fmt/core.h>

#include <algorithm>

#include "base/vectors.hpp"
#include "formats/ecore/ecore_draft.hpp"
#include "formats/syntax/spelling.hpp"

namespace specimen {
namespace {

/// The way back along a one-way reference, as Eclipse OCL offers it.
struct HiddenOpposite {
  const DeclaredFeature* reference = nullptr;
  ClassId start;
  std::string name;
  bool isAnnotated = false;
  bool isMany = true;
};

std::optional<HiddenOpposite> hiddenOppositeOf(EcoreDraft& draft, const DeclaredFeature& declared) {
  const XmlElement& element = *declared.element;
  if (metaclassOf(element) != "EReference" || !referencesOf(element, "eOpposite").empty()) return std::nullopt;
  HiddenOpposite opposite{&declared, draft.types.at(draft.classifierOf(element)).type.classId(),
                          draft.metamodel->classes[declared.owner].name};
  std::string upper = "1";
  for (const XmlElement* detail : detailsOf(element, [](std::string_view source) {
         return source.starts_with("http://schema.omg.org/spec/MOF/2.0/emof.xml");
       })) {
    const std::string key = detail->get("key");
    if (key == "upper" || key == "Property.oppositeUpper") upper = detail->get("value");
    const bool isName = key == "Property.oppositeRoleName" ||
                        (key == "body" && detail->parent->get("source").ends_with("#Property.oppositeRoleName"));
    if (!isName) continue;
    opposite.name = detail->get("value");
    opposite.isAnnotated = true;
  }
  opposite.isMany = !declared.feature.isContainment && (!opposite.isAnnotated || upper != "1");
  return opposite;
}

/// Of two with one name, that of a subclass hides that of its superclass.
bool isNameTaken(const EcoreDraft& draft, const HiddenOpposite& opposite, std::span<const HiddenOpposite> all) {
  return std::ranges::any_of(draft.model.classes[opposite.start].descendants, [&](ClassId heir) {
    return draft.names.attribute(heir, opposite.name) || draft.names.role(heir, opposite.name) ||
           std::ranges::any_of(all, [&](const HiddenOpposite& other) {
             const bool areNested =
                 other.start != opposite.start && (draft.model.isKindOf(other.start, opposite.start) ||
                                                   draft.model.isKindOf(opposite.start, other.start));
             return &other != &opposite && other.name == opposite.name && !areNested &&
                    draft.model.isKindOf(heir, other.start);
           });
  });
}

/// A derived attribute and not an end, since EMF does not enforce the bounds of a hidden opposite.
void declareHiddenOpposite(EcoreDraft& draft, const HiddenOpposite& opposite) {
  const DeclaredFeature& reference = *opposite.reference;
  const Span span = draft.nameOf(*reference.element).value;
  const std::string all = fmt::format("{}.allInstances()->select(each | each.{}->includes(self))",
                                      spelled(draft.model, draft.model.classes[reference.owner].name),
                                      spelled(draft.model, reference.feature.name));
  Expr derivation = draft.checkOwnText(
      opposite.start, span,
      opposite.isMany
          ? all + (opposite.isAnnotated ? "" : "->asBag()")
          : fmt::format("let all = {} in if all->isEmpty() then null else all->any(all->size() = 1) endif", all));
  // With the span of its declaration, it counts as having no text that could be mutated.
  derivation.span = span;
  const AttributeId id = addEcoreAttribute(draft, {opposite.name, span, opposite.start, derivation.type}, {});
  draft.model.attributes[id].derivation = std::move(derivation);
}

}  // namespace

void declareHiddenOpposites(EcoreDraft& draft) {
  const ByName<bool> used = draft.usedFeatureNames();
  std::vector<HiddenOpposite> wanted;
  for (const DeclaredFeature& declared : draft.features) {
    const std::optional<HiddenOpposite> opposite = hiddenOppositeOf(draft, declared);
    const auto use = opposite ? used.find(opposite->name) : used.end();
    // On its own, the name of a class means the class.
    if (use != used.end() && (opposite->isAnnotated || use->second)) wanted.push_back(*opposite);
  }
  const auto clear = filtered(wanted, [&](const HiddenOpposite& each) { return !isNameTaken(draft, each, wanted); });
  for (const HiddenOpposite& opposite : clear) attempt([&] { declareHiddenOpposite(draft, opposite); });
}

}  // namespace specimen
