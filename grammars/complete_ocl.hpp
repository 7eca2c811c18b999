#pragma once

#include "grammars/ocl.hpp"

/// Complete OCL documents, as Eclipse OCL has them.
namespace specimen::grammar::complete_ocl {

using ocl::NeedExpression;
using ocl::NeedType;

struct NeedColon : Expect<"':'", Colon> {};
struct Keyword : Word<"context", "endpackage", "package", "inv", "def", "static", "pre", "post", "body"> {};
struct Path : Node<Kind::Words, ocl::AnyName, star<Symbol<"::">, Expect<"a name", ocl::AnyName>>> {};
struct Parameters : Node<Kind::Parameters, Parens<opt<ocl::TypedNames>>> {};
struct Result : opt<Colon, opt<Characters<not_at<Keyword>>, ocl::Type>> {};

struct Import : Node<Kind::Import, Key<"import", "include", "library">, opt<ocl::Name, Colon>,
                     Expect<"the name of a file in single quotes", ocl::String>, opt<Symbol<"::">, Symbol<"*">>> {};

/// In parentheses after its name, a constraint may have an expression for its message.
struct Constraint : seq<opt<ocl::AnyName>, opt<Parens<NeedExpression>>, NeedColon, NeedExpression> {};
struct Invariant : Node<Kind::Invariant, Key<"inv">, Constraint> {};
struct Helper : Node<Kind::Helper, opt<Leaf<Kind::Static, Word<"static">>>, Key<"def">, opt<Token<Identifier>>,
                     NeedColon, ocl::NeedName, opt<Parameters>, opt<Colon, opt<ocl::Type>>, ocl::NeedEquals,
                     Node<Kind::Query, NeedExpression>> {};
struct Condition : sor<Node<Kind::Precondition, Key<"pre">, Constraint>,
                       Node<Kind::Postcondition, Key<"post">, Constraint>, Node<Kind::Query, Key<"body">, Constraint>> {
};
struct Value : sor<Node<Kind::Derivation, Key<"derive">, Constraint>, Node<Kind::Initial, Key<"init">, Constraint>> {};

struct ConditionStart : ocl::ConstraintStart<"pre", "post", "body"> {};
struct MemberStart : sor<Word<"inv", "def">, seq<Word<"static">, Gap, Word<"def">>> {};
struct ContextStart : ocl::ConstraintStart<"context"> {};
template <class Rule>
using Before = Characters<at<Rule>>;

struct OfOperation
    : Node<Kind::Contract,
           Part<sor<ConditionStart, MemberStart>,
                seq<Path, Parameters, Result, Expect<"'pre', 'post' or 'body'", Before<Word<"pre", "post", "body">>>>>,
           Units<ConditionStart, Condition>> {};
struct OfProperty : Node<Kind::PropertyContext, Path, opt<Colon, ocl::Type>, Before<Word<"derive", "init">>,
                         Units<ocl::ConstraintStart<"derive", "init">, Value>> {};
struct OfClass
    : Node<Kind::Context,
           Part<MemberStart, seq<opt<Node<Kind::Variables, ocl::Name>, Colon>, Expect<"the name of a class", Path>,
                                 Expect<"'inv' or 'def'", Before<MemberStart>>>>,
           Units<MemberStart, sor<Invariant, Helper>>> {};
struct Context : seq<Key<"context">, sor<OfOperation, OfProperty, OfClass>> {};
struct Package
    : Node<Kind::Package, Body<Key<"package">, "endpackage", ContextStart,
                               Part<failure, Expect<"the name of a package", Path>>, Units<ContextStart, Context>>> {};

struct PartStart
    : sor<ContextStart, seq<Word<"package", "import", "include", "library">, Gap, sor<Letter, one<'\''>>>> {};
struct Document
    : File<"'import', 'package', 'context' or a constraint", Units<PartStart, sor<Import, Package, Context>>> {};

}  // namespace specimen::grammar::complete_ocl
