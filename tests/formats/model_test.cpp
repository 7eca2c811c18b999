#include "faults.hpp"

namespace specimen {
namespace {

std::string invariantNames(const Model& model) {
  std::string names;
  for (const InvariantId id : model.invariants.ids()) names += model.nameOf(id) + " ";
  return names;
}

TEST_CASE("a hierarchy is filled in, whatever the order of declaration") {
  Inputs inputs;
  const Model model = inputs.model(R"(@Doc(text = "a diamond") model M
    class D < B, C attributes d : Integer end
    class B < A attributes b : Integer end
    class C < A end
    abstract class A attributes a : Integer end)");
  const Class& bottom = model.classes[ClassId{0}];
  const Class& top = model.classes[ClassId{3}];
  CHECK(bottom.ancestors == std::vector<ClassId>{{0}, {1}, {2}, {3}});
  CHECK(top.descendants == bottom.ancestors);
  CHECK(top.isAbstract);
  CHECK(textOf(top.span) == "A");
  std::string attributes;
  for (const AttributeId id : bottom.attributes) attributes += model.attributes[id].name;
  CHECK(attributes == "abd");
}

TEST_CASE("ends know what they subset and redefine") {
  Inputs inputs;
  const Model model = inputs.model(R"(model M
    class Zoo end  class Aviary < Zoo end  class Animal end  class Bird < Animal attributes span : Real end
    composition Keeps between Zoo[1] Animal[0..2, 5..*] ordered end
    composition Houses between Aviary[1] redefines zoo  Bird[*] redefines animal end
    association Shows between Animal[*] role star subsets animal  Zoo[0..1] role stage end
    associationclass Visit between Zoo[*] role host  Bird[*] role guest end
    associationclass Stay < Visit end
    constraints context Aviary inv: animal.span->sum() < 9
    context Stay inv: guest.span > 0)");
  const End& animal = model.ends[EndId{1}];
  CHECK(model.nameOf(EndId{1}) == "Keeps::animal");
  CHECK(toString(animal.multiplicity) == "0..2,5..*");
  CHECK(animal.ordered);
  CHECK(animal.redefinedBy == std::vector<EndId>{{3}});
  CHECK(animal.subsettedBy == std::vector<EndId>{{4}});
  CHECK(model.associations[animal.association].kind == AssociationKind::Composition);
  CHECK(model.classes[*model.findClass("Stay")].association == model.findAssociation("Visit"));
}

TEST_CASE("unnamed invariants are numbered as in USE, through further files") {
  Inputs inputs;
  const SourceFile& file = inputs.sources.add("m.use", R"(model M
    constraints context A inv: true inv Named: true
    class A constraints inv: true end)");
  const std::vector<const SourceFile*> further{
      &inputs.sources.add("a.ocl", "context a, b : A inv: a = b"),
      &inputs.sources.add("b.ocl", "constraints context A existential inv: true")};
  const Model model = readModel(file, further);
  CHECK(invariantNames(model) == "A::inv1 A::inv2 A::Named A::inv3 A::inv4 ");
  CHECK(model.invariants[InvariantId{3}].variableCount == 2);
  CHECK(model.invariants[InvariantId{4}].existential);
}

TEST_CASE("contracts and state machines are read") {
  Inputs inputs;
  const Model model = inputs.model(R"(model M
    signal Knock attributes times : Integer end
    class Door attributes uses : Integer
    operations open(by : Integer) : Integer begin self.uses := self.uses + by; result := self.uses end
      pre: by > 0
    statemachines psm Life
      states start : initial  shut [uses >= 0]  ajar
      transitions start -> shut { create }  shut -> ajar { [by < 9] open() [uses > uses@pre] }
    end end
    constraints context Door::open(by : Integer) : Integer
      post Counts: result = uses@pre + by and oclInState(ajar) and not self.oclIsNew())");
  const Operation& open = model.operations[OperationId{0}];
  CHECK(open.preconditions.at(0).name == "pre1");
  CHECK(open.postconditions.at(0).body.freeVariables == std::vector<Slot>{0, 1, 2});
  const StateMachine& life = model.classes[open.owner].stateMachines.at(0);
  CHECK(life.states.at(0).isInitial);
  CHECK(life.transitions.at(1).trigger == OperationId{0});
  CHECK(textOf(life.transitions.at(1).guard->span) == "by < 9");
}

TEST_CASE("ordinary variants of a file read alike") {
  for (const char* text :
       {"model M\nclass Café\nattributes\n  größe : Integer\nconstraints inv Groß: größe > 0\nend\n",
        "\xEF\xBB\xBFmodel M\r\nclass Café\r\nattributes\tgröße:Integer;\r\nconstraints inv Groß:größe>0 end",
        "-- gr\xF6\xDF\nmodel M /* \xE9 */ class Café constraints inv Groß: größe > 0 // x\n"
        "attributes größe : Integer end --"}) {
    Inputs inputs;
    CHECK(invariantNames(inputs.model(text)) == "Café::Groß ");
  }
}

TEST_CASE("a faulty model gets one error for each fault") {
  Inputs inputs;
  checkFaults([&](const std::string& text) { inputs.model(text); },
              {{"", "expected 'model'"}, {"class A end", "1:1: expected 'model' and the model's name, found 'class'"}});
  const std::string ab = "class A end class B end ";
  checkFaults(
      [&](const std::string& text) { inputs.model("model M\n" + text); },
      {
          {"class A attributes x : Integer\nclass B end", "3:1: expected 'end' to close the 'class' at 2:1"},
          {"class A attributes x Integer end", "expected ':' and a type, found 'Integer'"},
          {"class A end context A inv: true and\ncontext A inv: true", "3:1: expected an expression"},
          {"class A end enum A { a }", "already has a type or an association named 'A'"},
          {"enum E { a, a }", "'a' is declared twice"},
          {"class A < B end class B < A end", "would inherit from itself"},
          {"class A < Z constraints inv: inherited > 0 end", "unknown class 'Z'"},
          {"class A attributes x : Intger constraints inv: x > self.x end", "(did you mean 'Integer'?)"},
          {"class A attributes x : Real end class B < A attributes x : Real end", "'A' already has an attribute 'x'"},
          {"class A attributes x : Real end class B attributes x : Real end class C < A, B end",
           "two attributes named 'x'"},
          {"class A operations f() f(x : Real) end", "already has an operation 'f'"},
          {"class A operations f() : Integer end class B < A operations f() : Real end", "do not fit those of 'A::f'"},
          {"class A operations f() = 1 end", "a query needs a result type"},
          {"class A operations f() : Integer = 0.5 end", "the result of 'f' must be of type Integer, not Real"},
          {"class A operations f() begin x := 1 end end", "'x' is not declared"},
          {"class A operations f() begin end constraints inv: f() end", "may change the state"},
          {"class A operations f(x : Real) end context A::f(y : Real) pre: true", "this signature differs"},
          {"class A attributes x : Real operations f() pre: x@pre > 0 end", "only in a postcondition"},
          {"class A end context A inv: 1", "an invariant must be of type Boolean, not Integer"},
          {"class A end context A inv I: true inv I: true", "already has a constraint named 'I'"},
          {"dataType D end class A < D end", "another kind of classifier"},
          {ab + "association R between A[1] Z[1] end context A inv: z.isDefined()", "unknown class 'Z'"},
          {ab + "association R between A[1] end", "at least two ends"},
          {ab + "association R between A[2..1] B[1] end", "the lower bound is above the upper bound"},
          {ab + "association R between A[1] A[1] end", "two ends of 'R' have the role 'a'"},
          {ab + "association R between A[1] B[1] end association S between A[1] role x B[1] end",
           "'A' already has a role 'b'"},
          {ab + "association R between A[1] B[*] derived = self end", "must be of type Set(B), not A"},
          {ab + "association R between A[1] B[1] end association S between A[1] role x B[*] role y subsets b end",
           "allows fewer"},
          {ab + "association R between A[1] B[1] subsets y end association S between A[1] role x B[1] role y subsets b "
                "end",
           "already depends on this one"},
          {"class A statemachines psm P states s transitions s -> t end end", "unknown state 't'"},
          {"class A operations f() " + repeated("begin ", 100'000), "nested more than"},
      });
}

TEST_CASE("all type errors come in one run, in the order of the file") {
  Inputs inputs;
  CHECK(faultsOf([&] {
          inputs.model("model M\ncontext A inv: qqq and www\nclass A attributes x : Zzz\ny : Real init = 'a' end");
        }) ==
        "2:16: unknown name 'qqq'\n2:24: unknown name 'www'\n3:24: unknown type 'Zzz'\n"
        "4:17: the value of 'y' must be of type Real, not String");
}

TEST_CASE("terms are separated by rules, names or blank lines") {
  Inputs inputs;
  const Model model = inputs.model("model M class A attributes x : Integer end");
  const auto read = [&](const std::string& text) {
    std::string summary;
    for (const Term& term : inputs.terms(model, text))
      summary += term.name + "=" + std::string(textOf(term.expr.span)) + ";";
    return summary;
  };
  CHECK(read("[a]\n1\n~~~\n[b c] 2\r\n~~~\r\n") == "a=1;b c=2;");
  CHECK(read("[a] A.allInstances.x\n[b] 1 -- [c]\n  + 2") == "a=A.allInstances.x;b=1 -- [c]\n  + 2;");
  CHECK(read("A.allInstances->size\n\n(1)\n \n-2\n~~~\n3") == "term1=A.allInstances->size;term2=1;term3=-2;term4=3;");
  CHECK(read("true and\n\nfalse\n\nor (1\n\n- 2 > 0)") == "term1=true and\n\nfalse\n\nor (1\n\n- 2 > 0);");
  CHECK(read("[a] 1\n\n- 2") == "a=1\n\n- 2;");
  checkFaults(read, {{"-- nothing\n", "this file has no terms"},
                     {"[a] 1\n[a] 2", "2:2: there is already a term named 'a'"},
                     {"[a]\n~~~\n[b] 1", "2:1: expected an expression"},
                     {"true\nfalse", "2:1: expected an operator or"},
                     {"[a] A.allInstances()", "holds objects"},
                     {"[a] Set{1, A.allInstances()->any(true)}", "holds objects"}});
}

}  // namespace
}  // namespace specimen
