#pragma once

#include "ground/behaviour/universe.hpp"
#include "ground/grounder.hpp"

namespace specimen {

/// What the grounding of all steps shares.
struct RunContext {
  Circuit& circuit;
  const Universe& universe;
  /// How often a loop or a recursion is unrolled. For a call without a body, how many objects of a class it may make,
  /// and how long a chain of equations it follows. Collections of any size get room in proportion.
  std::size_t unrolling;
  const Control& control;
  std::int64_t nextRank = universe.firstFreeRank();  ///< For the next link that is inserted.
  bool listsValues = false;  ///< The solver chooses from finite guesses, which is fit only for finding traces.

  const Model& model() const { return universe.model(); }
};

/// One symbolic state, ready for expressions. The expressions must outlive it.
class Snapshot {
 public:
  Snapshot(const RunContext& context, Content content);
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;

  const Content& content() const { return content_; }
  const SymbolicModel& objects() const { return objects_; }
  Grounder& grounder() { return grounder_; }

  /// The counterpart of `breachesOf`: where there is none.
  Unrolled<Lit> isValid();
  /// The rules of the class diagram, but for upper bounds above one.
  Unrolled<Lit> hasForm();

  ObjectModel decode(const Assignment& assignment) const;

 private:
  Lit structureHolds(bool withLimits);
  Lit machinesAreSound();

  Content content_;
  SymbolicModel objects_;
  Grounder grounder_;
};

/// Grounds what sees two states, as a postcondition does.
class TwoStateGrounder {
 public:
  TwoStateGrounder(const RunContext& context, const Snapshot& before, const Snapshot& after);
  TwoStateGrounder(const TwoStateGrounder&) = delete;
  TwoStateGrounder& operator=(const TwoStateGrounder&) = delete;

  Grounder& grounder() { return after_; }

 private:
  Grounder before_;
  Grounder after_;
};

/// A slot that the frame lacks is null.
Unrolled<Sym> valueIn(Grounder& grounder, const Expr& expr, std::vector<Sym> frame);
Unrolled<Lit> isTrueIn(Grounder& grounder, const Expr& expr, std::vector<Sym> frame);

/// The objects that the value may be.
std::vector<Guarded<ObjectId>> objectsIn(const Sym& value);

}  // namespace specimen
