#include "eval/atl/inference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/vectors.hpp"
#include "eval/atl/machine.hpp"

namespace specimen::atl {
namespace {

/// A supertype of each defined value that an expression may have.
struct Inferred {
  const RuntimeType* type = nullptr;  ///< Null if nothing is known.
  std::vector<Inferred> element;      ///< Of a collection.
  const RuntimeType* denoted = nullptr;
  bool isDeclared = false;  ///< It rests on a declaration that nothing enforces.

  bool is(Basic basic) const { return type != nullptr && type->basic == basic; }
  Inferred inner() const {
    Inferred found = element.empty() ? Inferred() : element.front();
    found.isDeclared = found.isDeclared || isDeclared;
    return found;
  }
};

Inferred either(const Inferred& left, const Inferred& right) {
  if (left.is(Basic::Undefined)) return right;
  if (right.is(Basic::Undefined)) return left;
  if (left.type == nullptr || right.type == nullptr) return {};
  const auto common =
      std::ranges::find_if(left.type->lineage, [&](const RuntimeType* each) { return right.type->conformsTo(*each); });
  if (common == left.type->lineage.end()) return {};
  Inferred both{
      *common, {}, left.denoted == right.denoted ? left.denoted : nullptr, left.isDeclared || right.isDeclared};
  if (!left.element.empty()) both.element = {either(left.inner(), right.inner())};
  return both;
}

bool isAmong(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

class Inference {
 public:
  Inference(const Program& program, const Control& control)
      : program_(program), control_(control), heap_(program, control) {}

  std::vector<Diagnostic> run() && {
    std::vector<const Unit*> units = program_.libraries;
    units.push_back(program_.main);
    for (const Unit* unit : units) {
      for (const Helper& helper : unit->helpers)
        helpers_.emplace(helper.name,
                         Known{&helper, helper.context ? declared(*helper.context).type : &heap_.basic(Basic::Module)});
      for (const Name& library : unit->libraries) used_.insert(library.text);
    }
    for (const Rule& rule : program_.main->rules) noteAssigned(rule.actions);
    for (auto& [name, known] : helpers_) resultOf(known);
    for (const Rule& rule : program_.main->rules) checkRule(rule);
    Types types{of(Basic::Module)};
    if (program_.main->query) infer(*program_.main->query, types);
    return mapped(found_, [](const auto& entry) { return entry.second; });
  }

 private:
  using Types = std::vector<Inferred>;

  struct Known {
    const Helper* helper = nullptr;
    const RuntimeType* context = nullptr;
    std::optional<Inferred> result;
  };

  Inferred of(Basic basic) const { return {&heap_.basic(basic)}; }
  Inferred many(Basic kind, Inferred element) const { return {&heap_.basic(kind), {std::move(element)}}; }

  static void bind(Types& types, Slot slot, Inferred type) {
    if (slot >= types.size()) types.resize(std::size_t{slot} + 1);
    types[slot] = std::move(type);
  }

  void report(Span span, bool isSure, std::string message, std::string hint) {
    found_.try_emplace({span.file->name, span.begin, span.end}, Diagnostic{isSure ? Severity::Error : Severity::Warning,
                                                                           span, std::move(message), std::move(hint)});
  }

  /// `isSure` is false for the declared type of a variable, which the engine never looks up.
  const RuntimeType* named(const std::string& metamodel, const std::string& name, Span span, bool isSure) {
    if (!metamodel.empty() && !program_.metamodels.contains(metamodel)) return nullptr;
    try {
      const RuntimeType& type = heap_.typeNamed(metamodel, name);
      return type.basic == Basic::Any ? nullptr : &type;
    } catch (const Failure& failure) {
      report(span, isSure, failure.message, failure.hint);
      return nullptr;
    }
  }

  Inferred declared(const TypeName& name, bool isEnforced = true) {
    Inferred type{.type = named(name.metamodel, name.name, name.span, isEnforced), .isDeclared = !isEnforced};
    const Types arguments = mapped(name.arguments, [&](const TypeName& each) { return declared(each, false); });
    // Sets and Sequences are commonly declared as each other.
    if (type.type != nullptr && type.type->conformsTo(heap_.basic(Basic::Collection)))
      return {&heap_.basic(Basic::Collection), arguments, nullptr, true};
    return type;
  }

  Inferred orDeclared(const Inferred& inferred, const TypeName& name) {
    const Inferred written = declared(name, false);
    return inferred.type == nullptr || inferred.is(Basic::Undefined) ? written : inferred;
  }

  void noteAssigned(const std::vector<Statement>& statements) {
    for (const Statement& statement : statements) {
      if (statement.kind == Statement::Kind::SetFeature) assignedFeatures_.insert(statement.feature);
      hasAssignedVariables_ = hasAssignedVariables_ || statement.kind == Statement::Kind::SetVariable;
      noteAssigned(statement.body);
      noteAssigned(statement.otherwise);
    }
  }

  Inferred resultOf(Known& known) {
    const Helper& helper = *known.helper;
    if (known.result) return *known.result;
    // A long chain of calls, like a recursion, has only the declaration to go by.
    constexpr std::size_t longestChain = 32;
    if (depth_ >= longestChain) return declared(helper.result, false);
    known.result = declared(helper.result, false);
    Types types{{known.context}};
    for (const Variable& parameter : helper.parameters) bind(types, parameter.slot, declared(parameter.type, false));
    ++depth_;
    const Inferred body = infer(helper.body, types);
    --depth_;
    if (helper.context || !assignedFeatures_.contains(helper.name)) known.result = orDeclared(body, helper.result);
    return *known.result;
  }

  Inferred typeOfFeature(const RuntimeType& owner, const EcoreFeature& feature) const {
    const Model& model = *owner.model;
    const Type type =
        feature.end ? Type::of(model.ends[*feature.end].cls) : innermost(model.attributes[*feature.attribute].type);
    static const std::map<TypeKind, Basic> basics{{TypeKind::Boolean, Basic::Boolean},
                                                  {TypeKind::Integer, Basic::Integer},
                                                  {TypeKind::Real, Basic::Real},
                                                  {TypeKind::Enum, Basic::EnumLiteral},
                                                  {TypeKind::String, Basic::String}};
    Inferred single;
    if (type.is(TypeKind::Class)) single.type = &heap_.classOf(model, type.classId());
    if (basics.contains(type.kind)) single = of(basics.at(type.kind));
    return feature.isMany ? many(Basic::Sequence, single) : single;
  }

  std::vector<const RuntimeType*> subtypesOf(const RuntimeType& type) const {
    if (type.model != nullptr)
      return mapped(type.model->classes[type.cls].descendants,
                    [&](ClassId cls) { return &heap_.classOf(*type.model, cls); });
    std::vector<const RuntimeType*> subtypes{&type};
    for (const Basic basic : {Basic::Integer, Basic::Sequence, Basic::Set, Basic::OrderedSet, Basic::Bag}) {
      if (heap_.basic(basic).conformsTo(type)) subtypes.push_back(&heap_.basic(basic));
    }
    return subtypes;
  }

  static bool hasOperation(const RuntimeType& type, const std::string& name) {
    const auto isOwn = [&](Basic basic) {
      return findStandard(name, basic) != nullptr || Machine::isReflective(name, basic);
    };
    return isOwn(Basic::Any) || std::ranges::any_of(type.lineage, isOwn, &RuntimeType::basic);
  }

  Inferred resultOfStandard(const std::string& name, const Types& operands) const {
    const Inferred& receiver = operands.front();
    static const std::map<std::string_view, Basic> conversions{{"asSet", Basic::Set},
                                                               {"asBag", Basic::Bag},
                                                               {"asSequence", Basic::Sequence},
                                                               {"asOrderedSet", Basic::OrderedSet}};
    if (isAmong(name, {"allInstances", "allInstancesFrom"})) return many(Basic::OrderedSet, {receiver.denoted});
    if (name == "debug" || (receiver.is(Basic::String) && isAmong(name, {"+", "concat", "substring"}))) return receiver;
    if (receiver.element.empty()) return {};
    if (isAmong(name, {"first", "last", "at"})) return receiver.inner();
    if (isAmong(name, {"excluding", "subSequence", "subOrderedSet"})) return receiver;
    if (conversions.contains(name)) return many(conversions.at(name), receiver.inner());
    Inferred result = receiver;
    if (name == "flatten") {
      while (!result.inner().element.empty()) result.element = {result.inner().inner()};
      return result;
    }
    if (!isAmong(name, {"including", "append", "prepend", "insertAt", "union"})) return {};
    result.element = {either(receiver.inner(), name == "union" ? operands.back().inner() : operands.back())};
    return result;
  }

  /// Nothing if no value of the receiver's type has such a member.
  std::optional<Inferred> member(const std::string& name, bool isCall, const Types& operands) {
    const RuntimeType& receiver = *operands.front().type;
    const std::vector<const RuntimeType*> subtypes = subtypesOf(receiver);
    std::optional<Inferred> result;
    const auto add = [&](const Inferred& type) { result = result ? either(*result, type) : type; };
    const auto [first, past] = helpers_.equal_range(name);
    for (auto& [key, known] : std::ranges::subrange(first, past)) {
      const RuntimeType* context = known.context;
      const auto applies = [&](const RuntimeType* type) { return context == nullptr || type->conformsTo(*context); };
      if (known.helper->isAttribute != isCall && std::ranges::any_of(subtypes, applies)) add(resultOf(known));
    }
    for (const RuntimeType* type : subtypes) {
      if (isCall && hasOperation(*type, name)) add(resultOfStandard(name, operands));
      if (const auto feature = isCall ? std::nullopt : type->featureNamed(name))
        add(typeOfFeature(*type, type->features()[*feature]));
    }
    for (const Rule& rule : program_.main->rules) {
      if (!isCall || receiver.basic != Basic::Module || rule.name != name || rule.kind == RuleKind::Matched) continue;
      const bool isLazy = rule.kind == RuleKind::Lazy || rule.kind == RuleKind::UniqueLazy;
      add(isLazy && !rule.targets.empty() ? declared(rule.targets.front().variable.type) : Inferred());
    }
    const bool isOpen =
        receiver.basic == Basic::Tuple || receiver.basic == Basic::Type || receiver.basic == Basic::EnumLiteral;
    if (!isCall && (isOpen || name == "__xmiID__")) add({});
    return result;
  }

  void reportMissing(const Inferred& receiver, const std::string& name, bool isCall, Span span,
                     bool mayBeHelper = true) {
    const RuntimeType& type = *receiver.type;
    std::vector<std::string> names =
        isCall ? standardNames(type) : mapped(type.features(), [](const EcoreFeature& each) { return each.name; });
    for (const auto& [key, known] : helpers_) {
      if (mayBeHelper && known.helper->isAttribute != isCall &&
          (known.context == nullptr || type.conformsTo(*known.context)))
        names.push_back(key);
    }
    const bool lacksHelpers =
        mayBeHelper && (used_.size() > program_.libraries.size() || program_.main->kind == UnitKind::Library);
    report(span, !receiver.isDeclared && !lacksHelpers,
           fmt::format("{}{} has no {} '{}'", receiver.isDeclared ? "as far as the declared types are right, " : "",
                       type.basic == Basic::Module ? "thisModule" : type.fullName(), isCall ? "operation" : "feature",
                       name),
           !isCall && !receiver.element.empty() ? fmt::format("write ->collect(e | e.{})", name)
                                                : suggestName(name, names));
  }

  Inferred inferDynamic(const Expr& expr, const node::Dynamic& node, const Types& operands) {
    using Kind = node::Dynamic::Kind;
    if (node.kind == Kind::Module) return of(Basic::Module);
    if (node.kind == Kind::Map) return of(Basic::Map);
    if (node.kind == Kind::Type) {
      const std::size_t mark = node.name.find('!');
      return {&heap_.basic(Basic::Type),
              {},
              mark == std::string::npos
                  ? nullptr
                  : named(node.name.substr(0, mark), node.name.substr(mark + 1), expr.span, true)};
    }
    const Inferred& receiver = operands.front();
    if (receiver.type == nullptr || receiver.is(Basic::Undefined)) return {};
    std::optional<Inferred> result = member(node.name, node.kind != Kind::Feature, operands);
    if (!result) reportMissing(receiver, node.name, node.kind != Kind::Feature, expr.span);
    if (result) result->isDeclared = result->isDeclared || receiver.isDeclared;
    return result.value_or(Inferred());
  }

  Inferred elementOf(const Expr& source, Types& types) { return elementOf(source, infer(source, types)); }
  Inferred elementOf(const Expr& source, const Inferred& type) {
    if (type.type != nullptr && type.element.empty() && !type.is(Basic::Undefined))
      report(source.span, !type.isDeclared,
             fmt::format("a loop needs a collection, but this is of type {}", type.type->fullName()), "");
    return type.inner();
  }

  Inferred inferLoop(const Expr& expr, Types types) {
    Inferred element = elementOf(expr.operands[0], types);
    const auto* loop = expr.as<node::Loop>();
    if (loop == nullptr) {
      // The accumulator's type may widen from round to round.
      infer(expr.operands[1], types);
      bind(types, expr.as<node::Iterate>()->accumulator.slot, {});
    }
    for (const Binding& variable : loop != nullptr ? loop->variables : expr.as<node::Iterate>()->variables)
      bind(types, variable.slot, element);
    const Inferred body = infer(expr.operands.back(), types);
    if (loop == nullptr) return {};
    if (loop->kind == LoopKind::Any) return element;
    if (loop->kind == LoopKind::CollectNested) return many(Basic::Sequence, body);
    const bool lists =
        loop->kind == LoopKind::Select || loop->kind == LoopKind::Reject || loop->kind == LoopKind::SortedBy;
    return lists ? many(Basic::Sequence, element) : of(Basic::Boolean);
  }

  Inferred infer(const Expr& expr, Types& types) {
    control_.throwIfStopped();
    if (const auto* variable = expr.as<node::Variable>())
      return variable->slot < types.size() ? types[variable->slot] : Inferred();
    if (const auto* literal = expr.as<node::Literal>()) return {&heap_.typeOf(literal->value)};
    if (expr.as<node::Loop>() != nullptr || expr.as<node::Iterate>() != nullptr) return inferLoop(expr, types);
    if (const auto* let = expr.as<node::Let>()) {
      Types inner = types;
      bind(inner, let->variable.slot, infer(expr.operands[0], types));
      return infer(expr.operands[1], inner);
    }
    const Types operands = mapped(expr.operands, [&](const Expr& operand) { return infer(operand, types); });
    if (const auto* node = expr.as<node::Dynamic>()) return inferDynamic(expr, *node, operands);
    if (expr.as<node::If>() != nullptr) return either(operands[1], operands[2]);
    if (expr.as<node::TupleLiteral>() != nullptr) return of(Basic::Tuple);
    Inferred element = of(Basic::Undefined);
    for (const Inferred& item : operands) element = either(element, item);
    return many(heap_.typeOf(Value::collection(expr.type.collection, {})).basic, element);
  }

  void checkAssignment(const Inferred& holder, const std::string& feature, Span span, bool isExact) {
    if (holder.type == nullptr || holder.type->model == nullptr || feature == "__xmiID__") return;
    const auto hasIt = [&](const RuntimeType* type) { return type->featureNamed(feature).has_value(); };
    if (isExact ? !hasIt(holder.type) : std::ranges::none_of(subtypesOf(*holder.type), hasIt))
      reportMissing(holder, feature, false, span, false);
  }

  void checkStatements(const std::vector<Statement>& statements, Types types) {
    for (const Statement& statement : statements) {
      const Types operands = mapped(statement.operands, [&](const Expr& operand) { return infer(operand, types); });
      if (statement.kind == Statement::Kind::SetFeature)
        checkAssignment(operands.front(), statement.feature, statement.span, false);
      Types inner = types;
      if (statement.kind == Statement::Kind::For)
        bind(inner, statement.slot, elementOf(statement.operands.front(), operands.front()));
      checkStatements(statement.body, inner);
      checkStatements(statement.otherwise, inner);
    }
  }

  /// Those of the rule's variables, with the inherited ones.
  Types typesOf(const Rule& rule) {
    Types types = rule.parent ? typesOf(program_.main->rules[*rule.parent]) : Types{of(Basic::Module)};
    for (const SourceElement& source : rule.sources)
      bind(types, source.variable.slot, declared(source.variable.type, rule.kind == RuleKind::Matched));
    for (const Definition& definition : rule.definitions) {
      const Inferred value = infer(definition.value, types);
      bind(types, definition.variable.slot,
           orDeclared(hasAssignedVariables_ ? Inferred() : value, definition.variable.type));
    }
    for (const TargetElement& target : rule.targets) {
      const Inferred made = declared(target.variable.type);
      bind(types, target.variable.slot, target.forEach ? many(Basic::Sequence, made) : made);
    }
    return types;
  }

  void checkRule(const Rule& rule) {
    Types types = typesOf(rule);
    if (rule.guard) infer(*rule.guard, types);
    for (const TargetElement& target : rule.targets) {
      Types inner = types;
      if (target.forEach) bind(inner, target.forEach->iterator, elementOf(target.forEach->collection, types));
      for (const FeatureBinding& binding : target.reverseBindings) infer(binding.value, inner);
      for (const FeatureBinding& binding : target.bindings) {
        infer(binding.value, inner);
        checkAssignment(declared(target.variable.type), binding.feature, binding.span,
                        !rule.isAbstract && !program_.main->isRefining);
      }
    }
    checkStatements(rule.actions, types);
  }

  const Program& program_;
  Control control_;
  Heap heap_;
  std::multimap<std::string, Known> helpers_;
  std::set<std::string> used_;
  std::set<std::string> assignedFeatures_;
  bool hasAssignedVariables_ = false;
  std::size_t depth_ = 0;
  std::map<std::tuple<std::string, std::uint32_t, std::uint32_t>, Diagnostic> found_;
};

}  // namespace

std::vector<Diagnostic> findImpossibleNames(const Program& program, const Control& control) {
  return Inference(program, control).run();
}

}  // namespace specimen::atl
