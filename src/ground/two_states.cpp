// The grounder's rules for postconditions, which see the states before and after a call.

#include <algorithm>

#include "base/diagnostic.hpp"
#include "ground/grounder.hpp"

namespace specimen {

void Grounder::succeed(Grounder& before) {
  before_ = &before;
  isOneOfTwo_ = before.isOneOfTwo_ = true;
}

Grounder& Grounder::earlier(const Expr& expr) const {
  if (before_ == nullptr) throw InputError(expr.span, "this has a meaning only in a postcondition");
  return *before_;
}

Sym Grounder::atPre(const Expr& expr) {
  Grounder& before = earlier(expr);
  const Expr& read = expr.operands.front();
  if (!earlierReads_.contains(&expr)) {
    std::vector<Expr> slots;
    slots.reserve(read.operands.size());
    for (const Expr& operand : read.operands) {
      slots.push_back(makeExpr(node::Variable{static_cast<Slot>(slots.size())}, operand.type, operand.span));
    }
    earlierReads_.emplace(&expr, makeExpr(read.node, read.type, read.span, std::move(slots)));
  }
  const std::vector<Sym> operands = values(read.operands);
  const Unrolled<Sym> result = before.run([&] { return before.call(earlierReads_.at(&expr), operands); });
  cutOffWhere(result.cutOff);
  return result.value;
}

Sym Grounder::isNew(const Expr& expr) {
  const SymbolicModel& before = earlier(expr).objects_;
  return mapCases(circuit_, value(expr.operands.front()), [&](const Case& each) {
    if (each.object() != nullptr) return symOf(circuit_, Truth::of(!before.exists(each.object()->id)));
    return isOmg() && each.isNull() ? Sym(Value::boolean(false)) : failure();
  });
}

Sym Grounder::present(const Sym& receiver) {
  const auto isObject = [](const Case& each) { return each.object() != nullptr; };
  if (!isOneOfTwo_ || std::ranges::none_of(receiver.cases(), isObject)) return receiver;
  std::vector<Guarded<Sym>> existing;
  for (const Case& each : receiver.cases()) {
    if (isObject(each))
      existing.push_back({circuit_.both(each.guard, objects_.exists(each.object()->id)), symOf(each)});
  }
  return mergeOrNull(circuit_, std::move(existing));
}

}  // namespace specimen
