#pragma once

#include <algorithm>
#include <string_view>
#include <tao/pegtl/ascii.hpp>
#include <tao/pegtl/contrib/icu/utf8.hpp>
#include <tao/pegtl/rules.hpp>
#include <utility>

#include "formats/syntax/syntax.hpp"

/// What all the grammars are made of. A rule's `mark` tells formats/syntax/parser.cpp what to do beyond matching it.
/// No rule parses an expression or a statement twice, so parsing takes linear time.
namespace specimen::grammar {

using namespace tao::pegtl;
using Kind = SyntaxKind;

template <std::size_t Size>
struct Chars {
  char chars[Size]{};

  constexpr Chars(const char (&text)[Size]) { std::copy_n(text, Size, chars); }
  constexpr std::string_view view() const { return {chars, Size - 1}; }
};

enum class Mark {
  Characters,
  Token,
  Node,
  Fold,
  Expect,
  Enclosed,
  Nested,
  Continuation,
  Term,
  Dialect,
  Units,
  Part,
  File
};

template <Mark M, class... Rules>
struct Marked : seq<Rules...> {
  static constexpr Mark mark = M;
};

/// Plain PEGTL rules, which see every character and make no nodes.
template <class... Rules>
using Characters = Marked<Mark::Characters, Rules...>;

/// The same, and then the space and comments that follow.
template <class... Rules>
using Token = Marked<Mark::Token, Rules...>;

/// Makes a node whose children are those that the rules make.
template <Kind K, class... Rules>
struct Node : Marked<Mark::Node, Rules...> {
  static constexpr Kind kind = K;
};

/// The same, with the node before it as its first child: this is how operators associate to the left.
template <Kind K, class... Rules>
struct Fold : Marked<Mark::Fold, Rules...> {
  static constexpr Kind kind = K;
};

template <Kind K, class... Rules>
using Leaf = Node<K, Token<Rules...>>;

/// The rule must match; `What` tells the user what is missing.
template <Chars What, class Rule>
struct Expect : Marked<Mark::Expect, Rule> {
  static constexpr std::string_view what = What.view();
};

/// Counts towards the limit on nesting. Every recursion passes through one.
template <class... Rules>
using Nested = Marked<Mark::Nested, Rules...>;

/// Matches unless a new entry of a terms file begins here.
using Continuation = Marked<Mark::Continuation>;

/// The rules match only in this dialect.
template <Dialect D, class... Rules>
struct InDialect : Marked<Mark::Dialect, Rules...> {
  static constexpr Dialect dialect = D;
};
template <class... Rules>
using InUse = InDialect<Dialect::Use, Rules...>;
template <class... Rules>
using InOmg = InDialect<Dialect::Omg, Rules...>;

template <Chars Spelling, std::size_t... Index>
string<Spelling.chars[Index]...> spell(std::index_sequence<Index...>);

template <Chars Spelling>
using Spelled = decltype(spell<Spelling>(std::make_index_sequence<Spelling.view().size()>()));

struct LineComment : seq<sor<two<'-'>, two<'/'>>, star<not_one<'\n'>>> {};
struct BlockComment : seq<Spelled<"/*">, until<Spelled<"*/">>> {};
struct Gap : star<sor<space, LineComment, BlockComment>> {};

struct Letter : sor<identifier_first, one<'$'>, seq<not_at<range<'\0', '\x7f'>>, utf8::icu::xid_start>> {};
struct LetterOrDigit : sor<identifier_other, seq<not_at<range<'\0', '\x7f'>>, utf8::icu::xid_continue>> {};
struct Identifier : seq<Letter, star<LetterOrDigit>> {};

/// Any of these, as a whole word.
template <Chars... Spellings>
struct Word : sor<seq<Spelled<Spellings>, not_at<LetterOrDigit>>...> {};

template <Chars... Spellings>
using Key = Token<Word<Spellings...>>;

template <Chars Spelling>
using Symbol = Token<Spelled<Spelling>>;

/// Once `Open` has matched, the rest must, up to the closing symbol or word.
template <class Open, Chars Close, class... Rules>
struct Enclosed : Marked<Mark::Enclosed, Rules...> {
  using Opener = Open;
  using Closer = std::conditional_t<Close.view().size() == 1, Symbol<Close>, Key<Close>>;
  static constexpr std::string_view closer = Close.view();
};

template <class... Rules>
using Parens = Enclosed<Symbol<"(">, ")", Rules...>;
template <class... Rules>
using Braces = Enclosed<Symbol<"{">, "}", Rules...>;
template <class... Rules>
using Brackets = Enclosed<Symbol<"[">, "]", Rules...>;

using Comma = Symbol<",">;
using Semicolon = Symbol<";">;
using Equals = Symbol<"=">;
struct Colon : Token<one<':'>, not_at<one<':', '='>>> {};

template <Chars What, class Item>
using List = seq<Item, star<Comma, Expect<What, Item>>>;

template <Chars What, class... Rules>
struct Whole : Marked<Mark::File, Characters<Gap>, Rules..., Expect<What, Characters<eof>>> {
  static constexpr std::string_view what = What.view();
};

/// A whole input. `What` is what else might have stood where it should end.
template <Chars What, class... Rules>
using File = Node<Kind::File, Whole<What, Rules...>>;

// Where to go on after a syntax error; see formats/syntax/recovery.hpp. None of this changes what a rule matches.
// `Starts`, `Follower` and `Landmarks` are plain PEGTL rules.

/// What an error in a unit costs: that unit, or the one around it too.
enum class Loses { Itself, Owner };

/// Any number of items, each a unit. `Starts` shows where one begins.
template <class Starts, class Rule, Loses Loss = Loses::Itself>
struct Units : Marked<Mark::Units, star<Rule>> {
  using Item = Rule;
  using Start = Starts;
  static constexpr bool isEssential = Loss == Loses::Owner;
};

/// The base of each `Starts` that is no keyword.
struct NoKeyword {};
template <class... Rules>
struct NameAnd : seq<Identifier, Gap, Rules...>, NoKeyword {};

/// One unit, such as the heading of a declaration. `Follower` shows where the text after it begins.
template <class Follower, class Rule, Loses Loss = Loses::Owner>
struct Part : Marked<Mark::Part, Rule> {
  using Item = Rule;
  using Next = Follower;
  static constexpr bool isEssential = Loss == Loses::Owner;
};

/// An `Enclosed` with units in it. `Landmarks` show where its sections begin.
template <class Open, Chars Close, class Landmarks, class... Rules>
struct Body : Enclosed<Open, Close, Rules...> {
  using Sections = Landmarks;
};

/// Looks back: the white space before this place ends at least so many lines.
template <int Count>
struct AfterLineEnds {
  using rule_t = AfterLineEnds;
  using subs_t = empty_list;

  template <class Input>
  static bool match(Input& input) {
    const std::string_view before(input.begin(), input.current());
    return std::ranges::count(before.substr(before.find_last_not_of(" \t\n") + 1), '\n') >= Count;
  }
};

/// In text that is skipped, a string ends with its line.
struct SkippedToken : seq<sor<Identifier, seq<one<'\''>, until<sor<one<'\''>, eolf>, opt<one<'\\'>>, any>>,
                              seq<Spelled<"/*">, until<sor<Spelled<"*/">, eof>>>, any>,
                          Gap> {};
struct Navigations : star<sor<one<'.'>, Spelled<"->">>, Identifier> {};

}  // namespace specimen::grammar
