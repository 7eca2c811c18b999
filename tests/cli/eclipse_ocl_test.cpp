// OCL as the users of Eclipse write it, in the evaluator and in the solver.

#include "run.hpp"
#include "support/ecore_text.hpp"

namespace specimen::ecore {
namespace {

std::string operation(std::string_view name, std::string_view type, std::string_view annotations) {
  return fmt::format(R"(<eOperations name="{}" eType="ecore:EDataType http://www.eclipse.org/emf/2002/Ecore#//{}">)"
                     "{}</eOperations>",
                     name, type, annotations);
}

/// `ofPart` are further members of that class.
std::string drawing(const std::string& ofPart = "") {
  return package(
      "p", cls("Sheet", reference("title", "#//Label", R"(containment="true")") +
                            reference("parts", "#//Part", R"(upperBound="-1" containment="true")")) +
               cls("Part",
                   attribute("size", "EInt") + reference("next", "#//Part") + ofPart +
                       R"(<eStructuralFeatures xsi:type="ecore:EAttribute" name="ink" eType="#//Ink"/>)",
                   R"(abstract="true")") +
               cls("Line", "", R"(eSuperTypes="#//Part")") +
               cls("Label", attribute("text", "EString"), R"(eSuperTypes="#//Part")") +
               cls("Title", "", R"(eSuperTypes="#//Label")") +
               R"(<eClassifiers xsi:type="ecore:EEnum" name="Ink"><eLiterals name="black"/><eLiterals name="red"/>)"
               "</eClassifiers>");
}

/// title1, then line1, which leads to label1, which leads to line2.
const std::string sheet = xmi(R"(<p:Sheet><title xsi:type="p:Title" text="Plan"/>)"
                              R"(<parts xsi:type="p:Line" size="3" next="/0/@parts.1" ink="red"/>)"
                              R"(<parts xsi:type="p:Label" size="2" text="a" next="/0/@parts.2"/>)"
                              R"(<parts xsi:type="p:Line" size="1"/></p:Sheet>)");

class Drawing {
 public:
  explicit Drawing(const std::string& constraints, const std::string& ofPart = "")
      : folder_({{"p.ecore", drawing(ofPart)},
                 {"p.ocl", "import 'p.ecore'\n" + constraints},
                 {"s.xmi", sheet},
                 {"tests/s.xmi", sheet}}) {}

  static std::string value(const std::string& expression) {
    const Printed answer = runArguments({"eval", "p.ocl", "--state", "s.xmi", "--expr", expression, "--json"});
    return answer.code == 0 ? answer.json()["value"].get<std::string>() : answer.err;
  }

  static std::string violated() {
    const Printed answer = run("check p.ocl --state s.xmi --json");
    if (answer.code > 1) return answer.err;
    const nlohmann::json report = answer.json();
    std::string names;
    for (const auto& each : report["violations"]) names += each["name"].get<std::string>() + each["objects"].dump();
    return names;
  }

 private:
  Scratch folder_;
};

/// The exit code of a search for a sheet that meets the condition: 0 if there is one, 1 if not, 3 if that is open.
int search(const std::string& condition, const std::string& definitions = "", const std::string& scope = "--scope 2") {
  const Drawing model(definitions + "\ncontext Sheet inv wanted: " + condition +
                      "\ncontext Part inv onSheet: Sheet.allInstances()->notEmpty()");
  const Printed answer = run("find p.ocl " + scope);
  INFO(answer.err);
  return answer.code;
}

TEST_CASE("closure and any mean in an annotation what its evaluator makes of them") {
  const std::string acyclic = "self->closure(next)->excludes(self)";
  const std::string noneFits = "next->any(size > 9) = null";
  for (const char* const style : {"", "/LPG"}) {
    const Drawing model("", ocl("acyclic", acyclic, style) + ocl("noneFits", noneFits, style) +
                                operation("depth", "EInt", ocl("body", "self->closure(next)->size()", style)));
    CHECK(Drawing::violated().empty());
    CHECK(Drawing::value("Sequence{line1.depth(), label1.depth(), line2.depth()}") == "Sequence{2,1,0}");
    CHECK(run("find p.ocl --scope 2 --json").json()["unpopulated"].empty());
  }
  {
    const Drawing model("context Part inv linked: next <> null context Sheet inv: parts->notEmpty()",
                        ocl("acyclic", acyclic, ""));
    CHECK(run("find p.ocl --scope 2").code == 1);
  }
  const Drawing model("", ocl("acyclic", acyclic) + ocl("noneFits", noneFits));
  CHECK(mentions(Drawing::violated(), "Part::acyclic"));
  CHECK(mentions(Drawing::violated(), "Part::noneFits"));
}

TEST_CASE("a type is a value") {
  {
    const Drawing model("");
    for (const auto& [expression, expected] : std::map<std::string, std::string>{
             {"title1.oclIsKindOf(label1.oclType())", "true"},
             {"label1.oclIsKindOf(title1.oclType())", "false"},
             {"title1.oclIsTypeOf(label1.oclType())", "false"},
             {"line2.next.oclIsKindOf(line1.oclType())", "invalid"},
             {"line1.oclIsKindOf(line2.next.oclType())", "false"},
             {"label1.oclType().allInstances()", "Set{label1,title1}"},
             {"let t = line1.oclType() in sheet1.parts->selectByKind(t)", "OrderedSet{line1,line2}"},
             {"Set{Line, Part, Label}->select(t | title1.oclIsKindOf(t))->size()", "2"},
             {"line1.oclAsType(line1.next.oclType())", "invalid"},
             {"title1.oclType().conformsTo(Label)", "true"},
             {"label1.oclType().conformsTo(title1.oclType())", "false"},
             {"line1.next.oclType().name", "'Label'"},
             {"line1.next.eClass().name", "'Label'"},
             {"line1.allInstances()", "Set{line1,line2}"}}) {
      INFO(expression);
      CHECK(Drawing::value(expression) == expected);
    }
    CHECK(mentions(Drawing::value("label1.text = Label"), "'Label' is a type, not a value"));
    CHECK(mentions(Drawing::value("Label->size()"), "'Label' is a type, not a value"));
    CHECK(mentions(Drawing::value("line1.oclIsKindOf(line1.size)"), "expected a type"));
  }
  CHECK(search("parts->exists(a, b | a.oclIsKindOf(b.oclType()) and not b.oclIsKindOf(a.oclType()))") == 0);
  CHECK(search("parts->exists(a | a.oclType().allInstances()->excludes(a))") == 1);
}

TEST_CASE("a value is converted or narrowed to its declared type") {
  {
    const Drawing model("context Sheet def: count(some : Bag(Label)) : Integer = some->size()");
    for (const auto& [expression, expected] : std::map<std::string, std::string>{
             {"let all : Sequence(Part) = sheet1.parts in all", "Sequence{line1,label1,line2}"},
             {"Tuple{all : Set(Part) = sheet1.parts}.all", "Set{label1,line1,line2}"},
             {"sheet1.count(sheet1.parts->select(size = 2))", "1"},
             {"sheet1.count(sheet1.parts)", "invalid"},
             {"let some : Set(Label) = sheet1.parts->select(size = 2) in some.text", "Bag{'a'}"},
             {"let some : Bag = sheet1.parts in some->size()", "3"},
             {"sheet1.parts->forAll(l : Label | l.oclIsKindOf(Label) implies l.text = 'a')", "true"},
             {"sheet1.parts->collect(l : Label | l.size)", "Sequence{3,2,1}"},
             {"sheet1.parts->collect(l : Label | l.text)", "invalid"}}) {
      INFO(expression);
      CHECK(Drawing::value(expression) == expected);
    }
    CHECK(mentions(Drawing::value("sheet1.parts->forAll(s : Sheet | true)"), "cannot be of type Sheet"));
  }
  CHECK(search("parts->exists(oclIsKindOf(Line)) and parts->forAll(l : Label | l.size = 4)") == 0);
  CHECK(search("parts->exists(oclIsKindOf(Line)) and parts->forAll(l : Label | l.text = 'a')") == 1);
}

TEST_CASE("a body may be an equation for its result") {
  const Drawing model(
      "context Part::both() : Boolean body: result = size > 1 and next <> null\n"
      "context Part inv: both() implies sign() + twice() > 2",
      operation("twice", "EInt", ocl("body", "let s = size in result = (2 * s)")) +
          operation("sign", "EInt", ocl("body", "if size > 2 then result = 1 else 0 = result endif")) +
          operation("both", "EBoolean", ""));
  CHECK(Drawing::value("Sequence{line1.twice(), line1.sign(), line2.sign(), line1.both(), line2.both()}") ==
        "Sequence{6,1,0,true,false}");
  const Printed mutated = run("mutate p.ocl --tests tests --scope 1 --operators ROR --json");
  INFO(mutated.err);
  CHECK(mutated.code != 2);
  CHECK(mentions(mutated.out, "Part::both"));
}

TEST_CASE("an invariant may lack a name, and may be a tuple with a status") {
  const Drawing model(
      "context Line inv big: let ok = size > 1 in if ok then true else Tuple{status = ok, message = 'small'} endif",
      R"(<eAnnotations source="http://www.eclipse.org/emf/2002/Ecore/OCL/Pivot"><details value="size > 0"/></eAnnotations>)");
  CHECK(Drawing::violated() == R"(Part::inv1["title1"]Line::big["line2"])");
}

TEST_CASE("a faulty body blocks only what needs it") {
  const std::string faulty =
      operation("area", "EInt", ocl("body", "width * 2")) + operation("half", "EInt", ocl("body", "size div")) +
      attribute("depth", "EInt", R"(derived="true" transient="true" lowerBound="1")", ocl("derivation", "'deep'"));
  {
    const Drawing model("context Part def: unused : Integer = nothing inv: size >= 0", faulty);
    const Printed checked = run("check p.ocl --state s.xmi");
    CHECK(checked.code == 0);
    for (const char* const name : {"'area'", "'half'", "'depth'", "'unused'"}) CHECK(mentions(checked.err, name));
    CHECK(run("find p.ocl --scope 1").code == 0);
    CHECK(run("mutate p.ocl --tests tests --scope 1 --operators ROR --json").code != 2);
  }
  {
    const Drawing model("context Part inv: area() > 0 context Sheet inv: parts->notEmpty()", faulty);
    CHECK(mentions(Drawing::violated(), "has an error: unknown name 'width'"));
    CHECK(run("check p.ocl --state s.xmi").code == 3);
    CHECK(run("find p.ocl --scope 1").code == 3);
  }
  {
    // No proof may take the unknown value to be the same for all parts.
    const Drawing model(
        "context Part inv: Part.allInstances()->exists(other | other.area() > area() or other.area() < area())"
        " context Sheet inv: parts->notEmpty()",
        faulty);
    CHECK(run("find p.ocl --scope 2").code == 3);
  }
  const Drawing model("context Part def: used : Integer = nothing inv: used > 0");
  CHECK(run("check p.ocl").code == 2);
}

TEST_CASE("an object has the operations of EObject") {
  {
    const Drawing model("");
    CHECK(Drawing::value("Sequence{line1.eContainer(), sheet1.eContainer(), line1.eIsProxy()}") ==
          "Sequence{sheet1,null,false}");
    CHECK(Drawing::value("sheet1.eContents()") == "OrderedSet{title1,line1,label1,line2}");
    CHECK(Drawing::value("line1.eCrossReferences()") == "Sequence{label1}");
  }
  CHECK(search("parts->exists(eContainer() <> self)") == 1);
  CHECK(search("eContents()->size() = 2 and eContents()->first() = title") == 0);
}

TEST_CASE("a def may be static, or belong to a type that is no class") {
  const std::string definitions = R"(
      context Part
        static def: limit : Integer = 3
        static def: factorial(n : Integer) : Integer = if n < 2 then 1 else n * factorial(n - 1) endif
        def: weight() : Integer = size
      context Label def: weight() : Integer = self.Part::weight() + 10  def: kind() : String = 'label'
      context Ink def: isDark() : Boolean = self = Ink::black
      package ocl
        context Integer def: doubled : Integer = 2 * self
        context OclElement def: kind() : String = 'element'
      endpackage)";
  {
    const Drawing model(definitions + " context Ink inv dark: isDark()");
    CHECK(Drawing::value(
              "Sequence{Part::limit, Part::factorial(4), Part.factorial(3), line1.size.doubled, label1.weight()}") ==
          "Sequence{3,24,6,6,12}");
    CHECK(Drawing::value("sheet1.parts.kind()") == "Sequence{'element','label','element'}");
    CHECK(Drawing::value("line2.next.kind()") == "invalid");
    CHECK(Drawing::violated() == R"(Part::ink dark["line1"])");
  }
  CHECK(search("parts->exists(size.doubled = Part::factorial(Part::limit) and not ink.isDark() and weight() = 13)",
               definitions) == 0);
  CHECK(search("parts->exists(size.doubled = 7)", definitions, "") == 1);
  CHECK(search("parts->exists(p | p.kind() = 'label' and p.weight() = p.size)", definitions, "") == 1);
}

TEST_CASE("an object literal is read as an object, but belongs to no object model") {
  {
    const Drawing model("context Line def: plus(n : Integer) : Integer = size + n");
    CHECK(Drawing::value("Label{text = 'x', next = line1}.next.size") == "3");
    CHECK(Drawing::value("Sheet{parts = Sequence{Line{size = 4}}}.parts->first().oclAsType(Line).plus(1)") == "5");
    CHECK(Drawing::value("Sequence{Line{} = Line{size = 0}, Line{}.next, Line.allInstances()->includes(Line{})}") ==
          "Sequence{true,null,false}");
    CHECK(Drawing::value("Line::plus(2)") == "2");
    CHECK(mentions(Drawing::value("Line{text = 'x'}"), "unknown feature 'text' for Line"));
    CHECK(mentions(Drawing::value("Line{}.oclContainer()"), "does not track"));
  }
  CHECK(search("Line{size = -1}.size < 0", "context Part inv: size >= 0", "") != 1);
}

TEST_CASE("the context of an operation may give its parameters conforming types") {
  const Drawing model(
      "context Part def: fits(other : Part) : Boolean = other.size < size\n"
      "context Part::fits(other : Label) : Boolean pre: other.text <> null");
  CHECK(run("check p.ocl").code == 0);
}

}  // namespace
}  // namespace specimen::ecore
