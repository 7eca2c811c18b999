// The one translation unit that sees PEGTL.
#include <tao/pegtl/memory_input.hpp>
#include <tao/pegtl/normal.hpp>
#include <tao/pegtl/nothing.hpp>

#include "base/diagnostic.hpp"
#include "formats/syntax/syntax.hpp"
#include "formats/syntax/tree_builder.hpp"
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
bool tryRuleRule(Input& input, TreeBuilder& tree);

/// Sends every rule through `tryRuleRule`, whatever the modes, so that each is instantiated once.
template <class Rule>
struct BuildTree {
  template <apply_mode, rewind_mode, template <class...> class, template <class...> class>
  static bool match(Input& input, TreeBuilder& tree) {
    return tryRuleRule<Rule>(input, tree);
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

template <class Rule>
bool matchEnclosed(Input& input, TreeBuilder& tree) {
  if (!tryRuleRule<typename Rule::Opener>(input, tree)) return false;
  const Span opener = tree.openBracket();
  const bool matched = matchParts<Rule>(input, tree);
  tree.closeBracket();
  if (matched && !tryRuleRule<typename Rule::Closer>(input, tree)) {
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
bool tryRuleRule(Input& input, TreeBuilder& tree) {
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

bool matchLanguage(Language language, Input& input, TreeBuilder& tree) {
  switch (language) {
    case Language::Model:
      return tryRuleRule<grammar::use::Model>(input, tree);
    case Language::Constraints:
      return tryRuleRule<grammar::use::ConstraintsFile>(input, tree);
    case Language::CompleteOcl:
      return tryRuleRule<grammar::complete_ocl::Document>(input, tree);
    case Language::Expression:
      return tryRuleRule<grammar::ocl::WholeExpression>(input, tree);
    case Language::Command:
      return tryRuleRule<grammar::soil::Command>(input, tree);
    case Language::Terms:
      return tryRuleRule<grammar::terms::Terms>(input, tree);
    case Language::Bounds:
      return tryRuleRule<grammar::bounds::Bounds>(input, tree);
    case Language::BoundsValue:
      return tryRuleRule<grammar::bounds::WholeValue>(input, tree);
    case Language::Net:
      return tryRuleRule<grammar::net::Net>(input, tree);
    case Language::Marking:
      return tryRuleRule<grammar::net::WholeMarking>(input, tree);
    case Language::Call:
      return tryRuleRule<grammar::net::WholeCall>(input, tree);
  }
  return false;
}

}  // namespace

bool isName(std::string_view text) {
  Input input(text, "");
  return matchCharacters<pegtl::seq<pegtl::not_at<grammar::ocl::Reserved>, grammar::Identifier, pegtl::eof>>(input);
}

Syntax parse(Language language, Span text, Dialect dialect) {
  const char* const characters = text.file->text.data();
  Input input(characters + text.begin, characters + text.end, "");
  TreeBuilder tree(text, dialect);
  if (!matchLanguage(language, input, tree)) throw InternalError("a grammar failed without saying what it expected");
  return tree.takeRoot();
}

}  // namespace specimen
