#include "eval/library/signatures.hpp"

#include <algorithm>

namespace specimen::signature {
namespace {

using enum TypeKind;

Result when(bool fits, const Type& result) {
  return fits ? Result(result) : std::nullopt;
}

bool isNumber(const Type& type) {
  return type.is(Integer) || type.is(Real) || type.is(UnlimitedNatural);
}

bool isNumberOrNull(const Type& type) {
  return isNumber(type) || type.is(Void);
}

bool allAre(const Operands& operands, TypeKind kind) {
  return std::ranges::all_of(operands.types, [&](const Type& type) { return type.is(kind); });
}

/// Two collections of one kind or, to `mixed`, a Set and a Bag.
Result alikeOrMixed(const Operands& operands, CollectionKind mixed) {
  const auto isSetOrBag = [](const Type& type) {
    return type.collection == CollectionKind::Set || type.collection == CollectionKind::Bag;
  };
  if (auto same = alike(operands)) return same;
  const Result common = withOthers(operands);
  if (!common || !std::ranges::all_of(operands.types, isSetOrBag)) return std::nullopt;
  return Type::of(mixed, common->element());
}

}  // namespace

Result anything(const Operands& operands) {
  return operands[0];
}

Result related(const Operands& operands) {
  return commonSupertype(operands.model, operands[0], operands[1]);
}

Result logical(const Operands& operands) {
  const auto fits = [](const Type& type) { return type.is(Boolean) || type.is(Void); };
  return when(std::ranges::all_of(operands.types, fits), Type::of(Boolean));
}

Result numbers(const Operands& operands) {
  return when(std::ranges::all_of(operands.types, isNumber), operands[0]);
}

Result arithmetic(const Operands& operands) {
  return when(std::ranges::all_of(operands.types, isNumberOrNull),
              Type::of(allAre(operands, Integer) ? Integer : Real));
}

Result comparable(const Operands& operands) {
  return when(numbers(operands) || allAre(operands, String), Type::of(Boolean));
}

Result printable(const Operands& operands) {
  return when(logical(operands) || numbers(operands) || operands[0].is(Enum), Type::of(String));
}

Result object(const Operands& operands) {
  const Type& type = operands[0];
  return when(type.is(Class) && operands.model.classes[type.classId()].kind == ClassKind::Class, type);
}

Result strings(const Operands& operands) {
  return when(allAre(operands, String), Type::of(CollectionKind::Sequence, Type::of(String)));
}

Result tokenizing(const Operands& operands) {
  return operands[2].is(Boolean) ? strings({operands.model, operands.types.first(2)}) : std::nullopt;
}

Result singleton(const Operands& operands) {
  return when(!operands[0].is(Collection), Type::of(CollectionKind::Set, operands[0]));
}

Result collection(const Operands& operands) {
  return when(operands[0].is(Collection), operands[0]);
}

Result element(const Operands& operands) {
  return operands[0].is(Collection) ? Result(operands[0].element()) : std::nullopt;
}

Result summable(const Operands& operands) {
  const Result type = element(operands);
  return type && (type->is(Integer) || type->is(Real)) ? type : std::nullopt;
}

Result extremum(const Operands& operands) {
  const Result type = element(operands);
  return type && isNumberOrNull(*type) ? type : std::nullopt;
}

Result flattening(const Operands& operands) {
  const Result inner = element(operands);
  return inner && inner->is(Collection) ? Type::of(operands[0].collection, inner->element()) : collection(operands);
}

Result flatteningFully(const Operands& operands) {
  return operands[0].is(Collection) ? Result(Type::of(operands[0].collection, innermost(operands[0]))) : std::nullopt;
}

Result pairs(const Operands& operands) {
  if (!allAre(operands, Collection)) return std::nullopt;
  return Type::of(
      CollectionKind::Set,
      {.kind = Tuple, .parts = {operands[0].element(), operands[1].element()}, .names = {"first", "second"}});
}

Result withElement(const Operands& operands) {
  if (!operands[0].is(Collection)) return std::nullopt;
  const Result common = commonSupertype(operands.model, operands[0].element(), operands.types.back());
  return common ? Result(Type::of(operands[0].collection, *common)) : std::nullopt;
}

Result withOthers(const Operands& operands) {
  return allAre(operands, Collection) ? related(operands) : std::nullopt;
}

Result without(const Operands& operands) {
  return when(allAre(operands, Collection), operands[0]);
}

Result alike(const Operands& operands) {
  const Result common = withOthers(operands);
  return common && common->collection != CollectionKind::Collection ? common : std::nullopt;
}

Result uniting(const Operands& operands) {
  return alikeOrMixed(operands, CollectionKind::Bag);
}

Result meeting(const Operands& operands) {
  const Result common = alikeOrMixed(operands, CollectionKind::Set);
  return common && !isOrdered(common->collection) ? common : std::nullopt;
}

}  // namespace specimen::signature
