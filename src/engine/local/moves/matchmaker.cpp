#include "engine/local/moves/matchmaker.hpp"

#include <algorithm>

#include "base/budgets.hpp"

namespace specimen {

double Matchmaker::Arm::weight() const {
  // Each keeps some chance, since one end serves several rules.
  constexpr double floor = 0.002;
  const double rate = (successes + 0.5) / (tries + 1);
  return rate * rate + (kind == Kind::Path ? floor : 20 * floor);
}

void Matchmaker::forget() {
  for (std::vector<Arm>& arms : arms_) arms.clear();
  routes_.clear();
  suggestions_.clear();
}

const std::vector<Route>& Matchmaker::routesFrom(ClassId cls) const {
  const auto [entry, isNew] = routes_.try_emplace(cls);
  if (!isNew) return entry->second;
  const Model& model = context_.model;
  for (const EndId end : model.ends.ids()) {
    const End& start = model.ends[end];
    if (context_.isWired[start.association] && model.associations[start.association].ends.size() == 2 &&
        (model.isKindOf(cls, start.cls) || model.isKindOf(start.cls, cls)))
      entry->second.push_back({end, model.opposite(end)});
  }
  return entry->second;
}

std::vector<Matchmaker::Arm>& Matchmaker::armsFor(const Route& route) {
  std::vector<Arm>& arms = arms_[route.to];
  if (!arms.empty()) return arms;
  arms = {{Arm::Kind::Anywhere}, {Arm::Kind::Troubled}};
  const Model& model = context_.model;
  const ClassId goal = model.ends[route.to].cls;
  constexpr std::size_t mostExplored = 40 * budgets::pathsPerEnd;
  std::vector<std::vector<Route>> paths{{}};
  for (std::size_t next = 0; next < paths.size() && paths[next].size() < budgets::longestPath; ++next) {
    const std::vector<Route> path = paths[next];
    for (const Route& step : routesFrom(model.ends[path.empty() ? route.from : path.back().to].cls)) {
      const bool goesBack = !path.empty() && step.to == path.back().from && linker_.capacityAt(step.from) == 1;
      if (goesBack) continue;
      if (paths.size() > mostExplored || arms.size() >= budgets::pathsPerEnd) return arms;
      paths.push_back(path);
      paths.back().push_back(step);
      const ClassId reached = model.ends[step.to].cls;
      const bool isNew = !path.empty() || step != route;
      if (isNew && (model.isKindOf(reached, goal) || model.isKindOf(goal, reached)))
        arms.push_back({Arm::Kind::Path, paths.back()});
    }
  }
  return arms;
}

std::size_t Matchmaker::chooseArm(const std::vector<Arm>& arms) {
  double sum = 0;
  for (const Arm& arm : arms) sum += arm.weight();
  double left = sum * context_.random.fraction();
  std::size_t chosen = 0;
  for (; chosen + 1 < arms.size() && (left -= arms[chosen].weight()) >= 0;) ++chosen;
  return chosen;
}

std::optional<ObjectId> Matchmaker::troubled(ClassId cls) {
  const auto& agenda = context_.monitor.agenda();
  for (int left = agenda.empty() ? 0 : 4; left > 0; --left) {
    // Those near the front are near the object in hand.
    const std::size_t among = context_.random.chance(0.5) ? std::min<std::size_t>(agenda.size(), 64) : agenda.size();
    const Instance instance = agenda[context_.random.below(among)];
    if (context_.rules[instance.rule].cls && context_.state.contains(instance.object) &&
        context_.model.isKindOf(context_.state.classOf(instance.object), cls))
      return instance.object;
  }
  return std::nullopt;
}

std::optional<ObjectId> Matchmaker::pull(const Arm& arm, const Route& route, ObjectId source, ClassId cls) {
  const WorkingState& state = context_.state;
  if (arm.kind == Arm::Kind::Troubled) return troubled(cls);
  if (arm.kind == Arm::Kind::Anywhere) {
    // A parent that is always near would make a deep tree.
    const bool isParent = linker_.earlierEndOf(context_.model.ends[route.to].association) == route.to &&
                          linker_.capacityAt(route.from) == 1;
    const double rank = state.rankOf(source) * (isParent ? context_.random.fraction() : 1);
    return state.anyOf(cls, context_.random, context_.reach > 1 ? std::nullopt : std::optional(rank));
  }
  ObjectId reached = source;
  for (const Route& step : arm.path) {
    const auto links = state.linksAt(step.from, reached);
    if (links.empty()) return std::nullopt;
    reached = context_.random.pick(links).partner;
  }
  return context_.model.isKindOf(state.classOf(reached), cls) ? std::optional(reached) : std::nullopt;
}

bool Matchmaker::pointsForward(const Route& route, ObjectId source, ObjectId target) const {
  const auto earlier = linker_.earlierEndOf(context_.model.ends[route.to].association);
  return earlier && (*earlier == route.to) != (context_.state.rankOf(target) < context_.state.rankOf(source));
}

int Matchmaker::drawbackOf(const Route& route, ObjectId source, ObjectId target) const {
  const WorkingState& state = context_.state;
  if (source == target) return 8;
  int drawback = 0;
  if (const auto links = state.linksAt(route.to, target); std::ssize(links) >= linker_.capacityAt(route.to)) {
    const bool robs =
        links.empty() || std::ssize(state.linksAt(route.from, links.front().partner)) <= linker_.needAt(route.from);
    drawback += robs ? 3 : 1;
  }
  if (pointsForward(route, source, target)) drawback += 2;
  // Such as a transition from a state to itself.
  const auto linksThem = [&](const Route& other) {
    return other != route && state.linkBetween(other.from, source, other.to, target).has_value();
  };
  return drawback + (std::ranges::any_of(routesFrom(state.classOf(source)), linksThem) ? 2 : 0);
}

std::optional<ObjectId> Matchmaker::partnerFor(const Route& route, ObjectId source, ClassId cls, const Test& fits) {
  std::vector<Arm>& arms = armsFor(route);
  std::optional<Suggestion> best;
  int least = 0;
  int compared = 0;
  // A search that keeps failing may need just what is odd.
  const int enough = context_.reach > 1 && context_.random.chance(0.5) ? 1 : 4;
  for (int left = budgets::drawsPerPartner; left > 0 && compared < enough; --left) {
    const std::size_t arm = chooseArm(arms);
    const auto target = pull(arms[arm], route, source, cls);
    if (!target || !linker_.admits(route.to, *target) || (*target == source && context_.reach < 2) ||
        (context_.reach == 0 && pointsForward(route, source, *target)) ||
        context_.state.linkBetween(route.from, source, route.to, *target) || (fits && !fits(*target))) {
      arms[arm].tries += 0.25;
      continue;
    }
    ++compared;
    const int drawback = drawbackOf(route, source, *target);
    if (drawback > 1) arms[arm].tries += 0.25;
    if (best && drawback >= least) continue;
    best = {route, source, *target, arm};
    least = drawback;
    if (drawback == 0) break;
  }
  if (!best) return std::nullopt;
  suggestions_.push_back(*best);
  return best->target;
}

void Matchmaker::learn() {
  const WorkingState& state = context_.state;
  for (const auto& [route, source, target, index] : suggestions_) {
    Arm& arm = arms_[route.to][index];
    ++arm.tries;
    if (state.contains(source) && state.contains(target) && state.linkBetween(route.from, source, route.to, target))
      ++arm.successes;
  }
  suggestions_.clear();
}

}  // namespace specimen
