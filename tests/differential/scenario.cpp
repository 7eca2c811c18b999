#include "scenario.hpp"

#include <fmt/format.h>

#include <sstream>

#include "jobs/setup.hpp"
#include "ocl_generator.hpp"

namespace specimen {
namespace {

std::vector<std::string> classNamesOf(const ModelSketch& diagram) {
  std::vector<std::string> names;
  names.reserve(diagram.classes.size());
  for (const ModelSketch::Class& cls : diagram.classes) names.push_back(cls.name);
  return names;
}

std::string lifted(const Scenario& scenario, Lift lift) {
  std::string kept;
  std::istringstream lines(scenario.boundsText);
  for (std::string line; std::getline(lines, line);) {
    const std::string key = line.substr(0, line.find(' '));
    const std::string owner = key.substr(0, key.rfind('_'));
    if (owner == "Integer" || owner == "Real" || owner == "String" || key.ends_with("_maxSize") || line.ends_with('}'))
      continue;
    const bool isClassMax = key.ends_with("_max") && scenario.model.findClass(owner);
    kept += (isClassMax && lift == Lift::ValuesAndSizes ? key + " = -1" : line) + "\n";
  }
  return kept;
}

class ScenarioMaker {
 public:
  ScenarioMaker(std::uint32_t seed, Scale scale, Dialect dialect)
      : random_(seed),
        isOmg_(dialect == Dialect::Omg),
        isRoomy_(scale == Scale::Roomy),
        diagram_(randomDiagram(random_, scale)),
        ocl_(random_, classNamesOf(diagram_), isRoomy_, dialect) {}

  Fragment make() && {
    addStoredFeatures();
    // Each definition reads only those before it, so every recursion is one that is meant to end.
    if (random_.oneIn(isRoomy_ ? 1 : 4)) addDerivedAttribute();
    if (random_.oneIn(isRoomy_ ? 1 : 4)) addDerivedEnd();
    if (random_.oneIn(isRoomy_ ? 1 : 3)) addQuery();
    Fragment model = declarationsOf(diagram_);
    model.add("constraints\n");
    for (std::size_t left = isRoomy_ ? 4 : (random_.below(4) + 1) / 2; left > 0; --left) model.add(invariant(left));
    Fragment terms;
    for (std::size_t left = isRoomy_ ? 40 : random_.between(2, 3); left > 0; --left) terms.add(term(left));
    const bool completes = random_.oneIn(3);
    const Fragment state = completes ? givenState() : Fragment{};
    const Fragment freeze = removable(completes && random_.oneIn(2) ? anyClass().name : "");
    return {.parts = {model, diagram_.bounds, terms, state, freeze}};
  }

 private:
  ModelSketch::Class& anyClass() { return diagram_.classes[random_.below(diagram_.classes.size())]; }

  /// The type checker knows which class has which feature, and of what type.
  void addStoredFeatures() {
    Inputs inputs;
    const Model model = inputs.model(textOf(declarationsOf(diagram_)));
    const ScriptState empty = inputs.state(model, "");
    for (const ModelSketch::Class& cls : diagram_.classes) {
      for (const std::string& feature : diagram_.features) {
        const std::string sample = feature.ends_with("`]") ? feature.substr(0, feature.find('`')) + "true]" : feature;
        try {
          const Expr expr = inputs.expression(empty, fmt::format("oclUndefined({}).{}", cls.name, sample));
          ocl_.addFeature({toString(model, expr.type),
                           fmt::format("`{}`{}.{}", cls.name, isOmg_ && random_.oneIn(4) ? "?" : "", feature)});
        } catch (const InputError&) {
          continue;
        }
      }
    }
    for (const std::string& name : diagram_.plainAssociations)
      ocl_.addFeature({"Integer", fmt::format("(let $1 = `A` in {}.allInstances->size())", name)});
  }

  void addDerivedAttribute() {
    ModelSketch::Class& owner = anyClass();
    const std::string type = ocl_.anyType();
    owner.attributes.add(removable(fmt::format("  computed : {} derived = ", type))
                             .add(ocl_.expression(type, 2, {{"self", owner.name}}))
                             .add("\n"));
    ocl_.addFeature({type, fmt::format("`{}`.computed", owner.name)});
  }

  void addDerivedEnd() {
    const std::string from = anyClass().name;
    const std::string to = anyClass().name;
    const std::string_view multiplicity = randomMultiplicity(random_);
    const bool isMany = !multiplicity.ends_with('1');
    const bool isOrdered = isMany && random_.oneIn(3);
    const std::string type = isMany ? fmt::format("{}({})", isOrdered ? "OrderedSet" : "Set", to) : to;
    const bool backIsOrdered = random_.oneIn(3);
    Fragment declaration =
        removable(fmt::format("association D between\n  {}[*] role sources{}\n  {}[{}] role targets{} derived = ", from,
                              backIsOrdered ? " ordered" : "", to, multiplicity, isOrdered ? " ordered" : ""));
    diagram_.associations.add(declaration.add(ocl_.expression(type, 2, {{"self", from}})).add("\nend\n"));
    diagram_.bounds.add("D_min = 0\nD_max = -1\n");
    ocl_.addFeature({type, fmt::format("`{}`.targets", from)});
    ocl_.addFeature(
        {fmt::format("{}({})", backIsOrdered ? "OrderedSet" : "Set", from), fmt::format("`{}`.sources", to)});
  }

  /// It recurses on a counter or on the objects not yet seen, and subclasses may override it.
  void addQuery() {
    const ModelSketch::Class& owner = anyClass();
    const std::string type = ocl_.anyType();
    const bool counts = random_.oneIn(2);
    const std::string parameter = counts ? "Integer" : fmt::format("Set({})", owner.name);
    const OclRule body{type, fmt::format("if {0} then `{1}` else (let $1 = `{2}`.query({3}) in `{1};{1}`) endif",
                                         counts ? "n <= 0" : "n->includes(self) or n->size() > 1", type, owner.name,
                                         counts ? "n - 1" : "n->including(self)")};
    for (ModelSketch::Class& cls : diagram_.classes) {
      if (&cls != &owner && (!diagram_.isKindOf(cls, owner.name) || cls.parents.size() > 1 || random_.oneIn(2)))
        continue;
      cls.operations.add(removable(fmt::format("  query(n : {}) : {} = ", parameter, type))
                             .add(ocl_.expand(body, 1, {{"self", cls.name}, {"n", parameter}}))
                             .add("\n"));
    }
    ocl_.addFeature({type, fmt::format("`{}`.query({})", owner.name, counts ? "`Integer`.min(3)" : "Set{}")});
  }

  Fragment invariant(std::size_t number) {
    const std::string context = anyClass().name;
    const bool hasTwo = random_.oneIn(6);
    const OclGenerator::Variables scope = hasTwo ? OclGenerator::Variables{{"one", context}, {"two", context}}
                                                 : OclGenerator::Variables{{"self", context}};
    Fragment result = removable(fmt::format("context {}{} {}inv rule{}: ", hasTwo ? "one, two : " : "", context,
                                            random_.oneIn(8) ? "existential " : "", number));
    if (random_.oneIn(2)) {
      result.add(ocl_.expand(invariantRules()[random_.below(invariantRules().size())], 0, scope));
    } else {
      result.add(ocl_.expression("Boolean", static_cast<int>(random_.between(1, 3)), scope));
    }
    if (random_.oneIn(8)) {
      const char* use = random_.pick({"negate", "negate", "inactive"});
      diagram_.bounds.add(removable(fmt::format("{}_rule{} = {}\n", context, number, use)));
    }
    return result.add("\n");
  }

  Fragment term(std::size_t number) {
    const std::string type = ocl_.plainType();
    const int depth = static_cast<int>(random_.between(1, 3));
    // One invalid value would hide those of all other objects.
    const OclRule forEachObject{
        "",
        fmt::format(
            "#C.allInstances->collectNested($1 | {})",
            isOmg_ ? fmt::format("let $2 = Sequence{{`{};#C`}} in if $2->oclIsInvalid() then null else $2 endif", type)
                   : fmt::format("`{};#C`", type))};
    return removable(fmt::format("[term{}] ", number))
        .add(random_.oneIn(5) ? ocl_.expression(type, depth, {}) : ocl_.expand(forEachObject, depth, {}))
        .add("\n");
  }

  Fragment givenState() {
    Fragment script;
    std::vector<std::pair<std::string, const ModelSketch::Class*>> objects;
    // Their names sort before, among and after those of new objects.
    for (const char* name : {"zed", "a1", "aa"}) {
      const ModelSketch::Class& cls = anyClass();
      if (cls.isAbstract || cls.isLinkClass || random_.oneIn(4)) continue;
      objects.emplace_back(name, &cls);
      script.add(removable(fmt::format("!new {}('{}')\n", cls.name, name)));
      addGivenValues(name, cls, script);
    }
    for (const ModelSketch::Linkable& association : diagram_.linkable) {
      for (const auto& [from, fromClass] : objects) {
        for (const auto& [to, toClass] : objects) {
          if (!diagram_.isKindOf(*fromClass, association.from) || !diagram_.isKindOf(*toClass, association.to) ||
              !random_.oneIn(3))
            continue;
          const char* form = association.isLinkClass ? "!new {0}('{1}_{3}_{0}') between ({1}{2}, {3})\n"
                                                     : "!insert ({1}{2}, {3}) into {0}\n";
          script.add(removable(fmt::format(fmt::runtime(form), association.name, from, association.key, to)));
        }
      }
    }
    return script;
  }

  void addGivenValues(const std::string& object, const ModelSketch::Class& cls, Fragment& script) {
    for (const ModelSketch::Class& owner : diagram_.classes) {
      for (const ModelSketch::Attribute& attribute : owner.stored) {
        if (!diagram_.isKindOf(cls, owner.name) || random_.oneIn(2)) continue;
        const std::string value =
            attribute.samples.empty() || random_.oneIn(5) ? "null" : random_.pick(attribute.samples);
        script.add(removable(fmt::format("!{}.{} := {}\n", object, attribute.name, value)));
      }
    }
  }

  Dice random_;
  bool isOmg_;
  bool isRoomy_;
  ModelSketch diagram_;
  OclGenerator ocl_;
};

}  // namespace

Fragment randomScenario(std::uint32_t seed, Scale scale, Dialect dialect) {
  return ScenarioMaker(seed, scale, dialect).make();
}

Files filesOf(const Fragment& scenario) {
  const auto text = [&](std::size_t part) { return textOf(scenario.parts[part]); };
  return {text(0), text(1), text(2), text(3), text(4)};
}

std::string listingOf(const Files& files) {
  std::string listing =
      fmt::format("==> model.use <==\n{}\n==> bounds.properties <==\n{}\n", files.model, files.bounds);
  if (!files.terms.empty()) listing += fmt::format("==> terms.ct <==\n{}\n", files.terms);
  if (!files.state.empty()) listing += fmt::format("==> state.soil <==\n{}\n", files.state);
  if (!files.freeze.empty()) listing += fmt::format("--freeze {}\n", files.freeze);
  return listing;
}

Scenario::Scenario(const Files& files, Dialect dialect)
    : boundsText(files.bounds),
      model(inputs.model(files.model, dialect)),
      terms(files.terms.empty() ? std::vector<Term>{} : inputs.terms(model, files.terms)),
      problem(makeProblem(inputs.bounds(model, files.bounds), inputs.state(model, files.state).objects,
                          std::span(&files.freeze, files.freeze.empty() ? 0 : 1))) {}

Unbounded::Unbounded(const Scenario& scenario, Lift lift)
    : problem{&scenario.model, inputs.bounds(scenario.model, lifted(scenario, lift)), scenario.problem.given,
              scenario.problem.frozen} {}

}  // namespace specimen
