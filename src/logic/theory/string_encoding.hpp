#pragma once

#include <z3++.h>

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "logic/term.hpp"

namespace specimen {

/// A string as a length and a function from positions, counted from 0, to code points.
struct EncodedString {
  z3::expr length;
  std::function<z3::expr(const z3::expr&)> at;
  std::int64_t window = 0;  ///< It is no longer than this where all unknown strings are short.
  std::optional<std::u32string> constant;
  std::optional<z3::func_decl> characters;  ///< Of an unknown string.
};

/// Operations on strings in linear integer arithmetic. What holds of all positions of a string is stated for those in
/// its window. So the encoding is exact for short strings and a relaxation for the others, and a contradiction in it
/// holds for strings of any length.
class StringEncoding {
 public:
  /// An unknown string is short if it has at most `window` characters.
  StringEncoding(z3::solver& solver, std::int64_t window);

  // Guesses under which a model is most likely a solution.
  const z3::expr& allAreShort() const { return allAreShort_; }
  const z3::expr& allArePrintable() const { return allArePrintable_; }
  const z3::expr& caseIsAscii() const { return caseIsAscii_; }
  /// A class of characters accepts none past its `lastKnown`.
  const z3::expr& classesAreKnown() const { return classesAreKnown_; }

  EncodedString constant(const std::string& text);
  EncodedString unknown();
  EncodedString concat(const EncodedString& left, const EncodedString& right);
  /// From `first` to `last`, counted from 1. Empty unless both are positions, in order.
  EncodedString substring(const EncodedString& text, const z3::expr& first, const z3::expr& last);
  EncodedString inCase(const EncodedString& text, bool upper);
  EncodedString decimal(const z3::expr& integer);

  z3::expr equal(const EncodedString& left, const EncodedString& right);
  z3::expr less(const EncodedString& left, const EncodedString& right);
  /// Of the first or the last occurrence, counted from 1, or 0.
  z3::expr position(const EncodedString& whole, const EncodedString& part, bool last);
  /// Nothing if the pattern has no automaton.
  std::optional<z3::expr> matches(const EncodedString& text, std::string_view pattern);
  z3::expr isInteger(const EncodedString& text);
  z3::expr toInteger(const EncodedString& text);

  /// Also states what holds of all positions for each that has been read at an unknown place, as a proof may need.
  void instantiateBeyondWindows();

  /// Nothing if the string is too long to be worth making.
  std::optional<std::string> read(const z3::model& model, const EncodedString& text) const;
  /// The length of the longest unknown string.
  std::int64_t longestIn(const z3::model& model) const;

 private:
  using AtPosition = std::function<z3::expr(const z3::expr&)>;

  z3::expr integer(std::int64_t value) const { return context_.int_val(value); }
  void forAllPositions(std::int64_t window, AtPosition holds);
  z3::expr occursAt(const EncodedString& whole, const EncodedString& part, const z3::expr& start);
  z3::expr commonPrefix(const EncodedString& left, const EncodedString& right);

  z3::solver& solver_;
  z3::context& context_;
  std::int64_t window_;
  z3::expr allAreShort_;
  z3::expr allArePrintable_;
  z3::expr caseIsAscii_;
  z3::expr classesAreKnown_;
  std::vector<z3::expr> lengths_;
  std::map<unsigned, z3::expr> characters_;  ///< Those of unknown strings that have been read, by id.
  std::map<unsigned, z3::expr> openPositions_;
  std::vector<AtPosition> universals_;
};

}  // namespace specimen
