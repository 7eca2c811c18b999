#include <fmt/format.h>

#include "fixture.hpp"

namespace specimen {
namespace {

/// Within a literal, the body is no edit of the accumulator, so the library alone gives its value.
void expectAsIfCopied(Dialect dialect, const std::string& accumulator, const std::string& body) {
  Inputs inputs;
  const Model model = inputs.model("model M", dialect);
  const ScriptState state{ObjectModel(model)};
  const auto valueWith = [&](const std::string& each) {
    const std::string text =
        fmt::format("Sequence{{1..90}}->collect(n | (n * n + n).mod(31))->iterate(x; {} | {})", accumulator, each);
    return Evaluator(state.objects, {}).evaluate(inputs.expression(state, text));
  };
  INFO(accumulator, " | ", body);
  const Value inPlace = valueWith(body);
  const Value copied = valueWith("Sequence{" + body + "}->first()");
  CHECK_MESSAGE(identical(inPlace, copied), toString(inPlace), " is not ", toString(copied));
}

TEST_CASE("an accumulator that is edited in place has the value of one that is copied") {
  const std::vector<std::string> ofAnyKind{
      "a->including(x)",
      "a->including(x)->including(a->size())->excluding(x + 2)",
      "a->including(if x > 20 then null else x / 1 endif)->including(x)",
      "a->union(KIND{x, x / 2})",
      "KIND{x / 1, x + 1, x}->union(a)",
      "if a->includes(x) or a->isEmpty() then a->including(a->count(x)) else a->excluding(0)->including(x) endif",
      "if x = 30 and a->size() > 9 then KIND{} else let y = x + 1 in a->including(y)->asKIND() endif",
      "if a = KIND{} or a->excludes(x) then a->including(x) else a endif",
      "if a->size() > 12 and a->sum() > 200 then a->excluding(x) else a->including(x) endif",
      "Set{1, 2}->iterate(y; b : KIND(Real) = a->excluding(x) | b->including(x * y))",
      "if (if a->size() > 12 then null else true endif) then a->including(x) else a endif",
      "a->union(if a->size() > 12 then null else KIND{x} endif)",
  };
  const std::vector<std::string> ofOrderedKinds{"a->append(x)", "a->prepend(x)", "a->prepend(a->last())->append(x)",
                                                "a->append(a->at(a->size()) + a->first() + x)->excluding(x)",
                                                "a->insertAt(1, x)->append(x + 1)"};
  for (const Dialect dialect : {Dialect::Use, Dialect::Omg}) {
    for (const std::string kind : {"Set", "Bag", "Sequence", "OrderedSet"}) {
      std::vector<std::string> bodies = ofAnyKind;
      if (kind == "Sequence" || kind == "OrderedSet")
        bodies.insert(bodies.end(), ofOrderedKinds.begin(), ofOrderedKinds.end());
      if (kind == "Set") bodies.emplace_back("a->including(x) - Set{x + 2}");
      for (std::string body : bodies) {
        for (std::size_t at = body.find("KIND"); at != std::string::npos; at = body.find("KIND"))
          body.replace(at, 4, kind);
        expectAsIfCopied(dialect, fmt::format("a : {0}(Real) = {0}{{0.5}}", kind), body);
      }
    }
    for (const char* body :
         {"s + x.toString()", "'(é' + s + ')'", "if s = '' then 'é' else s.concat(s.size().toString()) endif",
          "s + (if s.size() > 40 then null else 'ab' endif)", "if s.size() = 20 then s + s else s + 'a' endif"})
      expectAsIfCopied(dialect, "s : String = ''", body);
  }
}

TEST_CASE("building a large value with iterate stays within the limit on steps") {
  const auto sizeOf = [](const std::string& rest) { return "Sequence{1..30000}->iterate(n; " + rest + ")->size()"; };
  Fixture().expect({
      {sizeOf("a : Set(Integer) = Set{} | a->including(-n)"), "30000"},
      {sizeOf("a : Bag(Integer) = Bag{} | Bag{n, 0}->union(a)"), "60000"},
      {sizeOf("a : Sequence(Integer) = Sequence{} | if a->includes(n div 2) then a else a->prepend(n div 2) endif"),
       "15001"},
      {sizeOf("a : OrderedSet(Integer) = OrderedSet{1..30001} | a->excluding(n)"), "1"},
      {"Sequence{1..30000}->iterate(n; s : String = '' | if s = '' then 'a' else s + '" + std::string(40, ',') +
           "' endif).size()",
       "1199961"},
  });
}

}  // namespace
}  // namespace specimen
