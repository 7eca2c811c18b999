#pragma once

#include <optional>
#include <string_view>

#include "formats/ocl/scope.hpp"

/// A shortcut past the parser and the type checker for the simplest values, of which large files of data are made.
/// It reports no errors. Whatever it is not sure of it declines, and the caller then takes the long way.
namespace specimen {

/// Takes ASCII tokens off the front of one line. After a failure, the place is of no more use.
class PlainTokens {
 public:
  explicit PlainTokens(std::string_view line) : line_(line) { skip(0); }

  bool takeSymbol(std::string_view symbol);
  bool takeKeyword(std::string_view keyword);
  /// Each of these is empty if something else is next.
  std::string_view takeWord();
  /// A word that is a name wherever it stands, in both dialects.
  std::string_view takeName();
  /// `#literal` or `Enumeration::literal`, without blanks.
  std::string_view takeEnumLiteral();
  std::optional<Numeric> takeNumber();
  std::optional<std::string> takeString();

  /// Whether at most a comment is left.
  bool isAtEnd() const { return rest().empty() || rest().starts_with("--"); }
  char peek() const { return next_ < line_.size() ? line_[next_] : '\0'; }
  std::size_t startOfNext() const { return next_; }
  std::size_t endOfLast() const { return end_; }

 private:
  std::string_view rest() const { return line_.substr(next_); }
  /// Takes a token of this length, and the blanks after it.
  std::string_view skip(std::size_t length);

  std::string_view line_;
  std::size_t next_ = 0;
  std::size_t end_ = 0;
};

class PlainValues {
 public:
  /// A number with its sign, a fraction, a string, a Boolean, null, a literal of an enumeration or an object's name,
  /// if it conforms to the type.
  std::optional<Value> take(PlainTokens& tokens, const Scope& scope, const Type& type);
  /// Null unless the next word names an object.
  ObjectRef takeObject(PlainTokens& tokens, const Scope& scope);

 private:
  std::optional<Value> takeAny(PlainTokens& tokens, const Scope& scope);
  std::optional<Value> enumLiteral(std::string_view text, const Scope& scope);

  ByName<Value> enumLiterals_;  ///< As the type checker has read them.
  ObjectRef lastObject_;        ///< Successive lines mostly speak of the same one.
};

}  // namespace specimen
