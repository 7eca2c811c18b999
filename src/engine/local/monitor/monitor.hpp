#pragma once

#include <deque>

#include "engine/local/monitor/aggregates.hpp"
#include "engine/local/monitor/gauge.hpp"
#include "engine/local/monitor/samplers.hpp"

namespace specimen {

/// A rule, for one object. That of a rule without a class has any object.
struct Instance {
  RuleId rule;
  ObjectId object;

  friend bool operator==(const Instance&, const Instance&) = default;
};

/// Knows the *penalty* of each instance of the active rules: how far it is from being met. After a change it evaluates
/// only the instances that have read what changed, and writes the values that definitions give.
class Monitor {
 public:
  struct Mark {
    std::size_t state = 0;
    std::size_t aggregates = 0;
    std::size_t trail = 0;
    std::size_t readers = 0;
    std::size_t raised = 0;
    double cost = 0;
    double total = 0;
  };

  Monitor(WorkingState& state, const RuleBook& rules, Aggregates& aggregates, Gauge& gauge, Samplers& samplers);

  /// Evaluates the rule for all objects, and commits. False if definitions do not come to rest.
  bool activate(RuleId rule);
  bool isActive(RuleId rule) const { return rule < watches_.nextId() && watches_[rule].isActive; }
  /// From now on nobody minds if the rule is broken, and it defines nothing.
  void excuse(RuleId rule) { watches_[rule].isExcused = true; }
  /// Whether it is excused or inverted.
  bool isWaived(Instance instance) const { return watches_[instance.rule].isExcused || isInverted(instance); }
  /// Makes it a fault for the instance to be met, or ends that. It commits.
  void invert(Instance instance, bool isInverted);
  bool isInverted(Instance instance) const { return statusAt(instance).isInverted; }

  /// Takes in the state's changes. False if that needs more than so many evaluations; it must then be rolled back.
  bool propagate(std::size_t evaluations);
  Mark mark() const;
  /// The mark must have been made when all was propagated.
  void rollBack(const Mark& mark);
  /// Makes all changes final, and puts the instances that they have broken first on the agenda.
  void commit();

  double penaltyOf(Instance instance) const { return statusAt(instance).penalty; }
  /// Brings the penalty of an instance of a Pairwise rule up to date. All others are.
  void refresh(Instance instance);
  /// By how much the penalties, each times its weight, have grown since the last commit.
  double cost() const { return cost_; }
  /// The sum of the penalties.
  double total() const { return total_; }
  /// The instances whose penalties have grown since the last commit.
  void listWorsened(std::vector<Instance>& worsened);
  /// How often the search has failed to mend it. Its weight is one more.
  int failuresOf(Instance instance) const { return statusAt(instance).failures; }
  void noteFailure(Instance instance);

  /// The broken instances, and some that are mended.
  const std::deque<Instance>& agenda() const { return agenda_; }
  /// Takes the first broken instance off the agenda.
  std::optional<Instance> nextBroken();
  void putOnAgenda(Instance instance, bool asFirst);

 private:
  struct Status {
    double penalty = 0;
    std::uint32_t reads = 0;  ///< A hash of the other objects' cells that it last read.
    std::uint16_t failures = 0;
    bool isStale : 1 = false;
    bool isOnAgenda : 1 = false;
    bool isInverted : 1 = false;
  };
  struct Watch {
    bool isActive = false;
    bool isExcused = false;
    std::optional<ClassId> cls;
    std::vector<char> appliesTo;  ///< By exact class.
    std::vector<char> readsOwn;   ///< By feature: whether it is in `ownReaders_`.
    Column<Status> statuses;
  };
  /// A node of a cell's list of readers. Those that no longer read it stay, until `relist`.
  struct Reader {
    Instance instance;
    std::uint32_t next = 0;
  };
  struct OldStatus {
    Instance instance;
    double penalty = 0;
    std::uint32_t reads = 0;
  };

  Seat seatOf(Instance instance) const { return watches_[instance.rule].cls ? state_.seatOf(instance.object) : Seat(); }
  Status& statusOf(Instance instance) { return watches_[instance.rule].statuses[seatOf(instance)]; }
  const Status& statusAt(Instance instance) const { return watches_[instance.rule].statuses.at(seatOf(instance)); }
  template <class Visit>
  void forEachInstance(RuleId rule, const Visit& visit);

  void wakeReadersOf(Cell cell);
  void wake(Instance instance);
  void evaluate(Instance instance);
  double measure(Instance instance, const Rule& rule);
  double define(Instance instance, const Rule& rule);
  void file(Instance instance, const Rule& rule, Aggregates::Hash hash);
  double countedPenalty(Instance instance, double penalty) const;
  void setPenalty(Instance instance, double penalty);
  void noteReads(Instance instance);
  std::uint32_t& firstReaderOf(Cell cell);
  void relist();
  void commitQuietly();

  WorkingState& state_;
  const RuleBook& rules_;
  Aggregates& aggregates_;
  Gauge& gauge_;
  Samplers& samplers_;
  Frame frame_;

  Table<RuleId, Watch> watches_;
  Table<Feature, std::vector<RuleId>> ownReaders_;  ///< The rules that read it of their own object, which most do.
  Table<Feature, Column<std::uint32_t>> firstReaders_;
  std::unordered_map<std::uint64_t, std::uint32_t> firstOtherReaders_;  ///< For the features of no object.
  std::vector<Reader> readers_{1};                                      ///< The first stands for the end of a list.
  std::size_t neededReaders_ = 0;

  std::deque<Instance> staleWriters_;  ///< They come first, so that the others see final values.
  std::vector<Instance> staleOthers_;
  std::vector<Instance> upToDate_;  ///< Some instances of Pairwise rules that were evaluated since the last change.
  std::deque<Instance> agenda_;
  std::vector<OldStatus> trail_;
  std::vector<Cell> readerTrail_;
  std::vector<std::pair<Instance, double>> raised_;  ///< Each with the penalty that it had.
  double cost_ = 0;
  double total_ = 0;
};

}  // namespace specimen
