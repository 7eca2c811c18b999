#include "diagram.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace specimen {
namespace {

constexpr const char* preamble = R"(model Dice
enum Color { red, blue }
)";

constexpr const char* pointType = R"(dataType Point
attributes
  weight : Integer derived = if on then 2 else -1 endif
operations
  Point(on : Boolean, shade : Color)
  isLike(other : Point) : Boolean = on = other.on or shade = other.shade
end
)";

struct AttributeForm {
  std::string type;
  std::string domain;  ///< Empty for the type's.
  std::vector<std::string> samples;
};

const std::vector<AttributeForm> tinyAttributes{
    {"Integer", "0, 1, 2", {"1", "7"}},
    {"Integer", "-2, 3", {"3", "0"}},
    {"Integer", "", {"1", "99"}},
    {"Integer", "", {"0"}},
    {"Real", "", {"0.5", "0.25", "1"}},
    {"Boolean", "", {"true", "false"}},
    {"Color", "", {"Color::red"}},
    {"String", "'a', 'Ab'", {"'a'", "'other'"}},
    {"Set(Integer)", "1, 2", {"Set{1}", "Set{0, 1, 5}"}},
    {"Bag(Integer)", "1, 2", {"Bag{1, 1}"}},
    {"Sequence(Integer)", "0, 1", {"Sequence{1, null}"}},
    {"OrderedSet(Color)", "", {"OrderedSet{Color::blue, Color::red}"}},
    {"Point", "", {"Point(true, Color::red)"}},
    {"A", "", {}},
    {"Set(B)", "", {}},
    {"Sequence(A)", "", {}},
};

const std::vector<AttributeForm> roomyAttributes{
    {"OclAny", "", {"1", "'a'"}},
    {"Tuple(a:Integer,b:Boolean)", "", {"Tuple{a = 1, b = true}"}},
    {"Set(Integer)", "", {"Set{}"}},
    {"Bag(Real)", "", {"Bag{0.5, 3}"}},
    {"Sequence(String)", "'a', '1', 'true'", {"Sequence{'b'}"}},
    {"Sequence(Set(Integer))", "1, 2", {"Sequence{Set{1}}"}},
    {"Set(Sequence(Integer))", "1, 2", {"Set{Sequence{2, 1}}"}},
};

class DiagramMaker {
 public:
  DiagramMaker(Dice& random, Scale scale) : random_(random), isRoomy_(scale == Scale::Roomy) {}

  ModelSketch make() && {
    addClasses();
    for (std::size_t left = isRoomy_ ? 3 : random_.between(1, 2); left > 0; --left) addAssociation();
    for (std::size_t left = isRoomy_ ? 7 : random_.between(0, 2); left > 0; --left) addAttribute();
    // A range of more than 32 values is encoded in bits.
    bound(random_.oneIn(isRoomy_ ? 2 : 3) ? "Integer_min = -14\nInteger_max = 19"
                                          : "Integer_min = -1\nInteger_max = 1");
    bound(random_.oneIn(3) ? "Real_min = -4\nReal_max = 4.25\nReal_step = 0.25"
                           : "Real_min = 0\nReal_max = 1\nReal_step = 0.5");
    bound("String_max = 2");
    if (random_.oneIn(6)) bound("aggregationcyclefreeness = off");
    if (random_.oneIn(6)) bound("forbiddensharing = off");
    return std::move(diagram_);
  }

 private:
  void bound(const std::string& lines) { diagram_.bounds.add(removable(lines + "\n")); }

  void boundCount(const std::string& name, std::size_t max) {
    bound(fmt::format("{0}_min = {1}\n{0}_max = {2}", name, random_.oneIn(5) ? random_.between(1, max) : 0, max));
  }

  void boundLinks(const std::string& name) {
    if (!isRoomy_) return boundCount(name, random_.between(1, 3));
    bound(fmt::format("{0}_min = 0\n{0}_max = -1", name));
  }

  void addClasses() {
    std::vector<ModelSketch::Class>& classes = diagram_.classes = {{"A"}, {"B"}};
    if (random_.oneIn(3)) classes[1].parents = {"A"};
    if (isRoomy_ || random_.oneIn(3)) {
      const bool hasTwo = classes[1].parents.empty() && random_.oneIn(2);
      classes.push_back({.name = "C", .parents = {random_.pick({"A", "B"})}});
      if (hasTwo) classes.back().parents = {"A", "B"};
    }
    classes[0].isAbstract = diagram_.isKindOf(classes.back(), "A") && random_.oneIn(3);
    for (ModelSketch::Class& cls : classes) {
      cls.heading = fmt::format("{}class {}{}{}\n", cls.isAbstract ? "abstract " : "", cls.name,
                                cls.parents.empty() ? "" : " < ", fmt::join(cls.parents, ", "));
      if (!cls.isAbstract) boundCount(cls.name, random_.between(1, random_.oneIn(4) ? 3 : 2));
      for (const char* test : {"oclIsKindOf", "oclIsTypeOf", "oclAsType"})
        diagram_.features.push_back(fmt::format("{}({})", test, cls.name));
    }
  }

  void addAttribute() {
    const AttributeForm& form = random_.pick(isRoomy_ && random_.oneIn(4) ? roomyAttributes : tinyAttributes);
    ModelSketch::Class& owner = diagram_.classes[random_.below(diagram_.classes.size())];
    const std::string name = fmt::format("x{}", ++serial_);
    const std::string key = owner.name + "_" + name;
    owner.attributes.add(removable(fmt::format("  {} : {}\n", name, form.type)));
    owner.stored.push_back({name, form.samples});
    diagram_.features.push_back(name);
    if (!form.domain.empty()) bound(fmt::format("{} = Set{{{}}}", key, form.domain));
    if (random_.oneIn(2)) bound(fmt::format("{}_min = {}", key, random_.pick({"0", "0", "0", "1"})));
    if (random_.oneIn(8)) bound(key + "_max = 1");
    if (!form.type.ends_with(')') || form.type.starts_with("Tuple")) return;
    bound(key + "_maxSize = 2");
    if (random_.oneIn(4)) bound(key + "_minSize = 1");
  }

  std::string end(const std::string& cls, const std::string& role, const std::string& modifiers = "",
                  const char* multiplicity = nullptr) {
    diagram_.features.push_back(role);
    if (multiplicity == nullptr) multiplicity = randomMultiplicity(random_);
    const bool isOrdered = !std::string_view(multiplicity).ends_with('1') && random_.oneIn(4);
    return fmt::format("  {}[{}] role {}{}{}\n", cls, multiplicity, role, isOrdered ? " ordered" : "", modifiers);
  }

  std::string subclassOf(const std::string& ancestor) {
    std::vector<std::string> names;
    for (const ModelSketch::Class& cls : diagram_.classes) {
      if (diagram_.isKindOf(cls, ancestor)) names.push_back(cls.name);
    }
    return random_.pick(names);
  }

  void declare(const char* keyword, const std::string& name, const std::vector<std::string>& ends) {
    diagram_.associations.add(removable(fmt::format("{} {} between\n{}end\n", keyword, name, fmt::join(ends, ""))));
    diagram_.plainAssociations.push_back(name);
  }

  void addAssociation() {
    const std::string number = std::to_string(++serial_);
    const std::string name = "R" + number;
    const std::string near = "p" + number;
    const std::string far = "q" + number;
    const std::string from = random_.pick(diagram_.classes).name;
    const std::string to = random_.pick(diagram_.classes).name;
    const std::size_t form = random_.below(12);
    if (form == 0) return addTernary(name, {end(from, near), end(to, far)});
    if (form <= 2) return addRefinement(name, from, to, form == 1);

    const bool isQualified = random_.oneIn(5);
    const std::vector<std::string> ends{end(from, near, isQualified ? " qualifier (key : Boolean)" : ""), end(to, far)};
    if (isQualified) diagram_.features.push_back(far + "[`Boolean`]");
    diagram_.linkable.push_back({name, from, to, isQualified ? " {true}" : "", form <= 4});
    if (form > 4) {
      declare(random_.pick({"association", "association", "association", "composition", "aggregation"}), name, ends);
      return boundLinks(name);
    }
    const std::string heading = fmt::format("associationclass {} between\n{}", name, fmt::join(ends, ""));
    diagram_.classes.push_back({.name = name, .heading = heading, .isLinkClass = true});
    for (const std::string& way : {"r" + number, fmt::format("r{}[{}]", number, near)})
      diagram_.features.push_back(way);
    boundCount(name, 2);
  }

  void addTernary(const std::string& name, std::vector<std::string> ends) {
    const std::string number = name.substr(1);
    ends.push_back(end(random_.pick(diagram_.classes).name, "s" + number));
    for (const char* way : {"q{0}[p{0}]", "s{0}[q{0}]", "p{0}[s{0}]"})
      diagram_.features.push_back(fmt::format(fmt::runtime(way), number));
    declare("association", name, ends);
    boundLinks(name);
  }

  /// An association, perhaps a union, and one that subsets or redefines it.
  void addRefinement(const std::string& name, const std::string& from, const std::string& to, bool redefines) {
    const std::string number = name.substr(1);
    const char* modifier = !redefines && random_.oneIn(2) ? " union" : "";
    const std::string verb = redefines ? " redefines " : " subsets ";
    std::vector<std::string> general;
    std::vector<std::string> special;
    for (const auto& [cls, role] : {std::pair{from, "p" + number}, std::pair{to, "q" + number}}) {
      const char* multiplicity = randomMultiplicity(random_);
      const char* qualifier = special.empty() && random_.oneIn(4) ? " qualifier (key : Boolean)" : "";
      general.push_back(end(cls, role, modifier, multiplicity));
      special.push_back(end(subclassOf(cls), "s" + role, fmt::format("{}{}{}", verb, role, qualifier),
                            random_.oneIn(3) ? "0..1" : multiplicity));
    }
    declare("association", name, general);
    declare("association", "S" + number, special);
    boundLinks(name);
    boundLinks("S" + number);
  }

  Dice& random_;
  bool isRoomy_;
  ModelSketch diagram_;
  int serial_ = 0;
};

}  // namespace

bool ModelSketch::isKindOf(const Class& cls, const std::string& ancestor) const {
  return cls.name == ancestor || std::ranges::any_of(cls.parents, [&](const std::string& parent) {
           return isKindOf(*std::ranges::find(classes, parent, &Class::name), ancestor);
         });
}

ModelSketch randomDiagram(Dice& random, Scale scale) {
  return DiagramMaker(random, scale).make();
}

const char* randomMultiplicity(Dice& random) {
  return random.pick({"*", "*", "*", "*", "*", "0..1", "0..1", "0..1", "1", "1..*", "0..2", "0,2"});
}

Fragment declarationsOf(const ModelSketch& diagram) {
  Fragment file{preamble};
  file.add(removable(pointType));
  for (const ModelSketch::Class& cls : diagram.classes) {
    Fragment declaration = removable(cls.heading);
    declaration.add(removable("attributes\n").add(cls.attributes)).add(removable("operations\n").add(cls.operations));
    file.add(declaration.add("end\n"));
  }
  return file.add(diagram.associations);
}

}  // namespace specimen
