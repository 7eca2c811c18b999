#include "report/diagram/excerpt.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <numeric>
#include <set>

#include "report/wording/words.hpp"

namespace specimen::drawing {
namespace {

constexpr std::size_t tiesPerItem = 3;

class Chooser {
 public:
  Chooser(const Web& web, std::size_t most) : web_(web), tiesOf_(web.items.size()), isChosen_(web.items.size()) {
    for (std::size_t tie = 0; tie < web.ties.size(); ++tie) {
      for (const std::size_t item : web.ties[tie].items) tiesOf_[item].push_back(tie);
    }
    for (const Web::Item& item : web.items) ++room_[item.frame];
    shareOut(most);
  }

  std::vector<bool> choose() && {
    std::vector<std::size_t> items(web_.items.size());
    std::iota(items.begin(), items.end(), 0);
    if (std::ranges::any_of(web_.items, &Web::Item::isFocus)) {
      for (const std::size_t item : items) {
        if (web_.items[item].isFocus) take(item);
      }
      for (std::size_t count = waiting_.size(); count > 0; --count) takeNeighbours();
      return std::move(isChosen_);
    }
    // Half the room stays for what surrounds the urgent items.
    const auto allRoom = room_;
    for (const std::size_t item : items) {
      const Web::Item& own = web_.items[item];
      if (own.isUrgent && 2 * room_[own.frame] > allRoom.at(own.frame)) take(item);
    }
    std::ranges::stable_sort(items, std::greater(), [&](std::size_t item) {
      return std::pair(web_.items[item].isUrgent, tiesOf_[item].size());
    });
    for (const std::size_t item : items) {
      while (!waiting_.empty()) takeNeighbours();
      take(item);
    }
    return std::move(isChosen_);
  }

 private:
  /// Equally among the frames, as far as they can use it.
  void shareOut(std::size_t most) {
    std::vector<std::size_t*> shares;
    shares.reserve(room_.size());
    for (auto& [frame, room] : room_) shares.push_back(&room);
    std::ranges::stable_sort(shares, {}, [](const std::size_t* room) { return *room; });
    for (std::size_t left = shares.size(); std::size_t* room : shares) most -= * room = std::min(*room, most / left--);
  }

  void take(std::size_t item) {
    std::size_t& room = room_[web_.items[item].frame];
    if (isChosen_[item] || room == 0) return;
    --room;
    isChosen_[item] = true;
    waiting_.push_back(item);
  }

  void takeNeighbours() {
    const std::size_t item = waiting_.front();
    waiting_.pop_front();
    for (const std::size_t tie : tiesOf_[item]) {
      for (const std::size_t other : web_.ties[tie].items) take(other);
    }
  }

  const Web& web_;
  std::vector<std::vector<std::size_t>> tiesOf_;
  std::vector<bool> isChosen_;
  std::map<std::optional<std::size_t>, std::size_t> room_;
  std::deque<std::size_t> waiting_;
};

}  // namespace

Excerpt excerptOf(const Web& web, std::size_t most) {
  Excerpt excerpt{.hiddenTies = std::vector<std::size_t>(web.items.size())};
  excerpt.nodes.reserve(web.items.size());
  for (const bool isChosen : Chooser(web, most).choose())
    excerpt.nodes.push_back(isChosen ? std::optional(excerpt.size++) : std::nullopt);
  for (const bool isUrgent : {true, false}) {
    for (std::size_t index = 0; index < web.ties.size(); ++index) {
      const Web::Tie& tie = web.ties[index];
      if (tie.isUrgent != isUrgent) continue;
      const bool hasEnds =
          std::ranges::all_of(tie.items, [&](std::size_t item) { return excerpt.nodes[item].has_value(); });
      if (hasEnds && excerpt.ties.size() < tiesPerItem * most) {
        excerpt.ties.push_back(index);
        continue;
      }
      for (auto item = tie.items.begin(); item != tie.items.end(); ++item) {
        if (std::find(tie.items.begin(), item, *item) == item) ++excerpt.hiddenTies[*item];
      }
    }
  }
  std::ranges::sort(excerpt.ties);
  return excerpt;
}

void noteOmissions(Diagram& diagram, const Web& web, const Excerpt& excerpt, std::string_view itemNoun,
                   std::string_view tieNoun) {
  if (excerpt.size == web.items.size() && excerpt.ties.size() == web.ties.size()) return;
  for (std::size_t item = 0; item < web.items.size(); ++item) {
    if (!excerpt.nodes[item] || excerpt.hiddenTies[item] == 0) continue;
    diagram.nodes[diagram.nodes.size() - excerpt.size + *excerpt.nodes[item]].compartments.push_back(
        {{fmt::format("{} not shown", counted(excerpt.hiddenTies[item], tieNoun)), Diagram::Mark::Faint, true}});
  }
  const std::string ties =
      web.ties.empty() ? "" : fmt::format(" and {} of {}", excerpt.ties.size(), counted(web.ties.size(), tieNoun));
  diagram.notes.push_back(
      {fmt::format("This shows only {} of {}{}.", excerpt.size, counted(web.items.size(), itemNoun), ties),
       Diagram::Mark::Faint});
}

void noteViolations(Diagram& diagram, std::span<const Violation> violations) {
  constexpr std::size_t mostRules = 8;
  std::map<std::pair<ViolationKind, std::string>, std::set<std::string_view>> rules;
  for (const Violation& each : violations)
    rules[{each.kind, each.name}].insert(each.objects.begin(), each.objects.end());
  for (std::size_t count = 0; const auto& [rule, objects] : rules) {
    if (count++ == mostRules) {
      diagram.notes.push_back({"and " + counted(rules.size() - mostRules, "more rule"), Diagram::Mark::Faint});
      break;
    }
    const std::string who = objects.empty() ? "" : " by " + counted(objects.size(), "object");
    diagram.notes.push_back(
        {fmt::format("{} {} is violated{}", nameOf(rule.first), rule.second, who), Diagram::Mark::Faulty});
  }
}

std::optional<std::size_t> frameOf(Side side) {
  if (side != Side::Source && side != Side::Target) return std::nullopt;
  return side == Side::Source ? 0 : 1;
}

void connect(Diagram& diagram, Connection connection) {
  std::vector<Diagram::End>& ends = connection.ends;
  if (connection.kind != AssociationKind::Plain)
    ends.front().tip =
        connection.kind == AssociationKind::Composition ? Diagram::Tip::SolidDiamond : Diagram::Tip::Diamond;
  if (ends.size() == 2 && !connection.linkNode) {
    diagram.edges.push_back({ends[0], ends[1], connection.name, connection.mark});
    return;
  }
  const Diagram::End middle{diagram.nodes.size()};
  const std::optional<std::size_t> frame = diagram.nodes[ends.front().node].frame;
  const bool isInFrame =
      std::ranges::all_of(ends, [&](const Diagram::End& end) { return diagram.nodes[end.node].frame == frame; });
  diagram.nodes.push_back({.shape = ends.size() == 2 ? Diagram::Shape::Junction : Diagram::Shape::Diamond,
                           .mark = connection.mark,
                           .name = {connection.linkNode ? "" : connection.name},
                           .frame = isInFrame ? frame : std::nullopt});
  for (std::size_t end = 0; end < ends.size(); ++end) {
    const bool isAbove = 2 * end < ends.size() || ends[end].node == ends.front().node;
    diagram.edges.push_back({isAbove ? ends[end] : middle, isAbove ? middle : ends[end], "", connection.mark});
  }
  if (connection.linkNode) diagram.edges.push_back({middle, {*connection.linkNode}, "", connection.mark, true});
}

Diagram::Tip tipAt(const Model& model, EndId end) {
  const bool isBinary = model.associations[model.ends[end].association].ends.size() == 2;
  return isBinary && !model.ends[model.opposite(end)].isNavigable ? Diagram::Tip::Arrow : Diagram::Tip::None;
}

}  // namespace specimen::drawing
