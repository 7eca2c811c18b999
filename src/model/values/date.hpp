#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

/// A date is an instant. OCL holds it as a String in one spelling, "2024-03-01T09:30:00.000+0000", so that the order
/// and the equality of the texts are those of the instants. The solver works on the instants.
namespace specimen {

/// Milliseconds since 1970 began in UTC.
using Instant = std::int64_t;

inline constexpr Instant millisecondsPerDay = 86'400'000;
/// The years 1 to 9999, whose texts are all as long.
inline constexpr Instant firstInstant = -719'162 * millisecondsPerDay;
inline constexpr Instant lastInstant = 2'932'897 * millisecondsPerDay - 1;

/// The texts of all instants, as a regular expression.
inline constexpr std::string_view datePattern =
    "([0-9]{4}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)|"
    "([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)"
    "T([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9][.][0-9]{3}[+]0000";

/// Of the nearest instant within those years.
std::string dateText(Instant instant);

/// Reads "2024-03-01", with or without a time and a zone, as EMF and XML Schema write them. Without a zone it is UTC.
std::optional<Instant> instantOf(std::string_view text);

/// The instant of which this is the very text.
std::optional<Instant> instantOfExactText(std::string_view text);

/// The first instant whose text is not less than this one, or one past the last.
Instant firstInstantFrom(std::string_view text);

}  // namespace specimen
