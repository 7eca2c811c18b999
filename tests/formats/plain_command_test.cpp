#include "formats/soil/plain_command.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "formats/soil/read_script.hpp"
#include "formats/soil/write_script.hpp"
#include "support/inputs.hpp"

namespace specimen {
namespace {

constexpr std::string_view plainModel = R"(model M
  enum Colour { red, green }
  enum Light { green, off }
  abstract class Thing attributes n : Integer init = 7  x : Real  s : String  yes : Boolean  from : OclAny end
  class A < Thing attributes colour : Colour  light : Light  other : Thing  twice : Integer derived = 2 * n end
  class B < Thing end
  association Has between A[*] role owners B[*] role parts end
  association Keyed between A[*] role map qualifier (key : Integer) B[*] role entry end
  association Three between A[*] role first A[*] role second B[*] role third end
  associationclass Bond between A[*] role one B[*] role two end)";

constexpr std::string_view plainPrelude =
    "!create a, a2, Colour, invalid, set : A\n!create b : B\n!new A('hidden')\n!hidden := b\n!insert (a2, b) into Has\n"
    "!new B('gone'); destroy gone\n";

// clang-format off
const std::vector<std::string> plainValueTexts{
    "1", "-1", "- 1", "--1", "007", "1.50", "-0.0", "1.", ".5", "1e3", "1 / 3", "-4/2", "1.5 / 0.5", "1 / 0", "1 / -2",
    "1 // 2", "1 /* 2", "1 - 1", "1 2", "1 / 2 / 3", "123456789012345678901234567890.5", "*", "''", "'é'", "'a -- b'",
    "'it\\'s'", "'a\\\\'", "'a\\n'", "'\\q'", "'a' 'b'", "'open", "'\uFFFD'", "true", "false", "trueish", "null",
    "null(Real)", "Undefined", "invalid", "#red", "#green", "#off", "#blue", "Light::green", "Colour::off",
    "Colour :: red", "A::red", "Colour::red::x", "#", "a", "b", "hidden", "gone", "Colour", "a.n", "aé", "Set{1}", ""};
const std::vector<std::string> plainAttributeNames{"n", "x", "s", "yes", "from", "colour", "light", "other", "twice"};
// clang-format on

std::vector<std::string> commandsToCompare() {
  std::vector<std::string> commands;
  for (const std::string& attribute : plainAttributeNames) {
    for (const std::string& value : plainValueTexts) commands.push_back(fmt::format("a.{} := {}", attribute, value));
  }
  for (const char* object : {"a", "a2", "b", "hidden", "gone", "c", "Colour", "invalid", "set", "end", "9", "é", ""}) {
    for (const char* form : {"{}.n := 1",
                             "set {}.n:=1;",
                             "set{}.n := 1",
                             "{} . n := 1 -- one",
                             "{}.n := 1; a.n := 2",
                             "{}.parts := b",
                             "{}.n = 1",
                             "new A('{}')",
                             "new A ( '{}' ) ;",
                             "new Thing('{}')",
                             "new Colour('{}')",
                             "new Bond('{}')",
                             "new Bond('{}') between (a, b)",
                             "new Bond('c') between ({}, b)",
                             "new A('{}') between (a, b)",
                             "create {} : B",
                             "create {}:B -- new",
                             "create {} := B",
                             "create {}, d : B",
                             "create {} : Bond",
                             "create {} : Bond between (a, b)",
                             "insert ({}, b) into Has",
                             "insert(a,{})into Has;",
                             "insert ({}) into Has",
                             "insert ({}, b) into Keyed",
                             "insert (a, {}, b) into Three",
                             "insert ({}, b) into Bond",
                             "insert ({}, b) intoHas",
                             "insert ({}, b) into A"}) {
      commands.push_back(fmt::format(fmt::runtime(form), object));
    }
  }
  return commands;
}

std::string placeOf(Span span) {
  return fmt::format(" @{}-{}\n", span.begin, span.end);
}

/// All that a reading gives.
std::string outcomeOf(const Model& model, const std::string& script) {
  Inputs inputs;
  const auto reading = tryReadScript(model, inputs.sources.add("s.soil", script), inputs.sources, {}, inputs.warnings);
  const ObjectModel& objects = reading.partial().objects;
  std::string text = soilScript(objects);
  for (const ObjectId id : objects.objects()) {
    text += placeOf(objects[id].origin);
    for (const Field& field : objects[id].fields) text += (field.isSet ? "set" : "") + placeOf(field.origin);
  }
  for (const AssociationId id : model.associations.ids())
    objects.forEachLink(id, [&](const Link& link) { text += placeOf(link.origin); });
  for (const std::vector<Diagnostic>& found : {reading.errors(), inputs.warnings}) {
    for (const Diagnostic& each : found) text += each.message + each.hint + placeOf(each.span);
  }
  return text;
}

TEST_CASE("a plain command does what it does through the parser, with the same places and messages") {
  for (const Dialect dialect : {Dialect::Use, Dialect::Omg}) {
    Inputs inputs;
    const Model model = inputs.model(plainModel, dialect);
    std::string prelude(plainPrelude);
    if (dialect == Dialect::Omg) prelude.replace(prelude.find("invalid"), 7, "_'invalid'");
    REQUIRE(inputs.state(model, prelude).objects.size() == 7);
    for (const std::string& command : commandsToCompare()) {
      CAPTURE(command);
      // Only the parser knows "!!". The lines after the command show what it has left behind.
      const auto script = [&](const char* mark) { return prelude + mark + command + "\n?gone.n\n!c.n := 3\n"; };
      CHECK(outcomeOf(model, script("! ")) == outcomeOf(model, script("!!")));
    }
  }
}

TEST_CASE("the lines of a written script need no parser") {
  Inputs inputs;
  const Model model = inputs.model(plainModel);
  const ObjectModel objects = inputs
                                  .state(model, R"(!create a : A; create b : B; create c : Bond between (a, b)
    !a.x := -1 / 3; b.x := 2.25; a.s := 'it\'s'; a.yes := true; a.colour := #red; a.other := b
    !insert (a, b) into Has; insert (a, a, b) into Three)")
                                  .objects;
  const SourceFile& script = inputs.sources.add("s.soil", soilScript(objects));
  const Names names(model);
  Errors errors;
  const Scope scope{.model = model, .names = names, .errors = errors, .objects = &objects};
  PlainValues values;
  for (std::size_t line = 0; line + 1 < script.lineStarts.size(); ++line) {
    const Span span{&script, script.lineStarts[line], script.lineStarts[line + 1] - 1};
    CHECK_MESSAGE(plainCommand(span, scope, values).has_value(), std::string(textOf(span)));
  }
}

TEST_CASE("a plain value in JSON is what it is through the parser") {
  for (const Dialect dialect : {Dialect::Use, Dialect::Omg}) {
    Inputs inputs;
    const Model model = inputs.model(plainModel, dialect);
    const auto outcome = [&](const std::string& attribute, const std::string& value) -> std::string {
      std::string escaped;
      for (const char byte : value) escaped.append(byte == '\\' ? 2 : 1, byte);
      const std::string json = fmt::format(R"({{"format": "specimen-object-model", "objects": [{{"name": "a",
        "class": "A", "attributes": {{"{}": "{}"}}}}, {{"name": "b", "class": "B"}}]}})",
                                           attribute, escaped);
      try {
        return soilScript(inputs.state(model, json).objects);
      } catch (const InputError&) {
        return "refused";
      }
    };
    CHECK(outcome("n", "1") != "refused");
    for (const std::string& attribute : plainAttributeNames) {
      for (const std::string& value : plainValueTexts) {
        CAPTURE(attribute);
        CAPTURE(value);
        CHECK(outcome(attribute, value) == outcome(attribute, "/**/" + value));
      }
    }
  }
}

}  // namespace
}  // namespace specimen
