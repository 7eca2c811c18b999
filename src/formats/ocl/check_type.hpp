#pragma once

#include <vector>

#include "formats/ocl/scope.hpp"

/// Like all the `check` functions, these record each fault in the scope's errors and then throw Abandoned.
namespace specimen {

/// The kind that a Name such as `Set` stands for.
CollectionKind collectionKindNamed(std::string_view name);

Type checkType(const Scope& scope, const Syntax& type);
/// The type of that name, qualified or not, if there is one.
std::optional<Type> typeNamed(const Scope& scope, const Syntax& path);

/// Whether it is a class of that package of Eclipse OCL: "Library" for its standard library, "Pivot" for its metamodel.
bool isFromEclipseOcl(const Model& model, const Type& type, std::string_view package);
/// The type itself or, for a class such as `Collection` in `oclstdlib.ecore`, the predefined type that it stands for.
Type asInOcl(const Model& model, const Type& type);

/// Whether the expression is just a name, qualified or not.
bool isPlainName(const Syntax& expression);
/// What stands before the last `::` of a path, as a path of its own.
Syntax qualifierOf(const Syntax& path);

/// The class, data type or signal that a name, qualified or not, names.
ClassId checkClass(const Scope& scope, const Syntax& name);

/// The Declaration children of `list`, all of which have types.
std::vector<Parameter> checkParameters(const Scope& scope, const Syntax& list);

/// Declares a variable for values of type `values`. Its Declaration may give it a wider type or, on Ecore, a narrower
/// one.
Binding declareVariable(Scope& scope, const Syntax& declaration, const Type& values);

/// No two children of `list` may declare the same name.
void checkDistinctNames(const Scope& scope, const Syntax& list);

}  // namespace specimen
