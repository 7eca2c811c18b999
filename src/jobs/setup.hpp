#pragma once

#include <optional>
#include <span>
#include <string>

#include "base/control.hpp"
#include "formats/bounds/default_bounds.hpp"
#include "ground/space/problem.hpp"

namespace specimen {

inline constexpr std::int64_t defaultScope = 5;

/// The bounds to use without a bounds file: up to `scope` objects a class besides the given ones, or else any number,
/// with any links and values. An attribute may be undefined if the model or a term tests it for that.
Bounds deriveBounds(const Model& model, const ObjectModel& given, std::span<const Term> terms,
                    std::optional<std::int64_t> scope);

/// With their subclasses. Throws InputError, which names the option, for a class that the model lacks.
std::vector<ClassId> classesNamed(const Model& model, std::span<const std::string> names, std::string_view option);

/// Throws InputError if `freeze` names a class that the model lacks.
Problem makeProblem(Bounds bounds, ObjectModel given, std::span<const std::string> freeze);

}  // namespace specimen
