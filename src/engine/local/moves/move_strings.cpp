// Moves for strings: what is wanted of a piece is written into the whole.

#include <algorithm>

#include "base/utf8.hpp"
#include "engine/local/moves/mover.hpp"

namespace specimen {
namespace {

constexpr std::size_t longestMadeUp = 10'000;

std::u32string textOf(const Value& value) {
  return value.asString() != nullptr ? codePointsOf(*value.asString()) : std::u32string();
}

Want beText(const std::u32string& text) {
  return Want::be(Value::string(utf8Of(text)));
}

/// Another digit for a digit, and otherwise a letter, of the same case if it is one.
char32_t characterLike(char32_t example, Random& random) {
  if (example >= U'0' && example <= U'9') return U'0' + static_cast<char32_t>(random.below(10));
  return (example >= U'A' && example <= U'Z' ? U'A' : U'a') + static_cast<char32_t>(random.below(26));
}

void lengthen(std::u32string& text, std::size_t size, Random& random) {
  while (text.size() < size) text.push_back(characterLike(text.empty() ? U'a' : text.back(), random));
}

/// With the piece from that place on.
std::u32string overwritten(std::u32string text, std::size_t place, const std::u32string& piece, Random& random) {
  lengthen(text, place + piece.size(), random);
  return text.replace(place, piece.size(), piece);
}

}  // namespace

std::string Mover::mutated(const std::string& text) {
  std::u32string changed = codePointsOf(text);
  const std::size_t place = random_.below(changed.size() + 1);
  const char32_t character = random_.pick(std::u32string_view(U"0123456789abcxyzABCXYZ-_.@ "));
  if (place == changed.size()) {
    changed.push_back(character);
  } else if (random_.chance(0.15)) {
    changed.erase(place, 1);
  } else {
    changed[place] = random_.chance(0.5) ? character : characterLike(changed[place], random_);
  }
  return utf8Of(changed);
}

bool Mover::pursueString(const Expr& expr, Op op, const Want& want) {
  const Expr& first = expr.operands.front();
  const Expr& last = expr.operands.back();
  if (op == Op::StartsWith || op == Op::EndsWith || op == Op::EqualsIgnoreCase) {
    const std::u32string text = textOf(evaluate(first));
    const std::u32string piece = textOf(evaluate(last));
    if (!want.asTruth()) return pursue(first, Want::avoid(evaluate(first)));
    if (op == Op::EqualsIgnoreCase) return makeEqual(first, last);
    if (random_.chance(0.5)) return pursue(first, beText(op == Op::StartsWith ? piece + text : text + piece));
    const std::size_t place = op == Op::StartsWith ? 0 : text.size() - std::min(text.size(), piece.size());
    return pursue(first, beText(overwritten(text, place, piece, random_)));
  }
  const bool isPiece = op == Op::Substring || op == Op::CharacterAt;
  if (want.value.asString() == nullptr && !isPiece) return perturb(expr);
  if (want.is(Aim::Avoid) && !isPiece)
    return anyOf(expr.operands.size(),
                 [&](std::size_t i) { return pursue(expr.operands[i], Want::avoid(evaluate(expr.operands[i]))); });
  const std::u32string wanted =
      want.is(Aim::Be) ? textOf(want.value) : codePointsOf(mutated(utf8Of(textOf(want.value))));
  switch (op) {
    case Op::Substring:
    case Op::CharacterAt: {
      const auto position = [&](const Expr& operand) {
        const Value value = evaluate(operand);
        return value.asNumeric() != nullptr ? value.asNumeric()->number.toInt().value_or(0) : 0;
      };
      const std::int64_t from = position(expr.operands[1]);
      const std::int64_t to = position(last);
      if (from < 1 || to < from || std::cmp_greater(to, longestMadeUp)) return perturb(expr);
      std::u32string piece = wanted;
      if (std::ssize(piece) > to - from + 1) piece.resize(to - from + 1);
      std::u32string text = overwritten(textOf(evaluate(first)), from - 1, piece, random_);
      lengthen(text, to, random_);
      return pursue(first, beText(text));
    }
    case Op::Concat: {
      const std::u32string left = textOf(evaluate(first));
      const std::u32string right = textOf(evaluate(last));
      return either(
          0.5, [&] { return wanted.starts_with(left) && pursue(last, beText(wanted.substr(left.size()))); },
          [&] {
            return wanted.ends_with(right) && pursue(first, beText(wanted.substr(0, wanted.size() - right.size())));
          });
    }
    case Op::ToUpper:
    case Op::ToLower:
    case Op::Trim:
      return pursue(first, want);
    case Op::ToString: {
      const auto number = Number::parse(*want.value.asString());
      return pursue(first, number && !first.type.is(TypeKind::String) ? Want::within(Interval::only(*number)) : want);
    }
    default:
      return perturb(expr);
  }
}

bool Mover::pursueMeasureOfString(const Expr& expr, Op op, const Interval& range) {
  const Expr& subject = expr.operands.front();
  std::u32string text = textOf(evaluate(subject));
  const Interval natural{{{0}}, {}};
  if (op == Op::Length) {
    const auto size = integerIn(intersection(range, natural), std::ssize(text));
    if (!size || std::cmp_greater(*size, longestMadeUp)) return false;
    lengthen(text, *size, random_);
    return pursue(subject, beText(text.substr(0, *size)));
  }
  if (op == Op::Find || op == Op::FindLast) {
    const Expr& sought = expr.operands.back();
    const std::u32string piece = textOf(evaluate(sought));
    const auto place = integerIn(intersection(range, natural), std::ssize(text) / 2);
    if (!place || std::cmp_greater(*place, longestMadeUp) || piece.empty()) return false;
    const auto changeSought = [&] {
      const auto other = integerIn(intersection(range, {{{1}}, {{std::ssize(text)}}}), 1);
      return pursue(sought, other ? beText(text.substr(*other - 1, piece.size())) : Want::avoid(evaluate(sought)));
    };
    const auto changeText = [&] {
      std::u32string changed = text;
      for (std::size_t at = 0; (at = changed.find(piece, at)) != std::u32string::npos; ++at)
        changed[at] = changed[at] == U'x' ? U'y' : U'x';
      return pursue(subject, beText(*place == 0 ? changed : overwritten(changed, *place - 1, piece, random_)));
    };
    return either(0.7, changeText, changeSought);
  }
  // The digits fill the text, whose length other rules may fix.
  const auto* start = subject.is(Op::Substring) ? subject.operands[1].as<node::Literal>() : nullptr;
  const auto* stop = subject.is(Op::Substring) ? subject.operands[2].as<node::Literal>() : nullptr;
  std::size_t width = std::max<std::size_t>(text.size(), 1);
  if (start != nullptr && stop != nullptr && start->value.asNumeric() != nullptr && stop->value.asNumeric() != nullptr)
    width = std::clamp<std::int64_t>(
        (stop->value.asNumeric()->number - start->value.asNumeric()->number).toInt().value_or(0) + 1, 1, longestMadeUp);
  const Number past = *Number(10).power(static_cast<std::int64_t>(std::min<std::size_t>(width, 18)));
  auto number = integerIn(intersection(range, {{{0}}, {{past, true}}}), 0);
  if (!number) number = integerIn(range, 0);
  if (!number) return false;
  std::string digits = std::to_string(*number);
  if (*number >= 0 && digits.size() < width) digits.insert(0, width - digits.size(), '0');
  return pursue(subject, Want::be(Value::string(digits)));
}

/// For what is wanted of the text's `characters()`.
bool Mover::pursueCharacter(const Expr& text, const Want& want) {
  std::u32string characters = textOf(evaluate(text));
  const std::u32string wanted = textOf(want.value);
  if (want.is(Aim::Grow)) lengthen(characters, characters.size() + 1, random_);
  if (want.is(Aim::Shrink) && !characters.empty()) characters.pop_back();
  if (want.is(Aim::Hold)) characters = overwritten(characters, random_.below(characters.size() + 1), wanted, random_);
  if (const std::size_t place = characters.find(wanted); want.is(Aim::Lack) && place < characters.size())
    characters[place] = characterLike(random_.pick(characters), random_);
  return pursue(text, beText(characters));
}

}  // namespace specimen
