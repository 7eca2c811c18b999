#pragma once

#include <span>
#include <utility>
#include <vector>

#include "logic/circuit.hpp"
#include "model/values/number.hpp"

namespace specimen {

/// An integer in two's complement, lowest bit first, with just the bits that its interval needs: nothing wraps.
struct Word {
  std::vector<Lit> bits;
  Number low;
  Number high;

  static Word of(const Number& whole);

  bool isConstant() const { return low == high; }
  Lit isNegative() const { return bits.back(); }
  /// Past the last bit, the sign repeats.
  Lit bit(std::size_t index) const { return index < bits.size() ? bits[index] : bits.back(); }
};

/// A word of new inputs. It lies within low..high only where `constraint` holds, which the caller must require.
Word freshWord(Circuit& circuit, const Number& low, const Number& high, Lit& constraint);

Word add(Circuit& circuit, const Word& left, const Word& right);
Word subtract(Circuit& circuit, const Word& left, const Word& right);
Word multiply(Circuit& circuit, const Word& left, const Word& right);
Word negate(Circuit& circuit, const Word& word);
Word absolute(Circuit& circuit, const Word& word);

struct Division {
  Word quotient;   ///< Truncated toward zero.
  Word remainder;  ///< With the dividend's sign.
};
/// The results are arbitrary where the divisor is 0.
Division divide(Circuit& circuit, const Word& dividend, const Word& divisor);

Word choose(Circuit& circuit, Lit condition, const Word& then, const Word& otherwise);
/// The word whose guard holds. At most one may; the result is arbitrary where none does.
Word select(Circuit& circuit, std::span<const std::pair<Lit, Word>> alternatives);

Lit equal(Circuit& circuit, const Word& left, const Word& right);
Lit less(Circuit& circuit, const Word& left, const Word& right);

Number valueOf(const Word& word, const Assignment& assignment);

}  // namespace specimen
