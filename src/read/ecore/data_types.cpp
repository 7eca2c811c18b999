#include "read/ecore/data_types.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <limits>
#include <sstream>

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
    {"float", "java.lang.Float", TypeKind::Real},
    {"double", "java.lang.Double", TypeKind::Real},
    {"", "java.math.BigDecimal", TypeKind::Real},
    {"", "java.util.Date", TypeKind::String, 0, TextForm::Date},
    {"", "byte[]", TypeKind::String, 0, TextForm::Opaque},
};

TypeKind kindNamed(std::string_view name) {
  for (const JavaType& java : javaTypes) {
    if (java.form != TextForm::Any) continue;
    if (boost::iequals(name, java.primitive) || boost::iequals(name, java.object.substr(java.object.rfind('.') + 1)))
      return java.kind;
  }
  return boost::iequals(name, "Real") ? TypeKind::Real : TypeKind::String;
}

/// Each line of `table` has a Java class, then the names of its data types.
std::string packageText(std::string_view name, std::string_view uri, const char* table, std::string_view classes = "") {
  std::string text =
      fmt::format(R"(<ecore:EPackage xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore" )"
                  R"(xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" name="{0}" nsPrefix="{0}" nsURI="{1}">)",
                  name, uri);
  std::istringstream lines(table);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string javaClass;
    words >> javaClass;
    for (std::string type; words >> type;) {
      text += fmt::format("\n<eClassifiers xsi:type=\"ecore:EDataType\" name=\"{}\" instanceClassName=\"{}\"/>", type,
                          javaClass);
    }
  }
  return text.append(classes).append("</ecore:EPackage>\n");
}

constexpr const char* ecoreDataTypes = R"(java.lang.String EString
boolean EBoolean
java.lang.Boolean EBooleanObject
byte EByte
java.lang.Byte EByteObject
short EShort
java.lang.Short EShortObject
int EInt
java.lang.Integer EIntegerObject
long ELong
java.lang.Long ELongObject
char EChar
java.lang.Character ECharacterObject
java.math.BigInteger EBigInteger
float EFloat
java.lang.Float EFloatObject
double EDouble
java.lang.Double EDoubleObject
java.math.BigDecimal EBigDecimal
java.util.Date EDate
byte[] EByteArray
java.lang.Object EJavaObject EJavaClass EDiagnosticChain EEList EEnumerator EFeatureMap EFeatureMapEntry EMap
java.lang.Object EResource EResourceSet ETreeIterator EInvocationTargetException)";

constexpr const char* ecoreClasses = R"(
<eClassifiers xsi:type="ecore:EClass" name="EObject" abstract="true"/>
<eClassifiers xsi:type="ecore:EClass" name="EModelElement" abstract="true"/>
<eClassifiers xsi:type="ecore:EClass" name="ENamedElement" abstract="true" eSuperTypes="#//EModelElement">
  <eStructuralFeatures xsi:type="ecore:EAttribute" name="name" eType="#//EString"/>
</eClassifiers>
<eClassifiers xsi:type="ecore:EClass" name="EPackage" eSuperTypes="#//ENamedElement"/>
<eClassifiers xsi:type="ecore:EClass" name="EClassifier" abstract="true" eSuperTypes="#//ENamedElement"/>
<eClassifiers xsi:type="ecore:EClass" name="EClass" eSuperTypes="#//EClassifier"/>
<eClassifiers xsi:type="ecore:EClass" name="EDataType" eSuperTypes="#//EClassifier"/>
<eClassifiers xsi:type="ecore:EClass" name="EEnum" eSuperTypes="#//EDataType"/>
<eClassifiers xsi:type="ecore:EClass" name="EEnumLiteral" eSuperTypes="#//ENamedElement"/>
<eClassifiers xsi:type="ecore:EClass" name="ETypedElement" abstract="true" eSuperTypes="#//ENamedElement"/>
<eClassifiers xsi:type="ecore:EClass" name="EOperation" eSuperTypes="#//ETypedElement"/>
<eClassifiers xsi:type="ecore:EClass" name="EParameter" eSuperTypes="#//ETypedElement"/>
<eClassifiers xsi:type="ecore:EClass" name="EStructuralFeature" abstract="true" eSuperTypes="#//ETypedElement"/>
<eClassifiers xsi:type="ecore:EClass" name="EAttribute" eSuperTypes="#//EStructuralFeature"/>
<eClassifiers xsi:type="ecore:EClass" name="EReference" eSuperTypes="#//EStructuralFeature"/>
<eClassifiers xsi:type="ecore:EClass" name="ETypeParameter" eSuperTypes="#//ENamedElement"/>
<eClassifiers xsi:type="ecore:EClass" name="EAnnotation" eSuperTypes="#//EModelElement"/>
<eClassifiers xsi:type="ecore:EClass" name="EFactory" eSuperTypes="#//EModelElement"/>
<eClassifiers xsi:type="ecore:EClass" name="EGenericType"/>
<eClassifiers xsi:type="ecore:EClass" name="EStringToStringMapEntry" instanceClassName="java.util.Map$Entry">
  <eStructuralFeatures xsi:type="ecore:EAttribute" name="key" eType="#//EString"/>
  <eStructuralFeatures xsi:type="ecore:EAttribute" name="value" eType="#//EString"/>
</eClassifiers>
)";

constexpr const char* xmlDataTypes =
    R"(java.lang.String String NormalizedString Token Name NCName NMTOKEN ID IDREF AnyURI
java.lang.String Language ENTITY AnySimpleType
boolean Boolean
java.lang.Boolean BooleanObject
byte Byte
java.lang.Byte ByteObject
short Short UnsignedByte
java.lang.Short ShortObject UnsignedByteObject
int Int UnsignedShort
java.lang.Integer IntObject UnsignedShortObject
long Long UnsignedInt
java.lang.Long LongObject UnsignedIntObject
java.math.BigInteger Integer NonNegativeInteger NonPositiveInteger PositiveInteger NegativeInteger UnsignedLong
float Float
java.lang.Float FloatObject
double Double
java.lang.Double DoubleObject
java.math.BigDecimal Decimal
byte[] HexBinary
java.lang.Object Base64Binary Date DateTime Time Duration GDay GMonth GMonthDay GYear GYearMonth QName NOTATION
java.lang.Object NMTOKENS IDREFS ENTITIES)";

constexpr const char* umlDataTypes = R"(java.lang.String String
boolean Boolean
int Integer UnlimitedNatural
double Real)";

constexpr std::string_view builtinUris[] = {ecoreUri, "http://www.eclipse.org/emf/2003/XMLType",
                                            "http://www.eclipse.org/uml2/5.0.0/Types"};

}  // namespace

DataType dataTypeFor(std::string_view name, std::string_view javaClass) {
  if (javaClass.empty()) return {Type::of(kindNamed(name))};
  const auto* java = std::ranges::find_if(javaTypes, [&](const JavaType& each) {
    return javaClass == each.primitive || javaClass == each.object ||
           "java.lang." + std::string(javaClass) == each.object;
  });
  if (java == std::end(javaTypes)) return {Type::of(TypeKind::String), {TextForm::Opaque}};
  DataType found{Type::of(java->kind), {java->form, javaClass != java->primitive}};
  if (java->max != 0) found.traits.range = {java->form == TextForm::Character ? 0 : -java->max - 1, java->max};
  if (!found.traits.mayBeNull) {
    found.unsetValue =
        java->kind == TypeKind::Boolean ? Value::boolean(false) : Value(Numeric{0, java->kind == TypeKind::Real});
  }
  return found;
}

std::optional<Builtin> builtinAt(std::string_view uri) {
  if (uri == builtinUris[0] || uri.ends_with("org.eclipse.emf.ecore/model/Ecore.ecore")) return Builtin::Ecore;
  if (uri == builtinUris[1] || uri.ends_with("org.eclipse.emf.ecore/model/XMLType.ecore")) return Builtin::XmlTypes;
  const bool isOfUml = uri.starts_with("http://www.eclipse.org/uml2/") && uri.ends_with("/Types");
  if (isOfUml || boost::iends_with(uri, "org.eclipse.uml2.types/model/types.ecore")) return Builtin::UmlTypes;
  return std::nullopt;
}

std::string builtinText(Builtin builtin) {
  if (builtin == Builtin::Ecore) return packageText("ecore", builtinUris[0], ecoreDataTypes, ecoreClasses);
  if (builtin == Builtin::XmlTypes) return packageText("type", builtinUris[1], xmlDataTypes);
  return packageText("types", builtinUris[2], umlDataTypes);
}

}  // namespace specimen
