#include "formats/xmi/write_xmi.hpp"

#include <doctest/doctest.h>

#include <array>

#include "base/limits.hpp"
#include "formats/model_files.hpp"
#include "formats/soil/write_script.hpp"
#include "model/objects/isomorphism.hpp"
#include "support/ecore_text.hpp"
#include "support/inputs.hpp"
#include "support/scratch.hpp"

namespace specimen::ecore {
namespace {

/// Also checks that reading it gives the same objects under the same names.
std::string rewritten(Inputs& inputs, const ObjectModel& objects) {
  std::string text = xmiText(objects);
  const ObjectModel again = inputs.state(objects.model(), text).objects;
  CHECK(isomorphic(objects, again, 0));
  for (const ObjectId id : objects.objects()) CHECK(again.find(objects[id].identity->name) != nullptr);
  return text;
}

TEST_CASE("XMI is written only as deep as it can be read") {
  Inputs inputs;
  const std::string metamodel = package("p", cls("A", reference("part", "#//A", R"(containment="true")")));
  const Model model =
      readModelFiles(std::array{&inputs.sources.add("p.ecore", metamodel)}, inputs.sources, inputs.warnings);
  ObjectModel objects(model);
  const auto deepen = [&] {
    const ObjectId id = objects.create(*model.findClass("A"), "a" + std::to_string(objects.size() + 1))->id;
    if (id.index > 0) objects.insert({0}, {.ends = {{id.index - 1}, id}});
  };
  while (objects.size() + 1 < limits::nesting) deepen();
  CHECK(inputs.state(model, xmiText(objects)).objects.size() == objects.size());
  deepen();
  CHECK_THROWS_WITH_AS(xmiText(objects), doctest::Contains("could not be read back"), InputError);
}

TEST_CASE("XMI nests parts, omits defaults, and refers by ID or path") {
  Inputs inputs;
  const std::string metamodel = package(
      "p", cls("A", attribute("key", "EString", R"(iD="true")") + attribute("n", "EInt", R"(defaultValueLiteral="7")") +
                        attribute("note", "EString", R"(defaultValueLiteral="none")") +
                        reference("parts", "#//A", R"(upperBound="-1" containment="true")") +
                        reference("see", "#//A", R"(upperBound="-1")")) +
               cls("B", "", R"(eSuperTypes="#//A")"));
  const Model model =
      readModelFiles(std::array{&inputs.sources.add("p.ecore", metamodel)}, inputs.sources, inputs.warnings);
  const auto written = [&](const std::string& script) {
    return rewritten(inputs, inputs.state(model, script).objects);
  };
  const std::string text = written(R"(!new A('top')
    !new B('one')
    !new A('two')
    !new A('apart')
    !one.key := 'k'
    !two.key := 'a "b" <c>\n'
    !one.n := 0
    !apart.note := null
    !insert (top, two) into A_parts
    !insert (top, one) into A_parts
    !insert (apart, one) into A_see
    !insert (apart, two) into A_see)");
  CHECK(text.substr(text.find("\n  <")) == R"(
  <p:A>
    <parts key="a &quot;b&quot; &lt;c>&#xA;"/>
    <parts xsi:type="p:B" key="k" n="0"/>
  </p:A>
  <p:A see="k /0/@parts.0">
    <note xsi:nil="true"/>
  </p:A>
</xmi:XMI>
<!-- Objects: top two one apart -->
)");
  CHECK(written("").ends_with("<xmi:XMI xmi:version=\"2.0\" xmlns:xmi=\"http://www.omg.org/XMI\"/>\n"));
  CHECK_THROWS_WITH_AS(written("!new A('a')\n!insert (a, a) into A_parts"), doctest::Contains("cycle"), InputError);
  CHECK_THROWS_WITH_AS(written("!new A('a')\n!a.note := '\\b'"), doctest::Contains("control character"), InputError);
}

TEST_CASE("odd names come back from scripts and XMI, or are refused") {
  Inputs inputs;
  const auto modelOf = [&](const std::string& body) {
    return readModelFiles(std::array{&inputs.sources.add("p.ecore", package("p", body))}, inputs.sources,
                          inputs.warnings);
  };
  const Model phrases = modelOf(
      cls("A", R"(<eStructuralFeatures xsi:type="ecore:EAttribute" name="k" upperBound="-1" eType="#//K"/>)" +
                   attribute("s", "EString")) +
      R"(<eClassifiers xsi:type="ecore:EEnum" name="K"><eLiterals name="don't"/><eLiterals name="a::b" value="1"/></eClassifiers>)");
  const ObjectModel objects =
      inputs.state(phrases, "!new A('invalid')\n!A.allInstances()->any(true).k := OrderedSet{K::don_t, K::a__b}")
          .objects;
  CHECK(mentions(rewritten(inputs, objects), "<k>don't</k>"));
  CHECK(isomorphic(objects, inputs.state(phrases, soilScript(objects)).objects, 0));
  CHECK_THROWS_AS(xmiText(inputs.state(phrases, "!new A('a')\n!a.s := '\\uFFFF'").objects), InputError);

  CHECK_THROWS_WITH_AS(modelOf(cls("A's")), doctest::Contains("cannot hold a quote"), InputError);
  for (const std::string name : {"a$b", "1st"}) {
    const Model model = modelOf(cls("A", attribute(name, "EInt")));
    const ObjectModel odd = inputs.state(model, "!new A('a')\n!a._'" + name + "' := 1").objects;
    CHECK_THROWS_WITH_AS(xmiText(odd), doctest::Contains("cannot hold the name"), InputError);
  }
}

TEST_CASE("the samples of the corpus survive a round trip" *
          doctest::skip(!std::filesystem::exists(projectPath("../shared/corpus")))) {
  std::size_t samples = 0;
  for (const std::filesystem::path& sample :
       std::filesystem::recursive_directory_iterator(projectPath("../shared/corpus"))) {
    if (sample.extension() != ".xmi") continue;
    INFO(sample.string());
    Inputs inputs;
    std::vector<const SourceFile*> files;
    for (const std::filesystem::path& beside : std::filesystem::directory_iterator(sample.parent_path())) {
      if (beside.extension() == ".ecore") files.push_back(&inputs.sources.load(beside));
    }
    const Model model = readModelFiles(files, inputs.sources, inputs.warnings);
    const ObjectModel objects = inputs.state(model, inputs.sources.load(sample).text).objects;
    CHECK(objects.size() > 10);
    rewritten(inputs, objects);
    ++samples;
  }
  CHECK(samples > 0);
}

}  // namespace
}  // namespace specimen::ecore
