#pragma once

#include <map>
#include <vector>

#include "logic/circuit.hpp"
#include "logic/theory/slice_solver.hpp"

namespace specimen {

/// Some atoms as assertions about variables: with the choices made that a structure makes, and with each variable that
/// an equation defines replaced by its definition. Assertions go by the place of their atom.
class Slicing {
 public:
  using Places = std::vector<std::size_t>;

  Slicing(const Circuit& circuit, const Assignment& structure, std::span<const Lit> atoms);

  const Terms& terms() const { return terms_; }
  const Assertion& operator[](std::size_t place) const { return assertions_[place]; }
  std::vector<Assertion> at(const Places& places) const;
  const std::vector<std::uint32_t>& variablesAt(std::size_t place) const { return variables_[place]; }

  /// Divides assertions into those that share variables.
  std::vector<Places> slicesOf(const Places& places) const;
  /// With the equations whose definitions they use.
  std::vector<Lit> atomsBehind(Places places) const;
  /// Computes the defined variables, and gives those that occur nowhere their plain values.
  void finish(Valuation& values) const;

 private:
  struct Definition {
    TermId term;
    std::size_t place = 0;
  };

  void define(std::size_t place, bool byConstant);
  bool dependsOn(TermId term, std::uint32_t variable) const;

  const Circuit& circuit_;
  std::span<const Lit> atoms_;
  Terms terms_;
  std::vector<TermId> chosen_;  ///< Before definitions are put in.
  std::map<std::uint32_t, Definition> definitions_;
  std::map<std::uint32_t, TermId> computed_;  ///< The definitions, in variables that have none.
  std::vector<Assertion> assertions_;
  std::vector<std::vector<std::uint32_t>> variables_;
};

}  // namespace specimen
