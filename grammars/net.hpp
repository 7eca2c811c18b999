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
struct FactStart : NameAnd<sor<Word<"in", "gone">, one<'=', ':'>>> {};
struct Facts : Node<Kind::Marking, Units<FactStart, seq<Fact, opt<Semicolon>>>> {};
struct WholeMarking : File<"'TOKEN in PLACE' or 'GLOBAL = VALUE'", Facts> {};

struct Argument : sor<Setting, ocl::Expression> {};
struct WholeCall : File<"the end of the call", Expect<"what to fire", ocl::AnyName>, opt<Symbol<".">, NeedName>,
                        opt<Node<Kind::Arguments, Parens<opt<List<"an argument", Argument>>>>>> {};

// Nets.

struct ConstrainedType : Node<Kind::ConstrainedType, Key<"type">, NeedName, ocl::NeedEquals, NeedType,
                              Expect<"'inv' and a condition on 'self'", Key<"inv">>, use::NeedColon, NeedExpression> {};

/// The start of the next declaration, which shows where an `end` is missing.
struct NextDeclaration : seq<Word<"token", "place", "transition", "type", "globals", "marking">, Gap, Letter> {};
template <class Starts, class Member>
using Section = Members<Starts, seq<Characters<not_at<NextDeclaration>>, Member>>;
struct Attribute : seq<use::Attribute, Expect<"'init' or 'derive' before the value", Characters<not_at<one<'='>>>>> {};
struct Attributes : Section<use::AttributeStart, Attribute> {};
struct Operations : seq<Key<"operations">, Section<use::OperationStart, use::Operation>> {};
struct Sections : Units<use::SectionStart,
                        sor<seq<Key<"attributes">, Attributes>, Operations, seq<Key<"constraints">, use::Invariants>>> {
};
struct TokenType : Node<Kind::Class, Body<Key<"token">, "end", use::SectionStart, Part<failure, NeedName>, Sections>> {
};

struct Place : Node<Kind::Place, Key<"place">, Expect<"a name", soil::Names>, Expect<"':' and a token type", Colon>,
                    Node<Kind::Type, Expect<"a token type", Name>>> {};

struct InputArc : Node<Kind::InputArc, Key<"in">, NeedName, Expect<"'from' and a place", Key<"from">>, NeedPlace> {};
struct OutputArc : Node<Kind::OutputArc, Key<"out">, opt<Leaf<Kind::New, Word<"new">>>, NeedName,
                        Expect<"'to' and a place", Key<"to">>, NeedPlace> {};
struct ArcStart : seq<Word<"in", "out">, Gap, opt<Word<"new">, Gap>, NameAnd<Word<"from", "to">>> {};
struct Transition
    : Node<
          Kind::Transition,
          Body<Key<"transition">, "end", sor<ArcStart, use::ConditionStart, Word<"begin">>,
               Part<failure, seq<NeedName, opt<use::Parameters>>>,
               Units<ArcStart, use::Member<InputArc, OutputArc>, Loses::Owner>, use::Conditions,
               opt<Part<failure, soil::Begin>>, use::Conditions,
               Expect<"'end', since arcs come before conditions and actions", Characters<not_at<Word<"in", "out">>>>>> {
};

struct Marking : Body<Key<"marking">, "end", failure, Facts> {};

struct DeclarationStart
    : sor<NextDeclaration, seq<Word<"enum">, Gap, Letter>, Word<"marking", "globals", "operations", "constraints">,
          use::InvariantStart, use::AnnotationStart> {};
struct Net
    : File<"a token type, a place, a transition, 'globals', 'constraints' or 'marking'",
           Part<DeclarationStart, seq<use::Annotations, Expect<"'net' and the net's name", Key<"net">>, NeedName>>,
           Members<DeclarationStart, use::Enumeration, ConstrainedType, TokenType, Place, Transition, Marking,
                   seq<Key<"globals">, Attributes>, Operations, Key<"constraints">, use::Invariant>> {};

}  // namespace specimen::grammar::net
