#pragma once

#include <z3++.h>

#include <deque>
#include <map>

#include "logic/theory/products.hpp"
#include "logic/theory/string_encoding.hpp"

namespace specimen {

/// Terms without choices, in linear arithmetic. It is a relaxation, which `refine` makes more exact around a model.
class SliceEncoding {
 public:
  SliceEncoding(const Terms& terms, const z3::solver& solver, std::int64_t window);
  SliceEncoding(const SliceEncoding&) = delete;
  SliceEncoding& operator=(const SliceEncoding&) = delete;

  z3::solver& solver() { return solver_; }
  StringEncoding& strings() { return strings_; }
  std::int64_t window() const { return window_; }
  bool hasProducts() const { return !products_.empty(); }

  /// Of a Boolean or a number.
  z3::expr of(TermId term);
  /// A variable that has been encoded.
  z3::expr ofNumberVariable(std::uint32_t variable) { return of(variables_.at(variable)); }

  void addGuesses(z3::expr_vector& assumptions) const;
  /// Says whether it was a guess.
  bool withdraw(const z3::expr& assumption);
  /// An assumption that leaves the products to Z3's non-linear arithmetic, in place of the guesses about them.
  z3::expr productsAreExact();
  /// Whether all is whole numbers, which can then be tried as so many bits.
  bool isOfIntegers() const;
  /// A solver for the same with exact products, in which each unknown has that many bits. Its "no" proves nothing.
  z3::solver inBits(unsigned bits) const;

  /// Sets the variables. Fails if the model has an irrational number or a huge string.
  bool read(const z3::model& model, Valuation& values);
  /// Says whether the model has a product or an uninterpreted application wrong.
  bool refine(const z3::model& model, const Valuation& values);

 private:
  /// An application without an encoding. The library says what it is for the operands that models give it.
  struct Uninterpreted {
    TermId term;
    Guesses guesses;
  };

  const EncodedString& stringOf(TermId term);
  EncodedString encodeString(TermId term);
  std::optional<z3::expr> onNumbers(const TermNode& node);
  std::optional<z3::expr> onStrings(const TermNode& node);
  z3::expr productOf(const z3::expr& left, const z3::expr& right);
  z3::expr quotientOf(const z3::expr& dividend, const z3::expr& divisor);
  z3::expr is(TermId term, const Value& value);
  std::optional<Value> valueIn(const z3::model& model, TermId term);
  bool refine(Uninterpreted& application, const z3::model& model, const Valuation& values);

  const Terms& terms_;
  z3::solver solver_;
  z3::context& context_;
  std::int64_t window_;
  StringEncoding strings_;
  std::map<TermId, z3::expr> images_;
  std::map<TermId, EncodedString> stringImages_;
  std::map<std::uint32_t, TermId> variables_;
  std::vector<z3::expr> stringGuesses_;
  std::deque<Product> products_;
  std::vector<z3::expr> definitions_;  ///< Of the whole quotients.
  std::deque<Uninterpreted> uninterpreted_;
};

}  // namespace specimen
