// The rules that make `isUnique` of a `forAll` that compares each element with the others.

#include <algorithm>

#include "base/budgets.hpp"
#include "base/vectors.hpp"
#include "normal/rewriter.hpp"

namespace specimen {
namespace {

using Clause = std::vector<const Expr*>;

/// The condition as a conjunction of disjunctions. Empty if that takes more than a few.
std::vector<Clause> clausesOf(const Expr& condition) {
  if (!condition.is(Op::And) && !condition.is(Op::Or)) return {{&condition}};
  std::vector<Clause> left = clausesOf(condition.operands[0]);
  const std::vector<Clause> right = clausesOf(condition.operands[1]);
  if (left.empty() || right.empty()) return {};
  std::vector<Clause> clauses;
  if (condition.is(Op::And)) {
    clauses = std::move(left);
    clauses.insert(clauses.end(), right.begin(), right.end());
  } else {
    for (const Clause& first : left) {
      for (const Clause& second : right) {
        Clause& clause = clauses.emplace_back(first);
        clause.insert(clause.end(), second.begin(), second.end());
      }
    }
  }
  if (clauses.size() > budgets::mostKeyClauses) clauses.clear();
  return clauses;
}

/// Two variables over one collection.
struct ElementPair {
  Slot one = 0;
  Slot other = 0;

  bool mirrors(const Expr& ofOne, const Expr& ofOther) const {
    return ofOne.reads(one) && !ofOne.reads(other) && isSameExpr(ofOne, ofOther, {{one, other}});
  }

  /// If `op` compares the same thing of both: that of the other.
  const Expr* comparedBy(Op op, const Expr& comparison) const {
    for (std::size_t side = 0; comparison.is(op) && side < 2; ++side) {
      if (mirrors(comparison.operands[1 - side], comparison.operands[side])) return &comparison.operands[side];
    }
    return nullptr;
  }

  /// If the condition says that the two are one exactly if they agree in something: that of the other.
  const Expr* identifiedBy(const Expr& condition) const {
    if (!condition.is(Op::Equal) && !condition.is(Op::NotEqual)) return nullptr;
    bool isAffirmed = condition.is(Op::Equal);
    std::vector<const Expr*> compared;
    for (const Expr& side : condition.operands) {
      isAffirmed = isAffirmed == side.is(Op::Equal);
      compared.push_back(comparedBy(side.is(Op::Equal) ? Op::Equal : Op::NotEqual, side));
      if (compared.back() == nullptr) return nullptr;
    }
    if (isVariable(*compared[1], other)) std::swap(compared[0], compared[1]);
    return isAffirmed && isVariable(*compared[0], other) ? compared[1] : nullptr;
  }
};

/// Whether it is true if the collection is empty, and as undefined as the collection is.
bool speaksOfAll(const Expr& condition, const Expr& collection) {
  if (!condition.is(LoopKind::ForAll) && !condition.is(LoopKind::IsUnique)) return false;
  const Expr& source = condition.operands[0];
  return isSameExpr(source, collection) || (source.is(LoopKind::Select) && isSameExpr(source.operands[0], collection));
}

}  // namespace

/// `source->forAll(iterator | body)`, if the body has conjuncts that speak of the source as a whole.
std::optional<Expr> Rewriter::withKeysApart(const Expr& source, const Binding& iterator, const Expr& body) {
  std::vector<Expr> apart;
  std::vector<const Expr*> rest;
  for (const Expr* conjunct : chainOf(body, Op::And)) {
    std::optional<Expr> whole;
    if (!conjunct->reads(iterator.slot) && speaksOfAll(*conjunct, source) && isTotal(*conjunct)) whole = *conjunct;
    if (!whole) whole = keyByCounting(source, iterator.slot, *conjunct);
    if (!whole) whole = keysByPairs(source, iterator.slot, *conjunct);
    if (whole) {
      apart.push_back(std::move(*whole));
    } else {
      rest.push_back(conjunct);
    }
  }
  // What is left must not be run where a key kept it from that.
  if (apart.empty() || !std::ranges::all_of(rest, [&](const Expr* conjunct) { return isTotal(*conjunct); }))
    return std::nullopt;
  if (!rest.empty()) {
    std::vector<Expr> conjuncts = mapped(rest, [](const Expr* conjunct) { return *conjunct; });
    apart.push_back(makeExpr(node::Loop{LoopKind::ForAll, {iterator}}, Type::of(TypeKind::Boolean), span_,
                             movedOperands(source, connect(Op::And, conjuncts))));
  }
  return connect(Op::And, apart);
}

/// Exactly one element, or at most one, agrees with each.
std::optional<Expr> Rewriter::keyByCounting(const Expr& source, Slot one, const Expr& condition) {
  const bool isAtMostOne =
      condition.is(Op::LessEqual) && condition.operands[0].is(Op::Size) && smallInteger(condition.operands[1]) == 1;
  const Expr& others = isAtMostOne ? condition.operands[0].operands[0] : condition;
  if (!others.is(isAtMostOne ? LoopKind::Select : LoopKind::One) || others.as<node::Loop>()->variables.size() != 1 ||
      !isSameExpr(others.operands[0], source))
    return std::nullopt;
  const ElementPair pair{one, iteratorOf(others).slot};
  std::vector<const Expr*> parts;
  for (const Expr* conjunct : chainOf(others.operands[1], Op::And)) {
    parts.push_back(pair.comparedBy(Op::Equal, *conjunct));
    if (parts.back() == nullptr) return std::nullopt;
  }
  return unique(others, parts, {});
}

/// Each other element is this one, or differs from it.
std::optional<Expr> Rewriter::keysByPairs(const Expr& source, Slot one, const Expr& condition) {
  Clause outer = chainOf(condition, Op::Or);
  const auto inner = std::ranges::find_if(outer, [&](const Expr* disjunct) {
    return disjunct->is(LoopKind::ForAll) && isSameExpr(disjunct->operands[0], source);
  });
  if (inner == outer.end() || !isUnique(source.type.collection)) return std::nullopt;
  const Expr& others = **inner;
  outer.erase(inner);
  std::vector<Expr> keys;
  for (Clause& clause : clausesOf(others.operands[1])) {
    clause.insert(clause.end(), outer.begin(), outer.end());
    auto key = keyByClause(others, one, clause);
    if (!key) return std::nullopt;
    keys.push_back(std::move(*key));
  }
  return keys.empty() ? std::nullopt : std::optional(connect(Op::And, keys));
}

std::optional<Expr> Rewriter::keyByClause(const Expr& others, Slot one, std::span<const Expr* const> clause) {
  const ElementPair pair{one, iteratorOf(others).slot};
  bool exemptsItself = false;
  Clause parts;
  Clause exemptsOne;
  Clause exemptsOther;
  for (const Expr* disjunct : clause) {
    const Expr* same = pair.comparedBy(Op::Equal, *disjunct);
    if (same != nullptr && isVariable(*same, pair.other)) {
      exemptsItself = true;
    } else if (const Expr* part = pair.comparedBy(Op::NotEqual, *disjunct)) {
      parts.push_back(part);
    } else if (const Expr* key = pair.identifiedBy(*disjunct)) {
      exemptsItself = true;
      parts.push_back(key);
    } else {
      (disjunct->reads(pair.other) ? exemptsOther : exemptsOne).push_back(disjunct);
    }
  }
  const auto isMirrored = [&](const Expr* ofOne) {
    return std::ranges::any_of(exemptsOther, [&](const Expr* ofOther) { return pair.mirrors(*ofOne, *ofOther); });
  };
  const auto isMirror = [&](const Expr* ofOther) {
    return std::ranges::any_of(exemptsOne, [&](const Expr* ofOne) { return pair.mirrors(*ofOne, *ofOther); });
  };
  if (!exemptsItself || parts.empty() || !std::ranges::all_of(exemptsOne, isMirrored) ||
      !std::ranges::all_of(exemptsOther, isMirror))
    return std::nullopt;
  return unique(others, parts, exemptsOther);
}

/// That the elements of the loop `others` differ in some part, but for those of which an exemption is true.
std::optional<Expr> Rewriter::unique(const Expr& others, std::span<const Expr* const> parts,
                                     std::span<const Expr* const> exemptions) {
  std::vector<Expr> exempt;
  for (const Expr* exemption : exemptions) {
    if (!isTotal(*exemption) || (isOmg() && risk(*exemption).undefined())) return std::nullopt;
    exempt.push_back(*exemption);
  }
  Type tuple = Type::of(TypeKind::Tuple);
  std::vector<Expr> values;
  for (const Expr* part : parts) {
    // An element without a rival passes in pairs even if its key is invalid.
    if (!isHarmless(*part)) return std::nullopt;
    tuple.names.push_back("part" + std::to_string(values.size() + 1));
    tuple.parts.push_back(part->type);
    values.push_back(*part);
  }
  Expr source = others.operands[0];
  if (!exempt.empty())
    source = loop(LoopKind::Select, std::move(source), iteratorOf(others), isNotTrue(connect(Op::Or, exempt)));
  Expr key = values.size() == 1 ? std::move(values.front())
                                : makeExpr(node::TupleLiteral{}, std::move(tuple), others.span, std::move(values));
  return copy(makeExpr(node::Loop{LoopKind::IsUnique, {iteratorOf(others)}}, Type::of(TypeKind::Boolean), others.span,
                       movedOperands(std::move(source), std::move(key))));
}

}  // namespace specimen
