#include "base/limits.hpp"
#include "eval/violations.hpp"
#include "faults.hpp"
#include "formats/model_files.hpp"
#include "formats/state_files.hpp"
#include "model/metamodel.hpp"
#include "support/ecore_text.hpp"
#include "support/scratch.hpp"

namespace specimen::ecore {
namespace {

/// A model from texts, which are named as if they were files.
struct Loaded : Inputs {
  Model read;

  explicit Loaded(const std::vector<std::string>& texts) { load(texts); }

  void load(const std::vector<std::string>& texts) {
    std::vector<const SourceFile*> files;
    files.reserve(texts.size());
    for (const std::string& text : texts)
      files.push_back(&sources.add(fmt::format("{}.{}", files.size(), text.starts_with('<') ? "ecore" : "ocl"), text));
    read = readModelFiles(files, sources, warnings);
  }

  std::string valueIn(const std::string& objects, std::string_view text) {
    const ScriptState given = state(read, objects);
    return toString(Evaluator(given.objects, control).evaluate(expression(given, text)));
  }

  std::string violationsIn(const std::string& objects) {
    const ScriptState given = state(read, objects);
    Evaluator evaluator(given.objects, control);
    std::string names;
    for (const Violation& each : findViolations(evaluator)) names += (names.empty() ? "" : ", ") + each.name;
    return names;
  }
};

const std::string many = R"(upperBound="-1" )";
const std::string contains = R"(containment="true" )";
const std::string derived = R"(derived="true" volatile="true" transient="true" )";

const std::string graph = package(
    "p", cls("Node", attribute("key", "EString", R"(iD="true")") + attribute("size", "EByte") +
                         attribute("tags", "EString", many) + attribute("name", "EString") +
                         reference("parts", "#//Node", many + contains + R"(eOpposite="#//Node/whole")") +
                         reference("whole", "#//Node", R"(eOpposite="#//Node/parts")") +
                         reference("next", "#//Node", many + R"(eOpposite="#//Node/previous")") +
                         reference("previous", "#//Node", many + R"(eOpposite="#//Node/next")")) +
             cls("Leaf", "", R"(eSuperTypes="#//Node")") + cls("Other") + cls("Shape", "", R"(interface="true")"));

TEST_CASE("the features of Ecore have their types in OCL") {
  Loaded loaded({package(
      "p", cls("A", attribute("i", "ELong") + attribute("d", "EBigDecimal") + attribute("when", "EDate") +
                        attribute("bag", "EBoolean", many + R"(ordered="false" unique="false")") +
                        attribute("set", "EString", many + R"(ordered="false")") + reference("one", "#//A") +
                        reference("list", "#//A", many + R"(unique="false")") + reference("ordered", "#//A", many) +
                        reference("any", "http://www.eclipse.org/emf/2002/Ecore#//EObject") +
                        R"(<eStructuralFeatures xsi:type="ecore:EReference" name="generic">)"
                        R"(<eGenericType eClassifier="#//A"/></eStructuralFeatures>)"))});
  const ScriptState state = loaded.state(loaded.read, "!new A('a')");
  for (const auto& [feature, type] : std::map<std::string, std::string>{{"i", "Integer"},
                                                                        {"d", "Real"},
                                                                        {"when", "String"},
                                                                        {"bag", "Bag(Boolean)"},
                                                                        {"set", "Set(String)"},
                                                                        {"one", "A"},
                                                                        {"list", "Sequence(A)"},
                                                                        {"ordered", "OrderedSet(A)"},
                                                                        {"any", "EObject"},
                                                                        {"generic", "A"}}) {
    CHECK(toString(loaded.read, loaded.expression(state, "a." + feature).type) == type);
  }
  CHECK(mentions(faultsOf([&] { loaded.expression(state, "a.a"); }), "unknown attribute or role 'a'"));
}

TEST_CASE("an unset attribute reads as its default") {
  Loaded loaded({package(
      "p",
      cls("A", attribute("i", "EInt") + attribute("boxed", "EIntegerObject") + attribute("b", "EBoolean") +
                   attribute("r", "EFloat", R"(defaultValueLiteral="2.5f")") + attribute("all", "EInt", many) +
                   R"(<eStructuralFeatures xsi:type="ecore:EAttribute" name="e" eType="#//E"/>)") +
          R"(<eClassifiers xsi:type="ecore:EEnum" name="E"><eLiterals name="x"/><eLiterals name="y"/></eClassifiers>)")});
  for (const std::string& state : {std::string("!new A('a1')"), xmi("<p:A/>")})
    CHECK(loaded.valueIn(state, "Sequence{a1.i, a1.boxed, a1.b, a1.r, a1.all, a1.e}") ==
          "Sequence{0,null,false,2.5,OrderedSet{},E::x}");
}

TEST_CASE("declarations imply rules") {
  Loaded loaded({package(
      "p",
      cls("A", attribute("name", "EString", R"(lowerBound="1" defaultValueLiteral="n")") + attribute("small", "EByte") +
                   attribute("few", "EShort", R"(upperBound="2")") + attribute("key", "EString", R"(iD="true")") +
                   reference("mate", "#//A", R"(eOpposite="#//A/mate")") +
                   reference("keyed", "#//A", many + R"(eKeys="#//A/small")") + reference("part", "#//A", contains)) +
          cls("B", attribute("code", "EInt", R"(iD="true")") +
                       R"(<eStructuralFeatures xsi:type="ecore:EAttribute" name="even" eType="#//Even"/>)") +
          R"(<eClassifiers xsi:type="ecore:EDataType" name="Even" instanceClassName="int">)" +
          ocl("isEven", "self.mod(2) = 0") + "</eClassifiers>")});
  const std::pair<const char*, const char*> cases[] = {
      {"", ""},
      {"!a.name := null", "A::name"},
      {"!a.small := null", "A::small"},
      {"!a.small := -128", ""},
      {"!a.small := 128", "A::small range"},
      {"!a.few := OrderedSet{1, 2, 3}", "A::few"},
      {"!a.few := OrderedSet{40000}", "A::few range"},
      {"!a.key := 'k'\n!b.key := 'k'", "A::key unique"},
      {"!a.key := '7'\n!c.code := 7", "B::code unique"},
      {"!c.even := 3", "B::even isEven"},
      {"!insert (a, b) into A_mate", "A::mate opposite"},
      {"!insert (a, b) into A_mate\n!insert (b, a) into A_mate", ""},
      {"!insert (a, a) into A_keyed\n!insert (a, b) into A_keyed", "A::keyed keys"},
      {"!insert (a, b) into A_part\n!insert (b, a) into A_part", "A_part"},
      {"!insert (a, b) into A_part\n!insert (b, b) into A_part", "A_part::a, A_part, A_part"},
  };
  for (const auto& [change, violated] : cases) {
    INFO(std::string(change));
    CHECK(loaded.violationsIn("!new A('a')\n!new A('b')\n!new B('c')\n!new B('d')\n" + std::string(change)) ==
          violated);
  }
}

TEST_CASE("equal names are told apart by their packages") {
  Loaded loaded({package("p", cls("A", ocl("own", "A.allInstances()->size() = 1")) + R"(<eSubpackages name="inner">)" +
                                  cls("B") + "</eSubpackages>"),
                 package("q", cls("A", reference("other", "urn:p#//A"), R"(eSuperTypes="0.ecore#//inner/B")"))});
  const std::string state = "!new p::A('one')\n!new q::A('two')\n!new q::A('three')\n!insert (two, one) into q_A_other";
  CHECK(loaded.violationsIn(state).empty());
  CHECK(loaded.valueIn(state, "Sequence{p::A.allInstances(), inner::B.allInstances(), two.other}") ==
        "Sequence{Set{one},Set{three,two},one}");
  CHECK(mentions(faultsOf([&] { loaded.valueIn(state, "A.allInstances()"); }), "did you mean 'p::A' or 'q::A'?"));
  const Bounds bounds = loaded.bounds(loaded.read, "q::A_max = 4\np::inner::B_min = 3\nq::A_other_max = 7");
  CHECK(loaded.warnings.empty());
  CHECK(bounds.classes[*loaded.read.findClass("q::A")].count.max.value == 4);
  CHECK(bounds.classes[*loaded.read.findClass("B")].count.min.value == 3);
  CHECK(bounds.associations.begin()->count.max.value == 7);
}

TEST_CASE("files of the ATL zoo have several roots, and primitive types of their own") {
  Loaded loaded({R"(<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
      xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore">
    <ecore:EPackage name="PrimitiveTypes"><eClassifiers xsi:type="ecore:EDataType" name="Integer"/></ecore:EPackage>
    <ecore:EPackage name="Zoo"><eClassifiers xsi:type="ecore:EClass" name="Cage">
      <eStructuralFeatures xsi:type="ecore:EAttribute" name="size" eType="/0/Integer"/>
    </eClassifiers></ecore:EPackage></xmi:XMI>)"});
  CHECK(loaded.read.name == "Zoo");
  CHECK(loaded.valueIn(R"(<Cage xmlns="Zoo" size="41"/>)", "cage1.size + 1") == "42");
}

TEST_CASE("files that a model refers to are loaded") {
  const Scratch scratch(
      {{"base.ecore", package("p", cls("A"))},
       {"more.ecore", package("q", cls("B", "", R"(eSuperTypes="platform:/resource/project/base.ecore#//A")"))},
       {"helpers.ocl", "import 'more.ecore'\ncontext A def: two : Integer = 2"}});
  Loaded loaded(
      {"import m : 'more.ecore#/'\nimport 'helpers.ocl'\ncontext m::B inv: two = m::B.allInstances()->size()"});
  CHECK(loaded.read.metamodel->files.size() == 4);
  CHECK(loaded.violationsIn("!new B") == "B::inv1");
  CHECK(loaded.violationsIn("!new B\n!new B").empty());
}

TEST_CASE("annotations state invariants, bodies, derivations and contracts") {
  const std::string own = "http://www.eclipse.org/emf/2002/Ecore";
  const std::string parameter = R"(<eParameters name="{}" eType=")" + own + R"(#//{}"/>)";
  Loaded loaded({package(
      "p",
      cls("A", R"(<eAnnotations source=")" + own +
                   R"("><details key="constraints" value="small inJava"/></eAnnotations>)" +
                   ocl("small", "n &lt; 3&#xD;&#xA;-- why&#xA;and true", "") + ocl("small$message", "'too large'") +
                   attribute("n", "EInt") + attribute("twice", "EInt", derived, ocl("derivation", "times(2)", "/LPG")) +
                   reference("all", "#//A", many + derived, ocl("derivation", "A.allInstances()")) +
                   attribute("coded", "EInt", derived) + R"(<eOperations name="times" eType=")" + own + R"(#//EInt">)" +
                   ocl("body", "n * k") + ocl("pre_positive", "k > 0") + ocl("postcondition", "result >= n") +
                   fmt::format(fmt::runtime(parameter), "k", "EInt") + R"(</eOperations><eOperations name="notOne">)" +
                   ocl("body", "n &lt;> 1") + fmt::format(fmt::runtime(parameter), "diagnostics", "EDiagnosticChain") +
                   fmt::format(fmt::runtime(parameter), "context", "EMap") + "</eOperations>"))});
  CHECK(mentions(summaryOf(loaded.warnings), "the constraint 'inJava' has no OCL"));
  CHECK(loaded.warnings.size() == 1);
  CHECK(loaded.valueIn(xmi(R"(<p:A n="4" twice="0"/>)"), "Sequence{a1.twice, a1.all}") == "Sequence{8,OrderedSet{a1}}");
  CHECK(loaded.violationsIn(xmi(R"(<p:A n="4"/><p:A n="1"/>)")) == "A::small, A::notOne");
  CHECK_THROWS_WITH_AS(loaded.valueIn(xmi("<p:A/>"), "a1.coded"),
                       "A::coded is derived but has no OCL, so its value is unknown", LimitReached);
  CHECK_THROWS_AS(loaded.valueIn(xmi("<p:A/>"), "a1.coded"), LimitReached);
  const Operation& times = loaded.read.operations[loaded.read.classes.begin()->operations.front()];
  CHECK(times.preconditions.at(0).name == "positive");
  CHECK(times.postconditions.at(0).name == "post1");
}

TEST_CASE("Complete OCL defines, derives, overloads and overrides") {
  Loaded loaded({package("p", cls("A", attribute("n", "EInt") + attribute("m", "EInt") +
                                           R"(<eOperations name="f" eType="#//A"/>)" +
                                           reference("big", "#//A", many + derived + R"(eOpposite="#//A/small")") +
                                           reference("small", "#//A", many + derived + R"(eOpposite="#//A/big")")) +
                                  cls("B", "", R"(eSuperTypes="#//A")")),
                 R"(package p
                    context A::n : Integer init: 5
                    context A::m derive: _'g'(n)
                    context A::big : Set(A) derive: A.allInstances()->select(other | other.n > self.n)
                    context A::f() : A body: self
                    context B::f() : A body: null
                    context A def: g(x : Integer) : Integer = x + 1 def: g(x : String) : Integer = x.size()
                    context B def: g(x : Integer) : Integer = x + 2
                    context it : A inv low('too high'): it.n < 9 inv low: it.n < 8
                    endpackage)"});
  const std::string state = "!new A('a')\n!new B('b')\n!b.n := 8";
  CHECK(loaded.valueIn(state, "Sequence{a.m, b.m, b.g('abc'), a.f(), b.f(), a.big, b.small}") ==
        "Sequence{6,10,3,a,null,OrderedSet{b},OrderedSet{a}}");
  CHECK(loaded.violationsIn(state) == "A::low_2");
}

TEST_CASE("OCL can go back along a one-way reference") {
  const auto role = [](std::string_view name, std::string_view upper) {
    return fmt::format(
        R"(<eAnnotations source="http://schema.omg.org/spec/MOF/2.0/emof.xml#Property.oppositeRoleName">)"
        R"(<details key="body" value="{}"/><details key="upper" value="{}"/></eAnnotations>)",
        name, upper);
  };
  const std::string metamodel = package(
      "p", cls("Part") + cls("Box", reference("parts", "#//Part", many + contains)) +
               cls("Order", reference("item", "#//Part")) +
               cls("Twice", reference("one", "#//Part") + reference("other", "#//Part")) +
               cls("Fan", reference("likes", "#//Part", many, role("fans", "*")) +
                              reference("owns", "#//Part", "", role("owner", "1")) +
                              reference("made", "#//Part", "",
                                        R"(<eAnnotations source="http://schema.omg.org/spec/MOF/2.0/emof.xml">)"
                                        R"(<details key="Property.oppositeRoleName" value="maker"/></eAnnotations>)")));
  Loaded loaded({metamodel,
                 "context Part def: all : Sequence(OclAny) = Sequence{self.Box, self.Order, fans, maker}\n"
                 "inv owned: owner <> null"});
  const std::string objects = R"(<p:Box><parts xmi:id="a"/></p:Box><p:Part xmi:id="b"/><p:Order item="a"/>)"
                              R"(<p:Fan likes="a b" owns="a" made="b"/><p:Fan likes="a" owns="b"/>)";
  CHECK(loaded.valueIn(xmi(objects), "a.all") == "Sequence{box1,Bag{order1},Set{fan1,fan2},null}");
  CHECK(loaded.valueIn(xmi(objects), "b.all") == "Sequence{null,Bag{},Set{fan1},fan1}");
  CHECK(loaded.violationsIn(xmi(objects)).empty());
  CHECK(loaded.violationsIn(xmi(objects + R"(<p:Fan owns="a"/>)")) == "Part::owned");
  CHECK(loaded.violationsIn(xmi(objects + R"(<p:Fan made="b"/>)")).empty());
  checkFaults([&](const std::string& text) { loaded.load({metamodel, text}); },
              {{"context Part inv: self.Twice->isEmpty()", "'Twice' for Part"}});
  loaded.load({metamodel, "context Part inv: Order.allInstances()->notEmpty()"});
  CHECK(loaded.read.attributes.empty());
}

TEST_CASE("a metamodel may refer to Ecore's own classes") {
  const std::string own = "platform:/plugin/org.eclipse.emf.ecore/model/Ecore.ecore#//";
  const std::string metamodel = package("p", cls("Rule", reference("on", own + "EStructuralFeature")) +
                                                 cls("Kind", "", fmt::format(R"(eSuperTypes="{}EClass")", own)));
  Loaded loaded({metamodel});
  CHECK(loaded.valueIn(
            "!new Rule('r')\n!new EAttribute('a')\n!a.name := 'x'\n!insert (r, a) into Rule_on\n!new Kind('k')",
            "Sequence{r.on.name, k.oclIsKindOf(EClassifier)}") == "Sequence{'x',true}");
  // Only a model whose objects may be parts of a metamodel needs all of Ecore.
  CHECK(loaded.read.findClass("EOperation"));
  CHECK(!Loaded({package("p", cls("Rule", reference("on", own + "EStructuralFeature")))}).read.findClass("EClass"));

  std::string whole =
      package("ecore", cls("EClass") + cls("EStructuralFeature",
                                           R"(<eStructuralFeatures )"
                                           R"(xsi:type="ecore:EReference" name="eType" eType="#//EClass"/>)"));
  whole.replace(whole.find("urn:ecore"), std::string_view("urn:ecore").size(), "http://www.eclipse.org/emf/2002/Ecore");
  loaded.load({metamodel, whole, "context Rule inv typed: on.eType <> null"});
  CHECK(loaded.violationsIn("!new Rule") == "Rule::typed");
}

TEST_CASE("Eclipse has further spellings of names") {
  Loaded loaded({package("p", cls("A", attribute("iterate", "EInt") + attribute("n", "EInt") +
                                           attribute("_n", "EInt", R"(defaultValueLiteral="2")"))),
                 "import file : '0.ecore'\ncontext file::p::A\n"
                 "def: sum : ocl::Integer = let me : ocl::OclElement = self in self._iterate + _n"});
  CHECK(loaded.valueIn(xmi(R"(<p:A iterate="5" n="100"/>)"), "a1.sum") == "7");
}

TEST_CASE("a faulty metamodel is refused with its place") {
  const std::string toB = reference("b", "#//B", R"(eOpposite="#//B/a")");
  Loaded loaded({graph});
  checkFaults(
      [&](const std::string& body) { loaded.load({package("p", body)}); },
      {{cls("A", "\n" + reference("b", "#//Aa")), "3:66: the reference '#//Aa' leads nowhere (did you mean '//A'?)"},
       {cls("A", reference("b", "other.ecore#//B")), "the metamodel 'other.ecore' is missing"},
       {cls("A", "", R"(eSuperTypes="urn:gone#//B")"), "the metamodel 'urn:gone' is missing"},
       {repeated("<a/>", limits::syntaxNodes), "tags and attributes, which is the limit"},
       {cls("A", "", R"(eSuperTypes="#//A")"), "'A' would inherit from itself"},
       {cls("A b") + cls("C", reference("r", "#//A b")), "write one within a name as %20"},
       {cls("A") + cls("A"), "'p::A' is already declared, at 0.ecore:2:"},
       {cls(""), "this element has no name"},
       {cls("A", "", R"(abstract="yes")"), "abstract takes true or false"},
       {cls("A", attribute("x", "EInt") + attribute("x", "EInt")), "'A' has two features named 'x'"},
       {cls("A", attribute("x", "EInt", R"(lowerBound="2")")), "the bounds 2..1 allow no value"},
       {cls("A", attribute("x", "EInt", R"(upperBound="*")")), "(write -1)"},
       {cls("A", R"(<eStructuralFeatures xsi:type="ecore:EAttribute" name="x"/>)"), "'x' has no eType"},
       {cls("A", toB) + cls("B", reference("a", "#//A")), "the eOpposite of 'a' must in turn be 'b'"},
       {cls("A", ocl("c", "1 &lt; 2 and&#xA; nme")), "2:162: unknown name 'nme'"},
       {cls("A", reference("b", "#//A", R"(eKeys="#//A/b")")), "a key must be an attribute of 'A'"},
       {cls("A", ocl("c", "1 +")), "expected an expression"},
       {cls("A", ocl("c", "1")), "an invariant must be of type Boolean"},
       {cls("A", attribute("x", "EInt", "", ocl("derivaton", "1"))), "not 'derivaton'"}});
  checkFaults([&](const std::string& text) { loaded.load({graph, text}); },
              {{"package r context Node inv: true endpackage", "1:9: unknown package 'r'"},
               {"context Nod inv: true", "1:9: unknown class 'Nod' (did you mean 'Node'?)"},
               {"context Integer inv: true", "'Integer' is a predefined type, which has no invariants"},
               {"import 'gone.ecore'", "1:8: the metamodel 'gone.ecore' is missing"},
               {"import 'gone.ocl'", "1:8: cannot find this file"},
               {"context Node::sise derive: 1", "'Node' declares no feature 'sise' (did you mean 'size'?)"},
               {"context Node::size : String derive: 1", "'size' is of type Integer"},
               {"context Node::f() body: 1", "unknown operation 'f'"},
               {"context Node def: size : Integer = 1", "'Node' already has a feature 'size'"},
               {"context Node def: x = 1", "'x' needs a type"},
               {"package p context Node inv: true", "endpackage"}});
}

TEST_CASE("references in XMI are paths, IDs or keys") {
  Loaded loaded({graph});
  const std::string state = xmi(R"(<p:Node key="k" next="/1 //@parts.1 x #//@parts[name='a%20b']">
      <parts name="a b"><tags>t &amp; u</tags><tags><![CDATA[<v>]]></tags></parts><parts xsi:type="p:Leaf" tags="w x"/></p:Node>
    <p:Node><next href="#k"/></p:Node><p:Node xmi:id="x"><xmi:Extension><any/></xmi:Extension></p:Node>)");
  CHECK(loaded.valueIn(state, "node1.next") == "OrderedSet{node3,leaf1,x,node2}");
  CHECK(loaded.valueIn(state, "node1.previous") == "OrderedSet{node3}");
  CHECK(loaded.valueIn(state, "node1.parts.tags") == "Sequence{'t & u','<v>','w','x'}");
  CHECK(loaded.valueIn(state, "leaf1.whole") == "node1");
}

TEST_CASE("both ends of a reference keep their order, also where no one order of links gives both") {
  Loaded loaded({graph});
  const auto state = [](std::string_view order) {
    return xmi(fmt::format(
        R"(<p:Node next="/2 /3"/><p:Node next="/3 /2"/><p:Node previous="/1 /0"/><p:Node previous="{}"/>)", order));
  };
  CHECK(loaded.valueIn(state("/1 /0"), "Sequence{node1.next, node2.next, node3.previous, node4.previous}") ==
        "Sequence{OrderedSet{node3,node4},OrderedSet{node4,node3},OrderedSet{node2,node1},OrderedSet{node2,node1}}");
  CHECK(loaded.valueIn(state("/0 /1"), "Sequence{node1.next, node2.next, node3.previous, node4.previous}") ==
        "Sequence{OrderedSet{node3,node4},OrderedSet{node4,node3},OrderedSet{node2,node1},OrderedSet{node1,node2}}");
}

TEST_CASE("XML may be in the encoding that it declares") {
  using namespace std::string_literals;
  Loaded loaded({graph});
  const std::string plain = R"(<Node xmlns="urn:p" name="X"/>)";
  const std::string latin =
      R"(<?xml version="1.0" encoding="ISO-8859-1"?>)" + std::string(plain).replace(plain.find('X'), 1, "\xFC");
  std::string wide = "\xFF\xFE";
  for (const char letter : plain) wide += letter == 'X' ? "\xFC\0"s : std::string{letter, '\0'};
  const std::string marked = "\xEF\xBB\xBF\r\n" + std::string(plain).replace(plain.find('X'), 1, "ü");
  for (const std::string& text : {latin, wide, marked}) CHECK(loaded.valueIn(text, "node1.name") == "'ü'");
}

TEST_CASE("faulty XMI is refused with its place") {
  const Scratch scratch(Files{{"secret.txt", "secret"}});
  Loaded loaded({graph});
  checkFaults(
      [&](const std::string& text) { loaded.state(loaded.read, text); },
      {{xmi(R"(<p:Node next="/0 //@parts.0"/>)"), "2:18: the reference '//@parts.0' leads to no object"},
       {xmi(R"(<p:Node next="nobody"/>)"), "the reference 'nobody' leads to no object"},
       {xmi(R"(<p:Node><next href="gone.xmi#/"/></p:Node>)"), "cannot find the XMI file 'gone.xmi'"},
       {xmi(R"(<p:Node><next href="secret.txt#/"/></p:Node>)"), "cannot find the XMI file 'secret.txt'"},
       {xmi(R"(<p:Node next="/1"/><p:Other/>)"), "'next' links objects of Node, not of Other"},
       {xmi(R"(<p:Node next="/0 /0"/>)"), "'next' refers to this object twice"},
       {xmi(R"(<p:Node><parts xsi:type="p:Other"/></p:Node>)"), "'parts' takes objects of Node, not of Other"},
       {xmi(R"(<p:Node><next/></p:Node>)"), "'next' is no containment"},
       {xmi(R"(<p:Node size="200"/>)"), "2:15: 'size' takes a number from -128 to 127, not '200'"},
       {xmi(R"(<p:Node size="1.5"/>)"), "'size' takes a whole number"},
       {xmi(R"(<p:Node tags="a a"/>)"), "'tags' is unique, but has 'a' twice"},
       {xmi(R"(<p:Node name="a"><name>b</name></p:Node>)"), "'name' takes only one value"},
       {xmi(R"(<p:Node nme="a"/>)"), "2:9: 'Node' has no attribute or reference 'nme' (did you mean 'name'?)"},
       {xmi(R"(<p:Node xmi:id="a"/><p:Node xmi:id="a"/>)"), "another object has the xmi:id 'a'"},
       {xmi("<p:Nod/>"), "'urn:p' has no class 'Nod'"},
       {xmi("<p:Shape/>"), "'Shape' is abstract"},
       {xmi("<q:A/>"), "2:2: the metamodel 'urn:q' is missing"},
       {xmi("<r:A/>"), "the prefix 'r' is not declared"},
       {xmi("<p:Node>\n</p:Leaf>"), "3:3: malformed XML: this does not close the element that is open"},
       {xmi(R"(<p:Node name="a" name="b"/>)"), "2:18: malformed XML: 'name' is given twice"},
       {xmi(R"(<p:Node name="a & b"/>)"), "2:17: malformed XML: a bare '&'"},
       {xmi(R"(<p:Node name="&#0;"/>)"), "'&#0;' is no character of XML"},
       {xmi("") + "<more/>", "a second root element"},
       {"<Node>", "malformed XML: the file ends too early"},
       {R"(<!DOCTYPE a [<!ENTITY e SYSTEM "secret.txt">]>)" + xmi(R"(<p:Node name="&e;"/>)"),
        "2:15: unknown entity '&e;'"},
       {xmi("<p:Node>" + repeated("<parts>", limits::nesting) + repeated("</parts>", limits::nesting) + "</p:Node>"),
        "1000"}});
}

}  // namespace
}  // namespace specimen::ecore
