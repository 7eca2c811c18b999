#pragma once

#include "grammars/ocl.hpp"

/// Modules, libraries and queries in ATL. Its OCL has other types, literals and priorities than the others.
namespace specimen::grammar::atl {

/// Some of ATL's other keywords, such as `module` and `drop`, can be told from a name by their place.
struct Reserved : Word<"and", "or", "xor", "implies", "not", "if", "then", "else", "endif", "let", "in", "true",
                       "false", "div", "mod", "rule", "helper", "from", "to", "do", "using"> {};

/// `"any text"`. The node spans what is between the quotes.
struct QuotedName : seq<Characters<one<'"'>>, Node<Kind::Name, Characters<plus<not_one<'"', '\n'>>>>, Symbol<"\"">> {};
struct Name : sor<QuotedName, Leaf<Kind::Name, not_at<Reserved>, Identifier>> {};
struct AnyName : sor<QuotedName, Leaf<Kind::Name, Identifier, star<two<':'>, Identifier>>> {};
struct NeedName : Expect<"a name", Name> {};
struct NeedColon : Expect<"':'", Token<one<':'>>> {};
struct NeedSemicolon : Expect<"';'", Semicolon> {};
using ocl::NeedEquals;

// Types.

struct Type;
struct NeedType : Expect<"a type", Type> {};
struct Declaration : Node<Kind::Declaration, Name, NeedColon, NeedType> {};
struct Parameters : Node<Kind::Parameters, Parens<opt<List<"a name and its type", Declaration>>>> {};
struct ClassName : Node<Kind::Path, Name, Symbol<"!">, Expect<"the name of a class", AnyName>> {};
struct Type
    : Nested<sor<
          ClassName,
          Node<Kind::Type, sor<seq<Leaf<Kind::Name, Word<"Set", "Bag", "Sequence", "OrderedSet", "Collection", "Map">>,
                                   Parens<Expect<"a type", List<"a type", Type>>>>,
                               seq<Leaf<Kind::Name, Word<"TupleType">>, Parameters>,
                               Leaf<Kind::Name, Word<"OclAny", "OclType", "Integer", "Real", "Boolean", "String">>>>>> {
};

// Expressions.

struct Expression;
struct NeedExpression : Expect<"an expression", Expression> {};
struct Expressions : opt<List<"an expression", Expression>> {};
struct Definition : Node<Kind::Definition, Declaration, NeedEquals, NeedExpression> {};

struct CollectionLiteral : Node<Kind::CollectionLiteral, Leaf<Kind::Name, Word<"Set", "Bag", "Sequence", "OrderedSet">>,
                                Braces<Expressions>> {};
struct MapEntry : Parens<NeedExpression, Expect<"','", Comma>, NeedExpression> {};
struct MapLiteral : Node<Kind::MapLiteral, Key<"Map">, Braces<opt<List<"a key and its value", MapEntry>>>> {};
struct TuplePart : Node<Kind::Definition, AnyName, opt<Colon, NeedType>, NeedEquals, NeedExpression> {};
struct TupleLiteral : Node<Kind::TupleLiteral, Key<"Tuple">, Braces<opt<List<"a part", TuplePart>>>> {};
struct EnumLiteral : Node<Kind::EnumLiteral, Symbol<"#">, Expect<"the name of a literal", AnyName>> {};
struct If : Node<Kind::If, Enclosed<Key<"if">, "endif", NeedExpression, Expect<"'then'", Key<"then">>, NeedExpression,
                                    Expect<"'else'", Key<"else">>, NeedExpression>> {};
struct Let : Node<Kind::Let, Key<"let">, Expect<"a name", Definition>, Expect<"'in'", Key<"in">>, NeedExpression> {};
struct Primary : sor<ocl::String, ocl::Real, ocl::Integer, Node<Kind::Parenthesized, Parens<NeedExpression>>,
                     ocl::Boolean, Leaf<Kind::Null, Word<"OclUndefined">>, If, Let, CollectionLiteral, MapLiteral,
                     TupleLiteral, EnumLiteral, Type, Name> {};

struct IteratorBody : seq<Node<Kind::Variables, Name, star<Comma, Name>>,
                          sor<ocl::Bar, seq<Semicolon, Expect<"an accumulator", Definition>, Expect<"'|'", ocl::Bar>>>,
                          NeedExpression> {};
struct Arguments : Node<Kind::Arguments, Parens<sor<IteratorBody, Expressions>>> {};
struct NeedFeature : Expect<"the name of a feature or operation", AnyName> {};
struct Postfix : seq<Primary, star<sor<Fold<Kind::Dot, Symbol<".">, NeedFeature, opt<Arguments>>,
                                       Fold<Kind::Arrow, Symbol<"->">, NeedFeature, Expect<"'('", Arguments>>>>> {};

struct Minus : seq<one<'-'>, not_at<one<'>'>>> {};
struct Unary
    : sor<Node<Kind::Unary, Leaf<Kind::Operator, sor<Word<"not">, Minus>>, Expect<"an expression", Nested<Unary>>>,
          Postfix> {};
struct BindingArrow : sor<Spelled<"<-">, Spelled<"<:=">> {};
struct Product : ocl::Level<sor<one<'*', '/'>, Word<"div", "mod">>, Unary> {};
struct Sum : ocl::Level<sor<one<'+'>, Minus>, Product> {};
struct Comparison
    : ocl::Level<seq<not_at<BindingArrow>, sor<one<'='>, Spelled<"<>">, seq<one<'<', '>'>, opt<one<'='>>>>>, Sum> {};
struct Expression : Nested<ocl::Level<Word<"and", "or", "xor", "implies">, Comparison>> {};

// Statements.

struct Statement;
struct Block : Node<Kind::Block, Braces<star<Statement>>> {};
struct Statements : Expect<"a statement", sor<Block, Node<Kind::Block, Statement>>> {};
/// The condition of an `if` expression at the start of a statement is parsed twice, but holds no statement.
struct Branch : Node<Kind::Branch, Key<"if">, NeedExpression, Characters<not_at<Word<"then">>>, Statements,
                     opt<Key<"else">, Statements>> {};
struct Range : Parens<NeedName, Expect<"'in'", Key<"in">>, NeedExpression> {};
struct For : Node<Kind::For, Key<"for">, Range, Expect<"'{'", Block>> {};
struct Assignment : seq<Leaf<Kind::Operator, BindingArrow>, NeedExpression> {};
struct Statement : Nested<sor<Branch, For, Node<Kind::Execute, Expression, opt<Assignment>, NeedSemicolon>>> {};

// Rules.

struct InModels : Node<Kind::Words, Key<"in">, NeedName> {};
struct SourceElement
    : Node<Kind::SourceElement, Declaration,
           opt<Node<Kind::Words, Key<"in">, NeedName, star<Comma, Name, Characters<not_at<one<':'>>>>>>> {};
struct Sources : seq<Key<"from">, Expect<"a name and its type", List<"a name and its type", SourceElement>>,
                     opt<Node<Kind::Guard, Parens<opt<Expression>>>>> {};
struct Using : seq<Key<"using">, Expect<"'{'", Braces<star<Definition, NeedSemicolon>>>> {};

struct Binding : Node<Kind::Assign, AnyName, Expect<"'<-'", Assignment>> {};
struct TargetElement
    : Node<Kind::TargetElement, Name, NeedColon,
           sor<seq<Key<"distinct">, NeedType,
                   Expect<"'foreach'", Node<Kind::For, Key<"foreach">, Expect<"'('", Range>>>>,
               seq<NeedType, opt<InModels>>>,
           opt<Key<"mapsTo">, NeedName>, opt<Symbol<"->">, Expect<"'('", Node<Kind::Arguments, Parens<Expressions>>>>,
           opt<Parens<opt<List<"a binding", Binding>>>>> {};
struct Drop : seq<Leaf<Kind::Modifier, Word<"drop">>, Characters<not_at<one<':'>>>> {};
struct Targets : seq<Key<"to">, opt<Drop>, opt<List<"a name and its type", TargetElement>>> {};

struct RuleModifier : Word<"nodefault", "abstract", "refining", "unique", "lazy", "entrypoint", "endpoint"> {};
struct RuleEnd : seq<opt<Using>, opt<Targets>, opt<Key<"do">, Expect<"'{'", Block>>> {};
struct Rule : Node<Kind::Rule, star<Leaf<Kind::Modifier, RuleModifier>>, Key<"rule">, NeedName,
                   sor<seq<Parameters, Expect<"'{'", Braces<RuleEnd>>>,
                       seq<opt<Node<Kind::Parents, Key<"extends">, NeedName>>,
                           Expect<"'{'", Braces<Expect<"'from'", Sources>, RuleEnd>>>>> {};

// Files.

struct Helper
    : Node<Kind::Helper, Key<"helper">, opt<Node<Kind::Context, Key<"context">, NeedType>>, Expect<"'def'", Key<"def">>,
           NeedColon, NeedName, opt<Parameters>, NeedColon, NeedType, NeedEquals, NeedExpression, NeedSemicolon> {};
struct Uses : Node<Kind::Import, Key<"uses">, NeedName, NeedSemicolon> {};

struct Models : Node<Kind::Parameters, List<"a model", Node<Kind::Declaration, NeedName, NeedColon, NeedName>>> {};
struct Module : Node<Kind::Module, Key<"module">, NeedName, NeedSemicolon, Expect<"'create'", Key<"create">>, Models,
                     Expect<"'from' or 'refining'", sor<Key<"from">, Leaf<Kind::Modifier, Word<"refining">>>>, Models,
                     NeedSemicolon> {};
struct Library : Node<Kind::Library, Key<"library">, NeedName, NeedSemicolon> {};
struct Query : Node<Kind::Query, Key<"query">, NeedName, NeedEquals, NeedExpression, NeedSemicolon> {};

struct ElementStart : sor<Word<"helper", "uses">, seq<star<RuleModifier, Gap>, Word<"rule">>> {};
struct Unit
    : File<"'helper' or 'rule'",
           Part<ElementStart, Expect<"'module', 'library' or 'query'", sor<Module, Library, Query>>, Loses::Itself>,
           Units<ElementStart, sor<Uses, Helper, Rule>>> {};

}  // namespace specimen::grammar::atl
