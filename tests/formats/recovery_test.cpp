#include <doctest/doctest.h>

#include "base/limits.hpp"
#include "faults.hpp"
#include "formats/model_files.hpp"
#include "formats/soil/read_script.hpp"

namespace specimen {
namespace {

using Lines = std::vector<std::uint32_t>;

const std::string people = "model People\nclass Person\nattributes\n  age : Integer\nend\n";

struct Editor : Inputs {
  Reading<Model> open(const std::string& name, const std::string& text, const SourceFile* first = nullptr) {
    std::vector<const SourceFile*> files{&sources.add(name, text)};
    if (first != nullptr) files.insert(files.begin(), first);
    return tryReadModelFiles(files, sources, warnings);
  }
};

template <class T>
void checkLines(const Reading<T>& reading, const Lines& expected) {
  Lines lines;
  for (const Diagnostic& error : reading.errors()) lines.push_back(positionOf(error.span).line);
  INFO(summaryOf(reading.errors()));
  CHECK(lines == expected);
}

std::string invariantsOf(const Model& model) {
  std::string names;
  for (const Invariant& invariant : model.invariants) names += invariant.isImplied() ? "" : invariant.name + " ";
  return names;
}

}  // namespace

TEST_CASE("five syntax errors and a type error are six errors, and the rest of the model is typed") {
  Editor editor;
  Reading<Model> reading = editor.open("shop.use", R"(model Shop
enum Kind { small large }
class Person
attributes
  name : String
  age Integer
end
clas Order
attributes
  total : Real
end
association Places between
  Person[1 role buyer
  Order[*] role orders
end
constraints
context Person
  inv usesWhatWasSkipped: age > 0 and orders->forAll(o : Order | o.total > 0) and Kind::small <> null
  inv unfinished: name.size() > * 2 2
  inv mistyped: self.nme = ''
  inv sound: name <> ''
)");
  checkLines(reading, {2, 6, 8, 13, 19, 20});
  CHECK(reading.errors().back().hint == "did you mean 'name'?");
  CHECK(reading.partial().attributes.size() == 1);
  CHECK(invariantsOf(reading.partial()) == "sound ");
  CHECK_THROWS_AS(std::move(reading).sound(), InputError);
}

TEST_CASE("unfinished text spoils only itself") {
  for (const std::string unfinished :
       {"self.", "self.age->", "self.age > (1", "'open = ''", "Set{1, ", "age = 1 and", "if age > 1 then", "let x ="}) {
    Editor editor;
    const Reading<Model> reading = editor.open("a.use", people + "constraints\ncontext Person\n  inv a: " + unfinished +
                                                            "\n  inv b: 'x' <> ''\n  inv c: true");
    INFO(unfinished, " gave ", summaryOf(reading.errors()));
    CHECK(reading.errors().size() == 1);
    CHECK(invariantsOf(reading.partial()) == "b c ");
  }
}

TEST_CASE("a member that runs on into the next line is blamed on its own") {
  Editor editor;
  const Reading<Model> reading = editor.open("a.use", R"(model M
class A
attributes
  x :
  y : Integer
  z : Integer derive: self.
operations
  f() : String = 'open
  g() : Integer = self.
  h() : Boolean = 'a' = 'b'
end)");
  checkLines(reading, {4, 6, 8, 9});
  CHECK(reading.partial().attributes.begin()->name == "y");
  CHECK(reading.partial().operations.begin()->name == "h");
}

TEST_CASE("a missing 'end' loses nothing, and the 'end' of a statement closes no class") {
  Editor editor;
  const Reading<Model> reading = editor.open("a.use", R"(model M
class A
attributes
  x : Integer
class B < A
operations
  f()
    begin
      if x > then
        self.x := 1
      end
    end
    pre: x +* +
  g() : Integer = x
end)");
  checkLines(reading, {5, 9, 13});
  CHECK(reading.partial().classes.size() == 2);
  CHECK(reading.partial().operations.begin()->name == "g");
}

TEST_CASE("constraints after a misspelt 'context' are not checked for the class before") {
  Editor editor;
  const SourceFile& model = editor.sources.add("a.use", people + "class Car attributes wheels : Integer end");
  const auto reading = editor.open("more.ocl", R"(context Person
  inv a: age > 0
contxt Car
  inv b: wheels > 0
  inv c: wheels > )) 1
context Car
  inv d: wheels < 9)",
                                   &model);
  checkLines(reading, {3, 5});
  CHECK(invariantsOf(reading.partial()) == "a d ");
}

TEST_CASE("sound text beside an error is sound, however it is laid out") {
  Editor editor;
  const auto reading = editor.open("a.use", R"(model M
@Note(a="b") class A attributes constraints_ : Integer; @Note() y : Integer
operations f() : Integer = 1; g() : Integer =
f()
h() begin
if true then
self.y := 1
end
end pre: true; @Note() i()
end;
associationclass L between A[1] role a; A[*] role b
attributes z : Integer aggregation end
constraints context A; context A::h() post: true
?)");
  checkLines(reading, {14});
  CHECK(reading.partial().operations.size() == 4);
}

TEST_CASE("a model on one line is resumed at its keywords") {
  Editor editor;
  checkLines(editor.open("a.use", "model M class A < end enum E { } class B constraints inv: 1 + inv: ) end"),
             {1, 1, 1, 1});
}

TEST_CASE("a net recovers at its declarations, arcs and conditions") {
  Editor editor;
  checkLines(editor.open("a.net", R"(net N
token Job
attributes
  size Integer
end
place waiting Job
place done : Job
transition finish
  in j waiting
  out j to done
  pre: j.size > )
end
transition drop
  in j from done
  pre: j.sise > 0
end
constraints
  inv: waiting->size() < 3
)"),
             {4, 6, 9, 11, 15});
}

TEST_CASE("Complete OCL recovers at its contexts and constraints") {
  Editor editor;
  const SourceFile& ecore = editor.sources.load(projectPath("models/museum/museum.ecore"));
  const auto reading = editor.open("a.ocl", R"(package museum
context Artist
def: works : Set(Work = Set{}
inv usesIt: works->notEmpty()
inv mistyped: self.wroks->notEmpty()
inv sound: true
context Work::
inv lost: 1 +* /
context Drawing
inv unfinished: self.
endpackage)",
                                   &ecore);
  checkLines(reading, {3, 5, 7, 9, 10});
  CHECK(invariantsOf(reading.partial()).ends_with("sound "));
}

TEST_CASE("terms and bounds recover at the next term and key") {
  Editor editor;
  const Model model = editor.model(people);
  const auto terms = tryReadTerms(model, editor.sources.add("a.ct", R"([a] Person.allInstances()->size( > 1
[b] Person.allInstances()->size()
[c] 1 + * * 2 2

[d] Persn.allInstances()->size()
[e] true true)"));
  checkLines(terms, {1, 3, 5, 6});
  CHECK(terms.partial().front().name == "b");

  const SourceFile& keys =
      editor.sources.add("a.properties", "[first\n= 1\nPerson_min = 2\n= 3\nPerson_age = Set{1\nInteger_max = x");
  const auto bounds = tryReadBounds(model, keys, {}, editor.warnings);
  checkLines(bounds, {1, 2, 4, 5, 6});
  CHECK(bounds.partial().classes.begin()->count.min.value == 2);
}

TEST_CASE("a script is checked past a syntax error, but not run") {
  Editor editor;
  const Model model = editor.model(people);
  const auto reading = tryReadScript(model, editor.sources.add("a.soil", R"(!create ada : Person
!create bob Person
!bob.age := 1
!create cy : Person
!cy.age := 'old'
!ada.age := (2
!destroy ada
!while true do end)"),
                                     editor.sources, {}, editor.warnings);
  checkLines(reading, {2, 5, 6});
  CHECK(reading.partial().objects.size() == 1);
  CHECK(reading.partial().objects.find("ada"));
}

TEST_CASE("every beginning of a file can be read, and a file full of errors is left at the limit") {
  Editor editor;
  for (const std::string name : {"library/library.use", "load-balancer/balancer.net"}) {
    const std::string text = editor.sources.load(projectPath("models/" + name)).text;
    for (std::size_t length = 0; length < text.size(); length += 7) {
      const Reading<Model> reading = editor.open(name, text.substr(0, length));
      const auto isOfSyntax = [](const Diagnostic& error) { return error.message.starts_with("expected"); };
      INFO(name, " up to ", length, ": ", summaryOf(reading.errors()));
      CHECK(std::ranges::count_if(reading.errors(), isOfSyntax) <= 1);
    }
  }
  const auto full = editor.open("a.use", people + "constraints\ncontext Person\n" + repeated("  inv: (\n", 5'000));
  CHECK(full.errors().size() == limits::errorsSought);
}

}  // namespace specimen
