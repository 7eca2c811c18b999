#pragma once

#include <set>
#include <vector>

#include "eval/violations.hpp"

namespace specimen {

/// Knows what each rule of a model reads, and so which rules a change may have broken, and for which objects.
class Revalidation {
 public:
  /// The model must outlive it.
  explicit Revalidation(const Model& model);

  /// `after` was made from `before` by statements. The time is that of the changes, and of the objects that read them.
  Suspects suspectsAfter(const ObjectModel& before, const ObjectModel& after) const;

 private:
  /// A way from one object to another along a stored link. An empty end stands for the link's own object.
  struct Hop {
    std::optional<EndId> from;
    std::optional<EndId> to;
  };

  /// What a rule may read when it is checked for one object.
  struct Reads {
    ClassId context;
    std::set<AttributeId> attributes;
    std::set<AssociationId> associations;  ///< Stored ones.
    std::set<ClassId> extents;             ///< The classes of which it reads all instances.
    bool states = false;
    bool anything = false;
    bool isLocal = true;  ///< It comes to other objects only by `hops`, at most `depth` of them in a row.
    std::vector<Hop> hops;
    std::size_t depth = 0;
  };

  struct Changes;

  Reads readsOf(ClassId context, std::vector<const Expr*> roots) const;
  Reads readsOf(EndId end) const;
  void note(const Expr& expr, Reads& reads) const;
  void noteLinks(AssociationId association, Reads& reads) const;
  void noteHop(EndId any, Hop hop, Reads& reads) const;
  /// The objects for which the rule may no longer hold.
  Among readersOf(const Reads& reads, const Changes& changes, const ObjectModel& state) const;
  void addReaders(const Reads& reads, const ObjectModel& state, std::set<ObjectId>& objects) const;

  const Model& model_;
  std::map<EndId, Reads> ends_;
  std::map<InvariantId, Reads> invariants_;
  std::map<ClassId, Reads> machines_;
};

}  // namespace specimen
