#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>

#include "eval/library/library.hpp"
#include "sampled.hpp"

namespace specimen {
namespace {

double shareMatching(const std::vector<Value>& values, const std::string& pattern) {
  return shareOf(values, [&](const Value& value) {
    const Value operands[] = {value, Value::string(pattern)};
    return apply(Op::Matches, operands, Type::of(TypeKind::Boolean)).isTrue();
  });
}

TEST_CASE("sampled strings fit plain names") {
  const std::tuple<std::string, std::string, std::string> cases[] = {
      {"Guest", "name", "[A-Z][a-z]+ [A-Z][a-z]+"},
      {"Order", "customerName", "[A-Z][a-z]+ [A-Z][a-z]+"},
      {"Guest", "first_name", "[A-Z][a-z]+"},
      {"Guest", "eMailAddress", "[a-z._]+@([a-z]+[.])?example[.](com|org|net)"},
      {"Supplier", "email", "[a-z]+@[a-z]+[.]example"},
      {"CityHotel", "name", ".* (Inn|Hotel|Lodge|Resort|Suites|House|Palace|Residence)"},
      {"Guest", "phoneNumber", "[+]1 [0-9]{3} 555 01[0-9]{2}"},
      {"Guest", "ZIPCode", "[0-9]{5}"},
      {"Guest", "dateOfBirth", "19[0-9]{2}-[0-9]{2}-[0-9]{2}"},
      {"Guest", "uuid", "[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}"},
      {"Guest", "xyzzy", "[A-Z][a-z]+ [A-Z][a-z]+"},
  };
  for (const auto& [cls, attribute, pattern] : cases) {
    INFO(attribute);
    const std::vector<Value> values =
        Sampled("class " + cls + " attributes " + attribute + " : String end").values(60, cls);
    CHECK(shareMatching(values, pattern) == 1);
    CHECK(distinctAmong(values) > 35);
  }
}

TEST_CASE("the strings of one object agree, and another seed gives others") {
  Sampled sampled(R"(
    class Person attributes name : String  lastName : String  email : String  fromCity : String  toCity : String end)");
  const auto drawn = [&](const char* attribute) { return sampled.values(50, "Person", attribute, 1000); };
  const std::vector<Value> names = drawn("name");
  const std::vector<Value> lastNames = drawn("lastName");
  const std::vector<Value> emails = drawn("email");
  for (std::size_t at = 0; at < names.size(); ++at) {
    const std::string& last = *lastNames[at].asString();
    CHECK(names[at].asString()->ends_with(" " + last));
    CHECK(emails[at].asString()->find(boost::to_lower_copy(last)) != std::string::npos);
  }
  CHECK(drawn("fromCity") != drawn("toCity"));
  CHECK(drawn("name") == names);
  sampled.options.seed = 1;
  CHECK(drawn("name") != names);
}

TEST_CASE("the strings of a key differ, also when its words are used up, and across subclasses") {
  for (const std::string attribute :
       {"name", "firstName", "email", "handle", "city", "currency", "gender", "url", "x"}) {
    INFO(attribute);
    Sampled sampled("abstract class Person attributes " + attribute + " : String end " +
                    "class C < Person end class D < Person end constraints " +
                    "context Person inv key: Person.allInstances()->isUnique(" + attribute + ")");
    SharedKeys keys{Table<ClassId, std::int64_t>(sampled.model.classes.size(), 9'500)};
    sampled.keys = &keys;
    std::vector<Value> values = sampled.values(15'000);
    std::ranges::copy(sampled.values(2'000, "D", "", 15'000), std::back_inserter(values));
    std::ranges::copy(sampled.values(2'000, "D", "", 998'000), std::back_inserter(values));
    CHECK(distinctAmong(values) == values.size());
  }
}

TEST_CASE("a key of several strings has no collisions where their usual values are too few") {
  for (const auto& [one, other] : {std::pair<std::string, std::string>("firstName", "lastName"), {"city", "country"}}) {
    INFO(one);
    const Sampled sampled(
        fmt::format("class C attributes {0} : String  {1} : String end constraints "
                    "context C inv key: C.allInstances()->isUnique(Tuple{{a = {0}, b = {1}}})",
                    one, other));
    const std::vector<Value> ones = sampled.values(20'000, "C", one);
    const std::vector<Value> others = sampled.values(20'000, "C", other);
    std::set<std::string> pairs;
    for (std::size_t at = 0; at < ones.size(); ++at) pairs.insert(*ones[at].asString() + "/" + *others[at].asString());
    CHECK(pairs.size() == 20'000);
    CHECK(std::min(distinctAmong(ones), distinctAmong(others)) < 200);
  }
}

TEST_CASE("samplers that share their keys count on from each other, whatever the ids") {
  const Sampled sampled(R"(
    class C attributes id : Integer end  class D < C end
    constraints context C inv key: C.allInstances()->isUnique(id))");
  SharedKeys shared{Table<ClassId, std::int64_t>(2, 1)};
  Random random(1);
  for (const std::uint32_t cls : {0U, 1U}) {
    const Sampler sampler(sampled.demands, {cls}, {0}, 1, sampled.steering, sampled.options, &shared);
    CHECK(toString(sampler.draw({500}, random)) == std::to_string(cls + 1));
  }
}

TEST_CASE("sampled strings meet their format in any wording, and vary") {
  const std::tuple<const char*, const char*, const char*, std::size_t> cases[] = {
      {"code", "code.size() = 4 and code = code.toUpperCase()", "[A-Z]{4}", 190},
      {"vatId",
       "vatId.size() = 11 and vatId.substring(1, 2) = 'DE' and "
       "vatId.substring(3, 11).characters()->forAll(c | c >= '0' and c <= '9')",
       "DE[0-9]{9}", 190},
      {"x", "x.size() = 5 and x.characters()->forAll(c | '0123456789'.indexOf(c) > 0)", "[0-9]{5}", 190},
      {"x", "x.size() = 8 and x.at(1) = 'S' and Sequence{2..8}->forAll(i | x.at(i) >= '0' and x.at(i) <= '9')",
       "S[0-9]{7}", 190},
      {"x", "x.size() = 6 and x.substring(4, 6).toInteger() > 0", "[A-Z]{3}[0-9]{3}", 190},
      {"x",
       "x.size() = 6 and Sequence{1..2}->forAll(i | x.at(i) >= 'a' and x.at(i) <= 'f') and "
       "Sequence{3..6}->forAll(i | x.at(i) >= '0' and x.at(i) <= '7')",
       "[a-f]{2}[0-7]{4}", 190},
      {"x", "x.matches('(AB|XYZ)-[0-9]{2,4}/(0[1-9]|1[0-2])')", ".*", 190},
      {"x", "x.matches('v[0-9]+[.][0-9]+([.][0-9]+)?')", "v[0-9]{1,4}([.][0-9]{1,4}){1,2}", 150},
      {"slug", "slug.matches('[a-z]+(-[a-z]+)*') and C.allInstances()->isUnique(slug)", ".*", 200},
      {"x", "x.matches('#[0-9a-f]{6}')", ".*", 190},
      {"x", "x.matches('[α-ω]{3}')", ".*", 100},
      {"id", "id.size() = 6 and (id.substring(1, 2) = 'A-' or id.indexOf('B-') = 1)", "[AB]-[0-9]{4}", 190},
      {"x",
       "x.size() = 5 and x.characters()->forAll(c | c >= '0' and c <= '9') and "
       "x.characters()->collect(c | c.toInteger())->sum().mod(10) = 0",
       "[0-9]{5}", 150},
      {"x", "x.size() = 0", "", 1},
      {"x", "x = 'on' or x = 'off' or x = 'standby'", ".*", 3},
      {"x", "Set{'on', 'off'}->includes(x)", ".*", 2},
      {"name", "name.size() <= 9", "[A-Z][a-z]+( [A-Z][a-z]+)?", 20},
      {"name", "name = name.toUpperCase()", "[A-Z]+ [A-Z]+", 150},
      {"name", "name.matches('[a-z]+')", "[a-z]{6,}", 150},
      {"description", "description.size() >= 100", "(The [a-zA-Z .]+)+", 190},
      {"email", "email.substring(email.size() - 11, email.size()) = '@uni.example'", "[a-z]+[.][a-z]+@uni[.]example",
       190},
  };
  for (const auto& [attribute, invariant, pattern, distinct] : cases) {
    INFO(std::string(invariant));
    const Sampled sampled(Sampled::classWith(std::string(attribute) + " : String", invariant));
    std::vector<Value> values = sampled.values(200);
    INFO(toString(values[0]), toString(values[1]), toString(values[2]));
    CHECK(shareMatching(values, pattern) == 1);
    CHECK(distinctAmong(values) >= distinct);
    const Sampler sampler = sampled.sampler(200);
    Random random(1);
    CHECK(sampled.areValid(values));
    for (int reach = 0; reach < 10; ++reach)
      CHECK(sampled.areValid({sampler.drawOther(values.front(), random, reach)}));
  }
}

TEST_CASE("a key walks through its format without a collision, and takes more characters if it must") {
  const Sampled letters(Sampled::classWith(
      "code : String",
      "code.size() = 3 and code.characters()->forAll(c | c >= 'A' and c <= 'Z') and C.allInstances()->isUnique(code)"));
  CHECK(distinctAmong(letters.values(17'576)) == 17'576);
  const Sampled any(Sampled::classWith("code : String", "code.size() = 2 and C.allInstances()->isUnique(code)"));
  CHECK(shareMatching(any.values(600), "[A-Z]{2}") == 1);
  CHECK(distinctAmong(any.values(3'000)) == 3'000);
}

TEST_CASE("a part that is read as a number has digits, and a change keeps the start of a code") {
  const Sampled sampled(R"(
    class C attributes code : String  level : Integer end
    constraints context C inv rule: code.size() = 12 and code.substring(9, 12).toInteger() div 100 = level)");
  CHECK(shareMatching(sampled.values(50), "[A-Z]{8}[0-9]{4}") == 1);
  const Sampler sampler = sampled.sampler(1);
  Random random(1);
  std::vector<Value> others(100);
  for (Value& other : others) other = sampler.drawOther(Value::string("a-b-CDEF1234"), random, 0);
  CHECK(shareOf(others, Value::string("a-b-CDEF1234")) == 0);
  CHECK(shareMatching(others, "a-b-[A-Z]{4}[0-9]{4}") > 0.9);
}

TEST_CASE("the strings that an attribute is compared with are among its values") {
  const Sampled sampled(R"(
    class C attributes phase : String  n : Integer end
    constraints context C inv rule: phase = 'trial' implies n < 3)");
  const double share = shareOf(sampled.values(100), Value::string("trial"));
  CHECK((share > 0 && share < 0.5));
}

TEST_CASE("withheld strings never come out") {
  for (const std::string attribute : {"firstName", "name", "currency", "code"}) {
    INFO(attribute);
    Sampled sampled("class Person attributes " + attribute + " : String end");
    for (const Value& value : sampled.values(1000, "Person"))
      sampled.steering.withheldStrings.insert(*value.asString());
    const Sampler sampler = sampled.sampler(1, "Person");
    CHECK_FALSE(sampler.admits(Value::string(*sampled.steering.withheldStrings.begin())));
    CHECK(shareOf(sampled.values(1000, "Person"), [&](const Value& value) { return sampler.admits(value); }) == 1);
  }
}

}  // namespace
}  // namespace specimen
