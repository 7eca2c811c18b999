#include "formats/soil/plain_command.hpp"

#include "formats/ocl/literal.hpp"

namespace specimen {
namespace {

/// Each function fills in the statement, and says whether the text was as it expects.
class PlainCommandReader {
 public:
  PlainCommandReader(Span line, const Scope& scope, PlainValues& values)
      : line_(line), scope_(scope), model_(scope.model), values_(values), tokens_(textOf(line)) {}

  bool read(Statement& statement) {
    if (!tokens_.takeSymbol("!")) return false;
    const bool saysSet = tokens_.takeKeyword("set");
    const std::size_t start = tokens_.startOfNext();
    if (!(saysSet ? assignment(statement) : anyAction(statement))) return false;
    statement.span = subspan(line_, start, tokens_.endOfLast() - start);
    tokens_.takeSymbol(";");
    return tokens_.isAtEnd();
  }

 private:
  bool anyAction(Statement& statement) {
    if (tokens_.takeKeyword("new")) return newObject(statement.action.emplace<soil::New>());
    if (tokens_.takeKeyword("create")) return create(statement.action.emplace<soil::New>());
    if (tokens_.takeKeyword("insert")) return insert(statement.action.emplace<soil::Insert>());
    return assignment(statement);
  }

  /// It has no type, since the interpreter asks for none.
  void setLiteral(Expr& expr, Value value) const {
    expr.node = node::Literal{std::move(value)};
    expr.span = line_;
  }

  bool assignment(Statement& statement) {
    ObjectRef object = values_.takeObject(tokens_, scope_);
    if (!object || !tokens_.takeSymbol(".")) return false;
    const std::string_view name = tokens_.takeWord();
    const std::optional<AttributeId> attribute = scope_.names.attribute(object->cls, name);
    if (!attribute || !isName(name) || isReservedInOmg(name) || !tokens_.takeSymbol(":=")) return false;
    std::optional<Value> value = values_.take(tokens_, scope_, model_.attributes[*attribute].type);
    if (!value) return false;
    auto& set = statement.action.emplace<soil::SetAttribute>();
    setLiteral(set.object, Value(std::move(object)));
    set.attribute = *attribute;
    setLiteral(set.value, std::move(*value));
    return true;
  }

  bool takeClass(soil::New& made) {
    const Type* type = scope_.names.type(tokens_.takeName());
    if (type == nullptr || !type->is(TypeKind::Class)) return false;
    made.cls = type->classId();
    return model_.classes[made.cls].hasObjects();
  }

  bool newObject(soil::New& made) {
    if (!takeClass(made) || !tokens_.takeSymbol("(")) return false;
    std::optional<std::string> name = tokens_.takeString();
    if (!name || !isPlainName(*name) || !tokens_.takeSymbol(")")) return false;
    setLiteral(made.name.emplace(), Value::string(std::move(*name)));
    const std::optional<AssociationId> association = model_.classes[made.cls].association;
    return !association ||
           (tokens_.takeKeyword("between") && takeParticipants(made.between) && fit(made.between, *association));
  }

  bool create(soil::New& made) {
    const std::string_view name = tokens_.takeName();
    if (name.empty() || !tokens_.takeSymbol(":") || !takeClass(made)) return false;
    setLiteral(made.name.emplace(), Value::string(std::string(name)));
    return !model_.classes[made.cls].association;
  }

  bool insert(soil::Insert& link) {
    if (!takeParticipants(link.participants) || !tokens_.takeKeyword("into")) return false;
    const std::string_view name = tokens_.takeName();
    const std::optional<AssociationId> association = scope_.names.association(name);
    if (!association || scope_.names.type(name) != nullptr) return false;
    link.association = *association;
    return fit(link.participants, *association);
  }

  bool takeParticipants(std::vector<soil::Participant>& participants) {
    if (!tokens_.takeSymbol("(")) return false;
    participants.reserve(2);
    do {
      ObjectRef object = values_.takeObject(tokens_, scope_);
      if (!object) return false;
      setLiteral(participants.emplace_back().object, Value(std::move(object)));
    } while (tokens_.takeSymbol(","));
    return tokens_.takeSymbol(")");
  }

  bool fit(const std::vector<soil::Participant>& participants, AssociationId association) const {
    return std::ranges::equal(
        participants, model_.associations[association].ends, [&](const soil::Participant& each, EndId end) {
          const ClassId cls = each.object.as<node::Literal>()->value.asObject()->cls;
          return model_.ends[end].qualifiers.empty() && model_.isKindOf(cls, model_.ends[end].cls);
        });
  }

  Span line_;
  const Scope& scope_;
  const Model& model_;
  PlainValues& values_;
  PlainTokens tokens_;
};

}  // namespace

std::optional<Statement> plainCommand(Span line, const Scope& scope, PlainValues& values) {
  std::optional<Statement> statement(std::in_place);
  if (!PlainCommandReader(line, scope, values).read(*statement)) statement.reset();
  return statement;
}

}  // namespace specimen
