#include "formats/model_files.hpp"
#include "sampled.hpp"
#include "support/ecore_text.hpp"

namespace specimen {
namespace {

double numberOf(const Value& value) {
  return value.asNumeric()->number.toDouble();
}

double medianOf(std::vector<Value> values) {
  std::ranges::sort(values);
  return numberOf(values[values.size() / 2]);
}

Value decimal(std::string_view text) {
  return Value::real(Number::parse(text).value());
}

Interval between(Number lower, Number upper, bool isOpen = false) {
  return {Interval::Bound{std::move(lower), isOpen}, Interval::Bound{std::move(upper), isOpen}};
}

TEST_CASE("sampled numbers meet their own constraints in any wording, and vary") {
  const std::tuple<const char*, const char*, std::size_t> cases[] = {
      {"x : Integer", "x >= 3 and x <= 9", 7},
      {"x : Integer", "not (x < 3 or 9 < x)", 7},
      {"x : Integer", "Set{3..9}->includes(x) and x <> 5", 6},
      {"x : Integer", "Set{60, 90, 120}->includes(x)", 3},
      {"x : Integer", "Sequence{60, 90, 7000}->exists(each | each = x)", 3},
      {"x : Integer", "x = -4 or x = 1000000 or x = 7", 3},
      {"x : Integer", "x.mod(15) = 0 and x.mod(2) = 0 and x > 0 and x < 200", 6},
      {"x : Integer", "(2 * x + 1).abs() < 6", 6},
      {"x : Integer", "x < -1000", 100},
      {"x : Integer", "x > 1000000000000000000000000000000", 100},
      {"x : Integer", "x <= -1000000000000000000000 and x >= -1000000000000000000009", 10},
      {"x : Integer", "x.toString().size() = 6 and C.allInstances()->isUnique(x)", 300},
      {"x : Integer", "x div 100 = 7", 20},
      {"x : Integer", "x * x = 1522756", 1},
      {"age : Integer", "age > 500", 50},
      {"x : Real", "x > 0.001 and x < 0.002", 10},
      {"x : Real", "(x * 4).floor() = x * 4 and x >= 0 and x <= 2", 9},
      {"x : Real", "3 * x = 1", 1},
      {"x : Integer", "C.allInstances()->isUnique(x) and x >= 1 and x <= 300", 300},
      {"x : Integer", "C.allInstances()->isUnique(x) and x < 0", 300},
      {"x : Integer", "C.allInstances()->forAll(c | c <> self implies c.x <> self.x) and x.mod(7) = 3", 300},
      {"x : Real", "C.allInstances()->isUnique(x) and x > 0 and x < 1", 300},
      {"x : Set(Integer)", "x->size() >= 2 and x->size() <= 3 and x->forAll(e | e > 10 and e < 20)", 50},
      {"x : Bag(Integer)", "x->forAll(coin | coin = 1 or coin = 2) and x->sum() = 15", 3},
      {"x : Sequence(String)", "x->notEmpty() and x->forAll(e | e.size() = 2)", 200},
      {"x : Tuple(low : Integer, high : Integer)", "x.low > 5 and x.low < x.high", 200},
  };
  for (const auto& [attribute, invariant, distinct] : cases) {
    INFO(std::string(invariant));
    const Sampled sampled(Sampled::classWith(attribute, invariant));
    const std::vector<Value> values = sampled.values(300);
    CHECK(sampled.areValid(values));
    CHECK(distinctAmong(values) >= distinct);
  }
}

TEST_CASE("a sampler's range follows from all invariants that reach each object of its class") {
  const std::string text = R"(
    class Whole end
    abstract class Base attributes x : Integer  big : Boolean operations fits() : Boolean = true end
    class C < Base operations fits() : Boolean = x <= 70 end
    class D < Base end
    composition Has between Whole[1] role whole Base[*] role parts end
    association Likes between Whole[0..1] role fan Base[*] role liked end
    constraints
    context Whole inv ofParts: parts->forAll(x >= 10)
    context Whole inv ofSome: liked->forAll(x >= 20)
    context Base inv byCase: if big then x <= 90 else x <= 80 endif
    context Base inv byQuery: fits())";
  const Sampled sampled(text);
  CHECK(sampled.sampler(1).range().lower->at == 10);
  CHECK(sampled.sampler(1).range().upper->at == 70);
  CHECK(sampled.sampler(1, "D").range().upper->at == 90);
  CHECK_FALSE(Sampled(text, "Whole_ofParts = inactive").sampler(1).range().lower);
}

TEST_CASE("sampled numbers are plausible for their names, round, and sometimes at their boundaries") {
  const Sampled sampled(R"(
    class C attributes age : Integer  unit_price : Real  yearOfBirth : Integer  taxRate : Real  other : Integer end
    constraints context C inv rule: age >= 18 and age <= 110 and unit_price > 0)");
  const std::vector<Value> ages = sampled.values(1000, "C", "age");
  CHECK(medianOf(ages) == doctest::Approx(45).epsilon(0.2));
  CHECK(shareOf(ages, Value::integer(18)) > 0.01);
  CHECK(shareOf(ages, Value::integer(110)) == doctest::Approx(0.02).epsilon(0.01));
  const std::vector<Value> prices = sampled.values(1000, "C", "unit_price");
  CHECK(shareOf(prices, [](const Value& price) { return (price.asNumeric()->number * 100).isWhole(); }) == 1);
  CHECK(shareOf(prices, decimal("0.01")) > 0);
  CHECK(distinctAmong(prices) > 800);
  CHECK(std::abs(medianOf(sampled.values(200, "C", "yearOfBirth")) - 1980) < 10);
  CHECK(medianOf(sampled.values(200, "C", "taxRate")) < 0.3);
  CHECK(numberOf(std::ranges::min(sampled.values(500, "C", "other"))) >= 0);
}

TEST_CASE("a numeric key counts up only if its name says so, and avoids given values") {
  const Sampled sampled(R"(
    class C attributes id : Integer  pin : Integer end
    constraints context C inv rule: C.allInstances()->isUnique(id) and C.allInstances()->isUnique(pin))",
                        "", "!create c : C\n!set c.id := 2");
  CHECK(sampled.values(3) == std::vector{Value::integer(1), Value::integer(3), Value::integer(4)});
  const std::vector<Value> pins = sampled.values(5000, "C", "pin");
  CHECK(distinctAmong(pins) == 5000);
  CHECK_FALSE(std::is_sorted(pins.begin(), pins.begin() + 10));
}

TEST_CASE("the open part of a key of several numbers is distinct only if there are many objects") {
  const Sampled sampled(R"(
    class C attributes x : Integer  row : Integer end
    constraints context C inv rule: row >= 1 and row <= 20 and C.allInstances()->isUnique(Tuple{a = x, b = row}))");
  CHECK(distinctAmong(sampled.values(200)) < 150);
  CHECK(distinctAmong(sampled.values(3000)) == 3000);
  CHECK(distinctAmong(sampled.values(3000, "C", "row")) == 20);
}

TEST_CASE("a sampler keeps to the user's bounds") {
  const Sampled sampled("class C attributes x : Integer  y : Real  s : String  list : Bag(Integer) end",
                        "Integer_min = 5\nInteger_max = 900\nReal_min = 1\nReal_max = 2\nReal_step = 0.25\n"
                        "C_s = Set{'a', 'b'}\nC_list_minSize = 1\nC_list_maxSize = 2");
  for (const char* attribute : {"x", "y", "s", "list"}) {
    const Sampler sampler = sampled.sampler(200, "C", attribute);
    CHECK(shareOf(sampled.values(200, "C", attribute), [&](const Value& value) { return sampler.admits(value); }) == 1);
    CHECK_FALSE(sampler.admits(Value()));
  }
  CHECK(distinctAmong(sampled.values(200, "C", "y")) == 5);
  CHECK_FALSE(sampled.sampler(1).admits(Value::integer(4)));
  CHECK_FALSE(sampled.sampler(1).admits(Value::real(6)));
  CHECK_FALSE(sampled.sampler(1, "C", "s").admits(Value::string("c")));
  Random random(1);
  CHECK_FALSE(sampled.sampler(1).drawWithin(between(901, 1000), random, 0));
  CHECK((sampled.sampler(1, "C", "y").drawWithin(between(1, Number(3) / 2, true), random, 0) == decimal("1.25")));
}

TEST_CASE("a number within an interval is usual if it can be, and else near the usual ones") {
  const Sampled sampled("class C attributes price : Real  n : Integer end constraints context C inv rule: n <= 10");
  const Sampler price = sampled.sampler(1);
  Random random(1);
  for (int draw = 0; draw < 50; ++draw) {
    CHECK(numberOf(*price.drawWithin(between(-1'000'000, 1'000'000), random, 0)) >= 0);
    const double high = numberOf(*price.drawWithin({Interval::Bound{1'000'000, true}, std::nullopt}, random, 0));
    CHECK((high > 1e6 && high < 2e6));
    const Interval narrow = between(Number(1) / 3, Number(1) / 3 + Number(1) / 100'000, true);
    CHECK(narrow.contains(price.drawWithin(narrow, random, draw)->asNumeric()->number));
  }
  CHECK((price.drawWithin(Interval::only(Number(1) / 3), random, 0) == Value::real(Number(1) / 3)));
  const Sampler whole = sampled.sampler(1, "C", "n");
  CHECK_FALSE(whole.drawWithin(between(1, 2, true), random, 0));
  CHECK((whole.drawWithin(between(10, 500), random, 0) == Value::integer(10)));
  CHECK((whole.drawWithin(between(20, 22, true), random, 0) == Value::integer(21)));
}

TEST_CASE("an asked distribution is followed, cut to the legal range") {
  Sampled sampled(Sampled::classWith("x : Integer", "x >= 0"));
  const auto drawn = [&](Distribution distribution) {
    sampled.steering.distributions[AttributeId{0}] = std::move(distribution);
    return sampled.values(1000);
  };
  const auto shareBelow = [](const std::vector<Value>& values, double limit) {
    return shareOf(values, [&](const Value& value) { return numberOf(value) < limit; });
  };
  const auto near = [](double share) { return doctest::Approx(share).epsilon(0.003); };
  CHECK(shareOf(drawn(spread::Uniform{-5, 3}), Value::integer(3)) == near(0.25));
  CHECK(shareBelow(drawn(spread::Normal{5000, 1000}), 6000) == near(0.841));
  CHECK(shareBelow(drawn(spread::Normal{0, 1000}), 1000) == near(0.683));
  CHECK(shareBelow(drawn(spread::Exponential{1000}), 1000) == near(0.632));
  CHECK(shareBelow(drawn(spread::LogNormal{700, 2}), 700) == near(0.5));
  CHECK(sampled.areValid(drawn(spread::Normal{-1000, 1})));
  const spread::Weighted weighted{{{Value::integer(7), 1}, {Value::integer(-1), 5}, {Value::integer(9), 9}}};
  CHECK(shareOf(drawn(weighted), Value::integer(7)) == near(0.1));
}

TEST_CASE("all literals occur, unevenly, and undefined values are a minority") {
  const Sampled sampled(
      "enum E {a, b, c, d} class C attributes e : E  flag : Boolean  note : String end "
      "constraints context C inv rule: e <> E::b",
      "C_note_min = 0");
  const std::vector<Value> literals = sampled.values(20);
  CHECK(distinctAmong(literals) == 3);
  CHECK(sampled.areValid(literals));
  const double truths = shareOf(sampled.values(200, "C", "flag"), Value::boolean(true));
  CHECK((truths > 0.25 && truths < 0.48));
  const double nulls = shareOf(sampled.values(200, "C", "note"), Value());
  CHECK((nulls > 0.05 && nulls < 0.2));
  const Sampler flag = sampled.sampler(1, "C", "flag");
  CHECK_FALSE(flag.mayBeUndefined());
  Random random(1);
  for (int draw = 0; draw < 10; ++draw) CHECK(flag.drawOther(Value::boolean(false), random, 0).isTrue());
}

TEST_CASE("the parts of a data type's value are sampled by their own names") {
  const Sampled sampled(R"(
    dataType Place operations Place(city : String, latitude : Real) end
    class C attributes home : Place end)");
  const std::vector<Value> places = sampled.values(100);
  CHECK(distinctAmong(places) > 90);
  const Sampler sampler = sampled.sampler(1);
  for (const Value& place : places) {
    CHECK(sampler.admits(place));
    CHECK(std::abs(numberOf(*place.asTuple()->find("latitude"))) <= 90);
  }
}

TEST_CASE("sampled values fit Ecore's data types") {
  const std::string dataType =
      R"(<eClassifiers xsi:type="ecore:EDataType" name="Code" instanceClassName="java.lang.String">)" +
      ecore::schema({{"pattern", "[A-F]{2}-[0-9]{3}"}}) + "</eClassifiers>";
  const std::string members = ecore::attribute("level", "EByte") + ecore::attribute("total", "ELong") +
                              ecore::attribute("initial", "EChar") + ecore::attribute("created", "EDate") +
                              ecore::attribute("name", "EString", R"(iD="true")") +
                              ecore::attribute("sizes", "EShort", R"(lowerBound="2" upperBound="3")") +
                              R"(<eStructuralFeatures xsi:type="ecore:EAttribute" name="code" eType="#//Code"/>)";
  Inputs inputs;
  const SourceFile* const files[] = {
      &inputs.sources.add("p.ecore", ecore::package("p", ecore::cls("C", members) + dataType))};
  const Model model = readModelFiles(files, inputs.sources, inputs.warnings);
  const Problem problem{&model, inputs.bounds(model, ""), ObjectModel(model)};
  const Demands demands(problem);
  const ValueSteering steering;
  const SearchOptions options;
  const ClassId cls = model.findClass("C").value();
  ObjectModel objects(model);
  for (int number = 0; number < 100; ++number) objects.create(cls, "c" + std::to_string(number));
  Random random(1);
  for (const AttributeId attribute : model.classes[cls].attributes) {
    INFO(model.attributes[attribute].name);
    const Sampler sampler(demands, cls, attribute, 100, steering, options);
    std::vector<Value> values;
    for (const ObjectId object : objects.objects()) {
      values.push_back(sampler.draw(object, random));
      objects.set(object, attribute, values.back());
    }
    CHECK(distinctAmong(values) > 6);
    // The limits of a Java type are no boundary values.
    CHECK(shareOf(values, [&](const Value& value) {
            return sampler.admits(value) && (value.asNumeric() == nullptr || std::abs(numberOf(value)) < 1e5);
          }) == 1);
  }
  Evaluator evaluator(objects, options.control);
  for (const InvariantId id : model.invariants.ids()) CHECK_MESSAGE(evaluator.holds(id), model.nameOf(id));
}

}  // namespace
}  // namespace specimen
