#pragma once

#include <span>
#include <vector>

#include "logic/solver.hpp"

namespace specimen {

/// Requirements, divided into parts that share no input. Parts that are alike gate for gate are solved only once.
class Parts {
 public:
  /// A disjunction of very many literals would join all the parts, so only its first few are kept. That narrows the
  /// problem: a solution is right, but finding none proves nothing.
  Parts(const Circuit& circuit, std::span<const Lit> requirements);

  /// The gates of the largest part, as a share of all.
  double largestShare() const;

  /// The true inputs of a solution, if each part has one within `effortPerPart`. It does not depend on `jobs`.
  std::optional<std::vector<std::uint32_t>> solve(std::uint32_t seed, unsigned jobs, Effort effortPerPart,
                                                  const Control& control) const;

 private:
  struct Part {
    std::vector<std::uint32_t> gates;       ///< Ascending.
    std::vector<std::vector<Lit>> clauses;  ///< Each is required.
    std::size_t twin = 0;                   ///< The first part that is like it, perhaps itself.
  };

  void findTwins();

  const Circuit& circuit_;
  std::vector<Part> parts_;
};

}  // namespace specimen
