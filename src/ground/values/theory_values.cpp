#include "ground/values/theory_values.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "base/combinations.hpp"
#include "base/vectors.hpp"
#include "ground/values/merge.hpp"

namespace specimen {
namespace {

template <class Wanted>
Guarded<TermId> termAmong(Circuit& circuit, const Sym& sym, const Wanted& isWanted, Value otherwise) {
  std::vector<Case> wanted;
  std::vector<Lit> others;
  for (const Case& each : sym.cases()) isWanted(each) ? wanted.push_back(each) : others.push_back(each.guard);
  if (wanted.empty()) return {never, circuit.terms().constant(std::move(otherwise))};
  return {!circuit.any(std::move(others)), selectTerm(circuit, wanted)};
}

/// Says each operation with the few that the theories know.
class TermRules {
 public:
  TermRules(Circuit& circuit, Dialect dialect) : circuit_(circuit), terms_(circuit.terms()), dialect_(dialect) {}

  Sym apply(Op op, const std::vector<TermId>& operands) {
    return terms_[operands.front()].sort == Sort::String ? onStrings(op, operands) : onNumbers(op, operands);
  }

 private:
  TermId plus(TermId left, TermId right) { return terms_.plus(left, right); }
  TermId times(TermId left, TermId right) { return terms_.times(left, right); }
  TermId negated(TermId number) { return times(terms_.integer(-1), number); }
  TermId length(TermId text) { return terms_.apply(Op::Length, Sort::Integer, {text}); }
  TermId text(std::string content) { return terms_.constant(Value::string(std::move(content))); }
  Lit isLess(TermId left, TermId right) { return relateTerms(circuit_, Op::Less, left, right); }
  Lit isEqual(TermId left, TermId right) { return relateTerms(circuit_, Op::Equal, left, right); }
  Sym always(TermId term) const { return symOf(terms_, term); }
  Sym where(Lit isDefined, TermId term) { return choose(circuit_, isDefined, always(term), Sym()); }
  Sym truth(Lit holds) { return symOf(circuit_, Truth::of(holds)); }

  Sym partial(Op op, Sort sort, const std::vector<TermId>& operands) {
    const Lit isDefined = circuit_.atom(terms_.defined(op, operands));
    return where(isDefined, terms_.apply(op, sort, operands));
  }

  Sym onNumbers(Op op, const std::vector<TermId>& operands) {
    const TermId left = operands.front();
    const TermId right = operands.back();
    const TermId zero = terms_.integer(0);
    switch (op) {
      case Op::Negate:
        return always(negated(left));
      case Op::Add:
        return always(plus(left, right));
      case Op::Subtract:
        return always(plus(left, negated(right)));
      case Op::Multiply:
        return always(times(left, right));
      case Op::Divide:
      case Op::Div:
      case Op::Mod: {
        const TermId quotient =
            op == Op::Divide ? terms_.apply(op, Sort::Real, operands) : terms_.apply(Op::Div, Sort::Integer, operands);
        const TermId result = op == Op::Mod ? plus(left, negated(times(quotient, right))) : quotient;
        return where(!isEqual(right, zero), result);
      }
      case Op::Abs: {
        const TermId opposite = negated(left);
        return always(terms_.choice(isLess(left, zero), opposite, left));
      }
      case Op::Min:
      case Op::Max:
        return always(terms_.choice(isLess(left, right), op == Op::Min ? left : right, op == Op::Min ? right : left));
      case Op::Floor:
        return always(terms_.apply(Op::Floor, Sort::Integer, {left}));
      case Op::Round:
        return always(
            terms_.apply(Op::Floor, Sort::Integer, {plus(left, terms_.constant(Value::real(Number(1) / 2)))}));
      case Op::Pow:
        return power(left, right);
      case Op::Sqrt: {
        const TermId root = terms_.apply(op, Sort::Real, operands);
        return where(!isLess(left, zero), root);
      }
      default:
        return always(terms_.apply(Op::ToString, Sort::String, operands));
    }
  }

  Sym power(TermId base, TermId exponent) {
    const Numeric* known = terms_[exponent].constant.asNumeric();
    const std::int64_t factors = known != nullptr ? known->number.toInt().value_or(0) : 0;
    if (factors < 1 || factors > budgets::highestUnrolledPower) return partial(Op::Pow, Sort::Real, {base, exponent});
    TermId product = base;
    for (std::int64_t i = 1; i < factors; ++i) product = times(product, base);
    return always(terms_.apply(Op::Add, Sort::Real, {product}));
  }

  TermId part(TermId whole, TermId first, TermId last) {
    return terms_.apply(Op::Substring, Sort::String, {whole, first, last});
  }

  Sym onStrings(Op op, const std::vector<TermId>& operands) {
    const TermId left = operands.front();
    const TermId right = operands.back();
    const TermId one = terms_.integer(1);
    switch (op) {
      case Op::ToString:
        return always(left);
      case Op::Min:
      case Op::Max:
        return onNumbers(op, operands);
      case Op::Length:
      case Op::Find:
      case Op::FindLast:
        return always(terms_.apply(op, Sort::Integer, operands));
      case Op::Concat:
      case Op::ToUpper:
      case Op::ToLower:
      case Op::Trim:
      case Op::SubstituteAll:
        return always(terms_.apply(op, Sort::String, operands));
      case Op::Substring:
      case Op::CharacterAt: {
        const TermId first = operands[1];
        const TermId result = part(left, first, right);
        if (op == Op::Substring && dialect_ == Dialect::Use) return always(result);
        return where(circuit_.all({!isLess(first, one), !isLess(right, first), !isLess(length(left), right)}), result);
      }
      case Op::StartsWith:
        return truth(isEqual(part(left, one, length(right)), right));
      case Op::EndsWith: {
        const TermId size = length(left);
        return truth(isEqual(part(left, plus(plus(size, negated(length(right))), one), size), right));
      }
      case Op::EqualsIgnoreCase:
        return truth(circuit_.atom(terms_.apply(op, Sort::Boolean, operands)));
      case Op::ToBoolean:
        return dialect_ == Dialect::Use ? onStrings(Op::EqualsIgnoreCase, {left, text("true")})
                                        : truth(isEqual(left, text("true")));
      case Op::Matches: {
        // Whether it has a value depends on the pattern alone.
        const Lit isPattern = circuit_.atom(terms_.defined(op, {text(""), right}));
        return choose(circuit_, isPattern, truth(circuit_.atom(terms_.apply(op, Sort::Boolean, operands))), Sym());
      }
      case Op::ToInteger:
        return partial(op, Sort::Integer, operands);
      case Op::ToReal:
        return partial(op, Sort::Real, operands);
      default:
        return partial(op, Sort::String, operands);
    }
  }

  Circuit& circuit_;
  Terms& terms_;
  Dialect dialect_;
};

/// A number of a sum or a count as so many bits.
TermId termOfWord(Circuit& circuit, const Word& word) {
  Terms& terms = circuit.terms();
  if (word.isConstant()) return terms.integer(word.low);
  const TermId zero = terms.integer(0);
  std::vector<TermId> parts;
  Number weight = 1;
  for (std::size_t bit = 0; bit < word.bits.size(); ++bit, weight = weight * 2)
    parts.push_back(terms.choice(word.bits[bit], terms.integer(bit + 1 == word.bits.size() ? -weight : weight), zero));
  return terms.apply(Op::Add, Sort::Integer, std::move(parts));
}

/// The length that a string cannot exceed, as far as its form tells.
std::optional<Number> mostCharacters(const Terms& terms, TermId text) {
  if (!terms[text].is(Op::Substring)) return std::nullopt;
  const Numeric* first = terms[terms[text].operands[1]].constant.asNumeric();
  const Numeric* last = terms[terms[text].operands[2]].constant.asNumeric();
  return first != nullptr && last != nullptr ? std::optional(last->number - first->number + 1) : std::nullopt;
}

}  // namespace

bool hasTerms(const Sym& sym) {
  return std::ranges::any_of(sym.cases(), [](const Case& each) { return each.as<TheoryValue>() != nullptr; });
}

bool prefersTerms(const Circuit& circuit, std::span<const Sym> operands) {
  const auto hasWords = [](const Sym& sym) {
    return std::ranges::any_of(sym.cases(), [](const Case& each) { return each.as<Quantity>() != nullptr; });
  };
  return std::ranges::any_of(operands, hasTerms) ||
         (circuit.hasVariables() && std::ranges::none_of(operands, hasWords));
}

TermId termOf(Circuit& circuit, const Case& each) {
  Terms& terms = circuit.terms();
  if (each.value() != nullptr) return terms.constant(*each.value());
  if (const auto* own = each.as<TheoryValue>()) return own->term;
  if (const auto* quantity = each.as<Quantity>()) {
    const TermId numerator = termOfWord(circuit, quantity->numerator);
    return quantity->isReal
               ? terms.apply(Op::Divide, Sort::Real, {numerator, termOfWord(circuit, quantity->denominator)})
               : numerator;
  }
  const TermId one = terms.integer(1);
  const TermId zero = terms.integer(0);
  std::vector<TermId> parts = mapped(each.as<Tally>()->counted, [&](Lit lit) { return terms.choice(lit, one, zero); });
  circuit.spend(parts.size());
  return terms.apply(Op::Add, Sort::Integer, std::move(parts));
}

TermId selectTerm(Circuit& circuit, std::span<const Case> cases) {
  circuit.spend(4 * cases.size());
  TermId term = termOf(circuit, cases.back());
  for (std::size_t i = cases.size() - 1; i-- > 0;)
    term = circuit.terms().choice(cases[i].guard, termOf(circuit, cases[i]), term);
  return term;
}

Guarded<TermId> numberTermIn(Circuit& circuit, const Sym& sym) {
  return termAmong(circuit, sym, std::mem_fn(&Case::isNumber), Value::integer(0));
}

Guarded<TermId> stringTermIn(Circuit& circuit, const Sym& sym) {
  return termAmong(circuit, sym, [](const Case& each) { return each.sort() == Sort::String; }, Value::string(""));
}

Lit relateTerms(Circuit& circuit, Op op, TermId left, TermId right) {
  return circuit.atom(circuit.terms().apply(op, Sort::Boolean, {left, right}));
}

Lit isOnGrid(Circuit& circuit, TermId number, const Number& origin, const Number& step) {
  Terms& terms = circuit.terms();
  if (terms[number].sort == Sort::Integer && step == 1 && origin.isWhole()) return always;
  const TermId offset = terms.apply(Op::Add, Sort::Real, {number, terms.constant(Value::real(-origin))});
  const TermId steps = terms.apply(Op::Divide, Sort::Real, {offset, terms.constant(Value::real(step))});
  return relateTerms(circuit, Op::Equal, terms.apply(Op::Floor, Sort::Integer, {steps}), steps);
}

std::optional<Sym> applyToTerms(Circuit& circuit, Op op, std::span<const Sym> arguments, Dialect dialect) {
  const bool isOnScalars = op == Op::ToString || (op >= Op::Negate && op <= Op::Trim);
  if (!isOnScalars || op == Op::Characters || op == Op::Split) return std::nullopt;
  // An Integer stays one in a place of type Real, so a Sym may hold both.
  std::vector<std::vector<Guarded<TermId>>> columns;
  for (const Sym& argument : arguments) {
    std::vector<Guarded<TermId>>& column = columns.emplace_back();
    for (const Sort sort : {Sort::Integer, Sort::Real, Sort::String}) {
      const auto found =
          termAmong(circuit, argument, [sort](const Case& each) { return each.sort() == sort; }, Value::integer(0));
      if (found.guard != never) column.push_back(found);
    }
  }
  std::vector<Guarded<Sym>> branches;
  forEachCombination(columns, [&](const std::vector<Guarded<TermId>>& row) {
    std::vector<Lit> guards;
    std::vector<TermId> operands;
    for (const auto& [guard, term] : row) {
      guards.push_back(guard);
      operands.push_back(term);
    }
    circuit.spend(4);
    branches.push_back({circuit.all(std::move(guards)), TermRules(circuit, dialect).apply(op, operands)});
  });
  return mergeOrNull(circuit, std::move(branches));
}

Sym aggregateTerms(Circuit& circuit, Op op, const Group& group, const Type& result) {
  Terms& terms = circuit.terms();
  const TermId zero = terms.integer(0);
  std::vector<Lit> defined;
  std::vector<Lit> reals;
  std::vector<TermId> parts;
  Guarded<TermId> best{never, zero};
  circuit.spend(4 * group.items.size());
  for (const Item& item : group.items) {
    const auto [isNumber, number] = numberTermIn(circuit, item.value);
    defined.push_back(circuit.implies(item.guard, isNumber));
    if (op == Op::Sum) {
      parts.push_back(terms.choice(item.guard, number, zero));
      continue;
    }
    for (const Case& each : item.value.cases())
      reals.push_back(each.sort() == Sort::Real ? circuit.both(item.guard, each.guard) : never);
    const Lit isBetter = best.guard == never  ? always
                         : op == Op::Smallest ? relateTerms(circuit, Op::Less, number, best.value)
                                              : relateTerms(circuit, Op::Less, best.value, number);
    best.value =
        terms.choice(best.guard == never ? always : circuit.both(item.guard, circuit.implies(best.guard, isBetter)),
                     number, best.value);
    best.guard = circuit.either(best.guard, item.guard);
  }
  const Lit allAreNumbers = circuit.all(std::move(defined));
  if (op == Op::Sum) {
    const bool isReal = result.is(TypeKind::Real) ||
                        std::ranges::any_of(parts, [&](TermId part) { return terms[part].sort == Sort::Real; });
    return choose(circuit, allAreNumbers,
                  symOf(terms, terms.apply(Op::Add, isReal ? Sort::Real : Sort::Integer, std::move(parts))), Sym());
  }
  Sym extreme = symOf(terms, best.value);
  const auto mayBeInteger = [](const Item& item) {
    return std::ranges::count(item.value.cases(), Sort::Integer, &Case::sort) > 0;
  };
  if (terms[best.value].sort == Sort::Real && std::ranges::any_of(group.items, mayBeInteger)) {
    const Sym whole = symOf(terms, terms.apply(Op::Floor, Sort::Integer, {best.value}));
    extreme = choose(circuit, circuit.any(std::move(reals)), extreme, whole);
  }
  return choose(circuit, circuit.both(allAreNumbers, best.guard), extreme, Sym());
}

std::optional<std::string> plainSeparator(const Sym& pattern) {
  const std::string* text = pattern.constant() != nullptr ? pattern.constant()->asString() : nullptr;
  if (text == nullptr || text->empty()) return std::nullopt;
  constexpr std::string_view special = R"(\^$.|?*+()[]{})";
  std::string separator;
  for (std::size_t i = 0; i < text->size(); ++i) {
    const bool isEscaped = (*text)[i] == '\\';
    if (isEscaped) ++i;
    if (i == text->size() || isEscaped != (special.find((*text)[i]) != std::string_view::npos)) return std::nullopt;
    separator += (*text)[i];
  }
  return separator;
}

Guarded<Sym> piecesOf(Circuit& circuit, const Sym& text, const std::string& separator, std::int64_t count) {
  Terms& terms = circuit.terms();
  auto [isString, rest] = stringTermIn(circuit, text);
  const TermId sought = terms.constant(Value::string(separator));
  const TermId zero = terms.integer(0);
  const auto lengthOf = [&](TermId each) { return terms.apply(Op::Length, Sort::Integer, {each}); };
  const auto plus = [&](TermId left, TermId right) { return terms.apply(Op::Add, Sort::Integer, {left, right}); };
  Group pieces{CollectionKind::Sequence};
  std::vector<Lit> counts;
  Lit goesOn = always;
  for (std::int64_t place = 0; place < count; ++place) {
    const TermId position = terms.apply(Op::Find, Sort::Integer, {rest, sought});
    const Lit isFound = relateTerms(circuit, Op::Less, zero, position);
    const TermId head =
        terms.apply(Op::Substring, Sort::String, {rest, terms.integer(1), plus(position, terms.integer(-1))});
    const TermId piece = terms.choice(isFound, head, rest);
    const Lit hasText = relateTerms(circuit, Op::Less, zero, lengthOf(piece));
    counts.push_back(circuit.both(goesOn, place == 0 ? circuit.either(hasText, !isFound) : hasText));
    pieces.items.push_back({goesOn, symOf(terms, piece)});
    goesOn = circuit.both(goesOn, isFound);
    rest = terms.apply(Op::Substring, Sort::String, {rest, plus(position, lengthOf(sought)), lengthOf(rest)});
  }
  // Empty pieces at the end are dropped.
  Lit isFollowed = never;
  for (std::size_t place = counts.size(); place-- > 0;)
    pieces.items[place].guard = isFollowed = circuit.either(isFollowed, counts[place]);
  return {circuit.both(isString, goesOn), choose(circuit, isString, symOf(std::move(pieces)), Sym())};
}

Guarded<Sym> charactersOf(Circuit& circuit, const Sym& text, std::int64_t count) {
  Terms& terms = circuit.terms();
  const auto [isString, term] = stringTermIn(circuit, text);
  const std::optional<Number> most = mostCharacters(terms, term);
  const bool hasAll = most && *most <= count;
  const TermId length = terms.apply(Op::Length, Sort::Integer, {term});
  Group characters{CollectionKind::Sequence};
  for (std::int64_t place = 1; place <= (hasAll ? *most : Number(count)); ++place) {
    const TermId position = terms.integer(place);
    characters.items.push_back({!relateTerms(circuit, Op::Less, length, position),
                                symOf(terms, terms.apply(Op::Substring, Sort::String, {term, position, position}))});
  }
  const Lit hasMore =
      hasAll ? never : circuit.both(isString, relateTerms(circuit, Op::Less, terms.integer(count), length));
  return {hasMore, choose(circuit, isString, symOf(std::move(characters)), Sym())};
}

}  // namespace specimen
