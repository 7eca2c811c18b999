#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/ocl/expr.hpp"
#include "model/ocl/statement.hpp"

namespace specimen {

struct Multiplicity {
  struct Range {
    std::int64_t lower = 0;
    std::optional<std::int64_t> upper;  ///< Empty for `*`.
  };
  std::vector<Range> ranges;

  bool allows(std::int64_t count) const;
  std::int64_t lower() const;
  std::optional<std::int64_t> upper() const;
  bool isMany() const { return upper().value_or(2) > 1; }
};

std::string toString(const Multiplicity& multiplicity);

/// In `derivation` and `initial`, slot 0 is `self`.
struct Attribute {
  std::string name;
  Span span;
  ClassId owner;
  Type type;
  std::optional<Expr> derivation;
  std::optional<Expr> initial;
  Value unsetValue;  ///< What it reads as until it is set: null, or the default of an Ecore attribute.
};

struct Parameter {
  std::string name;
  Type type;
};

struct End {
  std::string role;
  Span span;
  AssociationId association;
  std::uint32_t position = 0;  ///< Among the association's ends.
  ClassId cls;
  Multiplicity multiplicity;
  bool ordered = false;
  bool isUnion = false;
  /// Written on this end: the keys under which an object at this end finds its partners.
  std::vector<Parameter> qualifiers;
  std::vector<EndId> subsets;
  std::vector<EndId> redefines;
  std::vector<EndId> subsettedBy;
  std::vector<EndId> redefinedBy;
  /// The objects at this end. Slots 0 and up hold the objects at the other ends, in order.
  std::optional<Expr> derivation;
  bool isNavigable = true;  ///< False for the end at which a one-way reference starts.
  bool isUnique = true;     ///< If not, navigation gives a Bag or Sequence; see `mayRepeatLinks`.
};

enum class AssociationKind { Plain, Aggregation, Composition };

/// In an aggregation or composition, the first end is the whole.
struct Association {
  std::string name;
  Span span;
  AssociationKind kind = AssociationKind::Plain;
  std::vector<EndId> ends;
  std::optional<ClassId> linkClass;  ///< Set for an association class.
};

struct Condition {
  std::string name;
  Span span;
  Expr body;
};

struct Operation {
  std::string name;
  Span span;
  ClassId owner;
  std::vector<Parameter> parameters;
  std::optional<Type> result;
  std::optional<Expr> query;
  std::optional<Statement> body;
  std::vector<Condition> preconditions;
  std::vector<Condition> postconditions;
};

/// The variables take slots 0 and up, and range over all combinations of the context's objects.
struct Invariant {
  std::string name;  ///< Without the class.
  Span span;
  ClassId context;
  std::uint32_t variableCount = 1;
  bool existential = false;
  Expr body;
  /// Set if a declaration in Ecore implies it, as that of a required attribute does: what it asks, in words.
  std::string rule;

  bool isImplied() const { return !rule.empty(); }
};

struct StateMachine {
  struct State {
    std::string name;
    bool isInitial = false;
    bool isFinal = false;
    std::optional<Expr> invariant;
  };
  struct Transition {
    std::uint32_t source = 0;
    std::uint32_t target = 0;
    std::optional<OperationId> trigger;  ///< Empty for `create`.
    std::optional<Expr> guard;
    std::optional<Expr> postcondition;
  };

  std::string name;
  std::vector<State> states;
  std::vector<Transition> transitions;

  /// The state that `create` leads to, in which every object is until an operation moves it.
  std::uint32_t startState() const;
};

enum class ClassKind { Class, DataType, Signal };

struct Class {
  std::string name;
  Span span;
  ClassKind kind = ClassKind::Class;
  bool isAbstract = false;
  std::vector<ClassId> parents;
  std::vector<ClassId> ancestors;            ///< Ascending, with the class itself.
  std::vector<ClassId> descendants;          ///< Ascending, with the class itself.
  std::vector<AttributeId> attributes;       ///< Ascending, with the inherited and the derived ones.
  std::vector<OperationId> operations;       ///< Those declared here.
  std::optional<AssociationId> association;  ///< Set for an association class: where the links of its objects are.
  std::vector<StateMachine> stateMachines;

  bool hasObjects() const { return kind == ClassKind::Class && !isAbstract; }
};

/// A `.use` file that the model imports, directly or not.
struct ImportedFile {
  const SourceFile* file = nullptr;
  std::string name;  ///< Of its model.
  /// Pairs of a name in this file and the name, "Model#Name", that the same thing has here because of a clash.
  std::vector<std::pair<std::string, std::string>> renamed;
};

struct Net;
struct Metamodel;
class NormalModel;

/// A class model with its constraints. Enum values point into it, so it can be moved but not copied.
struct Model {
  std::string name;
  Dialect dialect = Dialect::Use;
  Table<EnumId, Enumeration> enums;
  Table<ClassId, Class> classes;
  Table<AttributeId, Attribute> attributes;
  Table<AssociationId, Association> associations;
  Table<EndId, End> ends;
  Table<OperationId, Operation> operations;
  Table<InvariantId, Invariant> invariants;
  std::vector<ImportedFile> imports;
  std::shared_ptr<const Net> net;              ///< Set if the model is the translation of a net.
  std::shared_ptr<const Metamodel> metamodel;  ///< Set exactly if it was read from Ecore.
  /// Only for `normalFormOf`, which makes it when it is first asked for.
  mutable std::shared_ptr<const NormalModel> normalForm;

  Model() = default;
  Model(Model&&) = default;
  Model& operator=(Model&&) = default;

  bool isKindOf(ClassId cls, ClassId ancestor) const;
  /// The other end of a binary association.
  EndId opposite(EndId end) const;
  /// Whether the links follow from others, through a derived or union end, and so are never stored.
  bool isComputed(AssociationId association) const;
  /// Whether no class lists it. Nothing overrides such an operation, and its receiver may be any defined value.
  bool isFree(OperationId operation) const;
  /// The operation that a receiver of exactly class `receiver` runs for a call of `operation`.
  OperationId dispatch(OperationId operation, ClassId receiver) const;
  /// With the inherited ones.
  std::vector<const StateMachine*> stateMachinesOf(ClassId cls) const;

  std::optional<ClassId> findClass(std::string_view className) const;
  std::optional<AssociationId> findAssociation(std::string_view associationName) const;

  std::string nameOf(InvariantId invariant) const;  ///< "Class::name"
  std::string nameOf(EndId end) const;              ///< "Association::role"
};

}  // namespace specimen
