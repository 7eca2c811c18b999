#pragma once

#include "engine/local/monitor/monitor.hpp"

namespace specimen {

/// What a move may change, from the least disturbing to the most. Each includes those before it.
enum class Freedom {
  Newest,   ///< The attribute or association that was filled in last, on which little depends yet.
  Values,   ///< Any attribute.
  Links,    ///< Any link, as long as another takes its place.
  Erasing,  ///< Links may go, which would be the easy way out of most constraints.
  Objects,  ///< Objects may come and go, as far as the census allows.
};

/// What the moves of the present chain have settled, so that a later one does not undo it.
struct Tabu {
  enum class Kind { Value, Range, KeptLink, DroppedLink };

  Kind kind = Kind::Value;
  Cell cell;  ///< Of a link: its first end.
  ObjectId partner;
  Interval range;
};

/// All that the parts of one local search share.
struct LocalContext {
  LocalContext(const Demands& problem, const Census& counts, const Steering& wishes, const SearchOptions& options,
               std::uint64_t seed)
      : demands(problem),
        model(problem.model()),
        census(counts),
        steering(wishes),
        random(seed),
        state(problem),
        rules(problem, counts.start),
        aggregates(state, rules),
        gauge(state, options.control),
        samplers(problem, counts.start, wishes.values, options),
        monitor(state, rules, aggregates, gauge, samplers),
        isDrawn(model.attributes.size()),
        isWired(model.associations.size()) {}

  bool mayChange(AttributeId attribute) const {
    return freedom >= Freedom::Values || std::ranges::count(newestAttributes, attribute) > 0;
  }
  bool mayChange(AssociationId association) const {
    return freedom >= Freedom::Links || newestAssociation == association;
  }

  /// A sampler's scale is finer: at 2 it doubles the range of a number.
  int valueReach() const { return 3 * (reach + crowding); }

  const Demands& demands;
  const Model& model;
  const Census& census;
  const Steering& steering;
  Random random;
  WorkingState state;
  RuleBook rules;
  Aggregates aggregates;
  Gauge gauge;
  Samplers samplers;
  Monitor monitor;

  Table<AttributeId, bool> isDrawn;
  Table<AssociationId, bool> isWired;
  std::vector<AttributeId> newestAttributes;
  std::optional<AssociationId> newestAssociation;

  Freedom freedom = Freedom::Newest;
  int reach = 0;     ///< How far from the usual a move may go.
  int crowding = 0;  ///< How much further it may go for values alone.
  std::vector<Tabu> tabus;
};

}  // namespace specimen
