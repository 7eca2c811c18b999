// The one translation unit that sees PEGTL.
#include <tao/pegtl/memory_input.hpp>
#include <tao/pegtl/normal.hpp>
#include <tao/pegtl/nothing.hpp>
#include <variant>

#include "base/diagnostic.hpp"
#include "formats/syntax/recovery.hpp"
#include "formats/syntax/syntax.hpp"
#include "formats/syntax/tree_builder.hpp"
#include "grammars/atl.hpp"
#include "grammars/bounds.hpp"
#include "grammars/complete_ocl.hpp"
#include "grammars/net.hpp"
#include "grammars/terms.hpp"
#include "grammars/use.hpp"

namespace specimen {
namespace {

namespace pegtl = tao::pegtl;
using grammar::Mark;
using pegtl::apply_mode;
using pegtl::rewind_mode;
using Input = pegtl::memory_input<pegtl::tracking_mode::lazy, pegtl::eol::lf, const char*>;

template <class Rule>
bool tryRule(Input& input, TreeBuilder& tree);

/// Sends every rule through `tryRule`, whatever the modes, so that each is instantiated once.
template <class Rule>
struct BuildTree {
  template <apply_mode, rewind_mode, template <class...> class, template <class...> class>
  static bool match(Input& input, TreeBuilder& tree) {
    return tryRule<Rule>(input, tree);
  }
};

template <class Rule>
bool matchParts(Input& input, TreeBuilder& tree) {
  if constexpr (requires { Rule::match(input); }) {
    return Rule::match(input);
  } else {
    return Rule::template match<apply_mode::nothing, rewind_mode::dontcare, pegtl::nothing, BuildTree>(input, tree);
  }
}

template <class Rule>
bool matchCharacters(Input& input) {
  return Rule::template match<apply_mode::nothing, rewind_mode::dontcare, pegtl::nothing, pegtl::normal>(input);
}

[[gnu::noinline]] void skipGap(Input& input) {
  matchCharacters<grammar::Gap>(input);
}

bool moveTo(std::optional<std::uint32_t> place, Input& input, const TreeBuilder& tree) {
  if (place) input.iterator() = tree.text().file->text.data() + *place;
  return place.has_value();
}

/// Makes a Matcher of a rule.
template <bool (*Match)(Input&, TreeBuilder&)>
std::optional<std::uint32_t> matchAt(TreeBuilder& tree, std::uint32_t place) {
  Input input(textOf(tree.text()), "");
  moveTo(place, input, tree);
  return Match(input, tree) ? std::optional(tree.placeOf(input.current())) : std::nullopt;
}

template <class Rule>
bool matchPlain(Input& input, TreeBuilder& /*tree*/) {
  return matchCharacters<pegtl::seq<Rule, pegtl::success>>(input);
}

template <class Rule>
constexpr Matcher matcher = matchAt<tryRule<Rule>>;
template <class Rule>
constexpr Matcher plainMatcher = matchAt<matchPlain<Rule>>;

template <class Rule>
bool matchEnclosed(Input& input, TreeBuilder& tree) {
  if (!tryRule<typename Rule::Opener>(input, tree)) return false;
  const Span opener = tree.openBracket();
  if constexpr (requires { typename Rule::Sections; }) {
    if (tree.recovery != nullptr) {
      tree.closeBracket();
      return moveTo(
          tree.recovery->readBlock({matcher<typename Rule::Closer>, Rule::closer, opener}, matchAt<matchParts<Rule>>,
                                   plainMatcher<typename Rule::Sections>, tree.placeOf(input.current())),
          input, tree);
    }
  }
  const bool matched = matchParts<Rule>(input, tree);
  tree.closeBracket();
  if (matched && !tryRule<typename Rule::Closer>(input, tree)) {
    tree.expectedCloser(Rule::closer, opener, tree.placeOf(input.current()));
  }
  return matched;
}

/// Matches the rule and does what its mark says. On failure, it may leave input consumed and nodes made.
template <class Rule>
bool matchMarked(Input& input, TreeBuilder& tree) {
  [[maybe_unused]] const std::uint32_t begin = tree.placeOf(input.current());
  if constexpr (Rule::mark == Mark::Characters || Rule::mark == Mark::Token) {
    if (!matchCharacters<Rule>(input)) return false;
    tree.consume(begin, tree.placeOf(input.current()));
    if constexpr (Rule::mark == Mark::Token) skipGap(input);
  } else if constexpr (Rule::mark == Mark::Node) {
    const TreeBuilder::Checkpoint start = tree.checkpoint();
    if (!matchParts<Rule>(input, tree)) return false;
    tree.addNode(Rule::kind, start, begin);
  } else if constexpr (Rule::mark == Mark::Fold) {
    const TreeBuilder::Checkpoint start = tree.checkpoint();
    if (!matchParts<Rule>(input, tree)) return false;
    tree.foldNode(Rule::kind, start);
  } else if constexpr (Rule::mark == Mark::Expect) {
    if (!matchParts<Rule>(input, tree)) tree.expected(Rule::what, begin);
  } else if constexpr (Rule::mark == Mark::Enclosed) {
    return matchEnclosed<Rule>(input, tree);
  } else if constexpr (Rule::mark == Mark::Units) {
    if (tree.recovery == nullptr) return matchParts<Rule>(input, tree);
    const Recovery::List list{matcher<typename Rule::Item>, plainMatcher<typename Rule::Start>,
                              std::is_base_of_v<grammar::NoKeyword, typename Rule::Start>, Rule::isEssential};
    return moveTo(tree.recovery->readList(list, begin), input, tree);
  } else if constexpr (Rule::mark == Mark::Part) {
    if (tree.recovery == nullptr) return matchParts<Rule>(input, tree);
    return moveTo(tree.recovery->readPart(matcher<typename Rule::Item>, plainMatcher<typename Rule::Next>,
                                          Rule::isEssential, begin),
                  input, tree);
  } else if constexpr (Rule::mark == Mark::File) {
    if (tree.recovery != nullptr) tree.recovery->expectInFile(Rule::what);
    return matchParts<Rule>(input, tree);
  } else if constexpr (Rule::mark == Mark::Nested) {
    tree.enterNesting(begin);
    const bool matched = matchParts<Rule>(input, tree);
    tree.leaveNesting();
    return matched;
  } else if constexpr (Rule::mark == Mark::Dialect) {
    return tree.dialect() == Rule::dialect && matchParts<Rule>(input, tree);
  } else if constexpr (Rule::mark == Mark::Continuation) {
    return tree.continuesTerm(begin);
  } else {
    static_assert(Rule::mark == Mark::Term);
    tree.beginTerm(begin);
    if (!matchParts<Rule>(input, tree)) return false;
    tree.endTerm(tree.placeOf(input.current()));
  }
  return true;
}

template <class Rule>
bool tryRule(Input& input, TreeBuilder& tree) {
  const char* const place = input.current();
  const TreeBuilder::Checkpoint start = tree.checkpoint();
  if constexpr (requires { Rule::mark; }) {
    if (matchMarked<Rule>(input, tree)) return true;
  } else {
    if (matchParts<Rule>(input, tree)) return true;
  }
  input.iterator() = place;
  tree.rewind(start);
  return false;
}

Matcher grammarOf(Language language) {
  switch (language) {
    case Language::Model:
      return matcher<grammar::use::Model>;
    case Language::Constraints:
      return matcher<grammar::use::ConstraintsFile>;
    case Language::CompleteOcl:
      return matcher<grammar::complete_ocl::Document>;
    case Language::Expression:
      return matcher<grammar::ocl::WholeExpression>;
    case Language::Command:
      return matcher<grammar::soil::Command>;
    case Language::Terms:
      return matcher<grammar::terms::Terms>;
    case Language::Bounds:
      return matcher<grammar::bounds::Bounds>;
    case Language::BoundsValue:
      return matcher<grammar::bounds::WholeValue>;
    case Language::Net:
      return matcher<grammar::net::Net>;
    case Language::Marking:
      return matcher<grammar::net::WholeMarking>;
    case Language::Call:
      return matcher<grammar::net::WholeCall>;
    case Language::Atl:
      return matcher<grammar::atl::Unit>;
  }
  throw InternalError("a language has no grammar");
}

std::variant<Syntax, Diagnostic> parseToFirstError(Language language, Span text, Dialect dialect) {
  TreeBuilder tree(text, dialect);
  try {
    if (!grammarOf(language)(tree, text.begin)) throw InternalError("a grammar failed without saying what it expected");
  } catch (SyntaxFault& fault) {
    return std::move(fault.diagnostic);
  }
  return tree.takeRoot();
}

}  // namespace

bool isName(std::string_view text) {
  Input input(text, "");
  return matchCharacters<pegtl::seq<pegtl::not_at<grammar::ocl::Reserved>, grammar::Identifier, pegtl::eof>>(input);
}

std::set<std::string_view> declarableNames(Span text) {
  std::set<std::string_view> names;
  for (Input input(textOf(text), ""); !input.empty();) {
    const char* const begin = input.current();
    if (matchCharacters<pegtl::at<grammar::Letter>>(input)) {
      matchCharacters<grammar::Identifier>(input);
      names.emplace(begin, input.current());
      matchCharacters<grammar::Navigations>(input);
    } else {
      matchCharacters<pegtl::sor<grammar::LineComment, pegtl::any>>(input);
    }
  }
  return names;
}

Syntax parse(Language language, Span text, Dialect dialect) {
  auto parsed = parseToFirstError(language, text, dialect);
  if (const auto* error = std::get_if<Diagnostic>(&parsed)) throw InputError({*error});
  return std::get<Syntax>(std::move(parsed));
}

Syntax parse(Language language, Span text, Errors& errors, Dialect dialect) {
  auto parsed = parseToFirstError(language, text, dialect);
  if (auto* sound = std::get_if<Syntax>(&parsed)) return std::move(*sound);
  TreeBuilder tree(text, dialect);
  Recovery(tree, errors, std::get<Diagnostic>(parsed), plainMatcher<grammar::SkippedToken>)
      .readFile(grammarOf(language));
  return tree.takeRoot();
}

}  // namespace specimen
