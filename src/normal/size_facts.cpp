#include "normal/size_facts.hpp"

#include <algorithm>

#include "normal/trees.hpp"

namespace specimen {
namespace {

/// `variable.role`, where the variable ranges over all the objects that have that role.
using Role = std::pair<Slot, EndId>;

/// A linear sum of sizes.
struct SizeSum {
  std::map<ClassId, std::int64_t> classes;
  std::map<Role, std::int64_t> roles;
  std::int64_t constant = 0;

  bool isConstant() const { return classes.empty() && roles.empty(); }

  SizeSum plus(const SizeSum& other, std::int64_t factor) const {
    SizeSum sum = *this;
    for (const auto& [cls, own] : other.classes) sum.classes[cls] += factor * own;
    for (const auto& [role, own] : other.roles) sum.roles[role] += factor * own;
    sum.constant += factor * other.constant;
    return sum;
  }

  /// Whether a product with another such sum cannot overflow.
  bool isSmall() const {
    const auto fits = [](std::int64_t number) { return std::abs(number) < std::int64_t{1} << 30U; };
    const auto factorFits = [&](const auto& term) { return fits(term.second); };
    return fits(constant) && std::ranges::all_of(classes, factorFits) && std::ranges::all_of(roles, factorFits);
  }
};

struct SizeRange {
  std::int64_t lower = 0;
  std::optional<std::int64_t> upper;

  SizeRange meet(const SizeRange& other) const {
    return {std::max(lower, other.lower), upper && other.upper ? std::min(upper, other.upper)
                                          : upper              ? upper
                                                               : other.upper};
  }
  SizeRange hull(const SizeRange& other) const {
    return {std::min(lower, other.lower), upper && other.upper ? std::max(upper, other.upper) : std::nullopt};
  }
};

/// `divisor` is positive.
std::int64_t floorOfQuotient(std::int64_t dividend, std::int64_t divisor) {
  return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}

/// From the least to the greatest element of a collection of small constants.
std::optional<SizeRange> rangeOfConstants(const Expr& collection) {
  if (collection.as<node::CollectionLiteral>() == nullptr) return std::nullopt;
  std::optional<SizeRange> range;
  for (const Expr& item : collection.operands) {
    const bool isRange = item.as<node::Range>() != nullptr;
    const auto first = smallInteger(isRange ? item.operands[0] : item);
    const auto last = smallInteger(isRange ? item.operands[1] : item);
    if (!first || !last) return std::nullopt;
    range = range ? range->hull({*first, last}) : SizeRange{*first, last};
  }
  return range;
}

class SizeReader {
 public:
  SizeReader(const Model& model, const Universals& universals) : model_(model), universals_(universals) {}

  /// The sums that are not negative where the condition is true.
  std::vector<SizeSum> sumsOf(const Expr& condition) const {
    const std::vector<Expr>& operands = condition.operands;
    if (condition.is(Op::IsEmpty)) return atMost(sizeOf(operands[0]), SizeSum{});
    if (condition.is(Op::NotEmpty)) return atMost(SizeSum{.constant = 1}, sizeOf(operands[0]));
    if (condition.is(Op::IsDefined) && operands[0].type.is(TypeKind::Class))
      return atMost(SizeSum{.constant = 1}, partnersIn(operands[0]));
    if (condition.is(Op::Includes)) {
      const auto range = rangeOfConstants(operands[0]);
      if (!range) return {};
      return between(SizeSum{.constant = range->lower}, sumOf(operands[1]), SizeSum{.constant = *range->upper});
    }
    if (!condition.is(Op::Equal) && !condition.is(Op::Less) && !condition.is(Op::LessEqual)) return {};
    auto left = sumOf(operands[0]);
    const auto right = sumOf(operands[1]);
    if (left && condition.is(Op::Less)) ++left->constant;
    return condition.is(Op::Equal) ? between(left, right, left) : atMost(left, right);
  }

  std::map<Role, SizeRange> rangesOf(const Expr& condition) const {
    std::map<Role, SizeRange> ranges;
    if (condition.is(Op::Or)) {
      const auto others = rangesOf(condition.operands[1]);
      for (const auto& [role, range] : rangesOf(condition.operands[0])) {
        if (others.contains(role)) ranges[role] = range.hull(others.at(role));
      }
    } else if (condition.is(Op::And)) {
      ranges = rangesOf(condition.operands[0]);
      for (const auto& [role, range] : rangesOf(condition.operands[1])) ranges[role] = ranges[role].meet(range);
    }
    for (const SizeSum& sum : sumsOf(condition)) {
      if (!sum.classes.empty() || sum.roles.size() != 1) continue;
      const auto [role, factor] = *sum.roles.begin();
      if (factor > 0) ranges[role] = ranges[role].meet({.lower = -floorOfQuotient(sum.constant, factor)});
      if (factor < 0) ranges[role] = ranges[role].meet({.upper = floorOfQuotient(sum.constant, -factor)});
    }
    return ranges;
  }

 private:
  static std::vector<SizeSum> atMost(const std::optional<SizeSum>& smaller, const std::optional<SizeSum>& larger) {
    if (!smaller || !larger) return {};
    return {larger->plus(*smaller, -1)};
  }

  static std::vector<SizeSum> between(const std::optional<SizeSum>& lower, const std::optional<SizeSum>& middle,
                                      const std::optional<SizeSum>& upper) {
    std::vector<SizeSum> sums = atMost(middle, upper);
    std::ranges::move(atMost(lower, middle), std::back_inserter(sums));
    return sums;
  }

  std::optional<SizeSum> partnersIn(const Expr& expr) const {
    const auto* navigation = expr.as<node::Navigate>();
    const auto* variable =
        navigation != nullptr && expr.operands.size() == 1 ? expr.operands[0].as<node::Variable>() : nullptr;
    const auto universal = variable != nullptr ? universals_.find(variable->slot) : universals_.end();
    if (universal == universals_.end() || universal->second != model_.ends[navigation->from].cls) return std::nullopt;
    return SizeSum{.roles = {{{variable->slot, navigation->to}, 1}}};
  }

  std::optional<SizeSum> sizeOf(const Expr& collection) const {
    if (const auto* instances = collection.as<node::AllInstances>()) return SizeSum{.classes = {{instances->cls, 1}}};
    return isUnique(collection.type.collection) ? partnersIn(collection) : std::nullopt;
  }

  std::optional<SizeSum> sumOf(const Expr& expr) const {
    if (const auto constant = smallInteger(expr)) return SizeSum{.constant = *constant};
    if (expr.is(Op::Size)) return sizeOf(expr.operands[0]);
    if (!expr.is(Op::Add) && !expr.is(Op::Subtract) && !expr.is(Op::Multiply)) return std::nullopt;
    const auto left = sumOf(expr.operands[0]);
    const auto right = sumOf(expr.operands[1]);
    if (!left || !right || (expr.is(Op::Multiply) && !left->isConstant() && !right->isConstant())) return std::nullopt;
    const SizeSum sum = !expr.is(Op::Multiply) ? left->plus(*right, expr.is(Op::Add) ? 1 : -1)
                        : left->isConstant()   ? SizeSum{}.plus(*right, left->constant)
                                               : SizeSum{}.plus(*left, right->constant);
    return sum.isSmall() ? std::optional(sum) : std::nullopt;
  }

  const Model& model_;
  const Universals& universals_;
};

}  // namespace

std::vector<ClassId> classesBesides(const Universals& universals, std::optional<Slot> variable) {
  std::vector<ClassId> classes;
  for (const auto& [slot, cls] : universals) {
    if (slot != variable) classes.push_back(cls);
  }
  return classes;
}

void addSizes(const Model& model, const Expr& condition, const Universals& universals, Sizes& sizes) {
  const SizeReader reader(model, universals);
  for (const auto& [role, range] : reader.rangesOf(condition))
    sizes.partners.push_back({role.second, range.lower, range.upper, classesBesides(universals, role.first)});
  for (const SizeSum& sum : reader.sumsOf(condition)) {
    if (sum.roles.empty()) sizes.counts.push_back({sum.classes, sum.constant, classesBesides(universals, {})});
  }
}

}  // namespace specimen
