#pragma once

#include <compare>
#include <cstdint>

namespace specimen {

/// A gate of a circuit, or its negation. The default is false.
class Lit {
 public:
  constexpr Lit() = default;
  constexpr Lit(std::uint32_t gate, bool negated) : code_(gate << 1U | static_cast<std::uint32_t>(negated)) {}
  static constexpr Lit of(bool truth) { return {0, truth}; }

  constexpr std::uint32_t gate() const { return code_ >> 1U; }
  constexpr bool negated() const { return (code_ & 1U) != 0; }
  constexpr std::uint32_t code() const { return code_; }
  constexpr bool isConstant() const { return gate() == 0; }

  constexpr Lit operator!() const { return {gate(), !negated()}; }
  friend constexpr auto operator<=>(Lit, Lit) = default;

 private:
  std::uint32_t code_ = 0;
};

inline constexpr Lit never = Lit::of(false);
inline constexpr Lit always = Lit::of(true);

}  // namespace specimen
