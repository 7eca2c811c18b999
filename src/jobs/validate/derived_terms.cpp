#include "jobs/validate/derived_terms.hpp"

#include <fmt/format.h>

#include <set>

#include "base/one_line.hpp"
#include "ground/space/domain.hpp"
#include "jobs/validate/exhaustive/source_expressions.hpp"
#include "normal/conditions.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

Expr condition(Op op, std::vector<Expr> operands) {
  return builtinOf(op, Type::of(TypeKind::Boolean), std::move(operands));
}

Expr quantified(LoopKind kind, const Binding& variable, Expr body) {
  return makeExpr(node::Loop{kind, {variable}}, Type::of(TypeKind::Boolean), {},
                  {condition::allInstances(variable.type.classId()), std::move(body)});
}

Expr ofObject(Expr::Node feature, Type type, ClassId cls) {
  return makeExpr(std::move(feature), std::move(type), {}, {variableOf(0, Type::of(cls))});
}

bool isAtomicCondition(const Expr& expr) {
  return expr.type.is(TypeKind::Boolean) && !isConnective(expr) && expr.as<node::Let>() == nullptr &&
         expr.as<node::Attribute>() == nullptr;
}

bool isSortKey(const Type& type) {
  return type.is(TypeKind::String) || type.is(TypeKind::Integer) || type.is(TypeKind::Real);
}

class Deriver {
 public:
  Deriver(const Model& model, const Sides& sides) : model_(model), sides_(sides) {}

  std::vector<Term> run() && {
    for (const ClassId cls : model_.classes.ids()) {
      if (sides_.classes[cls] == Side::Source && model_.classes[cls].hasObjects()) addClass(cls);
    }
    for (const EndId end : model_.ends.ids()) {
      if (sides_.associations[model_.ends[end].association] == Side::Source) addEnd(end);
    }
    for (const SourceExpression& each : sourceExpressions(model_, sides_)) addPartOfCorrespondence(each);
    return std::move(terms_);
  }

 private:
  void add(std::string name, Expr expr) {
    // In OMG's dialect, a quantifier would have a third and a fourth value.
    if (model_.dialect == Dialect::Omg) expr = condition(Op::IsTrue, {std::move(expr)});
    if (names_.insert(name).second) terms_.push_back({std::move(name), std::move(expr)});
  }

  void addSome(ClassId cls, std::string_view predicate, Expr body) {
    add(fmt::format("some {} {}", model_.classes[cls].name, predicate),
        quantified(LoopKind::Exists, {"", Type::of(cls)}, std::move(body)));
  }

  void addClass(ClassId cls) {
    addSome(cls, "exists",
            ofObject(node::TypeOp{TypeOpKind::IsTypeOf, Type::of(cls)}, Type::of(TypeKind::Boolean), cls));
    for (const AttributeId id : model_.classes[cls].attributes) {
      const Attribute& attribute = model_.attributes[id];
      for (const Value& value : literalValues(model_, attribute.type)) {
        addSome(cls, fmt::format("has {} = {}", attribute.name, toString(value)),
                condition(Op::Equal,
                          {ofObject(node::Attribute{id}, attribute.type, cls), constantOf(value, attribute.type)}));
      }
      const Type& type = attribute.type;
      if (type.is(TypeKind::Collection) && isSortKey(type.element()) &&
          (type.collection == CollectionKind::Sequence || type.collection == CollectionKind::OrderedSet))
        addDisorder(cls, attribute.name, ofObject(node::Attribute{id}, type, cls), std::nullopt);
    }
  }

  /// Sources whose elements all happen to be sorted cannot show whether their order is kept.
  void addDisorder(ClassId cls, const std::string& feature, const Expr& elements, std::optional<AttributeId> key) {
    const Type& type = elements.type.element();
    const Type keyType = key ? model_.attributes[*key].type : type;
    const Type list = Type::of(CollectionKind::Sequence, keyType);
    Expr keys = builtinOf(Op::AsSequence, Type::of(CollectionKind::Sequence, type), {elements});
    if (key) {
      Expr keyOfOne = makeExpr(node::Attribute{*key}, keyType, {}, {variableOf(1, type)});
      keys = makeExpr(node::Loop{LoopKind::Collect, {{"", type, 1}}}, list, {}, {std::move(keys), std::move(keyOfOne)});
    }
    const Expr sorted =
        makeExpr(node::Loop{LoopKind::SortedBy, {{"", keyType, 1}}}, list, {}, {keys, variableOf(1, keyType)});
    const std::string byKey = key ? " by " + model_.attributes[*key].name : "";
    addSome(cls, fmt::format("has {} not ascending{}", feature, byKey), condition(Op::NotEqual, {keys, sorted}));
    addSome(cls, fmt::format("has {} not descending{}", feature, byKey),
            condition(Op::NotEqual, {builtinOf(Op::Reverse, list, {keys}), sorted}));
  }

  void addEnd(EndId id) {
    const End& end = model_.ends[id];
    const std::vector<EndId>& ends = model_.associations[end.association].ends;
    const EndId from = ends[end.position == 0 ? 1 : 0];
    const ClassId cls = model_.ends[from].cls;
    const bool isPlain = ends.size() == 2 && model_.ends[from].qualifiers.empty();
    const auto addSize = [&](std::string_view words, Op op, std::int64_t size) {
      Expr partners = ofObject(node::Navigate{from, id}, Type::of(CollectionKind::Set, Type::of(end.cls)), cls);
      addSome(cls, fmt::format("has {} {}", words, end.role), sizeIs(std::move(partners), op, size));
    };
    if (isPlain && end.ordered && end.isNavigable && end.multiplicity.isMany()) {
      const Type list =
          Type::of(end.isUnique ? CollectionKind::OrderedSet : CollectionKind::Sequence, Type::of(end.cls));
      for (const AttributeId key : model_.classes[end.cls].attributes) {
        if (isSortKey(model_.attributes[key].type))
          addDisorder(cls, end.role, ofObject(node::Navigate{from, id}, list, cls), key);
      }
    }
    if (isPlain && end.multiplicity.lower() == end.multiplicity.upper()) return;
    if (!isPlain || end.multiplicity.allows(0)) addSize("no", Op::Equal, 0);
    if (!isPlain || end.multiplicity.allows(1)) addSize("one", Op::Equal, 1);
    if (!isPlain || end.multiplicity.isMany()) addSize("several", Op::Greater, 1);
  }

  void addPartOfCorrespondence(const SourceExpression& part) {
    const Expr& expr = *part.expr;
    const auto* attribute = expr.as<node::Attribute>();
    if (attribute != nullptr && expr.operands[0].type.is(TypeKind::Class) && literalValues(model_, expr.type).empty()) {
      const ClassId cls = expr.operands[0].type.classId();
      if (sides_.classes[cls] != Side::Source) return;
      add(fmt::format("{}.{} repeats", model_.classes[cls].name, model_.attributes[attribute->attribute].name),
          condition(Op::Not,
                    {quantified(LoopKind::IsUnique, {"", Type::of(cls)}, ofObject(*attribute, expr.type, cls))}));
    }
    if (!isAtomicCondition(expr) || !expr.span || textOf(expr.span).empty()) return;
    for (const bool holds : {true, false}) {
      Expr closed = holds ? expr : condition(Op::Not, {expr});
      for (const Binding& variable : part.variables) closed = quantified(LoopKind::Exists, variable, std::move(closed));
      add(fmt::format("{} {}", onOneLine(textOf(expr.span)), holds ? "holds" : "fails"), std::move(closed));
    }
  }

  const Model& model_;
  const Sides& sides_;
  std::vector<Term> terms_;
  std::set<std::string> names_;
};

}  // namespace

std::vector<Term> deriveTerms(const Model& model, const Sides& sides) {
  return Deriver(model, sides).run();
}

}  // namespace specimen
