#pragma once

#include "grammars/soil.hpp"

/// USE's class models, and files of further constraints.
namespace specimen::grammar::use {

using ocl::NeedExpression;
using ocl::NeedName;
using ocl::NeedType;

struct SectionWord : Word<"attributes", "operations", "constraints", "statemachines", "transitions", "context", "inv",
                          "existential", "end"> {};
/// The start of the next declaration, which shows where an `end` is missing.
struct NextDeclaration : seq<Word<"abstract", "class", "dataType", "signal", "enum", "association", "aggregation",
                                  "composition", "associationclass", "associationClass">,
                             Gap, Letter> {};
struct MemberName : seq<Characters<not_at<sor<SectionWord, NextDeclaration>>>, ocl::Name> {};
struct Names : Expect<"a name", List<"a name", ocl::Name>> {};
struct NeedColon : Expect<"':'", Colon> {};
struct Parameters : Node<Kind::Parameters, Parens<opt<ocl::TypedNames>>> {};

// Annotations mean nothing to validation, and leave no nodes.
struct AnnotationValue
    : seq<Token<Identifier>, ocl::NeedEquals, Expect<"a text in double quotes", Token<ocl::Quoted<'"'>>>> {};
struct Annotations : star<Symbol<"@">, Token<Identifier>, Parens<opt<List<"a name", AnnotationValue>>>> {};

/// Any number of these, each with its annotations.
template <class... Alternatives>
using Member = seq<Annotations, sor<Alternatives...>, opt<Semicolon>>;
template <class Starts, class... Alternatives>
using Members = Units<Starts, Member<Alternatives...>>;

/// The same at the end of a member, whose semicolon may follow at once.
template <class Starts, class... Alternatives>
using TrailingMembers = sor<Characters<at<one<';'>>>, Members<Starts, Alternatives...>>;

// Where parsing goes on after an error.

struct InvariantStart : seq<opt<Word<"existential">, Gap>, Word<"inv">> {};
struct ConditionStart : ocl::ConstraintStart<"pre", "post"> {};
struct AttributeStart : NameAnd<one<':'>, not_at<one<':', '='>>> {};
struct OperationStart : NameAnd<one<'('>> {};
struct SectionStart : Word<"attributes", "operations", "constraints", "statemachines"> {};
struct AnnotationStart : seq<one<'@'>, NameAnd<one<'('>>> {};
struct ConstraintsStart : sor<Word<"constraints">, ocl::ConstraintStart<"context">, AnnotationStart> {};
struct DeclarationStart : sor<NextDeclaration, ConstraintsStart> {};

// Constraints.

struct NamedBody : seq<opt<ocl::Name>, NeedColon, NeedExpression> {};
struct Invariant : Node<Kind::Invariant, opt<Leaf<Kind::Existential, Word<"existential">>>, Key<"inv">, NamedBody> {};
/// `pre(...)` is an operation of that name.
template <Chars Spelling>
using ConditionKey = seq<Key<Spelling>, Characters<not_at<one<'('>>>>;
struct Conditions : TrailingMembers<ConditionStart, Node<Kind::Precondition, ConditionKey<"pre">, NamedBody>,
                                    Node<Kind::Postcondition, ConditionKey<"post">, NamedBody>> {};

struct Signature
    : seq<Node<Kind::Type, ocl::Name>, Symbol<"::">, NeedName, Expect<"the parameters in parentheses", Parameters>,
          opt<Node<Kind::Declaration, Colon, NeedType>>> {};
struct Contract : Node<Kind::Contract, Part<ConditionStart, Signature>, Conditions> {};
struct Invariants : TrailingMembers<InvariantStart, Invariant> {};
struct Context
    : Node<Kind::Context, Part<InvariantStart, seq<opt<soil::Names, Colon>, Node<Kind::Type, soil::NeedClass>>>,
           Invariants> {};
struct Constraints : sor<Key<"constraints">, seq<Key<"context">, sor<Contract, Context>>> {};

// Associations.

struct Bound : sor<ocl::Integer, ocl::Unlimited> {};
struct Range : Node<Kind::Range, Bound, opt<Symbol<"..">, Expect<"a number or '*'", Bound>>> {};
struct Multiplicity : Node<Kind::Multiplicity, Brackets<Expect<"a multiplicity", List<"a multiplicity", Range>>>> {};
struct EndProperty : sor<Node<Kind::Role, Key<"role">, NeedName>, Leaf<Kind::Ordered, Word<"ordered">>,
                         Leaf<Kind::Union, Word<"union">>, Node<Kind::Subsets, Key<"subsets">, NeedName>,
                         Node<Kind::Redefines, Key<"redefines">, NeedName>, seq<Key<"qualifier">, Parameters>,
                         Node<Kind::Derivation, Key<"derived", "derive">, opt<Parens<ocl::Variables>>,
                              Expect<"'='", sor<Equals, Colon>>, NeedExpression>> {};
struct End : Node<Kind::End, MemberName, Expect<"a multiplicity such as [0..1]", Multiplicity>, star<EndProperty>> {};
struct Ends : seq<Key<"between">, Units<NameAnd<one<'['>>, Member<End>, Loses::Owner>> {};

struct WholeKind : sor<Leaf<Kind::Aggregation, Word<"aggregation">>, Leaf<Kind::Composition, Word<"composition">>> {};
struct Association
    : Node<Kind::Association,
           Body<sor<Key<"association">, WholeKind>, "end", failure, NeedName, Expect<"'between'", Ends>>> {};

// State machines.

struct State : Node<Kind::State, MemberName, opt<Colon, Expect<"'initial' or 'final'", Leaf<Kind::Words, Identifier>>>,
                    opt<Node<Kind::Invariant, Brackets<NeedExpression>>>> {};
struct Trigger : Node<Kind::Trigger, ocl::Name, opt<Parameters>> {};
struct Transition
    : Node<Kind::Transition, Characters<not_at<Word<"end">>>, ocl::Name, Expect<"'->'", Symbol<"->">>, NeedName,
           opt<Braces<opt<Node<Kind::Precondition, Brackets<NeedExpression>>>,
                      Expect<"an operation or 'create'", Trigger>,
                      opt<Node<Kind::Postcondition, Brackets<NeedExpression>>>>>> {};
struct StateMachine
    : Node<Kind::StateMachine, Enclosed<Key<"psm">, "end", NeedName, Expect<"'states'", Key<"states">>, star<State>,
                                        Expect<"'transitions'", Key<"transitions">>, star<Transition>>> {};

// Classifiers.

struct GivenBy : seq<sor<Colon, Equals>, NeedExpression> {};
struct Attribute : Node<Kind::Attribute, MemberName, Expect<"':' and a type", Colon>, NeedType,
                        opt<sor<Node<Kind::Derivation, Key<"derived", "derive">, GivenBy>,
                                Node<Kind::Initial, Key<"init">, GivenBy>>>> {};
struct Definition : seq<MemberName, Expect<"the parameters in parentheses", Parameters>,
                        opt<Node<Kind::Inherited, Parens<opt<List<"a name", ocl::Name>>>>>, opt<Colon, NeedType>,
                        opt<sor<Node<Kind::Query, Equals, NeedExpression>, soil::Begin>>> {};
struct Operation : Node<Kind::Operation, Part<ConditionStart, Definition>, Conditions> {};

struct Heading : Part<Word<"between">, seq<NeedName, opt<Node<Kind::Parents, Symbol<"<">, Names>>>> {};
struct Section : sor<seq<Key<"attributes">, Members<AttributeStart, Attribute>>,
                     seq<Key<"operations">, Members<OperationStart, Operation>>, seq<Key<"constraints">, Invariants>,
                     seq<Key<"statemachines">, Units<Word<"psm">, StateMachine>>> {};
struct Sections : Units<SectionStart, Section> {};

template <Kind K, class Keyword, class... Rules>
using Classifier =
    Node<K, opt<Leaf<Kind::Abstract, Word<"abstract">>>, Body<Keyword, "end", SectionStart, Heading, Rules...>>;

struct Class : Classifier<Kind::Class, Key<"class">, Sections> {};
struct DataType : Classifier<Kind::DataType, Key<"dataType">, Sections> {};
struct Signal : Classifier<Kind::Signal, Key<"signal">, Sections> {};
struct AssociationClass : Classifier<Kind::AssociationClass, Key<"associationclass", "associationClass">, opt<Ends>,
                                     Units<SectionStart, Section, Loses::Owner>, opt<WholeKind>> {};
struct Enumeration : Node<Kind::Enumeration, Key<"enum">, NeedName,
                          Expect<"'{'", Braces<Expect<"a literal", List<"a literal", ocl::AnyName>>>>> {};

struct Import : Node<Kind::Import, Key<"import">,
                     Expect<"a name, several in braces, or '*'", sor<ocl::Unlimited, Braces<Names>, ocl::Name>>,
                     Expect<"'from'", Key<"from">>,
                     Expect<"the name of a file in quotes", sor<soil::QuotedPath<'"'>, soil::QuotedPath<'\''>>>> {};

struct Model
    : File<
          "a class, an association, an enumeration or a constraint",
          star<Part<sor<Word<"import", "model">, DeclarationStart>, Import>>,
          Part<DeclarationStart, seq<Annotations, Expect<"'model' and the model's name", Key<"model">>, NeedName>>,
          Members<DeclarationStart, Class, DataType, Signal, AssociationClass, Association, Enumeration, Constraints>> {
};

struct ConstraintsFile : File<"'context' or a constraint", Members<ConstraintsStart, Constraints>> {};

}  // namespace specimen::grammar::use
