#pragma once

#include "grammars/ocl.hpp"

/// SOIL statements, and the shell commands that scripts hold.
namespace specimen::grammar::soil {

using ocl::Expression;
using ocl::NeedExpression;
using ocl::NeedName;

struct Block;
struct RightSide;
struct NeedRightSide : Expect<"an expression", RightSide> {};
struct QualifiedClass : InOmg<Node<Kind::Path, ocl::Name, plus<Symbol<"::">, NeedName>>> {};
struct NeedClass : Expect<"the name of a class", sor<QualifiedClass, ocl::Name>> {};
struct NeedAssociation : Expect<"the name of an association", ocl::Name> {};
struct Names : Node<Kind::Variables, List<"a name", ocl::Name>> {};
using Becomes = Symbol<":=">;

struct Participant : Node<Kind::Participant, RightSide, opt<Braces<opt<List<"an expression", RightSide>>>>> {};
struct Participants
    : Expect<"the linked objects in parentheses", Node<Kind::Participants, Parens<List<"an object", Participant>>>> {};
struct Between : opt<Key<"between">, Participants> {};

struct New : Node<Kind::New, Key<"new">, NeedClass, opt<Node<Kind::Arguments, Parens<opt<Expression>>>>, Between> {};
struct RightSide : sor<Nested<New>, Expression> {};
struct Assignment : Fold<Kind::Assign, Becomes, NeedRightSide> {};
struct AssignmentOrCall : seq<Characters<not_at<Word<"end">>>, Expression, opt<Assignment>> {};

struct Destroy : Node<Kind::Destroy, Key<"destroy">, Expect<"an object", ocl::Expressions>> {};
struct Insert : Node<Kind::Insert, Key<"insert">, Participants, Expect<"'into'", Key<"into">>, NeedAssociation> {};
struct Delete : Node<Kind::Delete, Key<"delete">, Participants, Expect<"'from'", Key<"from">>, NeedAssociation> {};

struct Branch
    : Node<Kind::Branch,
           Enclosed<Key<"if">, "end", NeedExpression, Expect<"'then'", Key<"then">>, Block, opt<Key<"else">, Block>>> {
};
struct LoopBody : seq<NeedExpression, Expect<"'do'", Key<"do">>, Block> {};
struct For : Node<Kind::For, Enclosed<Key<"for">, "end", NeedName, Expect<"'in'", Key<"in">>, LoopBody>> {};
struct While : Node<Kind::While, Enclosed<Key<"while">, "end", LoopBody>> {};
struct Begin : Enclosed<Key<"begin">, "end", Block> {};
struct Declare : Node<Kind::Declare, Key<"declare">, Expect<"a name and its type", ocl::TypedNames>> {};

// The commands that are older than SOIL. They need no semicolon before them.

struct Create : Node<Kind::Create, Key<"create">, Names, Expect<"':' and a class", Colon>, NeedClass, Between> {};
struct CreateAndAssign : Node<Kind::CreateAndAssign, Key<"assign">, Names, Expect<"':='", Becomes>,
                              Expect<"'create'", Key<"create">>, NeedClass> {};
struct Set : seq<Key<"set">, Expression, Expect<"':='", Assignment>> {};
struct LetVariable : Node<Kind::LetVariable, Key<"let">, ocl::Definition> {};
struct Execute : Node<Kind::Execute, Key<"execute">, Expression> {};
struct OldCommand : sor<Create, CreateAndAssign, Set, LetVariable, Execute, Destroy, Insert, Delete> {};

struct Statement : sor<OldCommand, New, Branch, For, While, Begin, Declare, AssignmentOrCall> {};
struct Block : Nested<Node<Kind::Block, opt<Statement>, star<sor<seq<Semicolon, opt<Statement>>, OldCommand>>>> {};

// One command of a script.

struct Enter : Node<Kind::Enter, Key<"openter">, NeedExpression, Expect<"an operation call", ocl::Feature>> {};
struct Exit : Node<Kind::Exit, Key<"opexit">, opt<Expression>> {};
struct Run : seq<Token<one<'!'>, opt<one<'!'>>>, sor<seq<sor<Enter, Exit>, opt<Semicolon>>, Block>> {};

struct Rest : opt<Token<plus<any>>> {};
struct Query : Node<Kind::Query, Token<sor<plus<one<'?'>>, one<':'>>>, Leaf<Kind::Words, star<any>>> {};

template <char Quote>
struct QuotedPath
    : seq<Characters<one<Quote>>, Node<Kind::Words, Characters<plus<not_one<Quote>>>>, Token<one<Quote>>> {};
struct Path : sor<QuotedPath<'"'>, QuotedPath<'\''>, Leaf<Kind::Words, plus<not_at<space>, any>>> {};
struct Open : Node<Kind::Open, Key<"open", "read", "readq">, opt<Key<"-q">>, Expect<"the name of a file", Path>> {};
/// Specimen's own: puts an object into a state of one of its machines.
struct State : Node<Kind::State, Key<"state">, NeedExpression, Expect<"'in'", Key<"in">>, NeedName,
                    Expect<"'::' and a state", Symbol<"::">>, NeedName> {};
struct ShellCommand : Node<Kind::ShellCommand, ocl::AnyName, Rest> {};

struct Command : File<"the end of the command", opt<sor<Run, Query, Open, State, ShellCommand>>> {};

}  // namespace specimen::grammar::soil
