#include "model/ocl/join.hpp"

#include <doctest/doctest.h>

#include "support/inputs.hpp"

namespace specimen {
namespace {

TEST_CASE("a join is found however the condition is worded, and only where it is sound") {
  // A loop over all of C, and its keys with their probes.
  const std::vector<std::pair<std::string, std::string>> cases{
      {"exists(y | y.a = x.b)", "y.a=x.b "},
      {"one(y | y.ok and x.a = y.a and y.b = x.b)", "y.a=x.a y.b=x.b "},
      {"select(y | not (y.a <> x.a))", "y.a=x.a "},
      {"reject(y | y.a <> x.a)", "y.a=x.a "},
      {"any(y | if y.a = x.a then y.ok else false endif)", "y.a=x.a "},
      {"forAll(y | y.ok implies y.a <> x.a)", "y.a=x.a "},
      {"forAll(y | y.a = x.a implies y.ok)", "y.a=x.a "},
      {"forAll(y | y.ok or not (y.a = x.a and y.b = x.b))", "y.a=x.a y.b=x.b "},
      {"exists(y | C.allInstances->exists(z | z.b = y.b and y.a = x.a))", "y.a=x.a "},
      {"exists(y | y.a = x.a or y.ok)", ""},
      {"exists(y | y.a = y.b)", ""},
      {"exists(y | y.a + x.a = 1)", ""},
      {"exists(y | let k = y.b in y.a = k)", ""},
      {"forAll(y | y.a = x.a)", ""},
      {"forAll(y | if y.ok then y.a <> x.a else true endif)", ""},
      {"forAll(y | y.all->forAll(z | y.a <> x.a))", ""},
      {"forAll(y, z | y.a <> z.a)", ""},
      {"isUnique(y | y.a = x.a)", ""},
  };
  for (const auto& each : cases) {
    INFO(each.first);
    Inputs inputs;
    const Model model = inputs.model(
        "model M class C attributes a : Integer b : Integer ok : Boolean all : Set(C) end\n"
        "constraints context x : C inv: C.allInstances->" +
        each.first + " <> null");
    std::string found;
    if (const auto join = findJoin(model.invariants[{0}].body.operands[0])) {
      for (std::size_t i = 0; i < join->keys.size(); ++i) {
        found.append(textOf(join->keys[i]->span)).append("=").append(textOf(join->probes[i]->span)).append(" ");
      }
    }
    CHECK(found == each.second);
  }
}

}  // namespace
}  // namespace specimen
