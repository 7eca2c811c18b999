#pragma once

#include <string_view>

#include "model/metamodel.hpp"

namespace specimen {

struct DataType {
  Type type;
  EcoreAttribute traits;
  Value unsetValue;
};

/// What an EDataType is in OCL: by its Java class or, if it has none, by its name. `base` is the type that XML Schema
/// derives it from, if any, which tells more than a Java class that is not known here.
DataType dataTypeFor(std::string_view name, std::string_view javaClass, const DataType* base = nullptr);

}  // namespace specimen
