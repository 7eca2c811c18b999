#pragma once

#include <optional>
#include <span>
#include <string>

#include "base/control.hpp"
#include "ground/problem.hpp"
#include "read/default_bounds.hpp"

namespace specimen {

inline constexpr std::int64_t defaultScope = 5;

/// The bounds to use without a bounds file: up to `scope` objects a class besides the given ones, any number of
/// links, and values drawn from the literals of the model and the terms.
Bounds deriveBounds(const Model& model, const ObjectModel& given, std::span<const Term> terms,
                    std::optional<std::int64_t> scope, std::size_t leastStrings = defaultStringCount);

/// Makes a term of each literal in the expression, so that derived bounds have its value.
void addLiteralTerms(const Expr& expr, std::vector<Term>& terms);

/// With their subclasses. Throws InputError, which names the option, for a class that the model lacks.
std::vector<ClassId> classesNamed(const Model& model, std::span<const std::string> names, std::string_view option);

/// Throws InputError if `freeze` names a class that the model lacks.
Problem makeProblem(Bounds bounds, ObjectModel given, std::span<const std::string> freeze, const Control& control);

}  // namespace specimen
