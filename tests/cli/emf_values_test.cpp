// The values of attributes mean what they mean to EMF.
#include "base/system/files.hpp"
#include "run.hpp"
#include "support/ecore_text.hpp"

namespace specimen::ecore {
namespace {

int verdictOn(const std::string& object, const std::string& more = "") {
  writeFile("state.xmi", xmi(object));
  return run("check p.ecore --state state.xmi " + more).code;
}

std::string statusWith(const std::string& invariant, const std::string& more = "") {
  writeFile("more.ocl", "context A inv wanted: " + invariant);
  return run("find p.ecore --constraints more.ocl --json " + more).json()["status"];
}

std::string restriction(std::string_view name, std::string_view javaClass,
                        const std::map<std::string, std::string>& facets) {
  return fmt::format(R"(<eClassifiers xsi:type="ecore:EDataType" name="{}" instanceClassName="{}">{}</eClassifiers>)",
                     name, javaClass, schema(facets));
}

std::string typed(std::string_view name, std::string_view type, std::string_view more = "") {
  return fmt::format(R"(<eStructuralFeatures xsi:type="ecore:EAttribute" name="{}" eType="{}" {}/>)", name, type, more);
}

const std::string xmlTypes = "http://www.eclipse.org/emf/2003/XMLType#";

TEST_CASE("dates are instants, in files, scripts and bounds") {
  const Scratch scratch(
      {{"p.ecore", package("p", cls("A", ocl("forward", "from &lt; to") + attribute("from", "EDate") +
                                             typed("to", xmlTypes + "//DateTime")))},
       {"zones.soil", "!new A('a')\n!a.from := '2024-03-01T09:00:00+0900'\n!a.to := '2024-03-01T06:00:00-08:00'"},
       {"none.soil", "!new A('a')\n!a.from := '2023-02-29'"},
       {"a.properties", "A_from = Set{'2024-03-01T10:00:00+0200'}\nA_to = Set{'2024-03-01T09:00:00Z'}"}});
  CHECK(verdictOn(R"(<p:A from="2024-03-01T10:00:00.000+0200" to="2024-03-01T09:30:00Z"/>)") == 0);
  CHECK(run("complete p.ecore --state state.xmi --format xmi --out out").code == 0);
  CHECK(mentions(readFile("out/model1.xmi"), R"(from="2024-03-01T10:00:00.000+0200" to="2024-03-01T09:30:00Z")"));
  CHECK(verdictOn(R"(<p:A from="2024-03-01" to="2024-03-01T01:00:00+01:00"/>)") == 1);
  CHECK(verdictOn(R"(<p:A from="2024-03-01" to="next Tuesday"/>)") == 1);
  CHECK(run("check p.ecore --state zones.soil").code == 0);
  CHECK(mentions(run("check p.ecore --state none.soil").out, "needs from to be a date"));
  CHECK(run("find p.ecore --bounds a.properties").code == 0);
}

TEST_CASE("the solver orders dates, and knows that days are further apart than instants") {
  const std::string required = R"(lowerBound="1")";
  const Scratch scratch({{"p.ecore", package("p", cls("A", attribute("at", "EDate", required) +
                                                               typed("day", xmlTypes + "//Date", required)))}});
  CHECK(statusWith("at > '2031-05-06T07' and at < '2031-05-06T08' and day > at") == "satisfiable");
  CHECK(statusWith("day > '2031-05-06T07' and day < '2031-05-06T08'") == "unsatisfiable");
  CHECK(statusWith("at = '2031-05-06T02:00:00+0200' and at = day and day = '2031-05-06'") == "satisfiable");
  CHECK(statusWith("at = 'soon'") == "unsatisfiable");
  CHECK(statusWith("A.allInstances()->exists(other | other.at > self.at)") == "unsatisfiable");
  CHECK(statusWith("A.allInstances()->size() = 40 and A.allInstances()->isUnique(day)") == "satisfiable");
}

TEST_CASE("facets bind values, also those of base types") {
  const Scratch scratch(
      {{"p.ecore",
        package("p", restriction("Small", "short", {{"baseType", xmlTypes + "unsignedByte"}, {"maxExclusive", "10"}}) +
                         restriction("Code", "java.lang.String", {{"pattern", R"([A-Z-[AEIOU]]\d+ $%20^)"}}) +
                         restriction("Short", "java.lang.String", {{"baseType", "Code"}, {"maxLength", "3"}}) +
                         restriction("Size", "java.lang.String", {{"enumeration", "very%20small it's"}}) +
                         restriction("Price", "java.math.BigDecimal", {{"totalDigits", "3"}, {"fractionDigits", "2"}}) +
                         cls("A", typed("n", "#//Small") + typed("code", "#//Short") + typed("price", "#//Price") +
                                      typed("sizes", "#//Size", R"(upperBound="-1")") +
                                      typed("time", xmlTypes + "//Time") + attribute("bytes", "EByteArray")))}});
  for (const char* good : {R"(n="9")", R"(code="B12")", R"(code="$ ^")", R"(price="9.99")", R"(price="999")",
                           R"(sizes="it's")", R"(time="23:59:00+01:00")", R"(bytes="0AFF")"})
    CHECK_MESSAGE(verdictOn(fmt::format("<p:A {}/>", good)) == 0, good);
  for (const char* bad : {R"(n="10")", R"(n="-1")", R"(code="A12")", R"(code="B123")", R"(price="99.99")",
                          R"(price="0.001")", R"(sizes="small")", R"(time="25:00:00")", R"(bytes="ABC")"})
    CHECK_MESSAGE(verdictOn(fmt::format("<p:A {}/>", bad)) == 1, bad);
  CHECK(statusWith("n > 8 and price > 50 and price < 51 and sizes->size() = 2") == "satisfiable");
  CHECK(statusWith("n < 0") == "unsatisfiable");
  CHECK(statusWith("code.size() = 4") == "unsatisfiable");
}

TEST_CASE("floats are read and written as EMF holds them") {
  const Scratch scratch(
      {{"p.ecore", package("p", cls("A", attribute("x", "EFloat") + attribute("y", "EFloat") +
                                             attribute("limit", "EDouble", R"(defaultValueLiteral="Infinity")")))},
       {"less.ocl", "context A inv less: x < y and y < limit"}});
  CHECK(verdictOn(R"(<p:A x="100000000" y="100000001"/>)", "--constraints less.ocl") == 1);
  CHECK(verdictOn(R"(<p:A x="-Infinity" y="3E38"/>)", "--constraints less.ocl") == 0);
  CHECK(run("complete p.ecore --state state.xmi --format xmi --out done").code == 0);
  CHECK(mentions(readFile("done/model1.xmi"), R"(x="-Infinity" y="3E38"/>)"));
  CHECK(statusWith("x >= 100000000 and x < y and y < 100000010", "--format xmi --out out") == "satisfiable");
  CHECK(mentions(readFile("out/model1.xmi"), R"(x="100000000.0" y="100000008.0")"));
  writeFile("third.ocl", "context A inv third: 3 * x = 1");
  CHECK(mentions(run("find p.ecore --constraints third.ocl --format xmi --out out").err, "of 'x', since its type"));
}

TEST_CASE("a Boolean without a Java class is false until it is set, and XMI says so") {
  const Scratch scratch({{"p.ecore", package("p", R"(<eClassifiers xsi:type="ecore:EDataType" name="Boolean"/>)" +
                                                      cls("A", ocl("dark", "not lit") +
                                                                   typed("lit", "#//Boolean", R"(lowerBound="1")")))}});
  CHECK(verdictOn("<p:A/>") == 0);
  CHECK(run("find p.ecore --format xmi --out out").code == 0);
  CHECK(mentions(readFile("out/model1.xmi"), R"(lit="false")"));
}

TEST_CASE("XMI holds only what EMF can set and convert") {
  const std::string fixed = R"(changeable="false")";
  const Scratch scratch(
      {{"p.ecore",
        package("p", R"(<eClassifiers xsi:type="ecore:EDataType" name="Url" instanceClassName="java.net.URL"/>)" +
                         cls("A", attribute("version", "EInt", fixed + R"( defaultValueLiteral="2")") +
                                      attribute("format", "EString", fixed) + reference("next", "#//A", fixed) +
                                      attribute("href", "EString", R"(lowerBound="1")") +
                                      attribute("handler", "EJavaClass", R"(lowerBound="1")") +
                                      attribute("payload", "EJavaObject") +
                                      typed("home", "#//Url", R"(lowerBound="1")")))}});
  const Printed answer = run("find p.ecore --format xmi --out out");
  REQUIRE(answer.code == 0);
  const std::string text = readFile("out/model1.xmi");
  for (const char* absent : {" version=\"2\"", "format=", "next=", "href=", "payload="})
    CHECK_MESSAGE(!mentions(text, absent), absent);
  CHECK(mentions(text, "<href>"));
  CHECK(mentions(text, "handler=\"java.lang."));
  CHECK(mentions(answer.err, "only Java code knows the texts of 'home'"));
  CHECK(statusWith("version = 3") == "unsatisfiable");
  CHECK(statusWith("payload <> null") == "satisfiable");
}

TEST_CASE("U+FFFD is a character, but a byte that is no UTF-8 is an error") {
  const Scratch scratch({{"p.ecore", package("p", cls("A", attribute("name", "EString")))}});
  CHECK(verdictOn("<p:A name=\"caf\uFFFD\"/>") == 0);
  CHECK(verdictOn("<p:A name=\"caf\xE9\"/>") == 2);
}

}  // namespace
}  // namespace specimen::ecore
