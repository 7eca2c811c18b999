#include "logic/theory/string_encoding.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "base/limits.hpp"
#include "base/utf8.hpp"
#include "logic/theory/arithmetic.hpp"
#include "logic/theory/automaton.hpp"

namespace specimen {
namespace {

std::optional<std::int64_t> knownInteger(const z3::expr& number) {
  std::int64_t value = 0;
  return number.is_numeral() && number.is_numeral_i64(value) && std::abs(value) < std::int64_t{1} << 40U
             ? std::optional(value)
             : std::nullopt;
}

/// Known positions stay numerals, so that the characters at them are plain unknowns to the solver.
z3::expr shifted(const z3::expr& position, const z3::expr& offset, int sign = 1) {
  const auto from = knownInteger(position);
  const auto by = knownInteger(offset);
  if (from && by) return position.ctx().int_val(*from + sign * *by);
  if (by == 0) return position;
  return sign > 0 ? position + offset : position - offset;
}

z3::expr isBetween(const z3::expr& character, char32_t first, char32_t last) {
  return character >= static_cast<int>(first) && character <= static_cast<int>(last);
}

/// Strings are ordered by UTF-16 code units, which puts the end of the basic plane last.
z3::expr rankOfCharacter(const z3::expr& character) {
  return z3::ite(isBetween(character, 0xE000, 0xFFFF), character + static_cast<int>(lastCodePoint), character);
}

z3::expr isInClass(const CharacterClass& characters, const z3::expr& character, const z3::expr& onlyKnown) {
  z3::expr_vector ways(character.ctx());
  for (const auto& [first, last] : characters.ranges) ways.push_back(isBetween(character, first, last));
  if (characters.lastKnown < lastCodePoint)
    ways.push_back(!onlyKnown && character > static_cast<int>(characters.lastKnown) &&
                   freshConstant(character.ctx().bool_sort()));
  return z3::mk_or(ways);
}

/// For each state, where the automaton is in it. Nothing stands for nowhere.
using ActiveStates = std::vector<std::optional<z3::expr>>;

ActiveStates afterCharacter(const Automaton& automaton, const ActiveStates& before, const z3::expr& character,
                            const z3::expr& onlyKnown) {
  ActiveStates after(before.size());
  std::vector<std::optional<z3::expr>> accepted(automaton.classes.size());
  for (std::size_t state = 1; state < before.size(); ++state) {
    const auto& [characters, predecessors, accepts] = automaton.states[state];
    z3::expr_vector ways(character.ctx());
    for (const std::uint32_t predecessor : predecessors) {
      if (before[predecessor]) ways.push_back(*before[predecessor]);
    }
    if (ways.empty()) continue;
    if (!accepted[characters]) accepted[characters] = isInClass(automaton.classes[characters], character, onlyKnown);
    after[state] = z3::mk_or(ways) && *accepted[characters];
  }
  return after;
}

}  // namespace

StringEncoding::StringEncoding(z3::solver& solver, std::int64_t window)
    : solver_(solver),
      context_(solver.ctx()),
      window_(window),
      allAreShort_(freshConstant(context_.bool_sort())),
      allArePrintable_(freshConstant(context_.bool_sort())),
      caseIsAscii_(freshConstant(context_.bool_sort())),
      classesAreKnown_(freshConstant(context_.bool_sort())) {}

EncodedString StringEncoding::constant(const std::string& text) {
  const std::u32string points = codePointsOf(text);
  const auto at = [this, points](const z3::expr& position) {
    if (const auto known = knownInteger(position))
      return integer(*known >= 0 && *known < std::ssize(points) ? points[*known] : 0);
    z3::expr character = integer(0);
    for (std::int64_t i = 0; i < std::ssize(points); ++i)
      character = z3::ite(position == integer(i), integer(points[i]), character);
    return character;
  };
  return {integer(std::ssize(points)), at, std::ssize(points), points};
}

EncodedString StringEncoding::unknown() {
  const z3::expr length = lengths_.emplace_back(freshConstant(context_.int_sort()));
  const z3::func_decl characters =
      context_.function((length.decl().name().str() + "at").c_str(), context_.int_sort(), context_.int_sort());
  solver_.add(length >= 0 && z3::implies(allAreShort_, length <= integer(window_)));
  const auto at = [this, characters](const z3::expr& position) {
    z3::expr character = characters(position);
    if (!characters_.emplace(character.id(), character).second) return character;
    if (!position.is_numeral()) openPositions_.emplace(position.id(), position);
    solver_.add(isBetween(character, 0, lastCodePoint));
    solver_.add(z3::ite(allArePrintable_, isBetween(character, ' ', '~'), character < 0xD800 || character > 0xDFFF));
    return character;
  };
  return {length, at, window_, std::nullopt, characters};
}

EncodedString StringEncoding::concat(const EncodedString& left, const EncodedString& right) {
  const auto at = [left, right](const z3::expr& position) {
    const auto ofRight = [&] { return right.at(shifted(position, left.length, -1)); };
    const auto known = knownInteger(position);
    if (known && left.constant) return *known < left.window ? left.at(position) : ofRight();
    const z3::expr ofLeft = left.at(position);
    return z3::ite(position < left.length, ofLeft, ofRight());
  };
  return {left.length + right.length, at, left.window + right.window};
}

EncodedString StringEncoding::substring(const EncodedString& text, const z3::expr& first, const z3::expr& last) {
  const z3::expr start = shifted(first, integer(1), -1);
  const z3::expr size = z3::eq(first, last) ? integer(1) : shifted(last, start, -1);
  return {z3::ite(first >= 1 && first <= last && last <= text.length, size, integer(0)),
          [at = text.at, start](const z3::expr& position) { return at(shifted(start, position)); },
          std::clamp<std::int64_t>(knownInteger(size).value_or(text.window), 0, text.window)};
}

/// Beyond ASCII a character may become several. Then the result is only known to have no ASCII letter of the other
/// case.
EncodedString StringEncoding::inCase(const EncodedString& text, bool upper) {
  const z3::expr isSimple = freshConstant(context_.bool_sort());
  const z3::expr exception = freshConstant(context_.int_sort());
  const EncodedString other = unknown();
  solver_.add(z3::implies(caseIsAscii_, isSimple));
  solver_.add(isSimple ||
              (exception >= 0 && exception < text.length && text.at(exception) > 127 && other.length >= text.length));
  const auto at = [=](const z3::expr& position) {
    const z3::expr own = text.at(position);
    const z3::expr character = z3::ite(isSimple, own, other.at(position));
    return upper ? z3::ite(isBetween(character, 'a', 'z'), character - ('a' - 'A'), character)
                 : z3::ite(isBetween(character, 'A', 'Z'), character + ('a' - 'A'), character);
  };
  return {z3::ite(isSimple, text.length, other.length), at, text.window};
}

EncodedString StringEncoding::decimal(const z3::expr& integer) {
  EncodedString text = unknown();
  solver_.add(*matches(text, "0|-?[1-9][0-9]*"));
  solver_.add(toInteger(text) == integer);
  const z3::expr least = numeral(context_, *Number(10).power(window_ - 1), Sort::Integer);
  solver_.add(z3::implies(text.length > this->integer(window_), integer >= least || integer <= -least));
  return text;
}

z3::expr StringEncoding::occursAt(const EncodedString& whole, const EncodedString& part, const z3::expr& start) {
  if (!part.constant) return equal(substring(whole, start + 1, start + part.length), part);
  z3::expr_vector conditions(context_);
  conditions.push_back(shifted(start, part.length) <= whole.length);
  for (std::int64_t i = 0; i < part.window; ++i)
    conditions.push_back(whole.at(shifted(start, integer(i))) == part.at(integer(i)));
  return z3::mk_and(conditions);
}

z3::expr StringEncoding::commonPrefix(const EncodedString& left, const EncodedString& right) {
  z3::expr size = freshConstant(context_.int_sort());
  solver_.add(size >= 0 && size <= left.length && size <= right.length);
  const z3::expr next = left.at(size);
  solver_.add(size == left.length || size == right.length || next != right.at(size));
  forAllPositions(std::min(left.window, right.window), [=](const z3::expr& position) {
    const z3::expr own = left.at(position);
    return z3::implies(position < size, own == right.at(position));
  });
  return size;
}

z3::expr StringEncoding::equal(const EncodedString& left, const EncodedString& right) {
  if (right.constant) return left.length == right.length && occursAt(left, right, integer(0));
  if (left.constant) return equal(right, left);
  return left.length == right.length && commonPrefix(left, right) == left.length;
}

z3::expr StringEncoding::less(const EncodedString& left, const EncodedString& right) {
  const auto decidesAt = [&](const z3::expr& position) {
    const z3::expr own = rankOfCharacter(left.at(position));
    return position < right.length && (position == left.length || own < rankOfCharacter(right.at(position)));
  };
  if (!left.constant && !right.constant) return decidesAt(commonPrefix(left, right));
  const std::int64_t size = left.constant ? left.window : right.window;
  z3::expr isLess = decidesAt(integer(size));
  for (std::int64_t i = size; i-- > 0;) {
    const z3::expr position = integer(i);
    const z3::expr agree = position < left.length && position < right.length && left.at(position) == right.at(position);
    isLess = z3::ite(agree, isLess, decidesAt(position));
  }
  return isLess;
}

z3::expr StringEncoding::position(const EncodedString& whole, const EncodedString& part, bool last) {
  z3::expr found = freshConstant(context_.int_sort());
  // Only from the end is the empty string found past the last character.
  const z3::expr places = last ? whole.length + 1 : whole.length;
  solver_.add(found >= 0 && found <= places);
  solver_.add(found == 0 || occursAt(whole, part, found - 1));
  forAllPositions(whole.window + 1, [=, this](const z3::expr& start) {
    const z3::expr isPassed = start < places && (last ? start >= found : found == 0 || start < found - 1);
    return !(isPassed && occursAt(whole, part, start));
  });
  return found;
}

std::optional<z3::expr> StringEncoding::matches(const EncodedString& text, std::string_view pattern) {
  const std::optional<Automaton> automaton = automatonOf(pattern);
  if (!automaton) return std::nullopt;
  z3::expr holds = freshConstant(context_.bool_sort());
  ActiveStates active(automaton->states.size());
  active.front() = context_.bool_val(true);
  for (std::int64_t size = 0;; ++size) {
    z3::expr_vector alive(context_);
    z3::expr_vector accepting(context_);
    for (std::size_t state = 0; state < active.size(); ++state) {
      if (active[state]) alive.push_back(*active[state]);
      if (active[state] && automaton->states[state].accepts) accepting.push_back(*active[state]);
    }
    if (size > text.window || alive.empty()) {
      solver_.add(z3::implies(holds && text.length >= integer(size), z3::mk_or(alive)));
      break;
    }
    solver_.add(z3::implies(text.length == integer(size), holds == z3::mk_or(accepting)));
    active = afterCharacter(*automaton, active, text.at(integer(size)), classesAreKnown_);
  }
  forAllPositions(0, [=, classes = automaton->classes, onlyKnown = classesAreKnown_](const z3::expr& position) {
    z3::expr_vector ways(position.ctx());
    for (const CharacterClass& characters : classes)
      ways.push_back(isInClass(characters, text.at(position), onlyKnown));
    return z3::implies(holds && position < text.length, z3::mk_or(ways));
  });
  return holds;
}

z3::expr StringEncoding::isInteger(const EncodedString& text) {
  return *matches(text, "[-+]?[0-9]+");
}

z3::expr StringEncoding::toInteger(const EncodedString& text) {
  z3::expr magnitude = integer(0);
  for (std::int64_t i = 0; i < text.window; ++i) {
    const z3::expr character = text.at(integer(i));
    magnitude = z3::ite(integer(i) < text.length && character >= '0', 10 * magnitude + (character - '0'), magnitude);
  }
  z3::expr value = freshConstant(context_.int_sort());
  const z3::expr isNegative = text.at(integer(0)) == '-';
  const z3::expr ofShort =
      z3::implies(text.length <= integer(text.window), value == z3::ite(isNegative, -magnitude, magnitude));
  solver_.add(z3::ite(isInteger(text), ofShort && z3::ite(isNegative, value <= 0, value >= 0), value == 0));
  return value;
}

void StringEncoding::forAllPositions(std::int64_t window, AtPosition holds) {
  for (std::int64_t i = 0; i < window; ++i) solver_.add(holds(integer(i)));
  universals_.push_back(std::move(holds));
}

void StringEncoding::instantiateBeyondWindows() {
  std::vector<z3::expr> positions;
  for (const auto& [id, position] : openPositions_) {
    if (positions.size() < budgets::mostOpenPositions) positions.push_back(position);
  }
  for (const AtPosition& holds : std::exchange(universals_, {})) {
    for (const z3::expr& position : positions) solver_.add(z3::implies(position >= 0, holds(position)));
  }
}

std::optional<std::string> StringEncoding::read(const z3::model& model, const EncodedString& text) const {
  const Number length = *numberIn(model, text.length);
  if (length > static_cast<std::int64_t>(limits::madeUpStringLength)) return std::nullopt;
  std::u32string points(*length.toInt(), 'a');
  for (const auto& [id, character] : characters_) {
    if (!z3::eq(character.decl(), *text.characters)) continue;
    const Number position = *numberIn(model, character.arg(0));
    if (position < 0 || position >= length) continue;
    const std::int64_t point = numberIn(model, character)->toInt().value_or(-1);
    // The solver leaves out the axioms of a character that nothing depends on.
    if (point >= 0 && point <= lastCodePoint && (point < 0xD800 || point > 0xDFFF))
      points[*position.toInt()] = static_cast<char32_t>(point);
  }
  return utf8Of(points);
}

std::int64_t StringEncoding::longestIn(const z3::model& model) const {
  Number longest = 0;
  for (const z3::expr& length : lengths_) longest = std::max(longest, *numberIn(model, length));
  return longest.toInt().value_or(std::numeric_limits<std::int64_t>::max());
}

}  // namespace specimen
