#pragma once

#include "grammars/tokens.hpp"

/// OCL expressions and types, in both dialects.
namespace specimen::grammar::ocl {

struct Keyword
    : Word<"and", "or", "xor", "implies", "not", "if", "then", "else", "endif", "let", "in", "true", "false", "null"> {
};
struct Reserved : sor<Keyword, Word<"end", "Undefined">> {};
struct OmgReserved : sor<Keyword, Word<"invalid", "elseif">> {};

/// `_'any text'`. The node spans what is between the quotes.
struct EscapedName
    : seq<Characters<Spelled<"_'">>, Node<Kind::Name, Characters<plus<not_one<'\'', '\n'>>>>, Symbol<"'">> {};
/// In USE, `Model#Name` is a name from an imported model.
struct Name : sor<InUse<Leaf<Kind::Name, not_at<Reserved>, Identifier, opt<one<'#'>, Identifier>>>,
                  InOmg<sor<EscapedName, Leaf<Kind::Name, not_at<OmgReserved>, Identifier>>>> {};
struct AnyName : sor<InOmg<EscapedName>, Leaf<Kind::Name, Identifier>> {};
struct NeedName : Expect<"a name", Name> {};

// Types.

struct Type;
struct NeedType : Expect<"a type", Type> {};
struct CollectionName : Leaf<Kind::Name, Word<"Set", "Bag", "Sequence", "OrderedSet", "Collection">> {};
/// As in `Set(String[*|1])`. It says nothing that the value of an expression depends on.
struct Cardinality
    : InOmg<Continuation, Token<one<'['>, plus<sor<digit, blank, one<'*', '+', '?', '.', '|'>>>, one<']'>>> {};
struct CollectionType : seq<CollectionName, Parens<NeedType>> {};
struct TypedName : Node<Kind::Declaration, Name, Expect<"':' and a type", Colon>, NeedType> {};
struct TypedNames : List<"a name and its type", TypedName> {};
struct TupleType : seq<Key<"Tuple">, Parens<Expect<"a name and its type", TypedNames>>> {};
struct TypeName : seq<Name, star<InOmg<Symbol<"::">, NeedName>>> {};
struct Type : Nested<Node<Kind::Type, sor<CollectionType, TupleType, TypeName>>, opt<Cardinality>> {};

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

/// Strings that follow each other are one.
struct Strings : seq<String, star<InOmg<Fold<Kind::String, String>>>> {};

struct Boolean : Leaf<Kind::Boolean, Word<"true", "false">> {};
struct Unlimited : Leaf<Kind::Unlimited, one<'*'>> {};
struct Invalid : InOmg<Leaf<Kind::Invalid, Word<"invalid">>> {};
struct Null : Node<Kind::Null, sor<seq<sor<Key<"null">, InUse<Key<"Undefined">>>, opt<Continuation, Parens<NeedType>>>,
                                   seq<Key<"oclUndefined">, Parens<NeedType>>>> {};

struct NeedLiteralName : Expect<"the name of a literal", AnyName> {};
struct EnumLiteral : Node<Kind::EnumLiteral, sor<Symbol<"#">, InUse<Name, Symbol<"::">>>, NeedLiteralName> {};

struct Item : seq<Expression, opt<Fold<Kind::Range, Symbol<"..">, NeedExpression>>> {};
struct Items : Braces<opt<List<"an expression", Item>>> {};
struct CollectionLiteral
    : Node<Kind::CollectionLiteral,
           sor<seq<CollectionName, Items>, seq<Node<Kind::Type, CollectionType>, Expect<"'{'", Items>>,
               seq<Key<"oclEmpty">, Parens<NeedType>>>> {};

struct NeedEquals : Expect<"'='", Equals> {};
struct TuplePart : Node<Kind::Definition, Name, sor<seq<Colon, opt<Type, Equals>>, NeedEquals>, NeedExpression> {};
struct TupleLiteral : Node<Kind::TupleLiteral, Key<"Tuple">, Braces<Expect<"a part", List<"a part", TuplePart>>>> {};

/// Braces after a name may also hold the qualifier values of a link, but those do not begin so.
struct FeatureValues
    : Characters<
          at<one<'{'>, Gap, sor<one<'}'>, seq<sor<seq<Spelled<"_'">, until<one<'\''>>>, Identifier>, Gap, one<'='>>>>> {
};
struct FeatureValue : Node<Kind::Definition, AnyName, NeedEquals, NeedExpression> {};
struct ObjectLiteral
    : InOmg<Node<Kind::ObjectLiteral, Node<Kind::Path, Name, star<Symbol<"::">, AnyName>>, FeatureValues,
                 Node<Kind::Arguments, Braces<opt<List<"a feature and its value", FeatureValue>>>>>> {};

// Variables, attributes, roles, calls and iterators all look alike; the type checker tells them apart.

struct Variable : Node<Kind::Declaration, Name, opt<Colon, NeedType>> {};
struct Variables : Node<Kind::Variables, Variable, star<Comma, Variable>> {};
struct Definition : Node<Kind::Definition, NeedName, opt<Colon, NeedType>, NeedEquals, NeedExpression> {};
using Bar = Symbol<"|">;
struct IteratorBody : seq<Variables, sor<Bar, seq<Semicolon, Definition, Expect<"'|'", Bar>>>, NeedExpression> {};
struct ImplicitIterate
    : InOmg<Characters<at<Identifier, Gap, one<':'>, not_one<':'>>>, Definition, Expect<"'|'", Bar>, NeedExpression> {};
struct Arguments : Node<Kind::Arguments, Parens<opt<sor<IteratorBody, ImplicitIterate, Expressions>>>> {};

/// A literal `a::E::x`, a type `a::C`, or a feature with its class, as in `a::C::allInstances()`.
struct Path
    : InOmg<Node<Kind::Path, Name, plus<Symbol<"::">, Expect<"a name", AnyName>>, opt<Continuation, Arguments>>> {};

struct AtPre : Node<Kind::AtPre, Symbol<"@">, Key<"pre">> {};
struct Keys : Node<Kind::Brackets, Brackets<Expect<"a role or a qualifier value", Expressions>>> {};
/// In OMG's dialect an expression may compute the type.
struct TypeArgument : sor<InUse<NeedType>, seq<Type, Characters<at<one<')'>>>>, Expect<"a type", Expression>> {};
struct TypeOperation
    : seq<Leaf<Kind::Name, Word<"oclAsType", "oclIsKindOf", "oclIsTypeOf", "selectByKind", "selectByType">>,
          Node<Kind::Arguments, Parens<TypeArgument>>> {};
/// Matches nothing, but reports a comma before the accumulator of `iterate`.
struct CommaInIterate : seq<Key<"iterate">, Symbol<"(">, Variable, star<Comma, Variable, Characters<not_at<one<'='>>>>,
                            Characters<at<one<','>, Gap, Identifier, Gap, one<':', '='>>>,
                            Expect<"';' between the variables and the accumulator of 'iterate'", Semicolon>> {};
struct Feature : Node<Kind::Feature,
                      sor<TypeOperation, CommaInIterate,
                          seq<Name, star<Continuation, Keys>, opt<AtPre>, opt<Continuation, Arguments>>>,
                      opt<AtPre>> {};

// Operators, tightest first.

struct ElseIf;
struct Branches : seq<NeedExpression, Expect<"'then'", Key<"then">>, NeedExpression,
                      sor<ElseIf, seq<Expect<"'else'", Key<"else">>, NeedExpression>>> {};
struct ElseIf : InOmg<Nested<Node<Kind::If, Key<"elseif">, Branches>>> {};
struct If : Node<Kind::If, Enclosed<Key<"if">, "endif", Branches>> {};

struct FurtherLet;
struct LetRest : seq<Definition, sor<FurtherLet, seq<Expect<"'in'", Key<"in">>, NeedExpression>>> {};
struct FurtherLet : Nested<Node<Kind::Let, Comma, LetRest>> {};
struct Let : Node<Kind::Let, Key<"let">, LetRest> {};

struct Parenthesized : Node<Kind::Parenthesized, Parens<NeedExpression>> {};
struct ObjectReference : Node<Kind::ObjectReference, Symbol<"@">, AnyName> {};

template <Chars... Keywords>
struct ConstraintStart
    : seq<Word<Keywords...>, Gap, sor<seq<one<':'>, not_at<one<':', '='>>>, seq<not_at<Reserved>, Identifier>>> {};
/// Keeps an unfinished expression from taking the first word of the next constraint as its operand.
struct NextConstraint : ConstraintStart<"context", "inv", "pre", "post"> {};

struct Primary : sor<Strings, Real, Integer, Parenthesized, Boolean, Null, Invalid, If, Let, CollectionLiteral,
                     TupleLiteral, EnumLiteral, ObjectLiteral, Path, seq<Characters<not_at<NextConstraint>>, Feature>,
                     ObjectReference, Unlimited> {};

struct NeedFeature : Expect<"the name of an attribute, role or operation", sor<Path, Feature>> {};
template <Kind K, class Operator>
using Step = sor<Fold<K, Operator, NeedFeature>,
                 InOmg<Fold<K, Characters<one<'?'>>, Operator, NeedFeature, Node<Kind::Safe, Characters<success>>>>>;
struct Postfix
    : seq<Primary, star<sor<Step<Kind::Dot, Token<one<'.'>, not_at<one<'.'>>>>, Step<Kind::Arrow, Symbol<"->">>>>> {};

struct Sign : sor<one<'+'>, seq<one<'-'>, not_at<one<'>'>>>> {};
struct Unary
    : sor<Node<Kind::Unary, Leaf<Kind::Operator, sor<Word<"not">, Sign>>, Expect<"an expression", Nested<Unary>>>,
          Postfix> {};

template <class Operator, class Operand>
using Chain = seq<Operand, star<Continuation, Fold<Kind::Binary, Operator, Expect<"an expression", Operand>>>>;
template <class Operator, class Operand>
using Level = Chain<Leaf<Kind::Operator, Operator>, Operand>;
template <Chars OfUse, Chars OfOmg>
using OperatorByDialect = sor<InUse<Leaf<Kind::Operator, Word<OfUse>>>, InOmg<Leaf<Kind::Operator, Word<OfOmg>>>>;

struct Product : Level<sor<one<'*'>, seq<one<'/'>, not_at<one<'*'>>>, Word<"div">>, Unary> {};
struct Sum : Level<Sign, Product> {};
struct Comparison : Level<seq<not_at<Spelled<"<>">>, one<'<', '>'>, opt<one<'='>>>, Sum> {};
struct Equality : Level<sor<one<'='>, Spelled<"<>">>, Comparison> {};
struct And : Level<Word<"and">, Equality> {};
struct TighterOr : Chain<OperatorByDialect<"xor", "or">, And> {};
struct LooserOr : Chain<OperatorByDialect<"or", "xor">, TighterOr> {};
struct Expression : Nested<Level<Word<"implies">, LooserOr>> {};

struct WholeExpression : File<"an operator or the end of the expression", NeedExpression> {};

}  // namespace specimen::grammar::ocl
