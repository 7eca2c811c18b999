#pragma once

#include "grammars/tokens.hpp"

/// OCL expressions and types, in USE's dialect.
namespace specimen::grammar::ocl {

struct Reserved : Word<"and", "or", "xor", "implies", "not", "if", "then", "else", "endif", "let", "in", "end", "true",
                       "false", "null", "Undefined"> {};
struct Name : Leaf<Kind::Name, not_at<Reserved>, Identifier> {};
struct AnyName : Leaf<Kind::Name, Identifier> {};
struct NeedName : Expect<"a name", Name> {};

// Types.

struct Type;
struct NeedType : Expect<"a type", Type> {};
struct CollectionName : Leaf<Kind::Name, Word<"Set", "Bag", "Sequence", "OrderedSet", "Collection">> {};
struct CollectionType : seq<CollectionName, Parens<NeedType>> {};
struct TypedName : Node<Kind::Declaration, Name, Expect<"':' and a type", Colon>, NeedType> {};
struct TypedNames : List<"a name and its type", TypedName> {};
struct TupleType : seq<Key<"Tuple">, Parens<Expect<"a name and its type", TypedNames>>> {};
struct Type : Nested<Node<Kind::Type, sor<CollectionType, TupleType, Name>>> {};

// Literals.

struct Expression;
struct NeedExpression : Expect<"an expression", Expression> {};
struct Expressions : List<"an expression", Expression> {};

struct Exponent : seq<one<'e', 'E'>, opt<one<'+', '-'>>, plus<digit>> {};
struct Real : Leaf<Kind::Real, plus<digit>, sor<seq<one<'.'>, plus<digit>, opt<Exponent>>, Exponent>> {};
struct Integer : Leaf<Kind::Integer, plus<digit>> {};

template <char Quote>
struct Quoted : seq<one<Quote>, until<one<Quote>, opt<one<'\\'>>, any>> {};
struct String : Leaf<Kind::String, Quoted<'\''>> {};

struct Boolean : Leaf<Kind::Boolean, Word<"true", "false">> {};
struct Unlimited : Leaf<Kind::Unlimited, one<'*'>> {};
struct Null : Node<Kind::Null, sor<seq<Key<"null", "Undefined">, opt<Continuation, Parens<NeedType>>>,
                                   seq<Key<"oclUndefined">, Parens<NeedType>>>> {};

struct NeedLiteralName : Expect<"the name of a literal", AnyName> {};
struct EnumLiteral : Node<Kind::EnumLiteral, sor<Symbol<"#">, seq<Name, Symbol<"::">>>, NeedLiteralName> {};

struct Item : seq<Expression, opt<Fold<Kind::Range, Symbol<"..">, NeedExpression>>> {};
struct Items : Braces<opt<List<"an expression", Item>>> {};
struct CollectionLiteral
    : Node<Kind::CollectionLiteral,
           sor<seq<CollectionName, Items>, seq<Node<Kind::Type, CollectionType>, Expect<"'{'", Items>>,
               seq<Key<"oclEmpty">, Parens<NeedType>>>> {};

struct NeedEquals : Expect<"'='", Equals> {};
struct TuplePart : Node<Kind::Definition, Name, sor<seq<Colon, opt<Type, Equals>>, NeedEquals>, NeedExpression> {};
struct TupleLiteral : Node<Kind::TupleLiteral, Key<"Tuple">, Braces<Expect<"a part", List<"a part", TuplePart>>>> {};

// Variables, attributes, roles, calls and iterators all look alike; the type checker tells them apart.

struct Variable : Node<Kind::Declaration, Name, opt<Colon, NeedType>> {};
struct Variables : Node<Kind::Variables, Variable, star<Comma, Variable>> {};
struct Definition : Node<Kind::Definition, NeedName, opt<Colon, NeedType>, NeedEquals, NeedExpression> {};
using Bar = Symbol<"|">;
struct IteratorBody : seq<Variables, sor<Bar, seq<Semicolon, Definition, Expect<"'|'", Bar>>>, NeedExpression> {};
struct Arguments : Node<Kind::Arguments, Parens<opt<sor<IteratorBody, Expressions>>>> {};

struct AtPre : Node<Kind::AtPre, Symbol<"@">, Key<"pre">> {};
struct Keys : Node<Kind::Brackets, Brackets<Expect<"a role or a qualifier value", Expressions>>> {};
struct TypeOperation
    : seq<Leaf<Kind::Name, Word<"oclAsType", "oclIsKindOf", "oclIsTypeOf", "selectByKind", "selectByType">>,
          Node<Kind::Arguments, Parens<NeedType>>> {};
struct Feature : Node<Kind::Feature,
                      sor<TypeOperation, seq<Name, star<Continuation, Keys>, opt<AtPre>, opt<Continuation, Arguments>>>,
                      opt<AtPre>> {};

// Operators, tightest first.

struct If : Node<Kind::If, Enclosed<Key<"if">, "endif", NeedExpression, Expect<"'then'", Key<"then">>, NeedExpression,
                                    Expect<"'else'", Key<"else">>, NeedExpression>> {};

struct FurtherLet;
struct LetRest : seq<Definition, sor<FurtherLet, seq<Expect<"'in'", Key<"in">>, NeedExpression>>> {};
struct FurtherLet : Nested<Node<Kind::Let, Comma, LetRest>> {};
struct Let : Node<Kind::Let, Key<"let">, LetRest> {};

struct Parenthesized : Node<Kind::Parenthesized, Parens<NeedExpression>> {};
struct ObjectReference : Node<Kind::ObjectReference, Symbol<"@">, AnyName> {};

/// Keeps an unfinished expression from taking the first word of the next constraint as its operand.
struct NextConstraint : seq<Word<"context", "inv", "pre", "post">, Gap,
                            sor<seq<one<':'>, not_at<one<':', '='>>>, seq<not_at<Reserved>, Identifier>>> {};

struct Primary : sor<String, Real, Integer, Parenthesized, Boolean, Null, If, Let, CollectionLiteral, TupleLiteral,
                     EnumLiteral, seq<Characters<not_at<NextConstraint>>, Feature>, ObjectReference, Unlimited> {};

struct NeedFeature : Expect<"the name of an attribute, role or operation", Feature> {};
struct Postfix : seq<Primary, star<sor<Fold<Kind::Dot, Token<one<'.'>, not_at<one<'.'>>>, NeedFeature>,
                                       Fold<Kind::Arrow, Symbol<"->">, NeedFeature>>>> {};

struct Sign : sor<one<'+'>, seq<one<'-'>, not_at<one<'>'>>>> {};
struct Unary
    : sor<Node<Kind::Unary, Leaf<Kind::Operator, sor<Word<"not">, Sign>>, Expect<"an expression", Nested<Unary>>>,
          Postfix> {};

template <class Operator, class Operand>
using Level =
    seq<Operand,
        star<Continuation, Fold<Kind::Binary, Leaf<Kind::Operator, Operator>, Expect<"an expression", Operand>>>>;

struct Product : Level<sor<one<'*'>, seq<one<'/'>, not_at<one<'*'>>>, Word<"div">>, Unary> {};
struct Sum : Level<Sign, Product> {};
struct Comparison : Level<seq<not_at<Spelled<"<>">>, one<'<', '>'>, opt<one<'='>>>, Sum> {};
struct Equality : Level<sor<one<'='>, Spelled<"<>">>, Comparison> {};
struct And : Level<Word<"and">, Equality> {};
struct Xor : Level<Word<"xor">, And> {};
struct Or : Level<Word<"or">, Xor> {};
struct Expression : Nested<Level<Word<"implies">, Or>> {};

struct WholeExpression : File<"an operator or the end of the expression", NeedExpression> {};

}  // namespace specimen::grammar::ocl
