#include "formats/syntax/recovery.hpp"

#include <algorithm>
#include <utility>

namespace specimen {

Recovery::Recovery(TreeBuilder& tree, Errors& errors, Diagnostic first, Matcher token)
    : tree_(tree), errors_(errors), first_(std::move(first)), token_(token) {}

void Recovery::readFile(Matcher root) {
  tree_.recovery = this;
  root(tree_, tree_.text().begin);
  if (first_) report({});
}

std::uint32_t Recovery::readList(const List& list, std::uint32_t place) {
  const Level owner = levels_.empty() ? Level{} : levels_.back();
  levels_.push_back({list.start, place, list.startsWithName, true});
  std::optional<Unit> orphans;
  while (place < tree_.text().end) {
    levels_.back().item = place;
    if (const auto end = read(list.item, list.isEssential, place)) {
      place = *end;
      continue;
    }
    if (endsList(place)) break;
    // What is indented no more than the list's owner may be a misspelt heading, which the next items belong to.
    if (!orphans && owner.isList && !list.startsWithName && isOutdented(place, owner.item))
      orphans = Unit{.begin = place, .before = tree_.checkpoint()};
    place = skipStrayText(list, place);
  }
  if (orphans) discard(*orphans, place);
  levels_.pop_back();
  return place;
}

std::optional<std::uint32_t> Recovery::readPart(Matcher rule, Matcher next, bool isEssential, std::uint32_t place) {
  levels_.push_back({next, place});
  const auto end = read(rule, isEssential, place);
  levels_.pop_back();
  return end;
}

std::optional<std::uint32_t> Recovery::readBlock(const Block& block, Matcher body, Matcher sections,
                                                 std::uint32_t place) {
  blocks_.push_back(block);
  levels_.push_back({sections, block.opener.begin});
  const auto end = body(tree_, place);
  levels_.pop_back();
  blocks_.pop_back();
  if (!end) return end;
  if (const auto closed = block.closer(tree_, *end)) {
    // Without indentation, the closer may have been that of a skipped statement.
    if (lineStart(*end) > 0 && indentation(lineStart(*end) - 1) > indentation(*end)) isRecovering_ = false;
    return blockEnd_ = *closed;
  }
  if (!isRecovering_) report(tree_.missingCloser(block.spelling, block.opener, *end).diagnostic);
  isRecovering_ = true;
  return blockEnd_ = resumedAt_ = *end;
}

std::optional<std::uint32_t> Recovery::read(Matcher rule, bool isEssential, std::uint32_t place) {
  Unit unit{rule, isEssential, place, tree_.checkpoint()};
  const TreeBuilder::Nesting nesting = tree_.nesting;
  const std::size_t levels = levels_.size();
  const std::size_t blocks = blocks_.size();
  const std::size_t unitsBefore = unitsRead_;
  const std::optional<Unit> before = std::exchange(previous_, std::nullopt);
  const bool wasDamaged = std::exchange(isDamaged_, false);
  std::optional<std::uint32_t> end;
  std::optional<SyntaxFault> fault;
  try {
    end = rule(tree_, place);
  } catch (SyntaxFault& thrown) {
    fault = std::move(thrown);
    tree_.nesting = nesting;
    levels_.resize(levels);
    blocks_.resize(blocks);
  }
  const bool hasLostPart = std::exchange(isDamaged_, wasDamaged);
  if (!end && !fault) {
    previous_ = before;
    return end;
  }
  unit.hasUnits = unitsRead_++ > unitsBefore;
  if (!fault && !hasLostPart) {
    if (std::optional<SyntaxFault> own = swallowedKeyword(unit, *end)) {
      first_.reset();
      return recover(unit, std::move(*own), false);
    }
    unit.end = *end;
    previous_ = unit;
    isRecovering_ = isRecovering_ && (unit.hasUnits || tree_.checkpoint().nodes == unit.before.nodes);
    return end;
  }
  if (fault) {
    const bool isFollowOn = isRecovering_ && fault->place == resumedAt_ && fault->place > place;
    end = recover(unit, std::move(*fault), isFollowOn);
  } else {
    discard(unit, *end);
  }
  // What was taken for the start of this item may have been the rest of the one before.
  const bool isDoubtful = levels_.back().startsWithName || (isLaidOut() && !startsLine(place));
  if (before && isDoubtful && belongsTo(*before, place)) discard(*before, place);
  return end;
}

/// The text at `place` is no item, and nothing that may follow the list.
std::uint32_t Recovery::skipStrayText(const List& list, std::uint32_t place) {
  SyntaxFault fault = blocks_.empty() ? tree_.missing(expectedInFile_, place)
                                      : tree_.missingCloser(blocks_.back().spelling, blocks_.back().opener, place);
  // Stray text outside all blocks may have been meant to open one.
  const bool closesLostBlock = hasStrayAtTop_ && blocks_.empty() && textOf(fault.diagnostic.span).starts_with("end");
  const bool isFollowOn = closesLostBlock || (isRecovering_ && !list.start(tree_, place) && !startsParagraph(place));
  hasStrayAtTop_ = hasStrayAtTop_ || blocks_.empty();
  const Unit stray{nullptr, list.isEssential, place, tree_.checkpoint()};
  const Unit unit = previous_ && belongsTo(*previous_, place) ? *previous_ : stray;
  levels_.back().item = unit.begin;
  ++unitsRead_;
  return recover(unit, std::move(fault), isFollowOn);
}

std::uint32_t Recovery::recover(const Unit& unit, SyntaxFault fault, bool isFollowOn) {
  const std::uint32_t blamed = std::min(fault.place, fault.diagnostic.span.begin);
  std::uint32_t next = nextSyncPoint(unit.hasUnits ? fault.place : unit.begin, unit.begin, blamed);
  // An unfinished unit, such as one that ends in `self.` or in an open string, has run on into the next.
  if (next < fault.place) {
    std::optional<Diagnostic> own = errorWithin(unit, next);
    if (!own) {
      next = nextSyncPoint(fault.place, unit.begin, fault.place);
    } else if (fault.diagnostic.span.begin >= next) {
      fault.diagnostic = std::move(*own);
      first_.reset();
    }
  }
  if (!isFollowOn) report(fault.diagnostic);
  discard(unit, next);
  isRecovering_ = true;
  return resumedAt_ = next;
}

void Recovery::discard(const Unit& unit, std::uint32_t end) {
  tree_.rewind(unit.before);
  errors_.noteSkipped({tree_.text().file, unit.begin, end});
  isDamaged_ = isDamaged_ || unit.isEssential;
  previous_.reset();
}

/// The grammar itself knows best what it expected, so the first error keeps the words that it has without recovery.
void Recovery::report(const Diagnostic& error) {
  errors_.add(std::exchange(first_, std::nullopt).value_or(error));
}

std::optional<Diagnostic> Recovery::errorWithin(const Unit& unit, std::uint32_t end) const {
  TreeBuilder alone({tree_.text().file, unit.begin, end}, tree_.dialect());
  try {
    unit.rule(alone, unit.begin);
  } catch (const SyntaxFault& fault) {
    return fault.diagnostic;
  }
  return std::nullopt;
}

/// A unit that ends in `self.` seems sound if the next line holds only a keyword, such as `operations`.
std::optional<SyntaxFault> Recovery::swallowedKeyword(const Unit& unit, std::uint32_t end) const {
  const TreeBuilder::Checkpoint here = tree_.checkpoint();
  const std::uint32_t last = lineStart(here.consumed) + indentation(here.consumed);
  if (unit.hasUnits || last <= unit.begin || !isOutdented(last, unit.begin) ||
      textOf({tree_.text().file, last, std::max(last, here.consumed)}) == "end")
    return std::nullopt;
  const bool isKeyword = token_(tree_, last) == end && isSyncPoint(last, last);
  tree_.rewind(here);
  std::optional<Diagnostic> error = isKeyword ? errorWithin(unit, last) : std::nullopt;
  return error ? std::optional(SyntaxFault{std::move(*error), last}) : std::nullopt;
}

bool Recovery::endsList(std::uint32_t place) const {
  const TreeBuilder::Checkpoint here = tree_.checkpoint();
  const bool isClosed = !blocks_.empty() && blocks_.back().closer(tree_, place);
  tree_.rewind(here);
  return isClosed || std::any_of(levels_.begin(), levels_.end() - 1,
                                 [&](const Level& level) { return level.start(tree_, place).has_value(); });
}

/// Whether the text at `place` looks like more of the unit, which then only seemed to be complete.
bool Recovery::belongsTo(const Unit& unit, std::uint32_t place) const {
  if (unit.end != place || place == blockEnd_ || unit.before.nodes == tree_.checkpoint().nodes) return false;
  return !startsLine(place) || indentation(place) > indentation(unit.begin) ||
         (!unit.hasUnits && nextSyncPoint(unit.begin, unit.begin, place) < place);
}

std::uint32_t Recovery::nextSyncPoint(std::uint32_t from, std::uint32_t after, std::uint32_t fault) const {
  const TreeBuilder::Checkpoint here = tree_.checkpoint();
  while (from < tree_.text().end && (from <= after || !isSyncPoint(from, fault)))
    from = token_(tree_, from).value_or(tree_.text().end);
  tree_.rewind(here);
  return from;
}

bool Recovery::isSyncPoint(std::uint32_t place, std::uint32_t fault) const {
  if (place > fault && startsParagraph(place)) return true;
  const bool mayStartItem = startsLine(place) || (place >= fault && !isLaidOut());
  for (const Level& level : levels_) {
    if (!mayStartItem) break;
    if (level.startsWithName && (!isOutdented(place, level.item) || lineStart(place) < lineStart(fault))) continue;
    if (level.start(tree_, place)) return true;
  }
  if (blocks_.empty() || place < fault) return false;
  // Statements end with the same word as the blocks around them.
  const std::uint32_t opener = blocks_.back().opener.begin;
  return (isOutdented(place, opener) || lineStart(place) == lineStart(opener)) && blocks_.back().closer(tree_, place);
}

/// Whether this is laid out as a new declaration, even if its keyword is misspelt: after a blank line that follows an
/// indented line or a closing word, and with more than the one word of a section's heading.
bool Recovery::startsParagraph(std::uint32_t place) const {
  if (levels_.empty() || !isOutdented(place, levels_.front().item)) return false;
  const std::string_view text = tree_.text().file->text;
  const auto gap = static_cast<std::uint32_t>(text.substr(0, place).find_last_not_of(" \t\n") + 1);
  if (std::ranges::count(text.substr(gap, place - gap), '\n') < 2) return false;
  const bool followsBody = indentation(gap) > indentation(place) || text.substr(0, gap).ends_with("end");
  return followsBody && lineStart(token_(tree_, place).value_or(place)) == lineStart(place);
}

std::uint32_t Recovery::lineStart(std::uint32_t place) const {
  return *std::prev(std::ranges::upper_bound(tree_.text().file->lineStarts, place));
}

/// Of the line that holds this place.
std::uint32_t Recovery::indentation(std::uint32_t place) const {
  constexpr std::size_t deepest = 200;  // Each token of a line asks.
  const std::string_view line = std::string_view(tree_.text().file->text).substr(lineStart(place), deepest);
  return static_cast<std::uint32_t>(std::min(line.find_first_not_of(" \t"), line.size()));
}

}  // namespace specimen
