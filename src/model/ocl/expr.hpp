#pragma once

#include <string>
#include <variant>
#include <vector>

#include "base/source.hpp"
#include "model/type.hpp"
#include "model/values/value.hpp"

namespace specimen {

/// The operations of OCL's standard library; eval/library/library.hpp gives each its name, signature and meaning.
/// Overloads that mean different things are different operations.
// clang-format off
enum class Op {
  Equal, NotEqual, IsDefined, IsUndefined, IsInvalid, ToString,
  /// Whether a condition is true: never undefined. It has no spelling, and serves conditions that jobs make up.
  IsTrue,
  Not, And, Or, Xor, Implies,
  Less, LessEqual, Greater, GreaterEqual,
  Plus, Negate, Add, Subtract, Multiply, Divide, Div, Mod, Abs, Min, Max, Floor, Round, Pow, Sqrt,
  Length, Concat, Substring, CharacterAt, Find, Characters, Split, ToUpper, ToLower, EqualsIgnoreCase,
  ToInteger, ToReal, ToBoolean, StartsWith, EndsWith, FindLast, Matches, ReplaceAll, ReplaceFirst, SubstituteAll,
  SubstituteFirst, Trim, Tokenize,
  Size, IsEmpty, NotEmpty, Includes, Excludes, Count, IncludesAll, ExcludesAll, Sum, Smallest, Largest, Single,
  Product, AsSet, AsBag, AsSequence, AsOrderedSet, Flatten, Including, Excluding, Union, Intersection, Difference,
  SymmetricDifference, Append, Prepend, InsertAt, Slice, At, IndexOf, First, Last, Reverse, Shuffle,
  /// The Set that `->` makes of a single value: empty for null.
  SetOf,
  /// The text of an instant, for the solver (model/values/date.hpp); and the XmiOrigin::resource of an object.
  DateText, Resource,
};
// clang-format on

enum class LoopKind { ForAll, Exists, One, Any, Select, Reject, Collect, CollectNested, IsUnique, SortedBy, Closure };
enum class TypeOpKind { IsKindOf, IsTypeOf, AsType, SelectByKind, SelectByType };

/// A variable's place in the frame of its invariant, operation, term or script. `self` comes first, then the
/// parameters, then `result`; each binder takes the lowest places that no variable in scope has.
using Slot = std::uint32_t;

struct Binding {
  std::string name;  ///< Empty for an implicit iterator.
  Type type;
  Slot slot = 0;
};

/// What an expression does. Each comment lists the operands.
namespace node {

struct Literal {
  Value value;
};
struct Variable {
  Slot slot = 0;
};
/// The items, each an expression or a Range. The type says which kind of collection.
struct CollectionLiteral {};
/// First, last. Occurs only as an item of a collection literal.
struct Range {};
/// The parts, in the order of the type's names.
struct TupleLiteral {};
/// The arguments of a data type's constructor, which become the parts that its parameters name.
struct Construct {
  OperationId constructor;
};
/// The values of the features that are named. It gives a value of the expression's class that belongs to no object
/// model: a tuple that is read as an object is. Only the evaluator knows such values.
struct ObjectLiteral {
  std::vector<std::string> features;
};
/// A tuple, a link or a value of a data type.
struct Part {
  std::string name;
};
/// An object.
struct Attribute {
  AttributeId attribute;
};
/// The object at `from`, then the qualifier values if any are given. The type says which kind of result.
struct Navigate {
  EndId from;
  EndId to;
};
/// The object at `from`, then the qualifier values if any are given. Yields objects of the association class.
struct LinkObjects {
  EndId from;
};
/// An object of an association class.
struct LinkEnd {
  EndId end;
};
struct AllInstances {
  ClassId cls;
};
/// `allInstances` of a plain association: a Set of its links.
struct AllLinks {
  AssociationId association;
};
/// A String: the object of that name and of this expression's type, or null.
struct ObjectNamed {};
/// The arguments, receiver first.
struct Builtin {
  Op op;
};
/// The receiver, then the arguments. The receiver's class picks the body.
struct Call {
  OperationId operation;
};
/// The value to test or cast, or the collection to filter.
struct TypeOp {
  TypeOpKind kind;
  Type target;
};
/// Condition, then, else.
struct If {};
/// Value, body.
struct Let {
  Binding variable;
};
/// Source, body. Several variables range over all their combinations. `a.b` on a collection is a Collect.
struct Loop {
  LoopKind kind;
  std::vector<Binding> variables;
};
/// Source, initial value, body.
struct Iterate {
  std::vector<Binding> variables;
  Binding accumulator;
};
/// An attribute, navigation, call or allInstances, to be read in the state before the operation. Its own operands
/// are read in the present state.
struct AtPre {};
/// An object.
struct IsNew {};
/// An object.
struct InState {
  std::string state;
};
/// All that its value may depend on. Specimen does not know that value, so whatever needs it is undecided. A proof may
/// assume only that the same cause and operands give the same value.
struct Unknown {
  std::string cause;
};
/// In ATL, which has no types before the run: whatever a name turns out to mean. Only the evaluator knows such nodes.
struct Dynamic {
  enum class Kind : std::uint8_t {
    Feature,    ///< The receiver. A helper attribute is a feature too.
    Call,       ///< The receiver, then the arguments: a helper, a rule, an operator or a standard operation.
    SuperCall,  ///< The same, but the search begins above the context of the helper that calls.
    Type,       ///< No operands. The name of a class is "Metamodel!Name".
    Module,     ///< No operands: `thisModule`.
    Map,        ///< Keys and values in turn.
  };

  std::string name;
  Kind kind = Kind::Feature;
  /// The operation as which an accumulator that is a string or a collection may do this call in place.
  std::optional<Op> inPlace;
  std::uint32_t site = 0;  ///< Numbers the nodes of a program, for its caches.
};

}  // namespace node

/// A typed OCL expression.
struct Expr {
  using Node = std::variant<node::Literal, node::Variable, node::CollectionLiteral, node::Range, node::TupleLiteral,
                            node::Construct, node::Part, node::Attribute, node::Navigate, node::LinkObjects,
                            node::LinkEnd, node::AllInstances, node::AllLinks, node::ObjectNamed, node::Builtin,
                            node::Call, node::TypeOp, node::If, node::Let, node::Loop, node::Iterate, node::AtPre,
                            node::IsNew, node::InState, node::ObjectLiteral, node::Unknown, node::Dynamic>;

  Node node;
  Type type;
  Span span;
  std::vector<Expr> operands;
  std::vector<Slot> freeVariables;  ///< Ascending. `makeExpr` fills it in.

  template <class T>
  const T* as() const {
    return std::get_if<T>(&node);
  }
  bool is(Op op) const { return as<node::Builtin>() != nullptr && as<node::Builtin>()->op == op; }
  bool is(LoopKind kind) const { return as<node::Loop>() != nullptr && as<node::Loop>()->kind == kind; }
  bool reads(Slot slot) const;
};

Expr makeExpr(Expr::Node node, Type type, Span span, std::vector<Expr> operands = {});

/// The operands of a chain of `op`, left to right: `a and (b and c)` gives a, b and c; any other expression, itself.
std::vector<const Expr*> chainOf(const Expr& expr, Op op);

/// Calls `visit` on the expression and on all below it, parents first.
template <class Visit>
void forEachNode(const Expr& expr, const Visit& visit) {
  visit(expr);
  for (const Expr& operand : expr.operands) forEachNode(operand, visit);
}

/// A classifying term: an expression without free variables.
struct Term {
  std::string name;
  Expr expr;
};

}  // namespace specimen
