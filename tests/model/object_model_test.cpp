#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <set>

#include "model/objects/isomorphism.hpp"
#include "support/inputs.hpp"

namespace specimen {
namespace {

constexpr std::string_view modelText = R"(model M
  class N attributes size : Integer  best : N  friends : Set(N)  queue : Sequence(N) end
  association Arc between N[*] role from N[*] role to end
  association List between N[*] role owner N[*] role items ordered end
  association Keyed between N[*] role map qualifier (key : Integer) N[*] role entry end
  associationclass Bond between N[*] role one N[*] role two attributes strength : Integer end)";

using Arcs = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

ObjectModel graphOf(const Model& model, std::uint32_t size, const Arcs& arcs) {
  ObjectModel objects(model);
  for (std::uint32_t i = 0; i < size; ++i) objects.create(*model.findClass("N"), "n" + std::to_string(i));
  for (const auto& [from, to] : arcs) objects.insert(*model.findAssociation("Arc"), {.ends = {{from}, {to}}});
  return objects;
}

Arcs renamed(Arcs arcs, const std::vector<std::uint32_t>& names) {
  for (auto& arc : arcs) arc = {names[arc.first], names[arc.second]};
  std::ranges::sort(arcs);
  return arcs;
}

TEST_CASE("removal keeps the order of the other links, and leaves a copy alone") {
  Inputs inputs;
  const Model model = inputs.model(modelText);
  const AssociationId arc = *model.findAssociation("Arc");
  ObjectModel objects = graphOf(model, 6, {{0, 5}, {0, 1}, {0, 0}, {0, 4}, {0, 2}, {0, 3}});
  const ObjectModel copy = objects;
  objects.destroyAll({{1}, {2}});
  objects.erase(arc, {.ends = {{0}, {0}}});
  objects.erase(arc, {.ends = {{0}, {5}}});
  objects.insert(arc, {.ends = {{0}, {5}}});

  std::vector<std::uint32_t> targets;
  for (const Link* link : objects.linksAt(model.associations[arc].ends[0], {0})) targets.push_back(link->ends[1].index);
  CHECK(targets == std::vector<std::uint32_t>{4, 3, 5});
  CHECK(objects.size() == 4);
  CHECK(objects.find("n1").get() == nullptr);
  CHECK(objects.findLink(arc, {.ends = {{0}, {0}}}) == nullptr);
  CHECK(objects.create(*model.findClass("N"), "n1")->id.index == 6);
  CHECK(copy.find("n1")->id.index == 1);
  CHECK(copy.links(arc).size() == 6);
}

TEST_CASE("links are found, counted and kept in order, whether their ends have few or many") {
  constexpr std::uint32_t size = 40;
  Inputs inputs;
  const Model model = inputs.model(modelText);
  const AssociationId arc = *model.findAssociation("Arc");
  std::mt19937 random(1);
  std::vector<std::pair<ObjectModel, Arcs>> versions{{graphOf(model, size, {}), {}}};
  for (int round = 0; round < 30; ++round) {
    auto [objects, arcs] = versions.back();
    for (int change = 0; change < 100; ++change) {
      const std::pair<std::uint32_t, std::uint32_t> ends(random() % size, random() % size);
      const Link link{.ends = {{ends.first}, {ends.second}}};
      if (std::erase(arcs, ends) > 0) {
        objects.erase(arc, link);
      } else if (objects.contains(link.ends[0]) && objects.contains(link.ends[1])) {
        objects.insert(arc, link);
        arcs.push_back(ends);
      }
    }
    if (const auto doomed = static_cast<std::uint32_t>(random() % size); round % 10 == 9) {
      objects.destroy({doomed});
      std::erase_if(arcs, [&](const auto& each) { return each.first == doomed || each.second == doomed; });
    }
    versions.emplace_back(objects, arcs);
  }
  for (const auto& [objects, arcs] : versions) {
    CHECK(objects.countOf(arc) == arcs.size());
    for (std::uint32_t from = 0; from < size; ++from) {
      Arcs expected = arcs;
      std::erase_if(expected, [&](const auto& each) { return each.first != from; });
      Arcs walked;
      const EndId end = model.associations[arc].ends[0];
      objects.forEachLinkAt(end, {from}, [&](const Link& link) { walked.emplace_back(from, link.ends[1].index); });
      REQUIRE(walked == expected);
      REQUIRE(objects.countAt(end, {from}) == expected.size());
      for (std::uint32_t to = 0; to < size; ++to) {
        const bool isThere = std::ranges::count(expected, std::pair(from, to)) > 0;
        REQUIRE((objects.findLink(arc, {.ends = {{from}, {to}}}) != nullptr) == isThere);
      }
    }
  }
}

TEST_CASE("isomorphism sees values, link objects, qualifiers and the order of ordered ends") {
  struct Case {
    std::string left;
    std::string right;
    bool same;
    std::uint32_t pinned = 0;
  };
  const std::string marked = "b.size := 1; ";
  const std::vector<Case> cases{
      {"a.size := 1", "b.size := 1", true},
      {"a.size := 1", "b.size := 1", false, 1},
      {"b.size := 1", "c.size := 1", true, 1},
      {"a.size := 1", "a.size := 2", false},
      {"a.size := null", "a.best := null", true},
      {"a.best := b", "c.best := a", true},
      {"a.best := b", "a.best := a", false},
      {"a.friends := Set{a, b}", "c.friends := Set{a, c}", true},
      {"a.friends := Set{a, b}", "a.friends := Set{b, null}", false},
      {"a.queue := Sequence{a, b}", "a.queue := Sequence{b, a}", false},
      {marked + "insert (a, b) into Arc; insert (a, c) into Arc",
       marked + "insert (a, c) into Arc; insert (a, b) into Arc", true},
      {marked + "insert (a, b) into List; insert (a, c) into List",
       marked + "insert (a, c) into List; insert (a, b) into List", false},
      {marked + "insert (b, a) into List; insert (c, a) into List",
       marked + "insert (c, a) into List; insert (b, a) into List", true},
      {"insert (a {1}, b) into Keyed", "insert (b {1}, c) into Keyed", true},
      {"insert (a {1}, b) into Keyed", "insert (a {2}, b) into Keyed", false},
      {"x := new Bond between (a, b); insert (b, c) into Bond; x.strength := 1",
       "insert (a, b) into Bond; x := new Bond between (b, c); x.strength := 1", false},
  };
  Inputs inputs;
  const Model model = inputs.model(modelText);
  for (const Case& each : cases) {
    INFO(each.left, " and ", each.right);
    const ObjectModel left = inputs.state(model, "!create a, b, c : N\n!" + each.left).objects;
    const ObjectModel right = inputs.state(model, "!create a, b, c : N\n!" + each.right).objects;
    CHECK(isomorphic(left, right, each.pinned) == each.same);
  }
}

TEST_CASE("isomorphism agrees with trying every renaming") {
  Inputs inputs;
  const Model model = inputs.model(modelText);
  constexpr std::uint32_t size = 5;
  std::mt19937 random(1);
  // Two permutations give each vertex two arcs in and out, on which refinement alone often cannot decide.
  const auto draw = [&] {
    std::set<Arcs::value_type> arcs;
    std::vector<std::uint32_t> targets{0, 1, 2, 3, 4};
    for (int round = 0; round < 2; ++round) {
      std::ranges::shuffle(targets, random);
      for (std::uint32_t from = 0; from < size; ++from) arcs.emplace(from, targets[from]);
    }
    return Arcs(arcs.begin(), arcs.end());
  };
  int alike = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const Arcs left = draw();
    const Arcs right = draw();
    std::vector<std::uint32_t> names{0, 1, 2, 3, 4};
    bool same = false;
    do {
      same = same || renamed(left, names) == right;
    } while (std::ranges::next_permutation(names).found);
    alike += static_cast<int>(same);
    REQUIRE(isomorphic(graphOf(model, size, left), graphOf(model, size, right), 0) == same);
    if (!same) continue;
    for (const auto& [from, to] : renaming(graphOf(model, size, left), graphOf(model, size, right)))
      names[from.index] = to.index;
    REQUIRE(renamed(left, names) == right);
  }
  CHECK(alike > 0);
}

TEST_CASE("a canonical form does not depend on the order of the objects") {
  Inputs inputs;
  const Model model = inputs.model(modelText);
  std::mt19937 random(1);
  const auto below = [&](std::uint32_t limit) { return static_cast<std::uint32_t>(random() % limit); };
  for (int trial = 0; trial < 500; ++trial) {
    // Copies of one random part, which may hang on some hubs and be joined in a ring.
    const std::uint32_t hubs = below(3);
    const std::uint32_t part = 1 + below(4);
    const std::uint32_t copied = part * (2 + below(5));
    std::set<Arcs::value_type> arcs;
    for (std::size_t count = below(6); count > 0; --count) {
      const std::uint32_t from = below(part);
      const std::uint32_t to = below(part + (trial % 3 == 0 ? part : 0));
      const bool isToHub = hubs > 0 && below(3) == 0;
      for (std::uint32_t first = 0; first < copied; first += part)
        arcs.emplace(first + from, isToHub ? copied + (to + first / part * (trial % 2)) % hubs : (first + to) % copied);
    }
    std::vector<std::uint32_t> names(copied + hubs);
    std::iota(names.begin(), names.end(), 0);
    std::ranges::shuffle(names, random);
    const Arcs own(arcs.begin(), arcs.end());
    REQUIRE(isomorphic(graphOf(model, copied + hubs, own), graphOf(model, copied + hubs, renamed(own, names)), 0));
  }
}

TEST_CASE("isomorphism copes with much symmetry") {
  Inputs inputs;
  const Model model = inputs.model(modelText);
  constexpr std::uint32_t size = 3001;
  // Triangles round a hub. With `oneHexagon`, two of them are joined, which no count of neighbours shows.
  const auto wheel = [&](bool oneHexagon) {
    Arcs arcs;
    for (std::uint32_t i = 0; i + 1 < size; ++i) {
      arcs.emplace_back(i, oneHexagon && i < 6 ? (i + 1) % 6 : i / 3 * 3 + (i + 1) % 3);
      arcs.emplace_back(size - 1, i);
    }
    return arcs;
  };
  std::vector<std::uint32_t> names(size);
  std::iota(names.begin(), names.end(), 0);
  std::ranges::shuffle(names, std::mt19937(1));
  const ObjectModel shuffled = graphOf(model, size, renamed(wheel(true), names));
  CHECK(isomorphic(graphOf(model, size, wheel(true)), shuffled, 0));
  CHECK(!isomorphic(graphOf(model, size, wheel(false)), shuffled, 0));
  CHECK(isomorphic(graphOf(model, size, {}), graphOf(model, size, {}), 0));
}

}  // namespace
}  // namespace specimen
