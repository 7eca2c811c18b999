#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/ocl/expr.hpp"

/// An ATL file as plain data. It depends on no metamodel: ATL looks up types, features and helpers as it runs, so the
/// names of all three stay names. Each expression that is no literal has the type OclAny.
namespace specimen::atl {

using RuleId = Id<struct RuleTag>;

/// `Metamodel!Name`, or one of ATL's own types, such as `Sequence(String)`, which have no metamodel.
struct TypeName {
  std::string metamodel;
  std::string name;
  Span span;
  std::vector<TypeName> arguments;
};

/// `IN : Families`, in the heading of a module.
struct ModelDeclaration {
  std::string name;
  std::string metamodel;
  Span span;
};

/// In the frame of a helper or rule, slot 0 is `self`. A rule shares the slots of the variables that it inherits.
struct Variable {
  std::string name;
  Span span;
  TypeName type;
  Slot slot = 0;
};

struct Helper {
  std::string name;
  Span span;
  std::optional<TypeName> context;  ///< Without one, it belongs to `thisModule`.
  bool isAttribute = false;
  std::vector<Variable> parameters;
  TypeName result;
  Expr body;
};

struct FeatureBinding {
  std::string feature;
  Span span;
  Expr value;
  bool replaces = false;  ///< Written `<:=`, which empties the feature first.
};

struct SourceElement {
  Variable variable;
  std::vector<std::string> models;  ///< Those after `in`. If there are none, all inputs of the metamodel.
};

struct TargetElement {
  /// `distinct T foreach (iterator in collection)`.
  struct ForEach {
    Slot iterator = 0;
    Expr collection;
  };

  Variable variable;
  std::string model;  ///< The one after `in`. If it is empty, the first output of the metamodel.
  std::optional<ForEach> forEach;
  /// `-> (holder.feature)`: each value is that of the holder, whose feature gets the new object.
  std::vector<FeatureBinding> reverseBindings;
  std::vector<FeatureBinding> bindings;
};

struct Definition {
  Variable variable;
  Expr value;
};

struct Statement {
  /// Each comment lists the operands.
  enum class Kind {
    Evaluate,     ///< The expression.
    SetVariable,  ///< The value for `slot`.
    SetFeature,   ///< The holder of `feature`, and the value.
    If,           ///< The condition.
    For,          ///< The collection, over which `slot` ranges.
  };

  Kind kind = Kind::Evaluate;
  Span span;
  std::vector<Expr> operands;
  Slot slot = 0;
  std::string feature;
  bool replaces = false;
  std::vector<Statement> body;
  std::vector<Statement> otherwise;
};

enum class RuleKind { Matched, Lazy, UniqueLazy, Called, Entrypoint, Endpoint };

/// It has only what its own text states, and nothing that it inherits.
struct Rule {
  std::string name;
  Span span;  ///< Of its name.
  RuleKind kind = RuleKind::Matched;
  bool isAbstract = false;
  bool isNoDefault = false;
  bool drops = false;
  std::optional<RuleId> parent;
  std::vector<SourceElement> sources;  ///< Of a called rule, its parameters.
  std::optional<Expr> guard;
  std::vector<Definition> definitions;  ///< Those of `using`.
  std::vector<TargetElement> targets;
  std::vector<Statement> actions;
};

enum class UnitKind { Module, Library, Query };

struct Name {
  std::string text;
  Span span;
};

struct Unit {
  UnitKind kind = UnitKind::Module;
  Name name;
  bool isRefining = false;
  std::vector<ModelDeclaration> inputs;
  std::vector<ModelDeclaration> outputs;
  std::vector<Name> libraries;   ///< Those after `uses`.
  std::vector<Name> metamodels;  ///< Each that it names, where it first does.
  std::vector<Helper> helpers;
  Table<RuleId, Rule> rules;
  std::optional<Expr> query;
  /// One past the last `node::Dynamic::site`. A library's sites come after those of the unit that was read before it.
  std::uint32_t siteLimit = 0;
};

/// An enumeration literal, which ATL knows by its name alone.
inline Value enumLiteral(std::string name) {
  return Value::tuple({.names = {"name"}, .parts = {Value::string(std::move(name))}, .dataTypeName = "EnumLiteral"});
}

}  // namespace specimen::atl
