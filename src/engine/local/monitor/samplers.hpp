#pragma once

#include <map>

#include "engine/local/local_search.hpp"
#include "engine/local/monitor/working_state.hpp"
#include "engine/sampling/sampler.hpp"

namespace specimen {

/// The sampler of each attribute in each class, made when it is first needed.
class Samplers {
 public:
  Samplers(const Demands& demands, const ClassCounts& expected, const ValueSteering& steering,
           const SearchOptions& options)
      : demands_(demands),
        keys_{expected},
        steering_(steering),
        options_(options),
        samplers_(demands.model().attributes.size()) {
    for (const ClassId cls : expected.ids()) keys_.expected[cls] += demands.givenCount(cls);
  }

  const Sampler& of(ClassId cls, AttributeId attribute) {
    return samplers_[attribute.index]
        .try_emplace(cls, demands_, cls, attribute, std::max<std::int64_t>(keys_.expected[cls], 1), steering_, options_,
                     &keys_)
        .first->second;
  }

  /// As the sampler draws it, but with objects where the type asks for them.
  Value draw(const WorkingState& state, ObjectId object, AttributeId attribute, Random& random) {
    const Type& type = state.model().attributes[attribute].type;
    const Type& element = type.is(TypeKind::Collection) ? type.element() : type;
    if (!element.is(TypeKind::Class) || state.model().classes[element.classId()].kind != ClassKind::Class)
      return of(state.classOf(object), attribute).draw(object, random);
    std::vector<Value> objects;
    for (std::uint64_t left = type.is(TypeKind::Collection) ? random.below(4) : 1; left > 0; --left) {
      if (const auto other = state.anyOf(element.classId(), random)) objects.push_back(state.objectAt(*other));
    }
    if (type.is(TypeKind::Collection)) return Value::collection(type.collection, std::move(objects));
    return objects.empty() ? Value() : objects.front();
  }

 private:
  const Demands& demands_;
  SharedKeys keys_;
  const ValueSteering& steering_;
  const SearchOptions& options_;
  std::vector<std::map<ClassId, Sampler>> samplers_;  ///< By attribute.
};

}  // namespace specimen
