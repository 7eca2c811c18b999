#include "jobs/validate/exhaustive/completer.hpp"

#include <algorithm>
#include <limits>

#include "jobs/validate/exhaustive/solved_terms.hpp"
#include "jobs/validate/side_agreement.hpp"

namespace specimen {

Completer::Completer(const AllPairs& pairs, Circuit& ofSource, const SymbolicModel& source, SourceFeatures& features)
    : pairs_(pairs),
      ofSource_(ofSource),
      source_(source),
      features_(features),
      free_(circuit_, pairs.setting()),
      view_(circuit_, pairs.setting(), withAnySlots()),
      solver_(circuit_, pairs.options().seed, pairs.options().control) {
  const auto [meets, cutOff] = view_.meets(pairs.completionRules());
  isRight_ = circuit_.all({free_.objects().wellFormed(), meets, !cutOff});
  solver_.require(isRight_);
  for (const ObjectSlot& slot : objects().space().slots) {
    const ObjectId id = slot.identity->id;
    const ClassId cls = slot.identity->cls;
    for (const AttributeId attribute : objects().model().classes[cls].attributes) {
      for (const Case& each : objects().field(id, attribute).cases()) {
        const auto* open = each.as<TheoryValue>();
        if (open == nullptr || circuit_.terms()[open->term].kind != TermKind::Variable) continue;
        openFields_[circuit_.terms()[open->term].variable] = {id, attribute,
                                                              circuit_.both(objects().exists(id), each.guard)};
      }
    }
  }
}

/// Slots need not fill up in order here, so that each can stand for one source object, whatever becomes of the others.
Content Completer::withAnySlots() {
  Content content = free_.objects().content();
  for (const ObjectId slot : content.exists.ids()) {
    if (!pairs_.isSource(slot)) content.exists[slot] = circuit_.input();
  }
  for (const AssociationId association : content.links.ids()) {
    if (pairs_.sides().associations[association] == Side::Source) continue;
    for (SymbolicLink& link : content.links[association]) link.guard = circuit_.input();
  }
  return content;
}

bool Completer::teach(SkolemFunction& skolemFunction, const ObjectModel& source, const Assignment& solution) {
  auto [needs, soft] = skolemFunction.expect(circuit_, Observation(features_, solution));
  for (const Agreement& each : agreementsOn(Side::Source, pairs_.sides(), circuit_, objects(), source))
    needs.push_back(each.holds);
  std::optional<Assignment> example = pairs_.solvePreferring(solver_, needs, std::move(soft));
  if (!example) return false;
  // Other values could break what the Skolem function needs, and so leave one of its parts without a feature.
  Assignment general = addMeasuresOf(*example);
  if (std::ranges::all_of(needs, [&](Lit need) { return general[need]; })) example = std::move(general);
  skolemFunction.learn(Observation(features_, solution), *example);
  return true;
}

Assignment Completer::addMeasuresOf(const Assignment& example) {
  std::set<std::uint32_t> unknown;
  std::set<std::uint32_t> known;
  for (const auto& [variable, field] : openFields_) {
    if (example[field.isInUse]) (pairs_.isSource(field.slot) ? known : unknown).insert(variable);
  }
  if (unknown.empty() || known.empty()) return example;
  SolvedTerms solved = solveFor(circuit_, isRight_, example, unknown, known);
  for (const auto& [variable, term] : solved.terms) {
    if (!circuit_.terms()[term].isConstant()) addMeasure(openFields_.at(variable).attribute, term);
  }
  return std::move(solved.solution);
}

void Completer::addMeasure(AttributeId attribute, TermId term) {
  // Both circuits began with a free view of one setting, and so number its variables alike.
  const TermId copy =
      TermCopier(circuit_.terms(), ofSource_.terms(), [](const TermNode&, TermCopier&) { return std::nullopt; })(term);
  const Type& type = objects().model().attributes[attribute].type;
  const auto isCopy = [&](const Case& each) {
    return each.as<TheoryValue>() != nullptr && each.as<TheoryValue>()->term == copy;
  };
  if (std::ranges::any_of(features_.measures, [&](const SourceFeatures::Measure& known) {
        return conforms(objects().model(), known.type, type) && std::ranges::any_of(known.value.cases(), isCopy);
      }))
    return;
  std::set<ObjectId> origins;
  Lit applies = always;
  for (const std::uint32_t variable : variablesOf(circuit_.terms(), term)) {
    origins.insert(openFields_.at(variable).slot);
    applies = ofSource_.both(applies, source_.exists(openFields_.at(variable).slot));
  }
  const std::size_t kind = std::numeric_limits<std::size_t>::max() - attribute.index;
  features_.measures.push_back({symOf(ofSource_.terms(), copy), type, {origins.begin(), origins.end()}, applies, kind});
}

}  // namespace specimen
