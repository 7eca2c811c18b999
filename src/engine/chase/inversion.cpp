#include "engine/chase/inversion.hpp"

#include <algorithm>
#include <array>

#include "base/budgets.hpp"
#include "base/vectors.hpp"
#include "normal/conversions.hpp"
#include "normal/normal_form.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

/// The expressions of which this one takes one: the branches of an `if`, or the items that an `any` chooses from.
std::span<const Expr> alternativesIn(const Expr& expr) {
  if (expr.as<node::If>() != nullptr) return std::span(expr.operands).subspan(1);
  if (!expr.is(LoopKind::Any)) return {};
  const Expr* source = &withoutConversions(expr.operands[0]);
  while (source->is(Op::Excluding) || source->is(LoopKind::Select)) source = &withoutConversions(source->operands[0]);
  return source->as<node::CollectionLiteral>() != nullptr ? source->operands : std::span<const Expr>();
}

std::optional<RootedPath> pathsThrough(const Draft& draft, std::span<const Expr> alternatives) {
  RootedPath all;
  for (const Expr& alternative : alternatives) {
    if (alternative.as<node::Literal>() != nullptr) continue;
    const std::optional<RootedPath> own = pathIn(draft, alternative);
    if (!own || own->paths.front().ends.empty() || (all.root != nullptr && !isSameExpr(*all.root, *own->root)))
      return std::nullopt;
    all.root = own->root;
    all.paths.insert(all.paths.end(), own->paths.begin(), own->paths.end());
  }
  const Model& model = draft.objects().model();
  const auto isRoomy = [&](const Path& path) {
    return !model.ends[model.opposite(path.ends.front())].multiplicity.upper();
  };
  std::vector<Path> roomyFirst = filtered(all.paths, isRoomy);
  std::ranges::remove_copy_if(all.paths, std::back_inserter(roomyFirst), isRoomy);
  all.paths = std::move(roomyFirst);
  for (Path& path : all.paths) {
    path.rivals.clear();
    for (const Path& other : all.paths) {
      if (other.ends.front() != path.ends.front()) path.rivals.push_back(other.ends.front());
    }
  }
  return all.root != nullptr ? std::optional(std::move(all)) : std::nullopt;
}

/// The paths to a receiver, continued by those that the body of its query takes from there.
std::optional<RootedPath> joinedPaths(std::optional<RootedPath> outer, const std::optional<RootedPath>& inner) {
  if (!outer || !inner || !isVariable(*inner->root, 0)) return std::nullopt;
  std::vector<Path> paths;
  for (const Path& first : outer->paths) {
    if (first.attribute) return std::nullopt;
    for (Path path : inner->paths) {
      path.ends.insert(path.ends.begin(), first.ends.begin(), first.ends.end());
      if (!first.ends.empty()) path.rivals = first.rivals;
      paths.push_back(std::move(path));
    }
  }
  outer->paths = std::move(paths);
  return outer;
}

bool isClassTest(const Expr& expr) {
  const auto* test = expr.as<node::TypeOp>();
  return test != nullptr && test->target.is(TypeKind::Class) &&
         (test->kind == TypeOpKind::IsKindOf || test->kind == TypeOpKind::IsTypeOf);
}

/// Whether its value follows from the truth of its operands.
bool combinesTruths(const Expr& expr) {
  const auto isBoolean = [](const Expr& operand) { return operand.type.is(TypeKind::Boolean); };
  return (isConnective(expr) || expr.is(Op::IsTrue) || expr.is(Op::Equal) || expr.is(Op::NotEqual) ||
          expr.as<node::If>() != nullptr) &&
         std::ranges::all_of(expr.operands, isBoolean);
}

class SupposedTruth {
 public:
  SupposedTruth(const Supposition& supposition, std::span<const Value> frame, Evaluator& evaluator)
      : supposition_(supposition),
        variable_(std::get_if<Slot>(&supposition.subject)),
        frame_(frame),
        evaluator_(evaluator),
        model_(evaluator.objects().model()) {}

  std::optional<bool> of(const Expr& condition) {
    if (combinesTruths(condition)) return combined(condition);
    if (isClassTest(condition) && supposition_.cls && isSubject(condition.operands[0])) {
      const auto& [kind, target] = *condition.as<node::TypeOp>();
      return kind == TypeOpKind::IsTypeOf ? *supposition_.cls == target.classId()
                                          : model_.isKindOf(*supposition_.cls, target.classId());
    }
    if (const auto truth = ofPartnerTest(condition)) return truth;
    if (const Expr* body = bodyBehind(model_, condition, supposition_.cls);
        body != nullptr && isSubject(condition.operands[0]))
      return ofBody(*body, condition.operands[0]);
    if (variable_ != nullptr && condition.reads(*variable_)) return std::nullopt;
    const Value value = evaluator_.evaluateLasting(condition, frame_);
    return value.asBoolean() != nullptr ? std::optional(value.isTrue()) : std::nullopt;
  }

 private:
  bool isSubject(const Expr& expr) {
    if (variable_ != nullptr) return isVariable(withoutConversions(expr), *variable_);
    const Value value = evaluator_.evaluateLasting(expr, frame_);
    return value.asObject() != nullptr && value.asObject()->id == std::get<ObjectId>(supposition_.subject);
  }

  std::optional<bool> combined(const Expr& condition) {
    const std::optional<bool> first = of(condition.operands[0]);
    if (condition.operands.size() == 1) return first && condition.is(Op::Not) ? !*first : first;
    if (condition.as<node::If>() != nullptr) return first ? of(condition.operands[*first ? 1 : 2]) : std::nullopt;
    const bool decisive = condition.is(Op::Or);
    const bool isJunction = decisive || condition.is(Op::And);
    if (isJunction && first == decisive) return decisive;
    const std::optional<bool> second = of(condition.operands[1]);
    if (isJunction && second == decisive) return decisive;
    if (!first || !second || condition.is(Op::Implies)) return std::nullopt;
    return isJunction ? !decisive : (*first == *second) == condition.is(Op::Equal);
  }

  /// Of a test whether the subject has a partner at one of the ends in question.
  std::optional<bool> ofPartnerTest(const Expr& condition) {
    const bool comparesWithNull =
        (condition.is(Op::Equal) || condition.is(Op::NotEqual)) && condition.operands[1].as<node::Literal>() != nullptr;
    const bool wantsOne = condition.is(Op::IsDefined) || condition.is(Op::NotEmpty) || condition.is(Op::NotEqual);
    const bool isTest = comparesWithNull || condition.is(Op::IsDefined) || condition.is(Op::NotEmpty) ||
                        condition.is(Op::IsUndefined) || condition.is(Op::IsEmpty);
    if (supposition_.path == nullptr || !isTest) return std::nullopt;
    const Expr& tested = withoutConversions(condition.operands[0]);
    const auto* navigation = tested.as<node::Navigate>();
    if (navigation == nullptr || !isSubject(tested.operands[0])) return std::nullopt;
    if (navigation->to == supposition_.path->ends.front()) return wantsOne;
    return std::ranges::count(supposition_.path->rivals, navigation->to) > 0 ? std::optional(!wantsOne) : std::nullopt;
  }

  std::optional<bool> ofBody(const Expr& body, const Expr& receiver) {
    Supposition inner = supposition_;
    if (variable_ != nullptr) inner.subject = Slot{0};
    const std::array self{variable_ != nullptr ? Value() : evaluator_.evaluateLasting(receiver, frame_)};
    return SupposedTruth(inner, self, evaluator_).of(body);
  }

  const Supposition& supposition_;
  const Slot* variable_;
  std::span<const Value> frame_;
  Evaluator& evaluator_;
  const Model& model_;
};

}  // namespace

const Expr* bodyBehind(const Model& model, const Expr& expr, std::optional<ClassId> cls) {
  const std::optional<Expr>* body = nullptr;
  if (const auto* read = expr.as<node::Attribute>()) body = &model.attributes[read->attribute].derivation;
  if (const auto* call = expr.as<node::Call>(); call != nullptr && expr.operands.size() == 1) {
    const bool dispatches = cls && model.isKindOf(*cls, model.operations[call->operation].owner);
    body = &model.operations[dispatches ? model.dispatch(call->operation, *cls) : call->operation].query;
  }
  if (body == nullptr || !*body) return nullptr;
  const NormalModel& normal = normalFormOf(model);
  const auto size = normal.calls().unfoldedSize(&**body);
  return size && *size <= budgets::mostInlinedNodes ? &normal.body(**body) : nullptr;
}

std::optional<RootedPath> pathIn(const Draft& draft, const Expr& expr) {
  const Expr& plain = withoutConversions(expr);
  if (const Expr* body = bodyBehind(draft.objects().model(), plain))
    return joinedPaths(pathIn(draft, plain.operands[0]), pathIn(draft, *body));
  if (const auto alternatives = alternativesIn(plain); !alternatives.empty()) return pathsThrough(draft, alternatives);
  if (plain.as<node::Variable>() != nullptr || plain.is(LoopKind::Any)) return RootedPath{&plain, {Path()}};
  const auto* attribute = plain.as<node::Attribute>();
  const auto* navigation = plain.as<node::Navigate>();
  const bool stepsToOne = navigation != nullptr && plain.type.is(TypeKind::Class) && draft.canLink(navigation->to);
  auto rooted = attribute != nullptr || stepsToOne ? pathIn(draft, plain.operands[0]) : std::nullopt;
  if (!rooted || std::ranges::any_of(rooted->paths, [](const Path& path) { return path.attribute.has_value(); }))
    return std::nullopt;
  for (Path& path : rooted->paths) {
    if (stepsToOne) path.ends.push_back(navigation->to);
    if (attribute != nullptr) path.attribute = attribute->attribute;
  }
  return rooted;
}

std::vector<Piece> piecesOf(const Expr& expr, const Value& value, const std::function<Value(const Expr&)>& known) {
  if (!expr.is(Op::Concat)) return {{&expr, value}};
  if (value.asString() == nullptr) return {};
  std::string_view rest = *value.asString();
  std::vector<Piece> pieces;
  const Expr* open = nullptr;
  const std::vector<const Expr*> parts = chainOf(expr, Op::Concat);
  for (const Expr* part : parts) {
    const Value own = known(*part);
    if (own.asString() == nullptr) {
      if (std::exchange(open, part) != nullptr) return {};
      continue;
    }
    const std::string& text = *own.asString();
    const std::size_t place = open != nullptr && part == parts.back() ? rest.rfind(text) : rest.find(text);
    if (place == std::string_view::npos || (open == nullptr && place > 0)) return {};
    if (open != nullptr) pieces.push_back({open, Value::string(std::string(rest.substr(0, place)))});
    open = nullptr;
    rest.remove_prefix(place + text.size());
  }
  if (open == nullptr && !rest.empty()) return {};
  if (open != nullptr) pieces.push_back({open, Value::string(std::string(rest))});
  return pieces;
}

std::optional<bool> truthSupposing(const Supposition& supposition, const Expr& condition, std::span<const Value> frame,
                                   Evaluator& evaluator) {
  return SupposedTruth(supposition, frame, evaluator).of(condition);
}

std::vector<const Expr*> classTestsIn(const Expr& condition) {
  if (isClassTest(condition)) return {&condition.operands.front()};
  std::vector<const Expr*> tested;
  if (!combinesTruths(condition)) return tested;
  for (const Expr& operand : condition.operands) std::ranges::copy(classTestsIn(operand), std::back_inserter(tested));
  return tested;
}

}  // namespace specimen
