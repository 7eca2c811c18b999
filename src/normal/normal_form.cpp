#include "normal/normal_form.hpp"

#include <algorithm>
#include <mutex>

#include "base/vectors.hpp"
#include "normal/rewriter.hpp"

namespace specimen {
namespace {

Risk anyRiskIn(const Model& model) {
  return {true, model.dialect == Dialect::Omg, true};
}

}  // namespace

NormalModel::NormalModel(const Model& model) : calls_(model) {
  for (const Body& body : bodiesOf(model)) {
    // A call on no object, or with an invalid argument, fails before it runs the body.
    std::vector<Risk> frame(body.receivers);
    frame.resize(body.receivers + body.parameters, {true, false, true});
    bodies_.emplace(body.expr, Rewriter(model, calls_, std::move(frame)).normalise(*body.expr));
  }
  for (const Invariant& invariant : model.invariants)
    invariants_.add(Rewriter(model, calls_, {}).normalise(invariant, {}));
  for (const Expr& form : invariants_) facts_.add(factsOf(model, form));
  guessKeys(model);
}

const Expr& NormalModel::body(const Expr& written) const {
  const auto found = bodies_.find(&written);
  return found != bodies_.end() ? found->second : written;
}

void NormalModel::guessKeys(const Model& model) {
  std::vector<const Expr*> unread = mapped(invariants_, [](const Expr& form) { return &form; });
  std::set<const Expr*> seen{nullptr};
  while (!unread.empty()) {
    const Expr* form = unread.back();
    unread.pop_back();
    forEachNode(*form, [&](const Expr& part) {
      if (auto key = attributesComparedBy(part); !key.empty()) likelyKeys_.push_back(std::move(key));
      for (const Expr* called : bodiesRunBy(model, part)) {
        if (seen.insert(called).second) unread.push_back(&body(*called));
      }
    });
  }
  std::ranges::stable_sort(likelyKeys_, {}, &std::vector<AttributeId>::size);
}

const NormalModel& normalFormOf(const Model& model) {
  static std::mutex making;
  const std::scoped_lock lock(making);
  if (!model.normalForm) model.normalForm = std::make_shared<const NormalModel>(model);
  return *model.normalForm;
}

Expr normalise(const Model& model, const Expr& expr) {
  const std::size_t frameSize = expr.freeVariables.empty() ? 0 : expr.freeVariables.back() + 1;
  return Rewriter(model, normalFormOf(model).calls(), std::vector(frameSize, anyRiskIn(model))).normalise(expr);
}

Sizes sizesDespite(const Model& model, InvariantId invariant, const std::set<const Expr*>& unknown) {
  const NormalModel& normal = normalFormOf(model);
  if (unknown.empty()) return normal.facts(invariant).sizes;
  const Expr form = Rewriter(model, normal.calls(), {anyRiskIn(model)}).normalise(model.invariants[invariant], unknown);
  return factsOf(model, form).sizes;
}

}  // namespace specimen
