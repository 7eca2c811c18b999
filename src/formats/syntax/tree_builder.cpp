#include "formats/syntax/tree_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "base/limits.hpp"
#include "formats/syntax/syntax_error.hpp"

namespace specimen {
namespace {

std::size_t sizeOf(const Syntax& node) {
  std::size_t size = 1;
  for (const Syntax& child : node.children) size += sizeOf(child);
  return size;
}

}  // namespace

TreeBuilder::TreeBuilder(Span text, Dialect dialect)
    : text_(text), dialect_(dialect), consumed_(text.begin), lastToken_{text.file, text.begin, text.begin} {}

void TreeBuilder::dropNodes(std::size_t kept) {
  for (; nodes_.size() > kept; nodes_.pop_back()) nodeCount_ -= sizeOf(nodes_.back());
}

void TreeBuilder::consume(std::uint32_t begin, std::uint32_t end) {
  if (begin == end) return;
  consumed_ = end;
  lastToken_ = {text_.file, begin, end};
}

void TreeBuilder::addNode(SyntaxKind kind, Checkpoint start, std::uint32_t begin) {
  const auto first = nodes_.begin() + static_cast<std::ptrdiff_t>(start.nodes);
  Syntax node{.kind = kind,
              .span = {text_.file, begin, std::max(begin, consumed_)},
              .children = {std::make_move_iterator(first), std::make_move_iterator(nodes_.end())}};
  for (const Syntax& child : node.children) node.chainLength = std::max(node.chainLength, child.chainLength);
  if (++nodeCount_ > limits::syntaxNodes) {
    throw InputError(lastToken_, fmt::format("this input has more than {} syntactic parts, which is the limit",
                                             limits::syntaxNodes));
  }
  nodes_.erase(first, nodes_.end());
  nodes_.push_back(std::move(node));
}

void TreeBuilder::foldNode(SyntaxKind kind, Checkpoint start) {
  --start.nodes;
  addNode(kind, start, nodes_[start.nodes].span.begin);
  if (++nodes_.back().chainLength > limits::nesting) throw nestingError(lastToken_);
}

void TreeBuilder::enterNesting(std::uint32_t place) {
  // The outermost level is not within anything.
  if (nesting.depth++ > limits::nesting) throw nestingError({text_.file, place, place});
}

Span TreeBuilder::openBracket() {
  ++nesting.openBrackets;
  return lastToken_;
}

void TreeBuilder::beginTerm(std::uint32_t place) {
  nesting.term = textFrom(place).starts_with('[') ? Term::Named : Term::Unnamed;
}

bool TreeBuilder::followsBlankLine(std::uint32_t place) const {
  const std::string_view gap = textOf({text_.file, consumed_, place});
  for (std::size_t at = gap.find('\n'); at != std::string_view::npos; at = gap.find('\n', at + 1)) {
    const std::size_t next = gap.find_first_not_of(" \t", at + 1);
    if (next != std::string_view::npos && gap[next] == '\n') return true;
  }
  return false;
}

bool TreeBuilder::breaksTerm(std::uint32_t place) const {
  if (nesting.openBrackets > 0) return false;
  const std::string_view rest = textFrom(place);
  if (rest.starts_with('[')) return textOf({text_.file, consumed_, place}).find('\n') != std::string_view::npos;
  // What cannot begin a term, such as `and`, goes on with this one.
  return nesting.term == Term::Unnamed && (rest.starts_with('(') || rest.starts_with('-')) && followsBlankLine(place);
}

void TreeBuilder::endTerm(std::uint32_t place) {
  const std::string_view rest = textFrom(place);
  if (rest.empty() || rest.starts_with('[') || rest.starts_with('~') || followsBlankLine(place)) return;
  expected("an operator or, before the next term, '~~~', its [name] or a blank line", place);
}

SyntaxFault TreeBuilder::missing(std::string_view what, std::uint32_t place) const {
  return {syntaxError({text_.file, place, text_.end}, lastToken_, what), place};
}

SyntaxFault TreeBuilder::missingCloser(std::string_view closer, Span opener, std::uint32_t place) const {
  const Position position = positionOf(opener);
  return missing(fmt::format("'{}' to close the '{}' at {}:{}", closer, textOf(opener), position.line, position.column),
                 place);
}

void TreeBuilder::expected(std::string_view what, std::uint32_t place) const {
  throw missing(what, place);
}

void TreeBuilder::expectedCloser(std::string_view closer, Span opener, std::uint32_t place) const {
  throw missingCloser(closer, opener, place);
}

}  // namespace specimen
