#include "jobs/attribute_uses.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "jobs/turning_points.hpp"
#include "model/metamodel.hpp"

namespace specimen {
namespace {

template <class... Ops>
bool isAnyOf(const ScopedExpr& expr, Ops... ops) {
  return (expr->is(ops) || ...);
}

/// The number, rounded up, if a made-up string or collection may be that long.
std::optional<std::size_t> asCount(const Number& number) {
  const std::int64_t count = (-(-number).floor()).toInt().value_or(-1);
  if (count < 0 || static_cast<std::size_t>(count) > limits::madeUpStringLength) return std::nullopt;
  return count;
}

class UseFinder {
 public:
  explicit UseFinder(const Model& model) : model_(model) {}

  void search(const ScopedExpr& root) {
    forEachScoped(model_, root, [this](const ScopedExpr& expr) { visit(expr); });
  }

  AttributeUses take() { return std::move(uses_); }

 private:
  /// The uses of the attributes that the value is taken from, or of which it is a part or another case.
  std::vector<AttributeUse*> usesBehind(ScopedExpr subject) {
    while (isAnyOf(subject, Op::Substring, Op::CharacterAt, Op::Characters, Op::ToUpper, Op::ToLower, Op::Trim)) {
      subject = operandOf(subject, 0);
    }
    std::vector<AttributeUse*> uses;
    for (const AttributeId attribute : attributesBehind(model_, subject)) uses.push_back(&uses_[attribute]);
    if (uses.empty()) uses.push_back(&uses_[std::nullopt]);
    return uses;
  }

  void flag(const ScopedExpr& subject, bool AttributeUse::* fact) {
    for (AttributeUse* use : usesBehind(subject)) use->*fact = true;
  }

  std::vector<Value> constantsOf(const ScopedExpr& expr) const {
    std::vector<Value> constants;
    for (const ScopedExpr& origin : originsOf(model_, expr)) {
      if (auto constant = constantOf(model_, origin)) constants.push_back(std::move(*constant));
    }
    return constants;
  }

  std::vector<std::size_t> countsOf(const ScopedExpr& expr) const {
    std::vector<std::size_t> counts;
    for (const Value& constant : constantsOf(expr)) {
      const Numeric* numeric = constant.asNumeric();
      if (const auto count = numeric != nullptr ? asCount(numeric->number) : std::nullopt) counts.push_back(*count);
    }
    return counts;
  }

  void noteLengths(const ScopedExpr& subject, const ScopedExpr& length) {
    for (const std::size_t count : countsOf(length)) {
      for (AttributeUse* use : usesBehind(subject)) use->lengths.insert(count);
    }
  }

  void noteFragments(const ScopedExpr& subject, const ScopedExpr& sought, std::optional<std::size_t> offset) {
    for (const Value& constant : constantsOf(sought)) {
      if (constant.asString() == nullptr) continue;
      const AttributeUse::Fragment fragment{*constant.asString(), offset};
      for (AttributeUse* use : usesBehind(subject)) {
        if (std::ranges::count(use->fragments, fragment) == 0) use->fragments.push_back(fragment);
      }
    }
  }

  void noteTexts(const ScopedExpr& subject, const ScopedExpr& text, std::set<std::string> AttributeUse::* texts) {
    for (const Value& constant : constantsOf(text)) {
      if (constant.asString() == nullptr) continue;
      for (AttributeUse* use : usesBehind(subject)) (use->*texts).insert(*constant.asString());
    }
  }

  void noteSize(const ScopedExpr& collection, std::size_t size) {
    for (AttributeUse* use : usesBehind(collection)) {
      use->largestSize = std::max(use->largestSize, static_cast<std::int64_t>(size));
    }
  }

  void noteAlphabet(const ScopedExpr& part, const std::vector<Value>& constants) {
    for (const Value& constant : constants) {
      if (constant.asString() == nullptr || constant.asString()->size() != 1) continue;
      for (AttributeUse* use : usesBehind(part)) use->alphabet.insert(constant.asString()->front());
    }
  }

  void noteTurningPoint(const TurningPoint& point) {
    const ScopedExpr& subject = point.subject;
    const std::optional<std::size_t> count = asCount(point.value);
    if (storedAttributeOf(model_, *subject.expr) || subject->as<node::Part>() != nullptr) {
      for (AttributeUse* use : usesBehind(subject)) use->turningPoints.insert(point.value);
    } else if (count && subject->is(Op::Size)) {
      noteSize(operandOf(subject, 0), *count);
    } else if (count && subject->is(Op::Length)) {
      for (AttributeUse* use : usesBehind(operandOf(subject, 0))) use->lengths.insert(*count);
    }
  }

  void compared(const ScopedExpr& side, const ScopedExpr& other) {
    const std::vector<Value> constants = constantsOf(other);
    if (std::ranges::any_of(constants, &Value::isNull)) flag(side, &AttributeUse::testedForNull);
    if (side->type.is(TypeKind::Collection)) noteSize(side, constants.size());
    for (const Value& constant : constants) {
      if (constant.asNumeric() == nullptr) continue;
      for (const TurningPoint& point : turningPointsOf(model_, side, constant.asNumeric()->number)) {
        noteTurningPoint(point);
      }
    }
    const std::vector<AttributeId> others = attributesBehind(model_, other);
    for (const ScopedExpr& origin : originsOf(model_, side)) {
      if (const auto attribute = storedAttributeOf(model_, *origin.expr)) {
        if (std::ranges::count(others, *attribute) > 0) uses_[attribute].comparedWithItself = true;
      } else if (isAnyOf(origin, Op::Substring, Op::CharacterAt)) {
        const std::vector<std::size_t> starts = countsOf(operandOf(origin, 1));
        noteFragments(origin, other, starts.empty() || starts[0] == 0 ? std::nullopt : std::optional(starts[0] - 1));
        noteAlphabet(origin, constants);
      } else if (origin->is(Op::Characters)) {
        noteFragments(origin, other, std::nullopt);
        noteAlphabet(origin, constants);
      }
    }
  }

  /// A text sorts after its own beginning, and the empty text before any other.
  void ordered(const ScopedExpr& lesser, const ScopedExpr& greater) {
    if (!lesser->type.is(TypeKind::String)) return;
    noteFragments(greater, lesser, 0);
    if (constantsOf(greater).empty()) return;
    for (AttributeUse* use : usesBehind(lesser)) use->lengths.insert(0);
  }

  void visit(const ScopedExpr& expr) {
    const auto operand = [&](std::size_t index) { return operandOf(expr, index); };
    if (isAnyOf(expr, Op::Equal, Op::NotEqual, Op::Less, Op::LessEqual, Op::Greater, Op::GreaterEqual, Op::Includes,
                Op::Excludes, Op::IncludesAll, Op::Count)) {
      compared(operand(0), operand(1));
      compared(operand(1), operand(0));
      if (expr->is(Op::Less)) ordered(operand(0), operand(1));
      if (expr->is(Op::Greater)) ordered(operand(1), operand(0));
    } else if (isAnyOf(expr, Op::At, Op::Slice)) {
      for (const std::size_t index : countsOf(operand(expr->operands.size() - 1))) noteSize(operand(0), index);
    } else if (isAnyOf(expr, Op::IsDefined, Op::IsUndefined, Op::SetOf)) {
      flag(operand(0), &AttributeUse::testedForNull);
    } else if (expr->is(LoopKind::IsUnique)) {
      flag(operand(1), &AttributeUse::comparedWithItself);
    } else if (isAnyOf(expr, Op::ToUpper, Op::ToLower)) {
      flag(expr, &AttributeUse::changesCase);
    } else if (isAnyOf(expr, Op::ToInteger, Op::ToReal)) {
      flag(operand(0), &AttributeUse::readAsNumber);
    } else if (isAnyOf(expr, Op::Find, Op::FindLast, Op::Split, Op::Tokenize, Op::SubstituteAll, Op::SubstituteFirst)) {
      noteFragments(operand(0), operand(1), std::nullopt);
    } else if (isAnyOf(expr, Op::Matches, Op::EndsWith)) {
      noteTexts(operand(0), operand(1), expr->is(Op::Matches) ? &AttributeUse::patterns : &AttributeUse::endings);
    } else if (expr->is(Op::StartsWith)) {
      noteFragments(operand(0), operand(1), 0);
    } else if (isAnyOf(expr, Op::Substring, Op::CharacterAt)) {
      noteLengths(expr, operand(expr->operands.size() - 1));
    }
  }

  const Model& model_;
  AttributeUses uses_;
};

}  // namespace

AttributeUses attributeUses(const Model& model, std::span<const Term> terms) {
  UseFinder finder(model);
  for (const Invariant& invariant : model.invariants) {
    if (!isMadeUp(invariant)) finder.search(bodyOf(invariant));
  }
  for (const Term& term : terms) finder.search({&term.expr});
  return finder.take();
}

}  // namespace specimen
