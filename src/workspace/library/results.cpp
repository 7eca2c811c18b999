#include "workspace/library/results.hpp"

#include "base/overloaded.hpp"
#include "base/vectors.hpp"
#include "formats/soil/write_script.hpp"
#include "report/analysis.hpp"
#include "report/wording/words.hpp"

namespace specimen {
namespace {

results::Place publicPlace(Span span) {
  if (!span) return {};
  const Position begin = positionOf(span);
  const Position end = positionOf({span.file, span.end, span.end});
  return {span.file->name, begin.line, begin.column, end.line, end.column};
}

results::Value publicValue(const Value& value) {
  using Kind = results::Value::Kind;
  if (const Numeric* numeric = value.asNumeric())
    return {numeric->isReal ? Kind::Real : Kind::Integer, numeric->number.toString()};
  if (const std::string* text = value.asString()) return {Kind::String, *text};
  if (const EnumLiteral* literal = value.asEnum()) return {Kind::Literal, literal->type->literals[literal->index]};
  if (const Identity* object = value.asObject()) return {Kind::Object, object->name};
  if (const Collection* collection = value.asCollection())
    return {Kind::Collection, std::string(nameOf(collection->kind)), mapped(collection->elements, publicValue)};
  if (const Tuple* tuple = value.asTuple())
    return {Kind::Tuple, tuple->dataTypeName, mapped(tuple->parts, publicValue), tuple->names};
  if (value.isUndefined()) return {value.isNull() ? Kind::Null : Kind::Invalid};
  return {value.asBoolean() != nullptr ? Kind::Boolean : Kind::Unlimited, toString(value)};
}

results::ObjectModel publicObjects(const ObjectModel& objects) {
  const Model& model = objects.model();
  const auto nameIn = [&](ObjectId id) { return objects[id].identity->name; };
  results::ObjectModel copy;
  for (const ObjectId id : objects.objects()) {
    const Class& cls = model.classes[objects[id].identity->cls];
    results::Object& object = copy.objects[nameIn(id)];
    object.className = cls.name;
    for (const AttributeId attribute : cls.attributes) {
      if (!model.attributes[attribute].derivation)
        object.attributes[model.attributes[attribute].name] = publicValue(objects.field(id, attribute).value);
    }
  }
  for (const AssociationId id : model.associations.ids()) {
    const Association& association = model.associations[id];
    for (const Link* link : objects.links(id)) {
      results::Link& added = copy.links.emplace_back();
      added.association = association.name;
      if (link->object) added.object = nameIn(*link->object);
      for (std::size_t end = 0; end < link->ends.size(); ++end) {
        added.ends.push_back({model.ends[association.ends[end]].role, nameIn(link->ends[end]), {}});
        if (!link->qualifiers.empty()) added.ends.back().qualifiers = mapped(link->qualifiers[end], publicValue);
      }
    }
  }
  return copy;
}

results::Violation publicViolation(const Violation& found) {
  return {std::string(nameOf(found.kind)), found.name, publicPlace(found.span), found.objects, found.detail};
}

results::Conflict publicConflict(const Conflict& conflict) {
  const auto publicCause = [](const Cause& cause) {
    return results::Conflict::Cause{std::string(nameOf(cause.kind)), cause.name, publicPlace(cause.span), cause.detail,
                                    mapped(cause.parts, publicPlace)};
  };
  return {mapped(conflict.causes, publicCause), conflict.isMinimal};
}

void publishOutcome(const Outcome& outcome, Result& result) {
  result.exhaustive = outcome.exhaustive;
  result.forAnyNumber = outcome.forAnyNumber;
  result.conflicts = mapped(outcome.conflicts, publicConflict);
}

Example& addExample(const ObjectModel& objects, const ObjectModel* given, const WrittenFiles& files, Result& result) {
  const std::size_t index = result.examples.size();
  Example& example = result.examples.emplace_back();
  example.state = publicObjects(objects);
  if (files.empty()) {
    example.script = soilScript(objects, given);
  } else {
    example.files.assign(files[index].begin(), files[index].end());
  }
  return example;
}

void publishGeneration(const GenerationReport& report, Result& result) {
  const Generation& made = report.result;
  publishOutcome(made.outcome, result);
  if (!made.objects) return;
  if (!report.hasFolder) addExample(*made.objects, nullptr, {}, result);
  for (const std::vector<std::string>& files : report.files)
    result.examples.emplace_back().files.assign(files.begin(), files.end());
  if (!made.violated) return;
  const Model& model = made.objects->model();
  result.violations.push_back(publicViolation({ViolationKind::Invariant, model.nameOf(*made.violated),
                                               model.invariants[*made.violated].span, violatorNames(made)}));
}

void publishClasses(const ClassifyReport& report, Result& result) {
  publishOutcome(report.result.outcome, result);
  result.terms = namesOf(report.terms);
  for (const EquivalenceClass& found : report.result.classes) {
    Example& example = addExample(found.representative, nullptr, report.files, result);
    example.values = toStrings(found.values);
    example.termValues = mapped(found.values, publicValue);
  }
}

void publishAnalysis(const Analysis& analysis, Result& result) {
  const auto add = [&](std::string_view kind, std::string_view name, Span span, const std::optional<Reason>& reason,
                       const std::optional<ObjectModel>& example) -> results::Finding& {
    results::Finding& finding =
        result.findings.emplace_back(results::Finding{std::string(kind), std::string(name), publicPlace(span)});
    if (reason) finding.conflicts.push_back(publicConflict(reason->conflict));
    finding.forAnyNumber = reason && reason->holdsForAnyNumber;
    if (example) finding.examples.push_back(publicObjects(*example));
    return finding;
  };
  result.forAnyNumber = analysis.forAnyNumber;
  for (const Flaw& flaw : analysis.flaws) {
    add(nameOf(flaw.kind), flaw.name, flaw.span, flaw.reason, flaw.example).isFault =
        flaw.kind <= FlawKind::DeadAssociation;
    if (flaw.kind == FlawKind::Contradiction) result.conflicts.push_back(result.findings.back().conflicts.front());
  }
  for (const auto& [property, follows, reason, counterexample] : analysis.implications) {
    if (follows) add(*follows ? "implied" : "not-implied", textOf(property), property, reason, counterexample);
  }
}

void publishValidation(const ValidationReport& report, Result& result) {
  publishOutcome(report.result.sources, result);
  for (const Finding& found : report.result.findings) {
    const SourceCase& shown = report.result.cases[found.cases.front()];
    results::Finding& finding = result.findings.emplace_back(
        results::Finding{std::string(nameOf(found.kind)), shown.name, {}, isFault(found, report.plan)});
    if (!found.conflict.causes.empty()) finding.conflicts.push_back(publicConflict(found.conflict));
    finding.forAnyNumber = found.forAnyNumber;
    finding.examples.push_back(publicObjects(shown.source));
    for (const Difference& difference : found.differences) {
      finding.examples.push_back(publicObjects(difference.one));
      finding.examples.push_back(publicObjects(difference.other));
    }
  }
}

}  // namespace

std::vector<results::Diagnostic> published(const std::vector<Diagnostic>& diagnostics) {
  return mapped(diagnostics, [](const Diagnostic& found) {
    return results::Diagnostic{found.severity == Severity::Error, publicPlace(found.span), found.message, found.hint};
  });
}

void publish(const AnyReport& report, Result& result) {
  std::visit(
      Overloaded{
          [&](const CheckReport& checked) { result.violations = mapped(checked.result.violations, publicViolation); },
          [&](const EvalReport& evaluated) {
            if (evaluated.value) result.value = publicValue(*evaluated.value);
          },
          [&](const FindReport& found) {
            publishOutcome(found.result.outcome, result);
            for (const ObjectModel& objects : found.result.models)
              addExample(objects, found.given, found.files, result);
          },
          [&](const GenerationReport& generated) { publishGeneration(generated, result); },
          [&](const ClassifyReport& classes) { publishClasses(classes, result); },
          [&](const Analysis& analysis) { publishAnalysis(analysis, result); },
          [&](const ValidationReport& validation) { publishValidation(validation, result); }, [](const auto&) {}},
      report);
}

}  // namespace specimen
