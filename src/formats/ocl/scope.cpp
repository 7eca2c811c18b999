#include "formats/ocl/scope.hpp"

#include <fmt/format.h>

#include "model/metamodel.hpp"

namespace specimen {

Binding Variables::declare(std::string name, Type type, bool isImplicitSource) {
  const Slot slot = nextSlot();
  slots_[name].push_back(slot);
  if (isImplicitSource) implicitSources_.push_back(slot);
  return bindings_.emplace_back(Binding{std::move(name), std::move(type), slot});
}

const Binding* Variables::find(std::string_view name) const {
  const auto found = slots_.find(std::string(name));
  return found != slots_.end() && !found->second.empty() ? &bindings_[found->second.back()] : nullptr;
}

const Type* Variables::narrowed(Slot slot) const {
  const auto found = narrowed_.find(slot);
  return found != narrowed_.end() ? &found->second : nullptr;
}

void Variables::dropFrom(Slot slot) {
  narrowed_.erase(narrowed_.lower_bound(slot), narrowed_.end());
  for (; bindings_.size() > slot; bindings_.pop_back()) slots_.find(bindings_.back().name)->second.pop_back();
  while (!implicitSources_.empty() && implicitSources_.back() >= slot) implicitSources_.pop_back();
}

std::vector<Binding> Variables::implicitSources() const {
  return mapped(std::ranges::reverse_view(implicitSources_), [&](Slot slot) { return bindings_[slot]; });
}

bool Scope::isClassic(Span text) const {
  return model.metamodel && model.metamodel->classicTexts.contains(origin != nullptr ? origin : text.file);
}

void Scope::failUnknown(std::string_view what, const Syntax& name, std::span<const std::string> candidates,
                        std::string_view where) const {
  if (names.isExcused(name.text())) throw Abandoned{};
  errors.failUnknown(what, name.text(), name.span, candidates, where);
}

void Scope::require(const Expr& expr, const Type& type, std::string_view subject) const {
  if (expr.type.named && expr.as<node::Literal>() != nullptr && !type.named && !type.is(TypeKind::Any))
    errors.fail(expr.span, fmt::format("'{}' is a type, not a value", textOf(expr.span)));
  if (conforms(model, expr.type, type)) return;
  errors.fail(expr.span, fmt::format("{} must be of type {}, not {}", subject, describe(type), describe(expr.type)));
}

}  // namespace specimen
