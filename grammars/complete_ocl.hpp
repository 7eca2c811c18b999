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
struct Conditions
    : plus<sor<Node<Kind::Precondition, Key<"pre">, Constraint>, Node<Kind::Postcondition, Key<"post">, Constraint>,
               Node<Kind::Query, Key<"body">, Constraint>>> {};
struct Values
    : plus<sor<Node<Kind::Derivation, Key<"derive">, Constraint>, Node<Kind::Initial, Key<"init">, Constraint>>> {};

struct OfOperation : Node<Kind::Contract, Path, Parameters, Result, Expect<"'pre', 'post' or 'body'", Conditions>> {};
struct OfProperty : Node<Kind::PropertyContext, Path, opt<Colon, ocl::Type>, Values> {};
struct OfClass : Node<Kind::Context, opt<Node<Kind::Variables, ocl::Name>, Colon>, Expect<"the name of a class", Path>,
                      Expect<"'inv' or 'def'", plus<sor<Invariant, Helper>>>> {};
struct Context : seq<Key<"context">, sor<OfOperation, OfProperty, OfClass>> {};
struct Package : Node<Kind::Package,
                      Enclosed<Key<"package">, "endpackage", Expect<"the name of a package", Path>, star<Context>>> {};

struct Document : File<"'import', 'package', 'context' or a constraint", star<sor<Import, Package, Context>>> {};

}  // namespace specimen::grammar::complete_ocl
