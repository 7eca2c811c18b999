#include "ground/values/sym.hpp"

#include <doctest/doctest.h>

#include "ground/values/merge.hpp"

namespace specimen {
namespace {

TEST_CASE("a choice that is made twice is the same, so that the memo finds it") {
  Circuit circuit;
  const Lit first = circuit.input();
  const Lit second = circuit.input();
  const auto choice = [&](Lit guard, const Value& then) {
    return choose(circuit, guard, Sym(then), Sym(Value::integer(7)));
  };
  const Sym one = choice(first, Value::integer(1));
  CHECK(sameSym(one, choice(first, Value::integer(1))));
  CHECK(hashOf(one) == hashOf(choice(first, Value::integer(1))));
  CHECK_FALSE(sameSym(one, choice(second, Value::integer(1))));
  CHECK_FALSE(sameSym(one, choice(!first, Value::integer(1))));
  CHECK_FALSE(sameSym(one, choice(first, Value::integer(2))));
  CHECK_FALSE(sameSym(one, choice(first, Value::real(1))));
}

}  // namespace
}  // namespace specimen
