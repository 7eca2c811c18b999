#include "model/objects/fields.hpp"

#include <algorithm>

namespace specimen {
namespace {

template <class T>
std::unique_ptr<T[]> copyOfArray(const std::unique_ptr<T[]>& elements, std::size_t size) {
  if (!elements) return nullptr;
  auto copy = std::make_unique<T[]>(size);
  std::copy_n(elements.get(), size, copy.get());
  return copy;
}

}  // namespace

Fields::Fields(const Model& model, ClassId cls) : isSet_(model.classes[cls].attributes.size()) {
  if (size() > 0) values_ = std::make_unique<Value[]>(size());
  for (std::size_t index = 0; index < size(); ++index)
    values_[index] = model.attributes[model.classes[cls].attributes[index]].unsetValue;
}

Fields::Fields(const Fields& other)
    : values_(copyOfArray(other.values_, other.size())),
      origins_(copyOfArray(other.origins_, other.size())),
      isSet_(other.isSet_) {}

void Fields::set(std::size_t index, Value value, Span origin) {
  if (origin && !origins_) origins_ = std::make_unique<Span[]>(size());
  if (origins_) origins_[index] = origin;
  values_[index] = std::move(value);
  isSet_[index] = true;
}

}  // namespace specimen
