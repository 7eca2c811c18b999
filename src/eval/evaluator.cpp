#include "eval/evaluator.hpp"

#include <numeric>
#include <set>

#include "base/diagnostic.hpp"
#include "eval/evaluation.hpp"
#include "eval/object_model_view.hpp"

namespace specimen {

struct Evaluator::State {
  ObjectModelView view;
  Budget budget;
  Evaluation evaluation;

  State(const ObjectModel& objects, const Control& control)
      : view(objects), budget(control), evaluation(view, budget) {}

  /// Runs one piece of work on a fresh budget. A limit that does not know its place gets `span`.
  template <class Work>
  auto run(Span span, const Work& work) {
    budget.restart(view.size());
    return locatingLimits(span, work);
  }

  /// Visits the combinations that violate a universal invariant, or that satisfy an existential one. Returns false if
  /// `visit` ended that.
  bool search(const Invariant& invariant, Frame& frame, const Evaluation::Visit& visit) {
    std::vector<Slot> slots(invariant.variableCount);
    std::iota(slots.begin(), slots.end(), 0);
    return run(invariant.span, [&] {
      const Value& context = evaluation.instances(invariant.context);
      return evaluation.search(invariant.body, slots, context, !invariant.existential, frame, visit);
    });
  }
};

Evaluator::Evaluator(const ObjectModel& objects, const Control& control)
    : state_(std::make_unique<State>(objects, control)) {}

Evaluator::~Evaluator() = default;

const ObjectModel& Evaluator::objects() const {
  return state_->view.objects();
}

Value Evaluator::evaluate(const Expr& expr, std::span<const Value> frame) {
  state_->evaluation.forget(expr);
  return evaluateLasting(expr, frame);
}

Value Evaluator::evaluateLasting(const Expr& expr, std::span<const Value> frame) {
  Frame variables(frame.begin(), frame.end());
  return state_->run(expr.span, [&] { return state_->evaluation.evaluate(expr, variables); });
}

bool Evaluator::holds(InvariantId invariant) {
  const Invariant& declared = objects().model().invariants[invariant];
  Frame frame;
  return state_->search(declared, frame, [] { return false; }) != declared.existential;
}

std::vector<ObjectId> Evaluator::violators(InvariantId invariant) {
  const Invariant& declared = objects().model().invariants[invariant];
  if (declared.existential) return holds(invariant) ? std::vector<ObjectId>() : instances(declared.context);
  const std::size_t all = state_->evaluation.instances(declared.context).asCollection()->elements.size();
  std::set<Value> found;
  Frame frame;
  state_->search(declared, frame, [&] {
    found.insert(frame.begin(), frame.begin() + declared.variableCount);
    return found.size() < all;
  });
  std::vector<ObjectId> ids;
  for (const Value& object : found) appendObjects(object, ids);
  return ids;
}

std::vector<ObjectId> Evaluator::instances(ClassId cls) {
  std::vector<ObjectId> ids;
  appendObjects(state_->evaluation.instances(cls), ids);
  return ids;
}

std::vector<Partner> Evaluator::partners(EndId from, EndId to, ObjectId source) {
  Partners found;
  state_->run(objects().model().ends[to].span,
              [&] { state_->evaluation.appendPartners(from, to, state_->view.identityAt(source), found); });
  return {found.begin(), found.end()};
}

std::vector<Link> Evaluator::links(AssociationId association) {
  return state_->run(objects().model().associations[association].span,
                     [&] { return state_->evaluation.links(association); });
}

}  // namespace specimen
