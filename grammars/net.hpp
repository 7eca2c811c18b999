#pragma once

#include "grammars/use.hpp"

/// Nets with attributed tokens, their markings, and the calls of the simulator.
namespace specimen::grammar::net {

using ocl::Name;
using ocl::NeedExpression;
using ocl::NeedName;
using ocl::NeedType;
using use::Members;

// Markings and calls.

struct Setting : Node<Kind::Definition, Name, sor<Equals, soil::Becomes>, NeedExpression> {};
struct Settings : Parens<opt<List<"an attribute, '=' and a value", Setting>>> {};
struct NeedPlace : Expect<"the name of a place", Name> {};
struct Fact
    : sor<Node<Kind::Token, Name, Key<"in">, NeedPlace, opt<Settings>>, Node<Kind::Gone, Name, Key<"gone">>, Setting> {
};
struct Facts : Node<Kind::Marking, star<Fact, opt<Semicolon>>> {};
struct WholeMarking : File<"'TOKEN in PLACE' or 'GLOBAL = VALUE'", Facts> {};

struct Argument : sor<Setting, ocl::Expression> {};
struct WholeCall : File<"the end of the call", Expect<"what to fire", ocl::AnyName>, opt<Symbol<".">, NeedName>,
                        opt<Node<Kind::Arguments, Parens<opt<List<"an argument", Argument>>>>>> {};

// Nets.

struct ConstrainedType : Node<Kind::ConstrainedType, Key<"type">, NeedName, ocl::NeedEquals, NeedType,
                              Expect<"'inv' and a condition on 'self'", Key<"inv">>, use::NeedColon, NeedExpression> {};

/// The start of the next declaration, which shows where an `end` is missing.
struct NextDeclaration : seq<Word<"token", "place", "transition", "type", "globals", "marking">, Gap, Letter> {};
template <class Member>
using Section = Members<seq<Characters<not_at<NextDeclaration>>, Member>>;
struct Attribute : seq<use::Attribute, Expect<"'init' or 'derive' before the value", Characters<not_at<one<'='>>>>> {};
struct Sections : star<sor<seq<Key<"attributes">, Section<Attribute>>, seq<Key<"operations">, Section<use::Operation>>,
                           seq<Key<"constraints">, Members<use::Invariant>>>> {};
struct TokenType : Node<Kind::Class, Enclosed<Key<"token">, "end", NeedName, Sections>> {};

struct Place : Node<Kind::Place, Key<"place">, Expect<"a name", soil::Names>, Expect<"':' and a token type", Colon>,
                    Node<Kind::Type, Expect<"a token type", Name>>> {};

struct InputArc : Node<Kind::InputArc, Key<"in">, NeedName, Expect<"'from' and a place", Key<"from">>, NeedPlace> {};
struct OutputArc : Node<Kind::OutputArc, Key<"out">, opt<Leaf<Kind::New, Word<"new">>>, NeedName,
                        Expect<"'to' and a place", Key<"to">>, NeedPlace> {};
struct Transition
    : Node<Kind::Transition, Enclosed<Key<"transition">, "end", NeedName, opt<use::Parameters>,
                                      Members<InputArc, OutputArc>, use::Conditions, opt<soil::Begin>, use::Conditions,
                                      Expect<"'end', since arcs come before conditions and actions",
                                             Characters<not_at<Word<"in", "out">>>>>> {};

struct Marking : Enclosed<Key<"marking">, "end", Facts> {};

struct Net : File<"a token type, a place, a transition, 'globals', 'constraints' or 'marking'", use::Annotations,
                  Expect<"'net' and the net's name", Key<"net">>, NeedName,
                  Members<use::Enumeration, ConstrainedType, TokenType, Place, Transition, Marking,
                          seq<Key<"globals">, Section<Attribute>>, seq<Key<"operations">, Section<use::Operation>>,
                          Key<"constraints">, use::Invariant>> {};

}  // namespace specimen::grammar::net
