#include "logic/counting.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "logic/pairwise.hpp"

namespace specimen {
namespace {

using Unary = std::vector<Lit>;

Unary merge(Circuit& circuit, const Unary& left, const Unary& right, std::size_t limit) {
  const auto reaches = [](const Unary& digits, std::size_t count) { return count == 0 ? always : digits[count - 1]; };
  Unary merged(std::min(limit, left.size() + right.size()));
  for (std::size_t total = 1; total <= merged.size(); ++total) {
    std::vector<Lit> splits;
    for (std::size_t own = total - std::min(total, right.size()); own <= std::min(total, left.size()); ++own) {
      splits.push_back(circuit.both(reaches(left, own), reaches(right, total - own)));
    }
    merged[total - 1] = circuit.any(std::move(splits));
  }
  return merged;
}

/// Splits the literals into runs in which each implies the one before, as the slots of a class do. Such a run is
/// its own unary count.
std::vector<Unary> sortedRuns(const Circuit& circuit, std::span<const Lit> lits) {
  std::vector<Unary> runs;
  for (const Lit lit : lits) {
    if (lit == never) continue;
    if (runs.empty() || !(runs.back().back() == always || circuit.plainlyImplies(lit, runs.back().back()))) {
      runs.emplace_back();
    }
    runs.back().push_back(lit);
  }
  return runs;
}

/// Linear, and as a requirement it is nothing but binary clauses.
Lit atMostOne(Circuit& circuit, std::span<const Lit> lits) {
  std::vector<Lit> apart;
  std::vector<Lit> earlier;
  for (const Lit lit : lits) {
    for (const Lit other : earlier) apart.push_back(!circuit.both(lit, other));
    if (earlier.size() == budgets::pairwiseExclusions) earlier = {circuit.any(earlier)};
    earlier.push_back(lit);
  }
  return circuit.all(std::move(apart));
}

}  // namespace

std::vector<Lit> unaryCount(Circuit& circuit, std::span<const Lit> lits, std::size_t limit) {
  Unary digits = foldPairwise(sortedRuns(circuit, lits), Unary{}, [&](const Unary& left, const Unary& right) {
    return merge(circuit, left, right, limit);
  });
  digits.resize(std::min(limit, digits.size()));
  return digits;
}

Word binaryCount(Circuit& circuit, std::span<const Lit> lits) {
  std::vector<Word> ones;
  for (const Lit lit : lits) {
    if (!lit.isConstant()) ones.push_back({{lit, never}, 0, 1});
  }
  const auto plus = [&](const Word& left, const Word& right) { return add(circuit, left, right); };
  return plus(foldPairwise(std::move(ones), Word::of(0), plus), Word::of(std::ranges::count(lits, always)));
}

Lit atLeast(Circuit& circuit, std::span<const Lit> lits, std::int64_t count) {
  std::vector<Lit> open;
  for (const Lit lit : lits) {
    if (lit == always) --count;
    if (!lit.isConstant()) open.push_back(lit);
  }
  if (count <= 0) return always;
  const auto wanted = static_cast<std::size_t>(count);
  if (wanted > open.size()) return never;
  if (const auto runs = sortedRuns(circuit, open); runs.size() == 1) return runs.front()[wanted - 1];
  if (wanted == 1) return circuit.any(std::move(open));
  if (wanted == open.size()) return circuit.all(std::move(open));
  if (wanted == 2) return !atMostOne(circuit, open);
  if (wanted * open.size() <= budgets::largestUnaryCounter || wanted <= 8)
    return unaryCount(circuit, open, wanted).back();
  return !less(circuit, binaryCount(circuit, open), Word::of(count));
}

Lit atMost(Circuit& circuit, std::span<const Lit> lits, std::int64_t count) {
  return count >= std::ssize(lits) ? always : !atLeast(circuit, lits, count + 1);
}

Lit exactly(Circuit& circuit, std::span<const Lit> lits, std::int64_t count) {
  return circuit.both(atLeast(circuit, lits, count), atMost(circuit, lits, count));
}

}  // namespace specimen
