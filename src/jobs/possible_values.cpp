#include "jobs/possible_values.hpp"

#include <algorithm>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "eval/library.hpp"

namespace specimen {
namespace {

constexpr std::size_t mostUnfoldings = 32;
constexpr std::size_t firstGuessesTried = 4;

/// Runs through all sequences of choices like an odometer, whose wheels appear as an evaluation asks for them.
class Choices {
 public:
  std::size_t choose(std::size_t alternatives) {
    if (next_ == wheels_.size()) wheels_.push_back({0, alternatives});
    // What is known of an object may change between evaluations, and with it what a wheel stands for.
    return wheels_[next_++].position % alternatives;
  }

  /// False once all sequences have been run.
  bool advance() {
    next_ = 0;
    while (!wheels_.empty() && ++wheels_.back().position >= wheels_.back().size) wheels_.pop_back();
    return !wheels_.empty();
  }

 private:
  struct Wheel {
    std::size_t position = 0;
    std::size_t size = 0;
  };

  std::vector<Wheel> wheels_;
  std::size_t next_ = 0;
};

/// A value or, numbered from 1, an object that the completion may add.
struct Datum {
  Value value;
  std::int64_t newObject = 0;
};

/// Empty where the value cannot be told.
using Result = std::optional<Datum>;

bool isKnown(const Result& result) {
  return result && result->newObject == 0;
}

Slot firstUnusedSlot(const Expr& expr) {
  Slot unused = 0;
  const auto use = [&](Slot slot) { unused = std::max(unused, slot + 1); };
  forEachNode(expr, [&](const Expr& part) {
    if (const auto* variable = part.as<node::Variable>()) use(variable->slot);
    if (const auto* let = part.as<node::Let>()) use(let->variable.slot);
    if (const auto* loop = part.as<node::Loop>()) use(loop->variables.back().slot);
    if (const auto* iterate = part.as<node::Iterate>()) {
      use(std::max(iterate->variables.back().slot, iterate->accumulator.slot));
    }
  });
  return unused;
}

bool hasValueOfItsOwn(const Expr& parent, std::size_t operand) {
  return !isBody(parent, operand) && parent.operands[operand].as<node::Range>() == nullptr;
}

}  // namespace

class PossibleValues::Evaluation {
 public:
  Evaluation(PossibleValues& owner, const Missing& missing, Choices& choices, std::size_t width)
      : owner_(owner), model_(*owner.problem_.model), missing_(missing), choices_(choices), width_(width) {}

  std::optional<Found> run(const ScopedExpr& expr, const ScopedExpr& receiver) {
    const Result result = evaluate(expr);
    if (!isKnown(result)) return std::nullopt;
    Found found{result->value, std::nullopt, guesses_};
    if (receiver.expr == nullptr || !guesses_.empty()) return found;
    mayChoose_ = false;
    const Result holder = evaluate(receiver);
    if (isKnown(holder) && holder->value.asObject() != nullptr) found.holder = holder->value.asObject()->id;
    return found;
  }

  bool lackedSomething() const { return lackedSomething_; }
  bool leftOutGuesses() const { return leftOutGuesses_; }

 private:
  std::optional<std::size_t> choose(std::size_t alternatives) {
    if (alternatives == 0 || (alternatives > 1 && !mayChoose_)) return std::nullopt;
    return alternatives == 1 ? 0 : choices_.choose(alternatives);
  }

  Result oneOf(std::span<const Value> values) {
    const auto chosen = choose(values.size());
    return chosen ? Result(Datum{values[*chosen]}) : std::nullopt;
  }

  Result lacking() {
    lackedSomething_ = lackedSomething_ || mayChoose_;
    return std::nullopt;
  }

  bool isClassOfObjects(const Type& type) const {
    return type.is(TypeKind::Class) && model_.classes[type.classId()].kind == ClassKind::Class;
  }

  /// A given object of the type or, if there is none or the bounds demand more, a new one.
  Result anyObject(const Type& type) {
    if (!isClassOfObjects(type)) return std::nullopt;
    const std::vector<Value>& given = owner_.objectsOf(type.classId());
    std::size_t demanded = 0;
    for (const ClassId cls : model_.classes[type.classId()].descendants) {
      demanded += owner_.problem_.bounds.classes[cls].count.min.value;
    }
    const auto chosen = choose(given.size() + (given.empty() || demanded > given.size() ? 1 : 0));
    if (!chosen) return std::nullopt;
    return *chosen < given.size() ? Datum{given[*chosen]} : Datum{{}, ++newObjects_};
  }

  Result evaluate(const ScopedExpr& expr) {
    if (const auto* literal = expr->as<node::Literal>()) return Datum{literal->value};
    if (const auto* variable = expr->as<node::Variable>()) return valueOf(localOf(expr, variable->slot));
    if (const auto attribute = storedAttributeOf(model_, *expr.expr)) return read(operandOf(expr, 0), *attribute);
    if (expr->as<node::Let>() != nullptr) return evaluate(operandOf(expr, 1));
    if (expr->as<node::If>() != nullptr) return branch(expr);
    return step(expr);
  }

  Result valueOf(const Locals& local) {
    if (const auto bound = locals_.find(local); bound != locals_.end()) return bound->second;
    Result result = local->source.expr == nullptr ? anyObject(local->type)
                    : local->isElement            ? elementOf(*local)
                                                  : evaluate(local->source);
    // An overriding operation's body is tried for every receiver.
    const bool isObject = isKnown(result) && result->value.asObject() != nullptr;
    if (isObject && !hasType(model_, result->value, local->type, false)) result.reset();
    return locals_[local] = result;
  }

  Result elementOf(const Local& local) {
    if (const auto* all = local.source->as<node::AllInstances>()) return anyObject(Type::of(all->cls));
    const Result source = evaluate(local.source);
    if (!isKnown(source)) return anyObject(local.type);
    const Collection* collection = source->value.asCollection();
    if (collection != nullptr && !collection->elements.empty()) return oneOf(collection->elements);
    return missing_.guesses ? anyObject(local.type) : std::nullopt;
  }

  Result branch(const ScopedExpr& expr) {
    const Result condition = evaluate(operandOf(expr, 0));
    if (isKnown(condition) && condition->value.asBoolean() != nullptr) {
      return evaluate(operandOf(expr, condition->value.isTrue() ? 1 : 2));
    }
    const auto chosen = choose(2);
    return chosen ? evaluate(operandOf(expr, 1 + *chosen)) : std::nullopt;
  }

  Result read(const ScopedExpr& receiver, AttributeId attribute) {
    const Result holder = evaluate(receiver);
    if (!holder) return std::nullopt;
    const Identity* object = holder->value.asObject();
    if (object == nullptr && holder->newObject == 0) return Datum{};
    if (object != nullptr) {
      const Field& field = owner_.problem_.given.field(object->id, attribute);
      if (field.isSet || std::ranges::count(owner_.problem_.frozen, object->cls) > 0) return Datum{field.value};
    }
    const std::pair key(object != nullptr ? std::int64_t{object->id.index} : -holder->newObject, attribute);
    if (const auto filled = attributes_.find(key); filled != attributes_.end()) return filled->second;
    const std::span<const Value> known = object != nullptr ? missing_.known(object->id, attribute) : std::span<Value>();
    return attributes_[key] = known.empty() ? guess(attribute) : oneOf(known);
  }

  Result guess(AttributeId attribute) {
    const Type& type = model_.attributes[attribute].type;
    if (!missing_.guesses) return lacking();
    if (type.is(TypeKind::Class)) return anyObject(type);
    if (type.is(TypeKind::Collection)) return std::nullopt;
    const std::span<const Value> values = missing_.guesses(attribute);
    leftOutGuesses_ = leftOutGuesses_ || values.size() > width_;
    const auto chosen = choose(std::min(values.size(), width_));
    if (!chosen) return std::nullopt;
    guesses_.emplace_back(attribute, *chosen);
    return Datum{values[*chosen]};
  }

  /// Any other expression: its operands are found here, and the rest is the evaluator's.
  Result step(const ScopedExpr& expr) {
    std::vector<Result> operands;
    for (std::size_t index = 0; index < expr->operands.size(); ++index) {
      if (hasValueOfItsOwn(*expr.expr, index)) operands.push_back(evaluate(operandOf(expr, index)));
    }
    Result result = std::ranges::all_of(operands, isKnown) ? compute(expr, operands) : std::nullopt;
    if (result && !result->value.isUndefined()) return result;
    if (const auto* navigation = expr->as<node::Navigate>())
      return partnerOf(operands.front(), navigation->to, *expr.expr);
    const std::vector<ScopedExpr> definitions = definitionsOf(model_, expr);
    if (!definitions.empty()) return unfold(definitions);
    return result ? result : anyObject(expr->type);
  }

  Result compute(const ScopedExpr& expr, const std::vector<Result>& operands) {
    std::vector<Value> values;
    values.reserve(operands.size());
    for (const Result& operand : operands) values.push_back(operand->value);
    if (const auto* builtin = expr->as<node::Builtin>())
      return Datum{apply(builtin->op, values, expr->type, model_.dialect)};
    const Expr& single = owner_.withOperandsInSlots(*expr.expr);
    std::vector<Value> frame(single.freeVariables.empty() ? 0 : single.freeVariables.back() + 1);
    std::ranges::move_backward(values, frame.end());
    for (const Slot slot : single.freeVariables) {
      if (slot >= frame.size() - values.size()) break;
      const Result variable = valueOf(localOf(expr, slot));
      if (!isKnown(variable)) return std::nullopt;
      frame[slot] = variable->value;
    }
    return Datum{owner_.evaluator_.evaluate(single, frame)};
  }

  /// Where a navigation leads that no given link settles.
  Result partnerOf(const Result& from, EndId to, const Expr& navigation) {
    if (!from) return anyObject(navigation.type);
    const Identity* object = from->value.asObject();
    if (from->newObject == 0) {
      if (object == nullptr || model_.ends[to].multiplicity.lower() == 0) return Datum{};
      if (!missing_.guesses) return lacking();
    }
    const std::pair key(object != nullptr ? std::int64_t{object->id.index} : -from->newObject, to);
    if (const auto linked = partners_.find(key); linked != partners_.end()) return linked->second;
    return partners_[key] = anyObject(navigation.type);
  }

  Result unfold(const std::vector<ScopedExpr>& definitions) {
    const auto chosen = ++unfolded_ <= mostUnfoldings ? choose(definitions.size()) : std::nullopt;
    return chosen ? evaluate(definitions[*chosen]) : std::nullopt;
  }

  PossibleValues& owner_;
  const Model& model_;
  const Missing& missing_;
  Choices& choices_;
  std::size_t width_;  ///< How many of an attribute's guesses are tried.

  // What has been chosen. A given object is its id here, and a new one its negated number.
  std::map<Locals, Result> locals_;
  std::map<std::pair<std::int64_t, AttributeId>, Result> attributes_;
  std::map<std::pair<std::int64_t, EndId>, Result> partners_;
  std::vector<std::pair<AttributeId, std::size_t>> guesses_;

  std::int64_t newObjects_ = 0;
  std::size_t unfolded_ = 0;
  bool mayChoose_ = true;
  bool lackedSomething_ = false;
  bool leftOutGuesses_ = false;
};

PossibleValues::PossibleValues(const Problem& problem, const Control& control)
    : problem_(problem), control_(control), evaluator_(problem.given, control) {}

std::size_t PossibleValues::budget() const {
  return limits::equatedCombinations + std::size_t{16} * problem_.given.size();
}

// If not all combinations of guesses fit the budget, those of each attribute's first few are the ones to have. So
// the number of guesses tried is doubled for as long as they fit.
bool PossibleValues::enumerate(const ScopedExpr& expr, const ScopedExpr& receiver, const Missing& missing,
                               const std::function<void(const Found&)>& onValue) {
  bool isComplete = true;
  bool mayWiden = true;
  for (std::size_t width = firstGuessesTried; std::exchange(mayWiden, false); width *= 2) {
    Choices choices;
    std::size_t evaluations = 0;
    do {
      if (++evaluations > budget()) return isComplete;
      control_.throwIfStopped();
      Evaluation evaluation(*this, missing, choices, width);
      try {
        if (const std::optional<Found> found = evaluation.run(expr, receiver)) onValue(*found);
      } catch (const LimitReached&) {
        // The search evaluates the same expression, and reports the limit if it matters.
        return isComplete;
      }
      isComplete = isComplete && !evaluation.lackedSomething();
      mayWiden = mayWiden || evaluation.leftOutGuesses();
    } while (choices.advance());
  }
  return isComplete;
}

const std::vector<Value>& PossibleValues::objectsOf(ClassId cls) {
  const auto [entry, isNew] = objects_.try_emplace(cls);
  if (!isNew) return entry->second;
  for (const ClassId descendant : problem_.model->classes[cls].descendants) {
    for (const ObjectId id : problem_.given.objectsOf(descendant))
      entry->second.emplace_back(problem_.given[id].identity);
  }
  return entry->second;
}

/// The same operation on variables, which come after all that the expression has.
const Expr& PossibleValues::withOperandsInSlots(const Expr& expr) {
  if (const auto made = steps_.find(&expr); made != steps_.end()) return made->second;
  Slot slot = firstUnusedSlot(expr);
  std::vector<Expr> operands;
  operands.reserve(expr.operands.size());
  for (const Expr& operand : expr.operands) {
    operands.push_back(hasValueOfItsOwn(expr, operands.size())
                           ? makeExpr(node::Variable{slot++}, operand.type, operand.span)
                           : operand);
  }
  return steps_.emplace(&expr, makeExpr(expr.node, expr.type, expr.span, std::move(operands))).first->second;
}

}  // namespace specimen
