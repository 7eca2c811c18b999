// Whether no source has two targets. The solver looks for one source with two completions. If their targets differ only
// in names, that renaming is ruled out for all sources at once.

#include <fmt/format.h>

#include <algorithm>

#include "base/budgets.hpp"
#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "engine/optimise/agreement.hpp"
#include "engine/strategies/symmetry.hpp"
#include "engine/verify.hpp"
#include "ground/values/comparison.hpp"
#include "jobs/validate/alignment.hpp"
#include "jobs/validate/exhaustive/exhaustive.hpp"
#include "jobs/validate/guesses.hpp"
#include "jobs/validate/widening.hpp"
#include "model/objects/isomorphism.hpp"

namespace specimen {
namespace {

using Renaming = std::map<ObjectId, ObjectId>;

class TwoCompletions {
 public:
  explicit TwoCompletions(const AllPairs& pairs)
      : pairs_(pairs),
        sides_(pairs.sides()),
        one_(circuit_, pairs.setting()),
        free_(circuit_, pairs.setting()),
        other_(circuit_, pairs.setting(), pairs.withSource(free_.objects().content(), one_.objects().content())),
        solver_(circuit_, pairs.options().seed, pairs.options().control) {
    ModelCopy source(circuit_, pairs.setting(), pairs.sourceAlone(one_.objects().content()));
    for (const auto& [meets, cutOff] : {source.meets(pairs.sourceRules()), one_.meets(pairs.completionRules()),
                                        other_.meets(pairs.completionRules())}) {
      solver_.require(meets);
      cutOff_ = circuit_.either(cutOff_, cutOff);
    }
    solver_.require(circuit_.both(free_.objects().wellFormed(), pairs.isWorthTesting(circuit_, one_.objects())));
    if (!pairs.options().strategies.symmetry) return;
    solver_.require(isSymmetryLeader(circuit_, one_.objects(), pairs.pinnedClasses({})));
    Table<ClassId, bool> pinned = pairs.pinnedClasses({Side::Source});
    const std::vector<ClassId> aligned = classesToAlign(sides_, other_.objects(), pinned);
    solver_.require(isAligned(circuit_, other_.objects(), aligned,
                              [&](ObjectId id, AttributeId attribute) { return one_.objects().field(id, attribute); }));
    solver_.require(isSymmetryLeader(circuit_, other_.objects(), pinned));
  }

  void run(std::optional<ObjectModel>& counterexample) {
    const std::size_t most =
        pairs_.purpose() == Purpose::Decide ? budgets::mostRenamings : budgets::renamingsForExample;
    for (std::size_t renamings = 0; renamings < most;) {
      pairs_.options().control.progress(fmt::format("all sources: {} renamings of the target ruled out", renamings));
      const std::optional<Assignment> solution = pairs_.solvePreferring(solver_, {!cutOff_}, {});
      if (!solution) {
        if (!counterexample) pairs_.requireNothingLeftOut(solver_, cutOff_);
        return;
      }
      const ObjectModel first = one_.objects().decode(*solution);
      const ObjectModel second = other_.objects().decode(*solution);
      const ObjectModel firstTarget = projection(sides_, first, Side::Target);
      const ObjectModel secondTarget = projection(sides_, second, Side::Target);
      if (isomorphic(firstTarget, secondTarget, 0)) {
        solver_.require(!isRenamed(renaming(firstTarget, secondTarget), *solution));
        ++renamings;
        continue;
      }
      const Demands& demands = pairs_.setting().demands;
      for (const ObjectModel* pair : {&first, &second}) verify(demands, demands.all(), *pair, pairs_.options());
      counterexample = projection(sides_, first, Side::Source);
      solver_.require(pairs_.isSmaller(circuit_, one_.objects(), *solution));
    }
    throw LimitReached(fmt::format("targets can be renamed in more than {} ways", most));
  }

 private:
  /// Whether the second target is the first under these names.
  Lit isRenamed(const Renaming& names, const Assignment& solution) {
    const Model& model = one_.objects().model();
    std::vector<Lit> conditions;
    for (const ObjectSlot& slot : one_.objects().space().slots) {
      if (sides_.classes[slot.identity->cls] != Side::Target) continue;
      const ObjectId id = slot.identity->id;
      const ObjectId image = imageOf(names, id);
      conditions.push_back(circuit_.same(one_.objects().exists(id), other_.objects().exists(image)));
      for (const AttributeId attribute : model.classes[slot.identity->cls].attributes) {
        const Sym& left = one_.objects().field(id, attribute);
        const Sym& right = other_.objects().field(image, attribute);
        const Type& type = model.attributes[attribute].type;
        const bool mayHoldObjects = type.is(TypeKind::Any) || holdsObjects(model, type);
        const auto isAsFound = [&](const Sym& field) { return equal(circuit_, field, Sym(decode(field, solution))); };
        const Lit same = mayHoldObjects ? circuit_.all({Lit::of(names.contains(id)), isAsFound(left), isAsFound(right)})
                                        : equal(circuit_, left, right);
        conditions.push_back(circuit_.implies(one_.objects().exists(id), same));
      }
    }
    for (const AssociationId association : model.associations.ids()) {
      if (sides_.associations[association] == Side::Target) addLinks(association, names, conditions);
    }
    return circuit_.all(std::move(conditions));
  }

  /// Named slots need not fill up in order, so those that are empty may have to make room for the renamed ones.
  static ObjectId imageOf(const Renaming& names, ObjectId id) {
    if (names.contains(id)) return names.at(id);
    const auto sourceOf = [&](ObjectId image) {
      return std::ranges::find(names, image, &Renaming::value_type::second);
    };
    for (auto taken = sourceOf(id); taken != names.end(); taken = sourceOf(id)) id = taken->first;
    return id;
  }

  const SymbolicLink* imageOf(const Renaming& names, AssociationId association, Link link) const {
    for (ObjectId& end : link.ends) end = imageOf(names, end);
    if (link.object) link.object = imageOf(names, *link.object);
    for (std::vector<Value>& keys : link.qualifiers) {
      for (Value& key : keys) {
        if (key.asObject() != nullptr)
          key = Value(one_.objects().space().slots[imageOf(names, key.asObject()->id)].identity);
      }
    }
    for (const SymbolicLink* each :
         other_.objects().linksAt(one_.objects().model().associations[association].ends.front(), link.ends.front())) {
      if (each->link->ends == link.ends && each->link->object == link.object && each->link->repeat == link.repeat &&
          each->link->qualifiers == link.qualifiers)
        return each;
    }
    throw InternalError("a renamed link is missing from the space");
  }

  void addLinks(AssociationId association, const Renaming& names, std::vector<Lit>& conditions) {
    const Model& model = one_.objects().model();
    const std::vector<SymbolicLink>& links = one_.objects().links(association);
    const std::vector<EndId> seeingEnds = endsThatSeeOrder(model, association);
    std::vector<const SymbolicLink*> images;
    for (const SymbolicLink& link : links) {
      const SymbolicLink& image = *images.emplace_back(imageOf(names, association, *link.link));
      conditions.push_back(circuit_.same(link.guard, image.guard));
      for (std::size_t earlier = 0; earlier + 1 < images.size() && !seeingEnds.empty(); ++earlier) {
        for (const EndId end : seeingEnds) {
          const std::uint32_t at = model.ends[end].position;
          if (links[earlier].link->ends[at] != link.link->ends[at]) continue;
          conditions.push_back(
              circuit_.implies(circuit_.both(links[earlier].guard, link.guard),
                               circuit_.same(SymbolicModel::isEarlier(circuit_, links[earlier], link, at),
                                             SymbolicModel::isEarlier(circuit_, *images[earlier], image, at))));
        }
      }
    }
  }

  const AllPairs& pairs_;
  const Sides& sides_;
  Circuit circuit_{limits::groundingSize};
  ModelCopy one_;
  ModelCopy free_;
  ModelCopy other_;
  Solver solver_;
  Lit cutOff_ = never;
};

}  // namespace

void findAmbiguousSource(const Transformation& transformation, Purpose purpose, Room room, const SearchOptions& options,
                         std::optional<ObjectModel>& counterexample) {
  const Sides& sides = transformation.sides;
  room = room.withSpare();
  for (int rooms = 1;; ++rooms) {
    const AllPairs pairs(transformation, purpose, room, options);
    TwoCompletions(pairs).run(counterexample);
    if (counterexample || purpose == Purpose::FindCounterexample) return;
    const Beyond beyond = lookBeyondGuessedPairs(pairProblem(transformation, room, {}), sides, options);
    if (beyond.exceeded.empty()) return;
    if (beyond.example) {
      ObjectModel source = projection(sides, *beyond.example, Side::Source);
      const std::optional<ObjectModel> small = someCompletion(transformation, source, options);
      if (small &&
          !isomorphic(projection(sides, *small, Side::Target), projection(sides, *beyond.example, Side::Target), 0)) {
        counterexample = std::move(source);
        return;
      }
    }
    if (!beyond.example || !room.growFor(*beyond.example) || rooms == budgets::mostLargerRooms) {
      throw LimitReached(
          fmt::format("no counterexample was found, but a completion may be larger than those tried; {} in a bounds "
                      "file settles it",
                      beyond.exceeded));
    }
    room = room.withSpare();
  }
}

}  // namespace specimen
