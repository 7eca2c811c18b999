#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"
#include "model/dialect.hpp"

namespace specimen {

class Errors;

/// The kinds of node. The rules in grammars/ show which children each has.
// clang-format off
enum class SyntaxKind : std::uint8_t {
  // In every language.
  File, Name, Words, Type, Declaration, Definition,
  // OCL.
  Integer, Real, String, Boolean, Null, Unlimited, EnumLiteral, CollectionLiteral, Range, TupleLiteral,
  ObjectReference, Parenthesized, If, Let, Operator, Unary, Binary, Dot, Arrow, Feature, Brackets, AtPre, Arguments,
  Variables, Invalid, Path, Safe, ObjectLiteral,
  /// An expression with a syntax error, which is reported when it is checked.
  Unparsed,
  // SOIL and the shell.
  Block, Declare, Assign, LetVariable, New, Create, CreateAndAssign, Destroy, Insert, Delete, Participants,
  Participant, Branch, For, While, Execute, Enter, Exit, Query, Open, ShellCommand,
  // Models.
  Enumeration, Class, DataType, Signal, AssociationClass, Association, Abstract, Aggregation, Composition, Parents,
  Attribute, Derivation, Initial, Operation, Parameters, Inherited, Precondition, Postcondition, End, Multiplicity,
  Role, Ordered, Union, Subsets, Redefines, Invariant, Existential, Context, Contract, StateMachine, State,
  Transition, Trigger,
  // Nets and their markings.
  ConstrainedType, Place, InputArc, OutputArc, Marking, Token, Gone,
  // Complete OCL.
  Import, Package, Helper, Static, PropertyContext,
  // ATL.
  Module, Library, Rule, Modifier, SourceElement, Guard, TargetElement, MapLiteral,
  // Bounds and terms.
  Section, Entry, Term,
};
// clang-format on

/// A node of the untyped tree that all the languages parse to.
struct Syntax {
  SyntaxKind kind = SyntaxKind::File;
  std::uint32_t chainLength = 0;  ///< The most operators and navigations on any path down from here.
  Span span;
  std::vector<Syntax> children;

  bool is(SyntaxKind other) const { return kind == other; }
  const Syntax& operator[](std::size_t index) const { return children[index]; }
  const Syntax& last() const { return children.back(); }
  std::string_view text() const { return textOf(span); }
  std::string string() const { return std::string(text()); }

  /// The first child of this kind, or nullptr.
  const Syntax* find(SyntaxKind wanted) const;
  bool has(SyntaxKind wanted) const { return find(wanted) != nullptr; }
  std::vector<const Syntax*> all(SyntaxKind wanted) const;
  /// The first child that is a Name. There must be one.
  const Syntax& name() const { return *find(SyntaxKind::Name); }
};

enum class Language {
  Model,
  Constraints,
  CompleteOcl,
  Expression,
  Command,
  Terms,
  Bounds,
  BoundsValue,
  Net,
  Marking,
  Call,
  Atl
};

Span wholeOf(const SourceFile& file);

/// A File node with all that `text` holds. Throws InputError at the first syntax error.
Syntax parse(Language language, Span text, Dialect dialect = Dialect::Use);
/// The same for a language of whole files, but each syntax error goes to `errors`, and the tree lacks what it spoils.
Syntax parse(Language language, Span text, Errors& errors, Dialect dialect = Dialect::Use);

/// The words of a text that does not parse, except those in line comments and those that are navigated to.
std::set<std::string_view> declarableNames(Span text);

/// Whether a script could use this as the name of an object.
bool isName(std::string_view text);

/// "a::b::C" for a node whose Name children are a, b and C, however it is spaced or quoted; for a Name, its text.
std::string qualifiedName(const Syntax& path);

/// The text that a String node stands for. Throws InputError at a bad escape.
std::string unquote(const Syntax& literal);

}  // namespace specimen
