#include "formats/net/marking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/vectors.hpp"
#include "eval/statements/interpreter.hpp"
#include "formats/net/net_names.hpp"
#include "formats/ocl/check_expr.hpp"

namespace specimen {
namespace {

class MarkingReader {
 public:
  MarkingReader(const Names& names, ObjectModel& state, const Control& control)
      : state_(state),
        net_(*state.model().net),
        scope_{.model = state.model(), .names = names, .errors = errors_, .objects = &state},
        interpreter_(state, control, warnings_) {
    if (state.objectsOf(net_.cls).empty()) create(net_.cls, Net::objectName, {});
  }

  /// Tokens come before values, which may name any of them.
  void read(Span text) {
    const Syntax file = parse(Language::Marking, text, errors_);
    const Syntax& marking = file[0];
    for (const Syntax& fact : marking.children) {
      if (!fact.is(SyntaxKind::Definition)) attempt([&] { putToken(fact); });
    }
    errors_.throwIfAny();
    for (const Syntax& fact : marking.children) {
      if (fact.is(SyntaxKind::Definition)) attempt([&] { set(*netObject(state_), fact); });
      for (const Syntax& setting : fact.children) {
        if (setting.is(SyntaxKind::Definition)) attempt([&] { set(*state_.find(fact[0].text()), setting); });
      }
    }
    errors_.throwIfAny();
  }

 private:
  ObjectRef create(ClassId cls, std::string_view name, Span span) {
    Expr text = makeExpr(node::Literal{Value::string(std::string(name))}, Type::of(TypeKind::String), span);
    interpreter_.run({soil::New{cls, std::move(text)}, span});
    return state_.find(name);
  }

  void putToken(const Syntax& fact) {
    const Syntax& name = fact[0];
    ObjectRef token = state_.find(name.text());
    if (token && token->cls == net_.cls) {
      errors_.fail(name.span, fmt::format("'{}' is the net itself, so no token can have that name", name.text()));
    }
    if (!seen_.insert(name.text()).second) {
      errors_.fail(name.span, fmt::format("the token '{}' is named twice", name.text()), "a token is in one place");
    }
    if (fact.is(SyntaxKind::Gone)) {
      if (!token) scope_.failUnknown("token", name, {});
      return state_.destroy(token->id);
    }
    const PlaceId id = placeNamed(scope_, fact[1]);
    const Net::Place& place = net_.places[id];
    if (!token) token = create(place.holds.cls, name.text(), fact.span);
    requireHolds(scope_, id, token->cls, fact[1]);
    state_.set(token->id, place.holds.place, place.marker, fact.span);
  }

  AttributeId attributeNamed(ClassId cls, const Syntax& name) {
    const std::vector<AttributeId> own = ownAttributes(scope_.model, cls);
    const auto id = scope_.names.attribute(cls, name.text());
    if (id && std::ranges::count(own, *id) > 0) return *id;
    if (id) {
      errors_.fail(name.span, fmt::format("'{}' follows from the marking, so it cannot be set", name.text()),
                   "a token is put in a place with 'TOKEN in PLACE'");
    }
    const auto known = mapped(own, [&](AttributeId other) { return scope_.model.attributes[other].name; });
    if (cls == net_.cls) scope_.failUnknown("global", name, known);
    scope_.failUnknown("attribute", name, known, " for " + scope_.model.classes[cls].name);
  }

  void set(const Identity& owner, const Syntax& setting) {
    const AttributeId id = attributeNamed(owner.cls, setting[0]);
    if (!assigned_.emplace(owner.id, id).second) {
      errors_.fail(setting[0].span, fmt::format("'{}' is set twice", setting[0].text()));
    }
    const Attribute& attribute = scope_.model.attributes[id];
    const Expr value = checkExpr(scope_, setting[1], attribute.type, attribute.name);
    state_.set(owner.id, id, interpreter_.evaluate(value), setting.span);
  }

  ObjectModel& state_;
  const Net& net_;
  Errors errors_;
  Scope scope_;
  std::vector<Diagnostic> warnings_;
  Interpreter interpreter_;
  std::set<std::string_view> seen_;
  std::set<std::pair<ObjectId, AttributeId>> assigned_;
};

}  // namespace

void applyMarking(Span text, const Names& names, ObjectModel& state, const Control& control) {
  MarkingReader reader(names, state, control);
  if (text) reader.read(text);
}

ObjectModel initialMarking(const Model& model, const Control& control) {
  ObjectModel state(model);
  applyMarking(model.net->marking, Names(model), state, control);
  return state;
}

}  // namespace specimen
