#pragma once

#include <array>

#include "engine/local/moves/mover.hpp"

namespace specimen {

/// Mends broken instances by *ejection chains*: a move, and further moves for what that has broken, until the whole is
/// an improvement or else is taken back. An instance that resists gains weight, so that in the end it may break others,
/// as in the breakout method.
class Repairer {
 public:
  using Move = std::function<bool()>;

  Repairer(LocalContext& context, Mover& mover, Matchmaker& matchmaker, const Control& control)
      : context_(context), monitor_(context.monitor), mover_(mover), matchmaker_(matchmaker), control_(control) {}

  /// Empties the agenda. False if it gave up.
  bool mendAll(Persistence persistence);
  /// Lessens the instance's penalty for as long as it can without breaking anything, and says whether none is left.
  bool prefer(Instance instance, int mostFailures, Freedom most);
  /// Keeps the move if all that it breaks can be mended.
  bool tryMove(const Move& move, Freedom freedom, int moves);

 private:
  struct Chain {
    std::optional<Instance> target;
    Freedom freedom = Freedom::Newest;
    Freedom most = Freedom::Erasing;  ///< For a move that would otherwise be impossible.
    int moves = 0;
    int reach = 0;
    int crowding = 0;
    bool mayBreak = false;
  };

  /// How the first visits to a rule's instances have fared with one freedom.
  struct Record {
    int chains = 0;
    int successes = 0;
  };

  struct Experience {
    std::array<Record, static_cast<std::size_t>(Freedom::Objects) + 1> byFreedom;
    int crowding = 0;  ///< How far the rule's values must stray from the usual ones to find room.
    int balance = 0;   ///< The visits that failed, less those that did not, since that last changed.
  };

  bool run(const Chain& chain, const Move& first);
  bool moveFor(Instance instance, const Chain& chain);
  bool visit(Instance instance);

  LocalContext& context_;
  Monitor& monitor_;
  Mover& mover_;
  Matchmaker& matchmaker_;
  const Control& control_;
  std::vector<Instance> worsened_;
  Table<RuleId, Experience> experience_;
  std::uint64_t chains_ = 0;
};

}  // namespace specimen
