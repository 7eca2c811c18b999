#include "jobs/behaviour/revalidation.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <random>

#include "eval/statements/step.hpp"
#include "formats/syntax/syntax.hpp"
#include "formats/trace/step_reader.hpp"
#include "support/inputs.hpp"

namespace specimen {
namespace {

constexpr std::string_view graphModel = R"(model G
class N
attributes
  v : Integer init = 0
  friend : N
  load : Integer derived = v + succ.v->sum()
operations
  depth() : Integer = if whole = null then v else whole.depth() + v endif
statemachines
  psm Life states start : initial  low  high [whole = null or whole.v < 2] transitions start -> low { create } end
end
class Leaf < N end
association Next between N[0..2] role pred N[0..2] role succ ordered end
association Best between N[0..2] role bestOf subsets pred N[0..1] role best subsets succ end
composition Tree between N[0..1] role whole N[*] role parts end
association Heavy between N[0..1] role heavyOf N[*] role heavy ordered derived = self.succ->select(v = 2) end
associationclass Tie between N[*] role left N[0..2] role right attributes w : Integer init = 0 end
association Trio between N[0..1] role one N[*] role two N[*] role three end
constraints
)";

std::string randomEdit(std::mt19937& random) {
  constexpr std::string_view edits[] = {"!{0}.v := {3}",
                                        "!{0}.v := {3}",
                                        "!{0}.friend := {1}",
                                        "!insert ({0}, {1}) into Next",
                                        "!delete ({0}, {0}.succ->first()) from Next",
                                        "!insert ({0}, {0}.succ->last()) into Best",
                                        "!insert ({0}, {1}) into Tree",
                                        "!delete ({0}.whole, {0}) from Tree",
                                        "!insert ({0}, {1}) into Tie",
                                        "!{0}.tie[left]->any(true).w := {3}",
                                        "!insert ({0}, {1}, {2}) into Trio",
                                        "!destroy {0}",
                                        "!new N('{0}')",
                                        "!new Leaf('{1}')",
                                        "state {0} in Life::high",
                                        "state {0} in Life::low"};
  const auto object = [&] { return "n" + std::to_string(random() % 7); };
  const std::array objects{object(), object(), object()};
  const std::string_view edit = edits[random() % std::size(edits)];
  return fmt::format(fmt::runtime(edit), objects[0], objects[1], objects[2], random() % 3) + "\n";
}

std::vector<std::string> describedBreaches(const std::vector<Breach>& breaches) {
  std::vector<std::string> texts;
  texts.reserve(breaches.size());
  for (const Breach& breach : breaches) texts.push_back(breach.name + " " + breach.detail);
  std::ranges::sort(texts);
  return texts;
}

TEST_CASE("after random edits, checking the suspects finds what checking everything finds") {
  for (const std::string invariant :
       {"N inv: succ.succ->forAll(v < 2)", "N inv: load < 4", "N inv: depth() < 3",
        "N inv: friend = null or friend.v < 2", "N inv: succ->closure(succ).v->sum() < 4",
        "Leaf inv: Leaf.allInstances->size() + v < 5", "a, b : Leaf inv: a = b or a.v + b.v < 3",
        "N existential inv: v = 0 and whole = null", "N inv: heavyOf = null or v + heavyOf.v < 4",
        "N inv: heavy.pred->size() < 2", "N inv: tie[left].w->sum() < 2", "Tie inv: left.v + right.v + w < 3",
        "N inv: pred->forAll(not oclInState(high))", "N inv: two[one]->forAll(v < 2)"}) {
    Inputs inputs;
    const Model model = inputs.model(std::string(graphModel) + "context " + invariant);
    const Revalidation revalidation(model);
    const StepReader reader(model, inputs.control);
    ObjectModel state = inputs.state(model, "!create n0, n1, n2, n3, n4 : N").objects;
    std::mt19937 random(3);
    std::size_t brokenInvariants = 0;
    for (int round = 0; round < 1000; ++round) {
      ObjectModel after = state;
      std::string edits = randomEdit(random);
      if (random() % 3 == 0) edits += randomEdit(random);
      try {
        reader.apply(wholeOf(inputs.sources.add("edits", edits)), after);
      } catch (const InputError&) {
        continue;
      }
      // On a cycle, `depth` has no end.
      if (Evaluator evaluator(after, {});
          invariant.find("depth") != std::string::npos && !cycleViolations(evaluator, true).empty())
        continue;
      const Suspects suspects = revalidation.suspectsAfter(state, after);
      const std::vector<Breach> all = breachesOf(after, {});
      INFO(invariant, " after ", edits);
      REQUIRE(describedBreaches(breachesOf(after, {}, &suspects)) == describedBreaches(all));
      brokenInvariants += std::ranges::count(all, BreachKind::Invariant, &Breach::kind);
      if (all.empty()) state = after;
    }
    CHECK_MESSAGE(brokenInvariants > 0, invariant);
  }
}

TEST_CASE("a change makes suspects only of the objects that read it") {
  Inputs inputs;
  const Model model = inputs.model(R"(model Bank
    class Account attributes balance : Integer end
    class Entry attributes amount : Integer end
    composition Books between Account[1] Entry[*] role entries end
    constraints context Account inv covered: balance >= entries.amount->sum()
    context Entry inv positive: amount > 0)");
  const ObjectModel before =
      inputs
          .state(
              model,
              R"(!for n in Sequence{1..200} do a := new Account; e := new Entry; a.balance := 9; e.amount := 1; insert (a, e) into Books end)")
          .objects;
  ObjectModel after = before;
  after.set(after.find("Entry70")->id, {1}, Value::integer(10));
  const Suspects suspects = Revalidation(model).suspectsAfter(before, after);
  CHECK(suspects.ends.empty());
  CHECK(suspects.invariants == std::map<InvariantId, Among>{{{0}, std::vector{after.find("Account70")->id}},
                                                            {{1}, std::vector{after.find("Entry70")->id}}});
}

}  // namespace
}  // namespace specimen
