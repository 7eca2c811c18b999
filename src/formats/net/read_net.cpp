#include <fmt/format.h>

#include <algorithm>

#include "base/vectors.hpp"
#include "formats/net/marking.hpp"
#include "formats/net/net_draft.hpp"
#include "formats/net/net_names.hpp"
#include "formats/ocl/check_expr.hpp"

namespace specimen {
namespace {

/// What a class model has too: the enumerations, the token types as classes, and one class for all that is global.
Syntax classifiersOf(const Syntax& netFile) {
  Syntax classifiers{.span = netFile.span};
  Syntax whole{.kind = SyntaxKind::Class, .span = netFile.span, .children = {netFile.name()}};
  for (const Syntax& part : netFile.children) {
    if (part.is(SyntaxKind::Enumeration) || part.is(SyntaxKind::Class)) classifiers.children.push_back(part);
    if (part.is(SyntaxKind::Attribute) || part.is(SyntaxKind::Operation) || part.is(SyntaxKind::Invariant)) {
      whole.children.push_back(part);
    }
  }
  classifiers.children.push_back(std::move(whole));
  return classifiers;
}

AttributeId addNetAttribute(NetDraft& draft, Attribute attribute, const Syntax& place) {
  const ClassId owner = attribute.owner;
  const AttributeId id = draft.model.attributes.add(std::move(attribute));
  draft.attributeSyntax.add(&place);
  draft.model.classes[owner].attributes.push_back(id);
  draft.names.add(id);
  return id;
}

ClassId tokenClassOf(NetDraft& draft, const Syntax& name) {
  const Type* type = draft.names.type(name.text());
  if (type != nullptr && type->is(TypeKind::Class) && type->classId() != draft.net->cls) return type->classId();
  if (draft.names.predefinedOrDeclaredType(name.text()) != nullptr) {
    draft.errors.fail(name.span, fmt::format("'{}' is not a token type", name.text()),
                      "declare one with 'token NAME attributes ... end'");
  }
  std::vector<std::string> known = mapped(draft.model.classes, &Class::name);
  known.pop_back();
  draft.scope().failUnknown("token type", name, known);
}

Net::TokenType declareTokenType(NetDraft& draft, ClassId cls, const Syntax& firstPlace) {
  const Class& declared = draft.model.classes[cls];
  if (const auto own = draft.names.attribute(cls, "place")) {
    draft.errors.add(draft.model.attributes[*own].span, "every token has the attribute 'place', which says where it is",
                     "give this one another name");
  }
  const std::string name = declared.name + "Place";
  if (draft.names.type(name) != nullptr) {
    draft.errors.add(declared.span,
                     fmt::format("'{}' is the type of the places of '{}', so no other type can have that name", name,
                                 declared.name));
  }
  const EnumId places = draft.model.enums.add({draft.model.enums.nextId(), name, firstPlace.span});
  return {cls, addNetAttribute(draft, {"place", firstPlace.span, cls, Type::of(places)}, firstPlace)};
}

void declarePlace(NetDraft& draft, const Syntax& name, const Syntax& declaration) {
  Net& net = *draft.net;
  const ClassId cls = tokenClassOf(draft, declaration.last());
  if (draft.names.attribute(net.cls, name.text())) {
    draft.errors.fail(name.span, fmt::format("the net already has a place or a global named '{}'", name.text()));
  }
  if (net.tokenTypeOf(cls) == nullptr) net.tokenTypes.push_back(declareTokenType(draft, cls, declaration));
  const Net::TokenType holds = *net.tokenTypeOf(cls);
  draft.model.enums[draft.model.attributes[holds.place].type.enumId()].literals.push_back(name.string());
  const Type tokens = Type::of(CollectionKind::Set, Type::of(cls));
  net.places.add({name.string(),
                  name.span,
                  holds,
                  {},
                  addNetAttribute(draft, {name.string(), name.span, net.cls, tokens}, declaration)});
}

/// Markers point into the enumerations, so they are made only when all of those are there.
void definePlace(NetDraft& draft, Net::Place& place) {
  const Enumeration& places = draft.model.enums[draft.model.attributes[place.holds.place].type.enumId()];
  const auto index = std::ranges::find(places.literals, place.name) - places.literals.begin();
  place.marker = Value(EnumLiteral{&places, static_cast<std::uint32_t>(index)});
  Attribute& tokens = draft.model.attributes[place.tokens];
  const Binding token{"", Type::of(place.holds.cls), 1};
  tokens.derivation = makeExpr(
      node::Loop{LoopKind::Select, {token}}, tokens.type, {},
      operandsOf(makeExpr(node::AllInstances{place.holds.cls}, tokens.type, {}), isInPlace(draft.model, token, place)));
}

void declarePlaces(NetDraft& draft, const Syntax& netFile) {
  Net& net = *draft.net;
  bool areSound = true;
  for (const Syntax* declaration : netFile.all(SyntaxKind::Place)) {
    for (const Syntax& name : (*declaration)[0].children) {
      if (attempt([&] { declarePlace(draft, name, *declaration); })) continue;
      draft.names.excuse(name.text());
      areSound = false;
    }
  }
  for (const Net::TokenType& type : net.tokenTypes) draft.names.add(draft.model.attributes[type.place].type.enumId());
  for (Net::Place& place : net.places) definePlace(draft, place);
  for (const ClassId cls : draft.model.classes.ids()) {
    if (!areSound || cls == net.cls || net.tokenTypeOf(cls) != nullptr) continue;
    const Class& type = draft.model.classes[cls];
    if (draft.names.isExcused("place") || draft.names.isExcused(type.name)) continue;
    draft.errors.add(type.span, fmt::format("no place holds tokens of the type '{}'", type.name),
                     fmt::format("declare one with 'place NAME : {}'", type.name));
  }
}

void noteMarking(NetDraft& draft, const Syntax& netFile) {
  for (const Syntax* marking : netFile.all(SyntaxKind::Marking)) {
    if (marking->children.empty()) continue;
    if (draft.net->marking) draft.errors.add((*marking)[0].span, "the net already has a marking");
    draft.net->marking = marking->span;
  }
}

}  // namespace

void readNet(NetDraft& draft, const SourceFile& file, std::span<const SourceFile* const> constraints) {
  Syntax netFile = parse(Language::Net, wholeOf(file), draft.errors);
  if (!netFile.has(SyntaxKind::Name)) {
    // Without a heading and a place, this is some other kind of file.
    if (!netFile.has(SyntaxKind::Place)) return;
    netFile.children.push_back({.kind = SyntaxKind::Name, .span = {&file}});
  }
  draft.model.name = netFile.name().string();
  draft.model.net = draft.net;
  TypeConstraints types(draft, netFile);

  std::vector<Syntax> files;
  files.push_back(classifiersOf(netFile));
  for (const SourceFile* further : constraints)
    files.push_back(parse(Language::Constraints, wholeOf(*further), draft.errors));
  draft.names.excuseSkipped(draft.errors);
  declareClassifiers(draft, files.front());
  const Type* own = draft.names.type(draft.model.name);
  // A type has taken the net's name, so there is no class for the places.
  if (!own->is(TypeKind::Class) || draft.classSyntax[own->classId()] != &files.front().last())
    draft.errors.throwIfAny();
  draft.net->cls = own->classId();
  declarePlaces(draft, netFile);

  checkDefinitions(draft, files);
  for (const Operation& operation : draft.model.operations) {
    if (operation.body) checkActions(draft, *operation.body, {});
  }
  types.constrainAttributes();
  for (const Syntax* transition : netFile.all(SyntaxKind::Transition)) {
    attempt([&] { addTransition(draft, types, *transition); });
  }
  noteMarking(draft, netFile);
  draft.errors.throwIfAny();

  draft.net->globals = ownAttributes(draft.model, draft.net->cls);
  initialMarking(draft.model, {});
}

}  // namespace specimen
