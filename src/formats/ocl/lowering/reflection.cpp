#include "formats/ocl/lowering/reflection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "formats/ocl/lowering/lowering.hpp"
#include "formats/ocl/lowering/type_values.hpp"
#include "model/metamodel.hpp"
#include "model/navigation.hpp"

namespace specimen {
namespace {

/// The objects at `to`, as a collection of this kind if they are many; null if the object is not of the class at the
/// other end.
Expr partnersAt(const Lowering& make, const Binding& object, EndId to, CollectionKind kind = CollectionKind::Set) {
  const Model& model = make.model();
  const EndId from = model.opposite(to);
  const Type source = Type::of(model.ends[from].cls);
  const Type target = Type::of(model.ends[to].cls);
  const auto navigate = [&](Expr receiver) {
    return makeExpr(node::Navigate{from, to}, model.ends[to].multiplicity.isMany() ? Type::of(kind, target) : target,
                    make.nowhere(), operandsOf(std::move(receiver)));
  };
  if (object.type.is(TypeKind::Class) && conforms(model, object.type, source)) return navigate(make.read(object));
  return make.choose(make.typeOp(TypeOpKind::IsKindOf, source, make.read(object)),
                     navigate(make.typeOp(TypeOpKind::AsType, source, make.read(object))), make.null());
}

/// The value, but invalid if the object is undefined, as a navigation would be.
Expr ifDefined(const Lowering& make, const Binding& object, const Expr& value) {
  return make.choose(make.typeOp(TypeOpKind::IsKindOf, object.type, make.read(object)), value, value);
}

/// The objects among the items, each of which is one, many or null.
Expr objectsAmong(const Lowering& make, CollectionKind kind, std::vector<Expr> items) {
  Expr nested =
      makeExpr(node::CollectionLiteral{}, Type::of(kind, Type::of(TypeKind::Any)), make.nowhere(), std::move(items));
  return make.call("excluding", make.call("flatten", std::move(nested)), make.null());
}

/// The ends at this position of the compositions that a value of the type may have links to.
std::vector<EndId> compositionEnds(const Model& model, const Type& type, std::size_t position) {
  const std::vector<ClassId> classes = classesOfType(model, type);
  std::vector<EndId> found;
  for (const AssociationId id : model.associations.ids()) {
    const std::vector<EndId>& ends = model.associations[id].ends;
    if (model.associations[id].kind != AssociationKind::Composition || !isPartWhole(model, id)) continue;
    const auto standsAtOtherEnd = [&](ClassId cls) { return model.isKindOf(cls, model.ends[ends[1 - position]].cls); };
    if (std::ranges::any_of(classes, standsAtOtherEnd)) found.push_back(ends[position]);
  }
  return found;
}

Expr containerOf(const Lowering& make, const Binding& object) {
  std::optional<Expr> found;
  for (const EndId whole : compositionEnds(make.model(), object.type, 0)) {
    Expr candidate = partnersAt(make, object, whole);
    if (found) candidate = make.choose(make.call("<>", candidate, make.null()), candidate, std::move(*found));
    found = std::move(candidate);
  }
  return found ? std::move(*found) : ifDefined(make, object, make.null());
}

Expr contentsOf(const Lowering& make, const Binding& object) {
  std::vector<Expr> items;
  for (const EndId part : compositionEnds(make.model(), object.type, 1))
    items.push_back(partnersAt(make, object, part));
  if (items.empty()) items.push_back(ifDefined(make, object, make.null()));
  return objectsAmong(make, CollectionKind::Set, std::move(items));
}

/// As EMF lists them: reference by reference, in the order that the object's own class gives its features.
Expr listedByEmf(const Lowering& make, const Binding& object, bool wantsContainments) {
  const Model& model = make.model();
  Expr all = ifDefined(make, object, objectsAmong(make, CollectionKind::Sequence, {}));
  for (const ClassId cls : classesOfType(model, object.type)) {
    const auto own = [&] { return make.typeOp(TypeOpKind::AsType, Type::of(cls), make.read(object)); };
    std::vector<Expr> items;
    for (const EcoreFeature& feature : model.metamodel->classes[cls].features) {
      if (feature.isContainment != wantsContainments || feature.isContainer) continue;
      if (feature.end) {
        const bool isUnique = model.ends[*feature.end].isUnique;
        items.push_back(
            partnersAt(make, object, *feature.end, isUnique ? CollectionKind::OrderedSet : CollectionKind::Sequence));
      } else if (feature.attribute && innermost(model.attributes[*feature.attribute].type).is(TypeKind::Class)) {
        items.push_back(makeExpr(node::Attribute{*feature.attribute}, model.attributes[*feature.attribute].type,
                                 make.nowhere(), operandsOf(own())));
      }
    }
    if (items.empty()) continue;
    all = make.choose(make.typeOp(TypeOpKind::IsTypeOf, Type::of(cls), make.read(object)),
                      objectsAmong(make, CollectionKind::Sequence, std::move(items)), std::move(all));
  }
  return all;
}

Expr eContentsOf(const Lowering& make, const Binding& object) {
  return make.as(CollectionKind::OrderedSet, listedByEmf(make, object, true));
}

Expr eCrossReferencesOf(const Lowering& make, const Binding& object) {
  return listedByEmf(make, object, false);
}

/// Specimen refuses a file with a reference that it cannot resolve.
Expr eIsProxyOf(const Lowering& make, const Binding& object) {
  return ifDefined(make, object, make.truth(false));
}

struct Reflection {
  std::string_view name;
  Expr (*lower)(const Lowering&, const Binding&);  ///< Nullptr for those that give the type.
  bool isOfEcore = false;
};

constexpr std::array reflections{Reflection{"oclContainer", containerOf},
                                 Reflection{"oclContents", contentsOf},
                                 Reflection{"oclType", nullptr},
                                 Reflection{"eContainer", containerOf, true},
                                 Reflection{"eContents", eContentsOf, true},
                                 Reflection{"eCrossReferences", eCrossReferencesOf, true},
                                 Reflection{"eIsProxy", eIsProxyOf, true},
                                 Reflection{"eClass", nullptr, true}};

bool isAvailable(const Scope& scope, const Reflection& reflection) {
  return scope.isOmg() && (!reflection.isOfEcore || scope.model.metamodel);
}

}  // namespace

bool isReflection(const Scope& scope, const Feature& feature) {
  const auto* found = std::ranges::find(reflections, feature.name.text(), &Reflection::name);
  return found != reflections.end() && isAvailable(scope, *found) &&
         (feature.isCall() || (!found->isOfEcore && found->lower != nullptr));
}

Expr checkReflection(Scope& scope, Expr receiver, const Feature& feature) {
  checkArguments(scope, feature.name, {}, checkEach(scope, feature.arguments()));
  const bool mayBeObject =
      scope.isObject(receiver.type) || receiver.type.is(TypeKind::Any) || receiver.type.is(TypeKind::Void);
  if (!mayBeObject && !feature.is("oclType")) {
    scope.errors.fail(feature.name.span, fmt::format("'{}' applies to an object, not to {}", feature.name.text(),
                                                     scope.describe(receiver.type)));
  }
  const Reflection& reflection = *std::ranges::find(reflections, feature.name.text(), &Reflection::name);
  if (reflection.lower == nullptr) return typeOfValue(scope, std::move(receiver), feature.span);
  const InnerScope inner(scope.variables);
  Binding value = scope.variables.declare("", receiver.type);
  Expr body = reflection.lower(Lowering(scope, feature.span), value);
  Expr whole = letExpr(std::move(value), std::move(receiver), std::move(body), feature.span);
  if (reflection.lower == containerOf) whole.type = Type::of(TypeKind::Any);
  return whole;
}

std::vector<std::string> reflectionNames(const Scope& scope) {
  std::vector<std::string> names;
  for (const Reflection& reflection : reflections) {
    if (isAvailable(scope, reflection)) names.emplace_back(reflection.name);
  }
  return names;
}

}  // namespace specimen
