#include "formats/json/json_state.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/limits.hpp"
#include "base/utf8.hpp"
#include "base/vectors.hpp"
#include "eval/evaluator.hpp"
#include "eval/statements/editor.hpp"
#include "formats/json/json_tree.hpp"
#include "formats/ocl/check_expr.hpp"
#include "formats/ocl/plain_value.hpp"
#include "model/net.hpp"
#include "model/objects/link_order.hpp"

namespace specimen {
namespace {

class JsonStateReader {
 public:
  JsonStateReader(const Model& model, Sources& sources, const Control& control, std::vector<Diagnostic>& warnings)
      : model_(model), sources_(sources), control_(control), warnings_(warnings) {}

  /// Objects come first, since any value or link may name any of them.
  ObjectModel read(const JsonNode& root) && {
    attempt([&] {
      checkHead(root);
      const JsonChildren objects = partsOf(root, "objects", Kind::Array);
      forEach(objects, &JsonStateReader::declareObject);
      errors_.throwIfAny();
      forEach(objects, &JsonStateReader::readValues);
      forEach(partsOf(root, "links", Kind::Array), &JsonStateReader::readLink);
      errors_.throwIfAny();
      if (std::ranges::any_of(model_.classes, [](const Class& cls) { return cls.association.has_value(); }))
        forEach(objects, &JsonStateReader::requireLink);
      if (model_.net && state_.objectsOf(model_.net->cls).size() != 1)
        errors_.fail(root.span, "a marking needs exactly one object of the net itself");
    });
    errors_.throwIfAny();
    return std::move(state_);
  }

 private:
  using Kind = JsonNode::Kind;

  /// Goes on after a faulty one, to find the file's other errors.
  void forEach(JsonChildren nodes, void (JsonStateReader::*visit)(const JsonNode&)) {
    for (const JsonNode& node : nodes) {
      control_.throwIfStopped();
      try {
        attempt([&] { (this->*visit)(node); });
      } catch (const InputError& error) {
        if (errors_.found().size() >= limits::errorsSought) throw;
        errors_.add(error);
      }
    }
  }

  void expect(const JsonNode& node, Kind kind) {
    if (node.kind == kind) return;
    errors_.fail(node.span, kind == Kind::Object  ? "expected an object, in braces"
                            : kind == Kind::Array ? "expected an array, in brackets"
                                                  : "expected a string");
  }

  /// A later version may add fields, so an unknown one is no error.
  void expectFields(const JsonNode& node, std::initializer_list<std::string_view> known) {
    expect(node, Kind::Object);
    for (const JsonNode& field : node.children) {
      if (std::ranges::count(known, field.key) > 0 || !unknownFields_.insert(field.key).second) continue;
      warnings_.push_back({Severity::Warning, field.keySpan,
                           fmt::format("the field '{}' is unknown, and has no effect", printable(field.key)),
                           suggestName(field.key, std::vector<std::string>(known.begin(), known.end()))});
    }
  }

  JsonNode stringOf(const JsonNode& node, std::string_view name) {
    const std::optional<JsonNode> field = node.find(name);
    if (!field) errors_.fail(node.span, fmt::format("the field '{}' is missing here", name));
    expect(*field, Kind::String);
    return *field;
  }

  /// None, if the field is left out.
  JsonChildren partsOf(const JsonNode& node, std::string_view name, Kind kind) {
    const std::optional<JsonNode> field = node.find(name);
    if (!field) return {};
    expect(*field, kind);
    return field->children;
  }

  /// The place of the part that `nameOf` gives this name.
  template <class Parts, class NameOf>
  std::size_t placeOfNamed(std::string_view what, std::string_view name, Span span, const Parts& parts,
                           const NameOf& nameOf) {
    const auto found = std::ranges::find(parts, name, nameOf);
    if (found == parts.end()) errors_.failUnknown(what, printable(name), span, mapped(parts, nameOf));
    return found - parts.begin();
  }

  void checkHead(const JsonNode& root) {
    const std::optional<JsonNode> format = root.find("format");
    if (!format || format->text != objectModelFormat) {
      errors_.fail(format ? format->span : root.span, "this JSON is not an object model",
                   fmt::format(R"(one has "format": "{}", as `--out DIR --format json` writes it)", objectModelFormat));
    }
    const std::optional<JsonNode> version = root.find("version");
    if (version && version->text != std::to_string(objectModelVersion))
      errors_.fail(version->span, fmt::format("this Specimen reads only version {} of the format", objectModelVersion));
    expectFields(root, {"format", "version", "model", "objects", "links"});
  }

  ObjectRef objectNamed(const JsonNode& name) {
    if (ObjectRef object = state_.find(name.text)) return object;
    errors_.failUnknown("object", printable(name.text), name.span, {});
  }

  void declareObject(const JsonNode& node) {
    expectFields(node, {"name", "class", "attributes", "states"});
    const JsonNode name = stringOf(node, "name");
    const JsonNode cls = stringOf(node, "class");
    const Type* type = names_.type(cls.text);
    if (type == nullptr || !type->is(TypeKind::Class))
      errors_.failUnknown("class", printable(cls.text), cls.span, names_.typeNames());
    editor_.declare(type->classId(), std::string(name.text), name.span);
  }

  Value valueOf(const JsonNode& node, const Type& type) {
    if (node.kind != Kind::String && node.kind != Kind::Scalar)
      errors_.fail(node.span, "expected a string that holds OCL", R"(for example "Set{1, 2}")");
    PlainTokens tokens(node.text);
    std::optional<Value> plain = plainValues_.take(tokens, scope_, type);
    if (plain && tokens.peek() == '\0' && tokens.isAtEnd()) return std::move(*plain);
    const Syntax syntax = parse(Language::Expression, embeddedText(node, sources_), model_.dialect);
    Scope scope{.model = model_, .names = names_, .errors = errors_, .objects = &state_};
    const Expr expr = checkExpr(scope, syntax[0], type, fmt::format("the value of '{}'", node.key));
    Value value = expr.as<node::Literal>() != nullptr ? expr.as<node::Literal>()->value
                                                      : Evaluator(state_, control_).evaluate(expr);
    if (value.isInvalid()) errors_.fail(node.span, "this value is invalid, so nothing can hold it");
    return value;
  }

  void readValues(const JsonNode& node) {
    // The objects have their ids in the order of the file.
    const ObjectRef object = state_[{objectsWithValues_++}].identity;
    const std::vector<AttributeId>& attributes = model_.classes[object->cls].attributes;
    const auto nameOf = [&](AttributeId id) -> const std::string& { return model_.attributes[id].name; };
    for (const JsonNode& value : partsOf(node, "attributes", Kind::Object)) {
      const AttributeId id = attributes[placeOfNamed("attribute", value.key, value.keySpan, attributes, nameOf)];
      if (model_.attributes[id].derivation)
        errors_.fail(value.keySpan, fmt::format("'{}' is derived, so it cannot be given", value.key));
      editor_.set(object->id, id, valueOf(value, model_.attributes[id].type), value.span);
    }
    const std::vector<const StateMachine*> machines = model_.stateMachinesOf(object->cls);
    for (const JsonNode& state : partsOf(node, "states", Kind::Object)) {
      const StateMachine& machine =
          *machines[placeOfNamed("state machine", state.key, state.keySpan, machines, &StateMachine::name)];
      expect(state, Kind::String);
      const std::size_t place =
          placeOfNamed("state", state.text, state.span, machine.states, &StateMachine::State::name);
      state_.setState(object->id, machine, static_cast<std::uint32_t>(place));
    }
  }

  ObjectId objectAt(const JsonNode& name, ClassId cls) {
    const ObjectRef object = objectNamed(name);
    if (model_.isKindOf(object->cls, cls)) return object->id;
    errors_.fail(name.span, fmt::format("'{}' is of the class '{}', but here a '{}' is needed", object->name,
                                        model_.classes[object->cls].name, model_.classes[cls].name));
  }

  std::vector<Value> qualifiersOf(const JsonNode& node, const End& end) {
    std::vector<Value> values(end.qualifiers.size());
    const JsonChildren given = partsOf(node, "qualifiers", Kind::Object);
    for (const JsonNode& value : given) {
      const std::size_t place = placeOfNamed("qualifier", value.key, value.keySpan, end.qualifiers, &Parameter::name);
      values[place] = valueOf(value, end.qualifiers[place].type);
    }
    if (given.size() < values.size())
      errors_.fail(node.span, fmt::format("the end '{}' needs {} qualifier values", end.role, values.size()));
    return values;
  }

  std::int64_t placeAt(const End& end, const JsonNode& node) {
    if (end.position != 1 || !hasTwoOrders(model_, end.association))
      errors_.fail(node.span, "only the second end of a reference that is ordered at both ends has a place");
    const std::optional<Number> number = Number::parse(node.text);
    if (!number || !number->toInt()) errors_.fail(node.span, "expected a whole number");
    return *number->toInt();
  }

  Link endsOf(const JsonNode& node, const Association& association) {
    const JsonChildren given = partsOf(node, "ends", Kind::Array);
    if (given.size() != association.ends.size())
      errors_.fail(node.span, fmt::format("a link of '{}' needs {} ends", association.name, association.ends.size()));
    Link link{.ends = CompactVector<ObjectId>(given.size())};
    CompactVector<EndId> open = association.ends;
    const auto roleOf = [&](EndId id) -> const std::string& { return model_.ends[id].role; };
    for (const JsonNode& each : given) {
      expectFields(each, {"role", "object", "qualifiers", "place"});
      const JsonNode role = stringOf(each, "role");
      const EndId id = open[placeOfNamed("or repeated role", role.text, role.span, open, roleOf)];
      open.erase(std::ranges::find(open, id));
      const End& end = model_.ends[id];
      link.ends[end.position] = objectAt(stringOf(each, "object"), end.cls);
      if (const std::optional<JsonNode> place = each.find("place")) link.place = placeAt(end, *place);
      if (std::vector<Value> values = qualifiersOf(each, end); !values.empty()) {
        link.qualifiers.resize(given.size());
        link.qualifiers[end.position] = std::move(values);
      }
    }
    return link;
  }

  void readLink(const JsonNode& node) {
    expectFields(node, {"association", "ends", "object"});
    const JsonNode name = stringOf(node, "association");
    const std::optional<AssociationId> id = names_.association(name.text);
    if (!id) errors_.failUnknown("association", printable(name.text), name.span, names_.associationNames());
    const Association& association = model_.associations[*id];
    Link link = endsOf(node, association);
    if (association.linkClass || node.find("object")) {
      const JsonNode own = stringOf(node, "object");
      const ObjectRef object = objectNamed(own);
      if (model_.classes[object->cls].association != id || state_.linkOf(object->id) != nullptr)
        errors_.fail(own.span, fmt::format("'{}' cannot stand for this link of '{}'", object->name, association.name));
      link.object = object->id;
    }
    editor_.insert(*id, std::move(link), name.span);
  }

  void requireLink(const JsonNode& node) {
    const JsonNode name = *node.find("name");
    const ObjectRef object = objectNamed(name);
    if (model_.classes[object->cls].association && state_.linkOf(object->id) == nullptr)
      errors_.fail(name.span, fmt::format("'{}' is of an association class, but no link names it", object->name));
  }

  const Model& model_;
  Sources& sources_;
  const Control& control_;
  std::vector<Diagnostic>& warnings_;
  ObjectModel state_{model_};
  Editor editor_{state_};
  Names names_{model_};
  Errors errors_;
  std::uint32_t objectsWithValues_ = 0;
  Scope scope_{.model = model_, .names = names_, .errors = errors_, .objects = &state_};
  PlainValues plainValues_;
  std::set<std::string_view> unknownFields_;
};

}  // namespace

ObjectModel readJsonState(const Model& model, const SourceFile& file, Sources& sources, const Control& control,
                          std::vector<Diagnostic>& warnings) {
  const JsonTree tree(file, control);
  return JsonStateReader(model, sources, control, warnings).read(tree.root());
}

}  // namespace specimen
