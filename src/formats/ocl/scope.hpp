#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/vectors.hpp"
#include "formats/ocl/names.hpp"
#include "formats/syntax/errors.hpp"
#include "formats/syntax/syntax.hpp"
#include "model/objects/object_model.hpp"

namespace specimen {

/// The variables in scope. Each has the slot of its place on this stack.
class Variables {
 public:
  /// The features of an implicit source may be named without it.
  Binding declare(std::string name, Type type, bool isImplicitSource = false);
  const Binding* find(std::string_view name) const;
  void retype(Slot slot, Type type) { bindings_[slot].type = std::move(type); }
  /// The variable is declared with a type that not all its values need have. Reading it casts to that.
  void narrow(Slot slot, Type declared) { narrowed_[slot] = std::move(declared); }
  /// Nullptr unless `narrow` has set it.
  const Type* narrowed(Slot slot) const;
  /// Drops the variables in this slot and above.
  void dropFrom(Slot slot);

  Slot nextSlot() const { return static_cast<Slot>(bindings_.size()); }
  const std::vector<Binding>& all() const { return bindings_; }
  /// The innermost first.
  std::vector<Binding> implicitSources() const;

 private:
  std::vector<Binding> bindings_;
  std::unordered_map<std::string, std::vector<Slot>> slots_;  ///< A script may have one for each object.
  std::vector<Slot> implicitSources_;
  std::map<Slot, Type> narrowed_;
};

/// The variables that are declared while this lives go out of scope with it.
class InnerScope {
 public:
  explicit InnerScope(Variables& variables) : variables_(variables), first_(variables.nextSlot()) {}
  InnerScope(const InnerScope&) = delete;
  InnerScope& operator=(const InnerScope&) = delete;
  ~InnerScope() { variables_.dropFrom(first_); }

 private:
  Variables& variables_;
  Slot first_;
};

/// What the names in an expression or statement can mean, and where its errors go.
struct Scope {
  const Model& model;
  const Names& names;
  Errors& errors;
  Variables variables;
  bool isPostcondition = false;
  const ObjectModel* objects = nullptr;  ///< In a script or a query, objects go by their names.
  ByName<ClassId> comingObjects;         ///< Those that earlier statements of the same command create.
  const SourceFile* origin =
      nullptr;           ///< On Ecore: the file or annotation that the expression stands in, or replaces a part of.
  bool isQuery = false;  ///< The expression is the body of an operation.
  /// The commands before this one were not all run, so any name may be that of an object.
  bool isDryRun = false;

  bool isOmg() const { return model.dialect == Dialect::Omg; }
  /// Whether the text is written for Eclipse's classic evaluator, which is older than OCL 2.4.
  bool isClassic(Span text) const;
  std::string describe(const Type& type) const { return toString(model, type); }
  bool isObject(const Type& type) const {
    return type.is(TypeKind::Class) && model.classes[type.classId()].kind != ClassKind::DataType;
  }

  /// As `Errors::failUnknown`, but without an error if the name is excused.
  [[noreturn]] void failUnknown(std::string_view what, const Syntax& name, std::span<const std::string> candidates,
                                std::string_view where = {}) const;
  /// The position of the part to which `nameOf` gives this name. Fails if there is none.
  template <class Parts, class NameOf>
  std::uint32_t indexOf(std::string_view what, const Syntax& name, const Parts& parts, const NameOf& nameOf,
                        std::string_view where = {}) const {
    const auto found = std::ranges::find(parts, name.text(), nameOf);
    if (found == parts.end()) failUnknown(what, name, mapped(parts, nameOf), where);
    return static_cast<std::uint32_t>(found - parts.begin());
  }
  /// Fails unless the expression conforms to the type. `subject` says what the expression is there.
  void require(const Expr& expr, const Type& type, std::string_view subject) const;
};

}  // namespace specimen
