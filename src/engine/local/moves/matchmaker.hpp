#pragma once

#include <functional>

#include "engine/local/moves/linker.hpp"
#include "model/navigation.hpp"

namespace specimen {

/// Suggests partners for a link. Constraints mostly want one that is related already, such as a service of the hotel
/// that a booking is at, and a random one of many never is. So it walks along paths of the class model, and learns for
/// each end which of them give links that last.
class Matchmaker {
 public:
  using Test = std::function<bool(ObjectId)>;

  Matchmaker(LocalContext& context, const Linker& linker)
      : context_(context), linker_(linker), arms_(context.model.ends.size()) {}

  /// An object of class `cls` that passes the test, and is not linked to `source` yet.
  std::optional<ObjectId> partnerFor(const Route& route, ObjectId source, ClassId cls, const Test& fits = {});
  /// 0 for a partner that has room and makes no odd shape, such as a loop; otherwise more.
  int drawbackOf(const Route& route, ObjectId source, ObjectId target) const;
  /// An object of the class for which some rule is broken, and which may thus be glad of a change.
  std::optional<ObjectId> troubled(ClassId cls);

  /// At the end of a chain, whose links are then in place or taken back.
  void learn();
  /// When other associations have links, or other rules judge them.
  void forget();

 private:
  /// A way to find a candidate, as in a multi-armed bandit.
  struct Arm {
    enum class Kind { Anywhere, Troubled, Path };
    Kind kind = Kind::Path;
    std::vector<Route> path;
    double tries = 0;
    double successes = 0;

    double weight() const;
  };
  struct Suggestion {
    Route route;
    ObjectId source;
    ObjectId target;
    std::size_t arm = 0;
  };

  std::vector<Arm>& armsFor(const Route& route);
  const std::vector<Route>& routesFrom(ClassId cls) const;
  std::size_t chooseArm(const std::vector<Arm>& arms);
  std::optional<ObjectId> pull(const Arm& arm, const Route& route, ObjectId source, ClassId cls);
  bool pointsForward(const Route& route, ObjectId source, ObjectId target) const;

  LocalContext& context_;
  const Linker& linker_;
  Table<EndId, std::vector<Arm>> arms_;                   ///< By the end that is sought.
  mutable std::map<ClassId, std::vector<Route>> routes_;  ///< Of the binary associations that have their links.
  std::vector<Suggestion> suggestions_;
};

}  // namespace specimen
