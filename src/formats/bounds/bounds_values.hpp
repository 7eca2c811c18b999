#pragma once

#include <functional>
#include <span>
#include <string>

#include "formats/syntax/syntax.hpp"
#include "model/model.hpp"

/// The values of a `.properties` file. Each function throws InputError if the text is not what it asks for.
namespace specimen {

/// A whole number that is at least -1.
std::int64_t countOf(const Syntax& syntax);

/// An Integer or, with `isReal`, also a decimal or a fraction.
Number numberOf(const Syntax& syntax, bool isReal);

/// A word, with or without quotes.
std::string wordOf(const Syntax& syntax);

/// The place of the word among `choices`, which are in lower case. The word may be in any case.
std::size_t choiceOf(const Syntax& syntax, const std::vector<std::string>& choices);

/// The elements of `Set{...}`.
std::span<const Syntax> elementsOf(const Syntax& syntax);

/// Finds an object by its name, given the class that it must be a kind of.
using ObjectLookup = std::function<ObjectRef(const Syntax&, ClassId)>;

Value valueOf(const Model& model, const Syntax& syntax, const Type& type, const ObjectLookup& objects);

/// The distinct, defined values of `Set{...}`, in written order, and as the attribute holds them if there is one.
std::vector<Value> domainOf(const Model& model, const Syntax& syntax, const Type& type,
                            std::optional<AttributeId> attribute, const ObjectLookup& objects);

/// The value as the attribute holds it. Throws InputError at `span` if it is a text that should be a date, and is none.
Value requireHeld(const Model& model, AttributeId attribute, const Value& value, Span span);

}  // namespace specimen
