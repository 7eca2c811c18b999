#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "logic/lit.hpp"
#include "model/ocl/expr.hpp"

/// Terms of the theories of numbers and strings. Their operations are OCL's own, so the library gives their values.
namespace specimen {

enum class Sort : std::uint8_t { Boolean, Integer, Real, String };

Sort sortOf(const Value& value);

struct TermId {
  std::uint32_t index = 0;

  friend auto operator<=>(TermId, TermId) = default;
};

enum class TermKind : std::uint8_t {
  Constant,
  Variable,
  Choice,   ///< The first operand where the condition holds, and else the second.
  Apply,    ///< As in OMG's dialect, but false, 0 or '' where that has no value. Add takes any number of operands.
  Defined,  ///< Whether that application has a value.
};

struct TermNode {
  TermKind kind = TermKind::Constant;
  Sort sort = Sort::Boolean;
  Op op = Op::Equal;
  Lit condition;
  std::uint32_t variable = 0;
  Value constant;
  std::vector<TermId> operands;

  bool is(Op other) const { return kind == TermKind::Apply && op == other; }
  bool isConstant() const { return kind == TermKind::Constant; }
  friend bool operator==(const TermNode&, const TermNode&) = default;
};

/// Terms that fold constants and share structure. A term's operands always precede it.
class Terms {
 public:
  TermId constant(Value value);
  TermId integer(const Number& whole) { return constant(Value::integer(whole)); }
  TermId variable(std::uint32_t number, Sort sort);
  TermId choice(Lit condition, TermId then, TermId otherwise);
  TermId apply(Op op, Sort sort, std::vector<TermId> operands);
  /// The result is a Real if either operand is.
  TermId plus(TermId left, TermId right) { return sum(widerSort(left, right), {left, right}); }
  TermId times(TermId left, TermId right) { return product(widerSort(left, right), left, right); }
  TermId defined(Op op, std::vector<TermId> operands);
  /// The instant of a string that is the text of a date whatever the variables are.
  std::optional<TermId> instantIn(TermId text);
  /// A term like `node`, which may be of another store, with these operands.
  TermId rebuild(const TermNode& node, std::vector<TermId> operands);

  /// Stays valid as terms are added.
  const TermNode& operator[](TermId term) const { return nodes_[term.index]; }
  std::size_t size() const { return nodes_.size(); }

 private:
  Sort widerSort(TermId left, TermId right) const { return std::max((*this)[left].sort, (*this)[right].sort); }
  TermId share(TermNode node);
  TermId folded(TermNode node);
  std::optional<TermId> relateDates(Op op, TermId left, TermId right);
  TermId sum(Sort sort, std::vector<TermId> operands);
  TermId product(Sort sort, TermId left, TermId right);

  std::deque<TermNode> nodes_;
  std::unordered_multimap<std::size_t, TermId> byHash_;
};

/// A value for each variable, by its number.
using Valuation = std::vector<Value>;
/// What `evaluate` has worked out under one valuation, by term.
using TermValues = std::unordered_map<std::uint32_t, Value>;

/// The value of an Apply or Defined node, given those of its operands.
Value applyNode(const TermNode& node, std::span<const Value> operands);
/// Only a term with choices needs `holds`.
Value evaluate(const Terms& terms, TermId term, const Valuation& variables, TermValues& known,
               const std::function<bool(Lit)>& holds = {});

/// Copies terms from one store to another, or within one.
class TermCopier {
 public:
  /// Gives the image of a term, or nothing to have it made of the images of its operands.
  using Replace = std::function<std::optional<TermId>(const TermNode&, TermCopier&)>;

  TermCopier(const Terms& from, Terms& to, Replace replace) : from_(from), to_(to), replace_(std::move(replace)) {}
  TermId operator()(TermId term);

 private:
  const Terms& from_;
  Terms& to_;
  Replace replace_;
  std::unordered_map<std::uint32_t, TermId> images_;
};

/// The numbers of the variables in a term, each once, from left to right.
std::vector<std::uint32_t> variablesOf(const Terms& terms, TermId term);

}  // namespace specimen
