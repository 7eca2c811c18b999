#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "formats/syntax/errors.hpp"
#include "formats/syntax/tree_builder.hpp"

namespace specimen {

/// A rule of a grammar. Gives the place after its match.
using Matcher = std::optional<std::uint32_t> (*)(TreeBuilder&, std::uint32_t place);

/// Panic-mode recovery, for any grammar. The grammar marks its *units*, such as declarations, members and constraints.
/// A unit with a syntax error leaves no node, and parsing goes on at the next *synchronising point*: the start of an
/// item in one of the lists that are open, or the word that closes the innermost block.
///
/// Recovery goes by indentation too, which means nothing in the languages. So it sees only text that is known to have
/// an error.
class Recovery {
 public:
  struct List {
    Matcher item;
    Matcher start;
    bool startsWithName;  ///< Such a start also occurs within items, so it counts only at the items' indentation.
    bool isEssential;     ///< The unit around the list is lost with any item.
  };
  struct Block {
    Matcher closer;
    std::string_view spelling;
    Span opener;
  };

  /// `first` is the error that the parser gave without recovery. `token` passes one token of skipped text.
  Recovery(TreeBuilder& tree, Errors& errors, Diagnostic first, Matcher token);

  /// Parses a whole text, which `root` must match.
  void readFile(Matcher root);
  /// What else might have stood where the text should end.
  void expectInFile(std::string_view what) { expectedInFile_ = what; }
  /// Each of these takes the place where it begins, and gives the place where parsing goes on.
  std::uint32_t readList(const List& list, std::uint32_t place);
  std::optional<std::uint32_t> readPart(Matcher rule, Matcher next, bool isEssential, std::uint32_t place);
  /// `sections` are further synchronising points within it. A missing closer is reported, and taken as read.
  std::optional<std::uint32_t> readBlock(const Block& block, Matcher body, Matcher sections, std::uint32_t place);

 private:
  /// A set of synchronising points.
  struct Level {
    Matcher start = nullptr;
    std::uint32_t item = 0;  ///< Where the current one begins.
    bool startsWithName = false;
    bool isList = false;
  };
  struct Unit {
    Matcher rule = nullptr;
    bool isEssential = false;
    std::uint32_t begin = 0;
    TreeBuilder::Checkpoint before;
    std::uint32_t end = 0;
    bool hasUnits = false;
  };

  std::optional<std::uint32_t> read(Matcher rule, bool isEssential, std::uint32_t place);
  std::uint32_t skipStrayText(const List& list, std::uint32_t place);
  std::uint32_t recover(const Unit& unit, SyntaxFault fault, bool isFollowOn);
  void discard(const Unit& unit, std::uint32_t end);
  void report(const Diagnostic& error);
  std::optional<Diagnostic> errorWithin(const Unit& unit, std::uint32_t end) const;
  std::optional<SyntaxFault> swallowedKeyword(const Unit& unit, std::uint32_t end) const;

  bool endsList(std::uint32_t place) const;
  bool belongsTo(const Unit& unit, std::uint32_t place) const;
  std::uint32_t nextSyncPoint(std::uint32_t from, std::uint32_t after, std::uint32_t fault) const;
  bool isSyncPoint(std::uint32_t place, std::uint32_t fault) const;
  bool startsParagraph(std::uint32_t place) const;

  std::uint32_t lineStart(std::uint32_t place) const;
  std::uint32_t indentation(std::uint32_t place) const;
  bool startsLine(std::uint32_t place) const { return place == lineStart(place) + indentation(place); }
  /// Whether `place` starts a line that is indented no more than that of `other`.
  bool isOutdented(std::uint32_t place, std::uint32_t other) const {
    return startsLine(place) && indentation(place) <= indentation(other);
  }
  /// Where declarations start lines, a keyword within a line is more likely a slip than the start of an item.
  bool isLaidOut() const { return levels_.empty() || startsLine(levels_.front().item); }

  TreeBuilder& tree_;
  Errors& errors_;
  std::optional<Diagnostic> first_;
  Matcher token_;
  std::string_view expectedInFile_;
  std::vector<Level> levels_;
  std::vector<Block> blocks_;
  std::optional<Unit> previous_;  ///< The sound unit that ended last.
  std::size_t unitsRead_ = 0;
  std::uint32_t blockEnd_ = 0;
  std::uint32_t resumedAt_ = 0;
  bool hasStrayAtTop_ = false;
  bool isDamaged_ = false;     ///< The unit that is being read has lost an essential part.
  bool isRecovering_ = false;  ///< No unit has been sound since the last error.
};

}  // namespace specimen
