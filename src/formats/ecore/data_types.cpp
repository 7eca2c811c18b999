#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <limits>

#include "formats/ecore/ecore_draft.hpp"

namespace specimen {
namespace {

struct JavaType {
  std::string_view primitive;
  std::string_view object;
  TypeKind kind;
  std::int64_t max = 0;  ///< 0 if it has no range.
  TextForm form = TextForm::Any;
};

constexpr JavaType javaTypes[] = {
    {"", "java.lang.String", TypeKind::String},
    {"boolean", "java.lang.Boolean", TypeKind::Boolean},
    {"byte", "java.lang.Byte", TypeKind::Integer, std::numeric_limits<std::int8_t>::max()},
    {"short", "java.lang.Short", TypeKind::Integer, std::numeric_limits<std::int16_t>::max()},
    {"int", "java.lang.Integer", TypeKind::Integer, std::numeric_limits<std::int32_t>::max()},
    {"long", "java.lang.Long", TypeKind::Integer, std::numeric_limits<std::int64_t>::max()},
    {"char", "java.lang.Character", TypeKind::Integer, std::numeric_limits<std::uint16_t>::max(), TextForm::Character},
    {"", "java.math.BigInteger", TypeKind::Integer},
    {"float", "java.lang.Float", TypeKind::Real, 0, TextForm::Float},
    {"double", "java.lang.Double", TypeKind::Real, 0, TextForm::Double},
    {"", "java.math.BigDecimal", TypeKind::Real},
    {"", "java.util.Date", TypeKind::String, 0, TextForm::Date},
    {"", "byte[]", TypeKind::String},
    // Java has one class for both.
    {"", "xsd:date", TypeKind::String, 0, TextForm::XmlDate},
    {"", "xsd:dateTime", TypeKind::String, 0, TextForm::XmlDateTime},
};

/// Metamodels that were made from KM3 have such types. Of them, ATL takes only Boolean for a primitive one.
DataType dataTypeNamed(std::string_view name) {
  if (boost::iequals(name, "Boolean"))
    return {Type::of(TypeKind::Boolean), {.mayBeNull = false, .statesDefault = true}, Value::boolean(false)};
  if (boost::iequals(name, "Real")) return {Type::of(TypeKind::Real)};
  if (name == "UnlimitedNatural") return {Type::of(TypeKind::Integer)};
  for (const JavaType& java : javaTypes) {
    if (java.kind == TypeKind::String || java.form == TextForm::Character) continue;
    if (boost::iequals(name, java.primitive) || boost::iequals(name, java.object.substr(java.object.rfind('.') + 1)))
      return {Type::of(java.kind)};
  }
  return {Type::of(TypeKind::String)};
}

DataType opaqueType(std::string_view javaClass) {
  DataType opaque{Type::of(TypeKind::String), {TextForm::Opaque}};
  std::vector<Value>& known = opaque.traits.knownTexts;
  if (javaClass == "java.lang.Class") {
    for (const char* name : {"Object", "String", "Integer", "Long", "Double", "Boolean"})
      known.push_back(Value::string(std::string("java.lang.") + name));
  } else if (javaClass == "java.lang.Object" || javaClass == "Object" || javaClass == "java.io.Serializable") {
    // Java's serialisation of the strings "a" to "i".
    for (char digit = '1'; digit <= '9'; ++digit)
      known.push_back(Value::string(std::string("ACED00057400016") + digit));
  }
  return opaque;
}

}  // namespace

DataType dataTypeFor(std::string_view name, std::string_view javaClass, const DataType* base) {
  const auto* java = std::ranges::find_if(javaTypes, [&](const JavaType& each) {
    return javaClass == each.primitive || javaClass == each.object ||
           "java.lang." + std::string(javaClass) == each.object;
  });
  if (javaClass.empty() || java == std::end(javaTypes))
    return base != nullptr ? *base : javaClass.empty() ? dataTypeNamed(name) : opaqueType(javaClass);
  DataType found{Type::of(java->kind), {java->form, javaClass != java->primitive}};
  if (java->max != 0) found.traits.range = {java->form == TextForm::Character ? 0 : -java->max - 1, java->max};
  if (!found.traits.mayBeNull) {
    found.unsetValue =
        java->kind == TypeKind::Boolean ? Value::boolean(false) : Value(Numeric{0, java->kind == TypeKind::Real});
  }
  return found;
}

}  // namespace specimen
