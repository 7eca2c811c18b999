#include "model/values/date.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <ranges>

namespace specimen {
namespace {

namespace chrono = std::chrono;

class DateScanner {
 public:
  explicit DateScanner(std::string_view text) : rest_(text) {}

  bool skip(char letter) {
    if (!rest_.starts_with(letter)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  /// Of one digit or more.
  int number(std::size_t mostDigits, int max) {
    int value = 0;
    const std::string_view found = digits(mostDigits);
    for (const char digit : found) value = value * 10 + (digit - '0');
    isSound_ = isSound_ && !found.empty() && value <= max;
    return value;
  }

  int numberAfter(char letter, int max) {
    isSound_ = skip(letter) && isSound_;
    return number(2, max);
  }

  chrono::milliseconds fraction() {
    const std::string_view found = digits(rest_.size());
    isSound_ = isSound_ && !found.empty();
    return chrono::milliseconds(std::stoi((std::string(found) + "000").substr(0, 3)));
  }

  bool isAtEnd() const { return rest_.empty(); }
  bool isSound() const { return isSound_; }

 private:
  std::string_view digits(std::size_t most) {
    const std::string_view found = rest_.substr(0, std::min(most, rest_.find_first_not_of("0123456789")));
    rest_.remove_prefix(found.size());
    return found;
  }

  std::string_view rest_;
  bool isSound_ = true;
};

}  // namespace

std::string dateText(Instant instant) {
  const chrono::sys_time<chrono::milliseconds> moment{
      chrono::milliseconds(std::clamp(instant, firstInstant, lastInstant))};
  const auto midnight = chrono::floor<chrono::days>(moment);
  const chrono::year_month_day day(midnight);
  const chrono::hh_mm_ss time(moment - midnight);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}+0000", static_cast<int>(day.year()),
                     static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()), time.hours().count(),
                     time.minutes().count(), time.seconds().count(), time.subseconds().count());
}

std::optional<Instant> instantOf(std::string_view text) {
  DateScanner scanner(text);
  const chrono::year year(scanner.number(4, 9999));
  const chrono::month month(static_cast<unsigned>(scanner.numberAfter('-', 12)));
  const chrono::year_month_day day(year, month, chrono::day(static_cast<unsigned>(scanner.numberAfter('-', 31))));
  if (!day.ok()) return std::nullopt;
  chrono::milliseconds moment = chrono::sys_days(day).time_since_epoch();
  if (scanner.skip('T')) {
    moment += chrono::hours(scanner.number(2, 24));
    moment += chrono::minutes(scanner.numberAfter(':', 59));
    if (scanner.skip(':')) moment += chrono::seconds(scanner.number(2, 60));
    if (scanner.skip('.')) moment += scanner.fraction();
  }
  if (const bool isEast = scanner.skip('+'); isEast || scanner.skip('-')) {
    chrono::minutes offset = chrono::hours(scanner.number(2, 23));
    scanner.skip(':');
    offset += chrono::minutes(scanner.number(2, 59));
    moment += isEast ? -offset : offset;
  } else {
    scanner.skip('Z');
  }
  const Instant instant = moment.count();
  const bool isDate = scanner.isSound() && scanner.isAtEnd() && instant >= firstInstant && instant <= lastInstant;
  return isDate ? std::optional(instant) : std::nullopt;
}

std::optional<Instant> instantOfExactText(std::string_view text) {
  const std::optional<Instant> instant = instantOf(text);
  return instant && dateText(*instant) == text ? instant : std::nullopt;
}

Instant firstInstantFrom(std::string_view text) {
  const auto all = std::views::iota(firstInstant, lastInstant + 1);
  return firstInstant + static_cast<Instant>(std::ranges::partition_point(
                                                 all, [&](Instant instant) { return dateText(instant) < text; }) -
                                             all.begin());
}

}  // namespace specimen
