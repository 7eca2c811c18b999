// The unfolder's rules for the operations on collections.

#include "base/vectors.hpp"
#include "engine/prove/unfolder.hpp"
#include "eval/library/library.hpp"
#include "ground/values/comparison.hpp"
#include "ground/values/invalid.hpp"
#include "ground/values/merge.hpp"
#include "ground/values/theory_values.hpp"
#include "normal/trees.hpp"

namespace specimen {

const Expr& Unfolder::whereDefined(const Expr& expr) {
  const auto [key, isNew] = ofDefined_.try_emplace(&expr);
  if (isNew) key->second = builtinOf(Op::Plus, expr.type, {expr});
  return key->second;
}

Elements Unfolder::spliced(const Operand& value, const Type& type) {
  if (!type.is(TypeKind::Collection)) return listed(circuit_, {{always, value.value}});
  return joined(circuit_,
                {{isDefined(value), elementsOf(value)}, {isNull(value.value), listed(circuit_, {{always, Sym()}})}});
}

TermId Unfolder::sizeOf(const Elements& elements) {
  if (!elements.sum) throw Inexpressible();
  return elements.sum([one = circuit_.terms().integer(1)](const Sym&) { return one; });
}

Lit Unfolder::hasTwo(const Elements& elements, const Elements::Predicate& holds) {
  const Elements some = filtered(circuit_, elements, holds);
  return some.some([this, some](const Sym& one) {
    return some.some([this, one](const Sym& other) { return !objects_.equal(one, other); });
  });
}

Lit Unfolder::includes(const Elements& elements, const Sym& element) {
  if (elements.has) return elements.has(element);
  return elements.some([this, element](const Sym& each) { return objects_.equal(each, element); });
}

Elements Unfolder::withoutRepeats(const Elements& elements, const Type& element) {
  if (!isObjectType(model_, element)) return {elements.some};
  const Elements objects = objects_.instances(
      element.classId(), [this, elements](const Member& each) { return includes(elements, each.value); });
  return {elements.some,
          joined(circuit_, {{always, objects}, {includes(elements, Sym()), listed(circuit_, {{always, Sym()}})}}).sum};
}

Operand Unfolder::collectionLiteral(const Expr& expr, const Frame& frame) {
  std::vector<Guarded<Sym>> items;
  std::vector<Lit> spoilt;
  for (const Expr& item : expr.operands) {
    if (item.as<node::Range>() != nullptr) return rangeLiteral(expr, frame);
    Sym element = value(item, frame).value;
    spoilt.push_back(invalidToNull(element));
    const Lit isRepeat = isUnique(expr.type.collection) ? includes(listed(circuit_, items), element) : never;
    items.push_back({!isRepeat, std::move(element)});
  }
  Operand literal = Operand::of(listed(circuit_, std::move(items)));
  literal.value = invalidWhere(circuit_, circuit_.any(std::move(spoilt)), literal.value);
  return literal;
}

Operand Unfolder::rangeLiteral(const Expr& expr, const Frame& frame) {
  const Expr& range = expr.operands.front();
  if (expr.operands.size() > 1) throw Inexpressible();
  const Guarded<TermId> first = numberTermIn(circuit_, value(range.operands[0], frame).value);
  const Guarded<TermId> last = numberTermIn(circuit_, value(range.operands[1], frame).value);
  const Elements numbers = objects_.integersBetween(first.value, last.value);
  const Lit hasEnds = circuit_.both(first.guard, last.guard);
  return hasEnds == always
             ? Operand::of(numbers)
             : mergeOperands(circuit_, {{hasEnds, Operand::of(numbers)}, {!hasEnds, unknown(expr, frame)}}, failure());
}

Operand Unfolder::characters(const Sym& text) {
  Terms& terms = circuit_.terms();
  const auto [isString, term] = stringTermIn(circuit_, text);
  const TermId length = terms.apply(Op::Length, Sort::Integer, {term});
  const auto at = [this, &terms, whole = term](const Sym& position) {
    const TermId place = numberTermIn(circuit_, position).value;
    return listed(circuit_, {{always, symOf(terms, terms.apply(Op::Substring, Sort::String, {whole, place, place}))}});
  };
  const Elements all = flatMapped(objects_.integersBetween(terms.integer(1), length), at);
  return mergeOperands(circuit_, {{isString, Operand::of(all)}}, failure());
}

Operand Unfolder::onCollection(const Expr& expr, Op op, const std::vector<Operand>& arguments, const Frame& frame) {
  std::vector<Operand> valid = arguments;
  std::vector<Lit> invalid;
  std::vector<Lit> defined;
  for (std::size_t i = 0; i < valid.size(); ++i) {
    invalid.push_back(invalidToNull(valid[i].value));
    if (expr.operands[i].type.is(TypeKind::Collection)) defined.push_back(!isNull(valid[i].value));
  }
  const Sym& first = valid.front().value;
  const bool isOnCollection = expr.operands.front().type.is(TypeKind::Collection);
  if (!isOnCollection && op != Op::SetOf && op != Op::Characters) throw Inexpressible();
  Operand result =
      op == Op::SetOf
          ? Operand::of(isOnCollection ? throw Inexpressible() : listed(circuit_, {{!isNull(first), first}}))
      : op == Op::Characters ? characters(first)
                             : onElements(expr, op, elementsOf(valid.front()), std::span(valid).subspan(1), frame);
  if (const Lit allAreDefined = circuit_.all(defined); allAreDefined != always) {
    // What becomes of one null collection does not depend on the other arguments, so the library can say.
    const bool isKnown = defined.size() == 1 && op >= Op::Size;
    const Operand ofNull =
        isKnown ? objects_.operandOf(apply(op, std::vector<Value>(valid.size()), expr.type, model_.dialect))
                : objects_.anyValue(expr.type, true, false);
    result = mergeOperands(circuit_, {{allAreDefined, result}, {!allAreDefined, ofNull}}, failure());
  }
  result.value = invalidWhere(circuit_, circuit_.any(std::move(invalid)), result.value);
  return result;
}

Operand Unfolder::onElements(const Expr& expr, Op op, const Elements& elements, std::span<const Operand> rest,
                             const Frame& frame) {
  const Type& own = expr.operands.front().type;
  const Elements others = rest.empty() || !expr.operands[1].type.is(TypeKind::Collection)
                              ? listed(circuit_, {{always, rest.empty() ? Sym() : rest.back().value}})
                              : elementsOf(rest.front());
  const auto isAmong = [this](const Elements& some, bool wanted) {
    return [this, some, wanted](const Sym& element) {
      return wanted ? includes(some, element) : !includes(some, element);
    };
  };
  // The abstract kind may be a Set or a Bag.
  const auto collection = [&](Elements all) {
    if (own.collection == CollectionKind::Collection && op != Op::Excluding) all.sum = {};
    return Operand::of(std::move(all));
  };
  const bool takesElement = op == Op::Includes || op == Op::Excludes || op == Op::Count || op == Op::Including ||
                            op == Op::Excluding || op == Op::Append || op == Op::Prepend;
  if (takesElement && expr.operands[1].type.is(TypeKind::Collection)) throw Inexpressible();
  switch (op) {
    case Op::IsEmpty:
      return boolean(!elements.some(anyElement));
    case Op::NotEmpty:
      return boolean(elements.some(anyElement));
    case Op::Includes:
    case Op::IncludesAll:
      return boolean(!others.some(isAmong(elements, false)));
    case Op::Excludes:
    case Op::ExcludesAll:
      return boolean(!others.some(isAmong(elements, true)));
    case Op::Equal:
    case Op::NotEqual: {
      if (!expr.operands[1].type.is(TypeKind::Collection)) throw Inexpressible();
      const Lit hasMore = elements.some(isAmong(others, false));
      Lit differ = circuit_.either(hasMore, others.some(isAmong(elements, false)));
      if (own.collection != CollectionKind::Set || expr.operands[1].type.collection != CollectionKind::Set) {
        // With the same elements and size they may still differ, in their kind, their order or their repeats.
        differ = circuit_.either(differ, truthOf(unknown(whereDefined(expr), frame).value).yes);
        if (elements.sum && others.sum) {
          const TermId size = sizeOf(elements);
          differ = circuit_.either(differ, !relateTerms(circuit_, Op::Equal, size, sizeOf(others)));
        }
      }
      return boolean(op == Op::Equal ? !differ : differ);
    }
    case Op::Count:
      return {symOf(circuit_.terms(), sizeOf(filtered(circuit_, elements, isAmong(others, true))))};
    case Op::AsSet:
    case Op::AsOrderedSet:
      return Operand::of(isUnique(own.collection) ? elements : withoutRepeats(elements, own.element()));
    case Op::AsBag:
    case Op::AsSequence:
    case Op::Flatten:
    case Op::Reverse:
      return Operand::of(elements);
    case Op::Including:
    case Op::Append:
    case Op::Prepend:
    case Op::Union:
      return collection(joined(
          circuit_,
          {{always, elements},
           {always, isUnique(expr.type.collection) ? filtered(circuit_, others, isAmong(elements, false)) : others}}));
    case Op::Excluding:
    case Op::Difference:
      return collection(filtered(circuit_, elements, isAmong(others, false)));
    case Op::Intersection: {
      const Elements common = filtered(circuit_, elements, isAmong(others, true));
      return collection(isUnique(own.collection) ? common : Elements{common.some});
    }
    default:
      return aggregate(expr, op, elements, frame);
  }
}

Operand Unfolder::sumOver(const Elements& elements, const Type& result) {
  if (!elements.sum) throw Inexpressible();
  const TermId total = elements.sum([this](const Sym& element) { return numberTermIn(circuit_, element).value; });
  const Lit hasGap = elements.some([this](const Sym& element) { return !numberTermIn(circuit_, element).guard; });
  Terms& terms = circuit_.terms();
  return {choose(circuit_, hasGap, failure(),
                 symOf(terms, result.is(TypeKind::Real) ? terms.apply(Op::Add, Sort::Real, {total}) : total))};
}

Operand Unfolder::aggregate(const Expr& expr, Op op, const Elements& elements, const Frame& frame) {
  if (op == Op::Sum) return sumOver(elements, expr.type);
  if (op == Op::Size && elements.sum) return {symOf(circuit_.terms(), sizeOf(elements))};
  const bool isSet = isUnique(expr.operands.front().type.collection);
  const bool isExtreme = op == Op::Smallest || op == Op::Largest;
  if (op != Op::Size && op != Op::First && op != Op::Last && op != Op::At && !isExtreme) throw Inexpressible();
  if (isExtreme && !expr.type.is(TypeKind::Integer) && !expr.type.is(TypeKind::Real)) throw Inexpressible();
  return unknown(whereDefined(expr), frame, [=, this](const Operand& found) {
    const Lit hasAny = elements.some(anyElement);
    if (op == Op::Size) {
      const auto exceeds = [&](int count) {
        return compare(circuit_, Op::Greater, found.value, Sym(Value::integer(count))).yes;
      };
      const Lit hasSeveral = hasTwo(elements, anyElement);
      return circuit_.all({exceeds(-1), circuit_.same(hasAny, exceeds(0)),
                           isSet ? circuit_.same(hasSeveral, exceeds(1)) : circuit_.implies(hasSeveral, exceeds(1))});
    }
    const Lit isElement = includes(elements, found.value);
    if (op == Op::At) return circuit_.implies(isDefined(found), isElement);
    const Lit fails = objects_.equal(found.value, failure());
    // An unknown object always exists, so it cannot be taken from a collection that was made of one that does not.
    const auto isAbsent = [this](const Sym& element) {
      std::vector<Lit> ways;
      for (const Case& each : element.cases()) {
        const Member* object = objects_.objectIn(each);
        if (object != nullptr && !object->isProbe) ways.push_back(circuit_.both(each.guard, !object->exists));
      }
      return circuit_.any(std::move(ways));
    };
    if (!isExtreme) return circuit_.either(elements.some(isAbsent), circuit_.choose(hasAny, isElement, fails));
    const Lit isBeaten = elements.some([=, this](const Sym& each) {
      return compare(circuit_, op == Op::Smallest ? Op::Less : Op::Greater, each, found.value).yes;
    });
    return circuit_.choose(circuit_.both(hasAny, !includes(elements, Sym())), circuit_.both(isElement, !isBeaten),
                           !isDefined(found));
  });
}

}  // namespace specimen
