#include "formats/bounds/named_objects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <charconv>

#include "base/diagnostic.hpp"
#include "formats/bounds/bounds_values.hpp"

namespace specimen {

ObjectRef NamedObjects::add(ClassId cls, const std::string& name) {
  const ObjectId id{static_cast<std::uint32_t>(objects_.size())};
  return objects_[name] = std::make_shared<const Identity>(Identity{id, cls, name});
}

std::vector<std::string> NamedObjects::declare(ClassId cls, const Syntax& set) {
  std::vector<std::string> names;
  for (const Syntax& element : elementsOf(set)) {
    std::string name = wordOf(element);
    if (!isName(name)) throw InputError(element.span, "an object's name is a letter, then letters, digits or '_'");
    if (objects_.contains(name))
      throw InputError(element.span, fmt::format("there is already an object named '{}'", name));
    add(cls, name);
    names.push_back(std::move(name));
  }
  declaredCounts_[cls] = std::ssize(names);
  return names;
}

ObjectRef NamedObjects::findNumbered(const std::string& name, ClassId cls) {
  for (const ClassId id : model_.classes[cls].descendants) {
    const std::string prefix = boost::to_lower_copy(model_.classes[id].name, std::locale::classic());
    if (!name.starts_with(prefix)) continue;
    std::int64_t number = 0;
    std::from_chars(name.data() + prefix.size(), name.data() + name.size(), number);
    ClassBounds& bounds = bounds_.classes[id];
    if (name != prefix + std::to_string(number) || number <= declaredCounts_[id] || number > bounds.count.min.value)
      continue;
    bounds.names.value.push_back(name);
    return add(id, name);
  }
  return nullptr;
}

ObjectRef NamedObjects::need(const Syntax& name, ClassId cls) {
  const std::string word = wordOf(name);
  const auto known = objects_.find(word);
  ObjectRef object = known != objects_.end() ? known->second : findNumbered(word, cls);
  const std::string& className = model_.classes[cls].name;
  if (!object) {
    std::vector<std::string> names;
    for (const auto& entry : objects_) names.push_back(entry.first);
    const std::string nearest = suggestName(word, names);
    throw InputError(name.span, fmt::format("unknown object '{}'", word),
                     nearest.empty() ? fmt::format("name it with {} = Set{{{}}}", className, word) : nearest);
  }
  if (!model_.isKindOf(object->cls, cls)) {
    throw InputError(name.span,
                     fmt::format("'{}' is of class {}, not {}", word, model_.classes[object->cls].name, className));
  }
  need(word);
  return object;
}

void NamedObjects::dropOptionalNames() {
  for (ClassBounds& cls : bounds_.classes) {
    std::vector<std::string>& names = cls.names.value;
    const auto optional = names.begin() + std::min(std::ssize(names), cls.count.min.value);
    names.erase(std::remove_if(optional, names.end(), [&](const std::string& name) { return !needed_.contains(name); }),
                names.end());
  }
}

}  // namespace specimen
