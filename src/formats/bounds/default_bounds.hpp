#pragma once

#include <functional>
#include <vector>

#include "model/bounds.hpp"

namespace specimen {

inline constexpr std::int64_t defaultStringCount = 10;
inline constexpr std::int64_t defaultCollectionSize = 3;

/// What an empty `.properties` file means.
Bounds defaultBounds(const Model& model);

/// Calls `visit` on each whole expression that bears on a state: invariants, derivations, initial values and queries.
void forEachExpression(const Model& model, const std::function<void(const Expr&)>& visit);

/// The distinct literals of one type in those expressions, ascending. `-5` counts as a literal, and so does its 5.
std::vector<Value> literalsOf(const Model& model, TypeKind kind);

/// `listed`, filled up to `count` with 'string1', 'string2' and so on, then the model's literals. None is repeated.
std::vector<Value> stringDomain(const Model& model, std::size_t count, const std::vector<Value>& listed = {});

}  // namespace specimen
