#pragma once

#include "grammars/ocl.hpp"

/// `.properties` files. A value is parsed only when its key is wanted, so that other sections and stale keys may hold
/// anything.
namespace specimen::grammar::bounds {

struct RestOfLine : star<not_one<'\n'>> {};
struct Comment : sor<seq<one<'#', ';', '!'>, RestOfLine>, LineComment, BlockComment> {};
struct NextLine : seq<one<'\\'>, star<blank>, one<'\n'>> {};
struct Blanks : star<sor<blank, NextLine>> {};
struct Filler : Characters<plus<sor<space, Comment>>> {};

template <char Quote>
struct QuotedOnLine : seq<one<Quote>, until<one<Quote>, sor<seq<one<'\\'>, any>, not_one<'\n'>>>> {};
struct String : QuotedOnLine<'\''> {};

/// Within braces, `#red` is an enumeration literal.
struct InnerComment : sor<seq<one<'#'>, not_at<Letter>, RestOfLine>, LineComment, BlockComment> {};
struct SetOverLines : seq<one<'{'>, until<one<'}'>, sor<String, InnerComment, not_one<'{', '='>>>> {};
struct ValuePart : sor<String, SetOverLines, seq<not_at<sor<space, NextLine, LineComment, BlockComment>>, any>> {};
struct RawValue : opt<ValuePart, star<Blanks, not_at<Comment>, ValuePart>> {};

struct KeyName : plus<not_at<sor<space, NextLine>>, sor<seq<one<'\\'>, any>, two<':'>, not_one<'=', ':', '[', '/'>>> {};
struct Entry : Node<Kind::Entry, Node<Kind::Name, Characters<KeyName>>,
                    Characters<Blanks, opt<sor<Spelled<":=">, one<'=', ':'>>>, Blanks>,
                    Node<Kind::Words, Characters<RawValue>>> {};
struct Title : opt<list<plus<not_at<space>, not_one<']'>>, plus<blank>>> {};
struct Section
    : Node<Kind::Section, Characters<one<'['>, star<blank>>, Node<Kind::Name, Characters<Title>>,
           Part<AfterLineEnds<1>, Expect<"']' to close the section's name", Characters<star<blank>, one<']'>>>,
                Loses::Itself>> {};

struct Bounds : File<"a key or a [section]", Units<AfterLineEnds<1>, sor<Filler, Section, Entry>>> {};

// A value: a collection, a tuple of objects, a string in quotes, or any other text.

struct Value;
struct Space : Characters<star<sor<space, NextLine, InnerComment>>> {};
struct Values : seq<Space, opt<List<"a value", Value>>> {};
struct Collection : Node<Kind::CollectionLiteral, ocl::CollectionName, Braces<Values>> {};
struct Link : Node<Kind::Participants, Parens<Values>> {};
struct BareWord : plus<not_at<sor<space, NextLine, InnerComment>>, not_one<',', '(', ')', '{', '}', '\'', '"'>> {};
struct Bare : Node<Kind::Words, Characters<list<BareWord, plus<blank>>>> {};
struct Value : Nested<Space, sor<Collection, Link, Node<Kind::String, Characters<String>>, Bare>, Space> {};

struct WholeValue : File<"the end of the value", Expect<"a value", Value>> {};

}  // namespace specimen::grammar::bounds
