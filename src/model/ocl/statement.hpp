#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/ocl/expr.hpp"

namespace specimen {

struct Statement;

/// SOIL, typed. Variables are slots of the same frame that the expressions read; a slot never assigned reads as null.
/// In an operation's body the frame begins with `self`, the parameters and, if there is one, `result`.
/// Expressions have no effects: a `new` or a call within a statement comes first, and leaves its value in a spare slot.
namespace soil {

struct Block {
  std::vector<Statement> statements;
};

/// Also what `declare` is, with the value null.
struct Assign {
  Slot variable = 0;
  Expr value;
};

struct SetAttribute {
  Expr object;
  AttributeId attribute;
  Expr value;
};

/// An object at an end of a link, with the values of the qualifiers that are written on that end.
struct Participant {
  Expr object;
  std::vector<Expr> qualifiers;
};

/// `new C('name')`, or for an association class `new C('name') between (a, b)`.
struct New {
  ClassId cls;
  std::optional<Expr> name;          ///< A String. Without it, the class's name and a number.
  std::vector<Participant> between;  ///< One an end of the association class; otherwise empty.
  std::optional<Slot> target;        ///< Receives the object.
};

/// An object, or a collection of objects.
struct Destroy {
  Expr objects;
};

/// For an association class, this makes a link object too.
struct Insert {
  AssociationId association;
  std::vector<Participant> participants;
};

struct Delete {
  AssociationId association;
  std::vector<Participant> participants;
};

struct If {
  Expr condition;
  Block then;
  Block otherwise;
};

struct For {
  Slot variable = 0;
  Expr range;
  Block body;
};

struct While {
  Expr condition;
  Block body;
};

/// Runs the body that the receiver's class has for the operation, be it a statement or a query.
struct Call {
  OperationId operation;
  std::vector<Expr> arguments;  ///< Receiver first.
  std::optional<Slot> target;   ///< Receives the result.
};

/// The shell's `openter`. Until the matching Exit, statements run in a new frame, laid out as that of a body.
struct Enter {
  OperationId operation;
  std::vector<Expr> arguments;  ///< Receiver first.
};

/// The shell's `opexit`. The result is read in the operation's frame.
struct Exit {
  std::optional<Expr> result;
};

}  // namespace soil

struct Statement {
  using Action = std::variant<soil::Block, soil::Assign, soil::SetAttribute, soil::New, soil::Destroy, soil::Insert,
                              soil::Delete, soil::If, soil::For, soil::While, soil::Call, soil::Enter, soil::Exit>;

  Action action;
  Span span;
};

}  // namespace specimen
