#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "formats/syntax/syntax.hpp"

namespace specimen {

class Recovery;

/// What the parser throws at a syntax error. Its diagnostic may blame a place before the one where parsing stopped.
struct SyntaxFault {
  Diagnostic diagnostic;
  std::uint32_t place = 0;
};

/// The parser's state: the nodes that have no parent yet, and what its error messages need. Places are byte offsets.
class TreeBuilder {
 public:
  /// What to return to if a rule fails.
  struct Checkpoint {
    std::size_t nodes = 0;
    std::uint32_t consumed = 0;
  };

  enum class Term { None, Named, Unnamed };
  /// What the parser is within.
  struct Nesting {
    std::size_t depth = 0;
    std::size_t openBrackets = 0;
    Term term = Term::None;
  };

  TreeBuilder(Span text, Dialect dialect);

  Span text() const { return text_; }
  Dialect dialect() const { return dialect_; }

  std::uint32_t placeOf(const char* character) const {
    return static_cast<std::uint32_t>(character - text_.file->text.data());
  }
  Checkpoint checkpoint() const { return {nodes_.size(), consumed_}; }
  void rewind(Checkpoint to) {
    if (nodes_.size() > to.nodes) dropNodes(to.nodes);
    consumed_ = to.consumed;
  }

  /// Text that counts towards the spans of the open nodes, which the space after it does not.
  void consume(std::uint32_t begin, std::uint32_t end);
  /// Makes a parent for the nodes since `start`.
  void addNode(SyntaxKind kind, Checkpoint start, std::uint32_t begin);
  /// The same, with the node before them too.
  void foldNode(SyntaxKind kind, Checkpoint start);
  Syntax takeRoot() { return std::move(nodes_.front()); }

  void enterNesting(std::uint32_t place);
  void leaveNesting() { --nesting.depth; }
  /// Returns the opening token.
  Span openBracket();
  void closeBracket() { --nesting.openBrackets; }

  /// In a terms file, the text `[` at the start of a line ends a term, and a blank line ends an unnamed one.
  void beginTerm(std::uint32_t place);
  bool continuesTerm(std::uint32_t place) const { return nesting.term == Term::None || !breaksTerm(place); }
  void endTerm(std::uint32_t place);

  SyntaxFault missing(std::string_view what, std::uint32_t place) const;
  SyntaxFault missingCloser(std::string_view closer, Span opener, std::uint32_t place) const;
  /// These throw the same.
  [[noreturn]] void expected(std::string_view what, std::uint32_t place) const;
  [[noreturn]] void expectedCloser(std::string_view closer, Span opener, std::uint32_t place) const;

  Nesting nesting;
  Recovery* recovery = nullptr;  ///< Without one, the first syntax error ends the parse.

 private:
  void dropNodes(std::size_t kept);
  bool breaksTerm(std::uint32_t place) const;
  bool followsBlankLine(std::uint32_t place) const;
  std::string_view textFrom(std::uint32_t place) const { return textOf({text_.file, place, text_.end}); }

  Span text_;
  Dialect dialect_;
  std::vector<Syntax> nodes_;
  std::uint32_t consumed_;
  Span lastToken_;
  std::size_t nodeCount_ = 0;
};

}  // namespace specimen
