// As in the configuration model of random graphs, each object gets *stubs*, one for each link that it is to have, and
// those of the two ends are paired.

#include "engine/local/wiring.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/budgets.hpp"
#include "base/vectors.hpp"
#include "model/navigation.hpp"

namespace specimen {
namespace {

/// The objects at one end that have room for links, each with the least and the most that it may get.
struct Side {
  EndId end;
  std::vector<ObjectId> objects;
  std::vector<std::int32_t> least;
  std::vector<std::int32_t> most;
  double leastSum = 0;
  double mostSum = 0;
  bool isToOne = false;
};

class Wiring {
 public:
  Wiring(LocalContext& context, Linker& linker, AssociationId association)
      : context_(context),
        linker_(linker),
        state_(context.state),
        random_(context.random),
        association_(association),
        declared_(context.model.associations[association]) {
    if (declared_.linkClass) {
      unlinked_ = filtered(state_.rowsOf(*declared_.linkClass),
                           [&](ObjectId object) { return state_.contains(object) && !state_.linkOf(object); });
      std::ranges::reverse(unlinked_);
    }
  }

  bool run() {
    std::vector<Side> sides = mapped(declared_.ends, [&](EndId end) { return sideAt(end); });
    if (std::ranges::any_of(sides, [](const Side& side) { return side.objects.empty(); })) return unlinked_.empty();
    if (sides.size() == 2) wireBinary(sides[0], sides[1]);
    const CountBounds& bounds = context_.demands.bounds().associations[association_].count;
    std::int64_t wanted = bounds.min.value;
    if (declared_.linkClass) wanted = state_.linkCount(association_) + std::ssize(unlinked_);
    if (!declared_.linkClass && sides.size() > 2)
      wanted = std::max(wanted, std::ssize(std::ranges::max(sides, {}, &Side::mostSum).objects));
    fillUp(sides, wanted);
    return unlinked_.empty();
  }

 private:
  Side sideAt(EndId end) const {
    Side side{.end = end, .isToOne = linker_.capacityAt(end) == 1};
    const bool isPart = declared_.kind == AssociationKind::Composition && end == declared_.ends[1];
    for (const ObjectId object : state_.objectsOfKind(context_.model.ends[end].cls)) {
      const std::int64_t degree = std::ssize(state_.linksAt(end, object));
      const std::int64_t room = linker_.capacityAt(end) - degree;
      if (room <= 0 || !linker_.admits(end, object) || (isPart && linker_.hasOtherWhole(association_, object)))
        continue;
      side.objects.push_back(object);
      side.least.push_back(static_cast<std::int32_t>(std::clamp<std::int64_t>(linker_.needAt(end) - degree, 0, room)));
      side.most.push_back(static_cast<std::int32_t>(room));
      side.leastSum += side.least.back();
      side.mostSum += side.most.back();
    }
    return side;
  }

  /// The part of the free objects that this composition takes, so that those after it get as many.
  double shareOfParts() const {
    const Model& model = context_.model;
    const ClassId part = model.ends[declared_.ends[1]].cls;
    double rivals = 0;
    for (const AssociationId id : model.associations.ids()) {
      const Association& other = model.associations[id];
      if (other.kind == AssociationKind::Composition && !context_.isWired[id] && !model.isComputed(id) &&
          model.isKindOf(part, model.ends[other.ends[1]].cls))
        ++rivals;
    }
    return 1 / std::max(rivals, 1.0);
  }

  double usualCount(const Side& first, const Side& second) const {
    const auto size = [](const Side& side) { return static_cast<double>(side.objects.size()); };
    const double least = std::max(first.leastSum, second.leastSum);
    const double most = std::max(least, std::min({first.mostSum, second.mostSum, size(first) * size(second) / 2}));
    const bool isReflexive = linker_.earlierEndOf(association_).has_value();
    if (declared_.kind == AssociationKind::Composition)
      return std::clamp(size(second) * shareOfParts() * (isReflexive ? 0.9 : 1), least, most);
    double usual = std::max(size(first), size(second)) * (isReflexive ? 0.8 : 1.5);
    if (first.isToOne || second.isToOne) usual = std::min(first.mostSum, second.mostSum) * (isReflexive ? 0.75 : 0.6);
    return std::min(std::max(usual, 1.3 * least), least + 0.75 * (most - least));
  }

  /// The degrees that the user's sample has, if there is one.
  std::optional<std::vector<std::int32_t>> steeredDegrees(const Side& side) {
    const auto found = context_.steering.degrees.find(context_.model.opposite(side.end));
    if (found == context_.steering.degrees.end()) return std::nullopt;
    const std::vector<double>& weights = found->second;
    const double perWeight = static_cast<double>(side.objects.size()) / std::reduce(weights.begin(), weights.end());
    if (!std::isfinite(perWeight)) return std::nullopt;
    std::vector<std::int32_t> degrees;
    double sum = 0;
    for (std::size_t degree = 0; degree < weights.size(); ++degree) {
      sum += weights[degree];
      degrees.resize(std::llround(sum * perWeight), static_cast<std::int32_t>(degree));
    }
    degrees.resize(side.objects.size());
    random_.shuffle(degrees);
    for (std::size_t i = 0; i < degrees.size(); ++i) degrees[i] = std::clamp(degrees[i], side.least[i], side.most[i]);
    return degrees;
  }

  /// Each object's place, a few times over: those with more tickets draw more links.
  void addTickets(std::vector<std::uint32_t>& tickets, std::size_t place) {
    tickets.insert(tickets.end(), 1 + random_.below(2) + (random_.chance(0.15) ? 3 : 0),
                   static_cast<std::uint32_t>(place));
  }

  /// Changes the degrees at random, within their limits, until they have this sum.
  void bringTo(std::int64_t count, const Side& side, std::vector<std::int32_t>& degrees) {
    std::int64_t missing = count - std::reduce(degrees.begin(), degrees.end(), std::int64_t{0});
    if (missing == 0) return;
    const int step = missing > 0 ? 1 : -1;
    const std::vector<std::int32_t>& limits = missing > 0 ? side.most : side.least;
    std::vector<std::uint32_t> tickets;
    for (std::size_t place = 0; place < degrees.size(); ++place) addTickets(tickets, place);
    while (missing != 0 && !tickets.empty()) {
      std::uint32_t& ticket = tickets[random_.below(tickets.size())];
      if (degrees[ticket] == limits[ticket]) {
        ticket = tickets.back();
        tickets.pop_back();
      } else {
        degrees[ticket] += step;
        missing -= step;
      }
    }
  }

  static std::vector<ObjectId> stubsOf(const Side& side, const std::vector<std::int32_t>& degrees) {
    std::vector<ObjectId> stubs;
    for (std::size_t i = 0; i < degrees.size(); ++i) stubs.insert(stubs.end(), degrees[i], side.objects[i]);
    return stubs;
  }

  void wireBinary(const Side& first, const Side& second) {
    auto firstDegrees = steeredDegrees(first);
    auto secondDegrees = steeredDegrees(second);
    std::int64_t count = std::llround(usualCount(first, second));
    if (const auto& steered = secondDegrees && (second.isToOne || !firstDegrees) ? secondDegrees : firstDegrees)
      count = std::reduce(steered->begin(), steered->end(), std::int64_t{0});
    const CountBounds& bounds = context_.demands.bounds().associations[association_].count;
    count = std::max(count, bounds.min.value - state_.linkCount(association_));
    if (bounds.max.value != unlimited) count = std::min(count, bounds.max.value - state_.linkCount(association_));
    if (declared_.linkClass) count = std::ssize(unlinked_);
    const auto stubs = [&](const Side& side, std::optional<std::vector<std::int32_t>>& degrees) {
      if (!degrees) degrees = side.least;
      bringTo(std::max<std::int64_t>(count, 0), side, *degrees);
      return stubsOf(side, *degrees);
    };
    const auto earlier = linker_.earlierEndOf(association_);
    if (earlier == first.end) return pointBack(stubs(second, secondDegrees), first);
    if (earlier == second.end) return pointBack(stubs(first, firstDegrees), second);
    const std::vector<ObjectId> ones = stubs(first, firstDegrees);
    pair(ones, stubs(second, secondDegrees));
  }

  bool link(const LinkEnds& ends) {
    if (declared_.linkClass && unlinked_.empty()) return false;
    if (!linker_.add(association_, ends, unlinked_.empty() ? std::nullopt : std::optional(unlinked_.back())))
      return false;
    if (!unlinked_.empty()) unlinked_.pop_back();
    state_.commit();
    state_.changes().clear();
    return true;
  }

  /// Whether another association links them already, as if a transition led from a state to itself.
  bool areRelated(ObjectId one, ObjectId other) const {
    return std::ranges::any_of(parallel_, [&](const Route& route) {
      return state_.linkBetween(route.from, one, route.to, other).has_value();
    });
  }

  void pair(const std::vector<ObjectId>& ones, std::vector<ObjectId> others) {
    const Model& model = context_.model;
    for (const EndId end : model.ends.ids()) {
      const AssociationId association = model.ends[end].association;
      if (context_.isWired[association] && model.associations[association].ends.size() == 2 &&
          model.ends[end].cls == model.ends[declared_.ends[0]].cls &&
          model.ends[model.opposite(end)].cls == model.ends[declared_.ends[1]].cls)
        parallel_.push_back({end, model.opposite(end)});
    }
    for (std::size_t i = 0; i < std::min(ones.size(), others.size()); ++i) {
      for (int left = 4; left > 0; --left) {
        std::swap(others[i], others[i + random_.below(std::min(others.size() - i, budgets::neighbourhood))]);
        if ((left == 1 || !areRelated(ones[i], others[i])) && link({ones[i], others[i]})) break;
      }
    }
  }

  /// Each stub takes an earlier object, which gives a random recursive tree where it has one stub.
  void pointBack(const std::vector<ObjectId>& stubs, const Side& earlier) {
    std::vector<std::uint32_t> tickets;
    std::size_t released = 0;
    for (const ObjectId later : stubs) {
      for (; released < earlier.objects.size() && state_.rankOf(earlier.objects[released]) < state_.rankOf(later);)
        addTickets(tickets, released++);
      for (int left = 4; left > 0 && !tickets.empty();) {
        std::uint32_t& ticket = tickets[random_.below(tickets.size())];
        const ObjectId chosen = earlier.objects[ticket];
        if (std::ssize(state_.linksAt(earlier.end, chosen)) >= linker_.capacityAt(earlier.end)) {
          ticket = tickets.back();
          tickets.pop_back();
        } else {
          left =
              link(earlier.end == declared_.ends[0] ? LinkEnds{chosen, later} : LinkEnds{later, chosen}) ? 0 : left - 1;
        }
      }
    }
  }

  /// With any links that fit, where their number is prescribed.
  void fillUp(std::vector<Side>& sides, std::int64_t count) {
    constexpr int mostFailures = 10'000;
    for (int failures = 0; state_.linkCount(association_) < count && failures < mostFailures;) {
      LinkEnds ends;
      for (Side& side : sides) {
        ObjectId& chosen = side.objects[random_.below(side.objects.size())];
        ends.push_back(chosen);
        if (side.objects.size() > 1 && std::ssize(state_.linksAt(side.end, chosen)) >= linker_.capacityAt(side.end)) {
          chosen = side.objects.back();
          side.objects.pop_back();
        }
      }
      failures = (ends[0] != ends[1] || failures > mostFailures / 2) && link(ends) ? 0 : failures + 1;
    }
  }

  LocalContext& context_;
  Linker& linker_;
  WorkingState& state_;
  Random& random_;
  AssociationId association_;
  const Association& declared_;
  std::vector<ObjectId> unlinked_;  ///< Objects of the association class; the last is next.
  std::vector<Route> parallel_;
};

}  // namespace

std::vector<AssociationId> wiringOrder(const Model& model) {
  const auto choiceLeftBy = [&](AssociationId id) {
    const Association& association = model.associations[id];
    if (association.linkClass) return 5;
    int least = 4;
    for (const EndId end : association.ends) {
      const Multiplicity& multiplicity = model.ends[end].multiplicity;
      if (multiplicity.lower() > 0 || !multiplicity.isMany()) least = std::min(least, 3);
      if (association.kind == AssociationKind::Composition) least = std::min(least, 2);
      if (multiplicity.lower() > 0 && !multiplicity.isMany())
        least = std::min(least, association.kind == AssociationKind::Composition ? 0 : 1);
    }
    return least;
  };
  std::vector<AssociationId> order =
      filtered(model.associations.ids(), [&](AssociationId id) { return !model.isComputed(id); });
  std::ranges::stable_sort(order, {}, choiceLeftBy);
  return order;
}

bool wire(LocalContext& context, Linker& linker, AssociationId association) {
  return Wiring(context, linker, association).run();
}

}  // namespace specimen
