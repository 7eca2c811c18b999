#pragma once

#include "grammars/ocl.hpp"

/// Classifying terms: expressions, each with an optional `[name]`.
namespace specimen::grammar::terms {

struct Separator : Token<three<'~'>, star<one<'~'>>> {};
struct LabelPart : plus<not_at<space>, not_one<']'>> {};
struct Label : Brackets<Expect<"the term's name", Leaf<Kind::Words, list<LabelPart, plus<blank>>>>> {};
struct Named : Marked<Mark::Term, Label, ocl::NeedExpression> {};
struct Unnamed : Marked<Mark::Term, ocl::Expression> {};
struct Term : Node<Kind::Term, sor<Named, Unnamed>> {};

struct TermStart : sor<one<'[', '~'>, AfterLineEnds<2>>, NoKeyword {};

struct Terms : File<"a term", Units<TermStart, sor<Separator, Term>>> {};

}  // namespace specimen::grammar::terms
