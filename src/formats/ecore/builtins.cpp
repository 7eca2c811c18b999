#include "formats/ecore/builtins.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <span>

#include "formats/xmi/xml.hpp"

namespace specimen {
namespace {

constexpr std::string_view builtinUris[] = {ecoreUri, "http://www.eclipse.org/emf/2003/XMLType",
                                            "http://www.eclipse.org/uml2/5.0.0/Types"};

/// Data types that have the same Java class and facets.
struct BuiltinTypes {
  std::string_view javaClass;
  std::string_view names;
  std::string_view min;
  std::string_view max;
  std::string_view pattern;
};

constexpr BuiltinTypes ecoreDataTypes[] = {
    {"java.lang.String", "EString"},
    {"boolean", "EBoolean"},
    {"java.lang.Boolean", "EBooleanObject"},
    {"byte", "EByte"},
    {"java.lang.Byte", "EByteObject"},
    {"short", "EShort"},
    {"java.lang.Short", "EShortObject"},
    {"int", "EInt"},
    {"java.lang.Integer", "EIntegerObject"},
    {"long", "ELong"},
    {"java.lang.Long", "ELongObject"},
    {"char", "EChar"},
    {"java.lang.Character", "ECharacterObject"},
    {"java.math.BigInteger", "EBigInteger"},
    {"float", "EFloat"},
    {"java.lang.Float", "EFloatObject"},
    {"double", "EDouble"},
    {"java.lang.Double", "EDoubleObject"},
    {"java.math.BigDecimal", "EBigDecimal"},
    {"java.util.Date", "EDate"},
    {.javaClass = "byte[]", .names = "EByteArray", .pattern = "([0-9A-Fa-f]{2})*"},
    {"java.lang.Class", "EJavaClass"},
    {"java.lang.Object",
     "EJavaObject EDiagnosticChain EEList EEnumerator EFeatureMap EFeatureMapEntry EMap EResource EResourceSet "
     "ETreeIterator EInvocationTargetException"},
};

constexpr BuiltinTypes xmlDataTypes[] = {
    {"java.lang.String", "String NormalizedString Token AnyURI AnySimpleType"},
    {.javaClass = "java.lang.String", .names = "Name QName NOTATION", .pattern = R"(\i\c*)"},
    {.javaClass = "java.lang.String", .names = "NCName ID IDREF ENTITY", .pattern = R"([\i-[:]][\c-[:]]*)"},
    {.javaClass = "java.lang.String", .names = "NMTOKEN", .pattern = R"(\c+)"},
    {"java.lang.String", "NMTOKENS IDREFS ENTITIES"},
    {.javaClass = "java.lang.String", .names = "Language", .pattern = "[a-zA-Z]{1,8}(-[a-zA-Z0-9]{1,8})*"},
    {"boolean", "Boolean"},
    {"java.lang.Boolean", "BooleanObject"},
    {"byte", "Byte"},
    {"java.lang.Byte", "ByteObject"},
    {"short", "Short"},
    {"java.lang.Short", "ShortObject"},
    {"int", "Int"},
    {"java.lang.Integer", "IntObject"},
    {"long", "Long"},
    {"java.lang.Long", "LongObject"},
    {"short", "UnsignedByte", "0", "255"},
    {"java.lang.Short", "UnsignedByteObject", "0", "255"},
    {"int", "UnsignedShort", "0", "65535"},
    {"java.lang.Integer", "UnsignedShortObject", "0", "65535"},
    {"long", "UnsignedInt", "0", "4294967295"},
    {"java.lang.Long", "UnsignedIntObject", "0", "4294967295"},
    {"java.math.BigInteger", "UnsignedLong", "0", "18446744073709551615"},
    {"java.math.BigInteger", "Integer"},
    {"java.math.BigInteger", "NonNegativeInteger", "0"},
    {"java.math.BigInteger", "PositiveInteger", "1"},
    {"java.math.BigInteger", "NonPositiveInteger", "", "0"},
    {"java.math.BigInteger", "NegativeInteger", "", "-1"},
    {"float", "Float"},
    {"java.lang.Float", "FloatObject"},
    {"double", "Double"},
    {"java.lang.Double", "DoubleObject"},
    {"java.math.BigDecimal", "Decimal"},
    {.javaClass = "byte[]", .names = "HexBinary", .pattern = "([0-9A-Fa-f]{2})*"},
    {.javaClass = "java.lang.String",
     .names = "Base64Binary",
     .pattern = R"((\s*([A-Za-z0-9+/]\s*){4})*(([A-Za-z0-9+/][AQgw]=|[A-Za-z0-9+/]{2}[AEIMQUYcgkosw048])=\s*)?)"},
    {"xsd:date", "Date"},
    {"xsd:dateTime", "DateTime"},
    {.javaClass = "java.lang.String",
     .names = "Time",
     .pattern = R"((([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\.[0-9]+)?|24:00:00){ZONE})"},
    {.javaClass = "java.lang.String",
     .names = "Duration",
     .pattern = R"(-?P([0-9]+Y([0-9]+M)?([0-9]+D)?|[0-9]+M([0-9]+D)?|[0-9]+D)({CLOCK})? -?P{CLOCK})"},
    {.javaClass = "java.lang.String", .names = "GDay", .pattern = "---(0[1-9]|[12][0-9]|3[01]){ZONE}"},
    {.javaClass = "java.lang.String", .names = "GMonth", .pattern = "--(0[1-9]|1[0-2]){ZONE}"},
    {.javaClass = "java.lang.String",
     .names = "GMonthDay",
     .pattern = "--((0[1-9]|1[0-2])-(0[1-9]|[12][0-9])|(0[13-9]|1[0-2])-30|(0[13578]|1[02])-31){ZONE}"},
    {.javaClass = "java.lang.String", .names = "GYear", .pattern = "{YEAR}{ZONE}"},
    {.javaClass = "java.lang.String", .names = "GYearMonth", .pattern = "{YEAR}-(0[1-9]|1[0-2]){ZONE}"},
};

/// What stands for itself in several of those patterns.
constexpr std::pair<std::string_view, std::string_view> patternParts[] = {
    {"{ZONE}", R"((Z|[+\-](0[0-9]|1[0-3]):[0-5][0-9]|[+\-]14:00)?)"},
    {"{YEAR}", "-?([1-9][0-9]{3,}|0[1-9][0-9]{2}|00[1-9][0-9]|000[1-9])"},
    {"{CLOCK}", R"(T([0-9]+H([0-9]+M)?([0-9]+(\.[0-9]+)?S)?|[0-9]+M([0-9]+(\.[0-9]+)?S)?|[0-9]+(\.[0-9]+)?S))"},
};

constexpr BuiltinTypes umlDataTypes[] = {
    {"java.lang.String", "String"}, {"boolean", "Boolean"}, {"int", "Integer UnlimitedNatural"}, {"double", "Real"}};

struct BuiltinClass {
  std::string_view name;
  std::string_view parent;
  bool isAbstract = false;
};

constexpr BuiltinClass ecoreClasses[] = {
    {"EObject", "", true},
    {"EModelElement", "", true},
    {"ENamedElement", "EModelElement", true},
    {"EPackage", "ENamedElement"},
    {"EClassifier", "ENamedElement", true},
    {"EClass", "EClassifier"},
    {"EDataType", "EClassifier"},
    {"EEnum", "EDataType"},
    {"EEnumLiteral", "ENamedElement"},
    {"ETypedElement", "ENamedElement", true},
    {"EOperation", "ETypedElement"},
    {"EParameter", "ETypedElement"},
    {"EStructuralFeature", "ETypedElement", true},
    {"EAttribute", "EStructuralFeature"},
    {"EReference", "EStructuralFeature"},
    {"ETypeParameter", "ENamedElement"},
    {"EAnnotation", "EModelElement"},
    {"EFactory", "EModelElement"},
    {"EGenericType"},
    {"EStringToStringMapEntry"},
};

enum class Is { Value, JavaValue, Reference, References, Part, Parts, Query };

struct BuiltinMember {
  std::string_view owner;
  std::string_view name;
  Is kind;
  std::string_view type;
  /// The default of a value, the opposite of a stored reference, or the parameter of a query as "name Type".
  std::string_view detail;
  std::string_view ocl;  ///< If it is computed.
};

/// The first three are there even if the others are not.
constexpr std::size_t namingMembers = 3;
constexpr BuiltinMember ecoreMembers[] = {
    {"ENamedElement", "name", Is::Value, "EString"},
    {"EStringToStringMapEntry", "key", Is::Value, "EString"},
    {"EStringToStringMapEntry", "value", Is::Value, "EString"},

    {"EModelElement", "eAnnotations", Is::Parts, "EAnnotation", "eModelElement"},
    {"EModelElement", "getEAnnotation", Is::Query, "EAnnotation", "uri EString",
     "let found = eAnnotations->select(source = uri) in if found->isEmpty() then null else found->first() endif"},
    {"EAnnotation", "source", Is::Value, "EString"},
    {"EAnnotation", "details", Is::Parts, "EStringToStringMapEntry"},
    {"EAnnotation", "eModelElement", Is::Reference, "EModelElement", "eAnnotations"},
    {"EAnnotation", "contents", Is::Parts, "EObject"},
    {"EAnnotation", "references", Is::References, "EObject"},

    {"EPackage", "nsURI", Is::Value, "EString"},
    {"EPackage", "nsPrefix", Is::Value, "EString"},
    {"EPackage", "eClassifiers", Is::Parts, "EClassifier", "ePackage"},
    {"EPackage", "eSubpackages", Is::Parts, "EPackage", "eSuperPackage"},
    {"EPackage", "eSuperPackage", Is::Reference, "EPackage", "eSubpackages"},
    {"EPackage", "getEClassifier", Is::Query, "EClassifier", "sought EString",
     "let found = eClassifiers->select(name = sought) in if found->isEmpty() then null else found->first() endif"},

    {"EClassifier", "instanceClassName", Is::Value, "EString"},
    {"EClassifier", "instanceTypeName", Is::Value, "EString"},
    {"EClassifier", "ePackage", Is::Reference, "EPackage", "eClassifiers"},
    {"EClassifier", "eTypeParameters", Is::Parts, "ETypeParameter"},
    {"EDataType", "serializable", Is::Value, "EBoolean", "true"},
    {"EEnum", "eLiterals", Is::Parts, "EEnumLiteral", "eEnum"},
    {"EEnumLiteral", "value", Is::Value, "EInt"},
    {"EEnumLiteral", "literal", Is::Value, "EString"},
    {"EEnumLiteral", "eEnum", Is::Reference, "EEnum", "eLiterals"},

    {"EClass", "abstract", Is::Value, "EBoolean"},
    {"EClass", "interface", Is::Value, "EBoolean"},
    {"EClass", "eSuperTypes", Is::References, "EClass"},
    {"EClass", "eOperations", Is::Parts, "EOperation", "eContainingClass"},
    {"EClass", "eStructuralFeatures", Is::Parts, "EStructuralFeature", "eContainingClass"},
    {"EClass", "eGenericSuperTypes", Is::Parts, "EGenericType"},
    {"EClass", "eAllSuperTypes", Is::References, "EClass", "",
     "let all = eSuperTypes->closure(eSuperTypes) in all->sortedBy(each | each->closure(eSuperTypes)->size())"},
    {"EClass", "eAttributes", Is::References, "EAttribute", "", "eStructuralFeatures->selectByKind(EAttribute)"},
    {"EClass", "eReferences", Is::References, "EReference", "", "eStructuralFeatures->selectByKind(EReference)"},
    {"EClass", "eAllStructuralFeatures", Is::References, "EStructuralFeature", "",
     "eAllSuperTypes->append(self).eStructuralFeatures"},
    {"EClass", "eAllOperations", Is::References, "EOperation", "", "eAllSuperTypes->append(self).eOperations"},
    {"EClass", "eAllAttributes", Is::References, "EAttribute", "", "eAllStructuralFeatures->selectByKind(EAttribute)"},
    {"EClass", "eAllReferences", Is::References, "EReference", "", "eAllStructuralFeatures->selectByKind(EReference)"},
    {"EClass", "eAllContainments", Is::References, "EReference", "", "eAllReferences->select(containment)"},
    {"EClass", "eIDAttribute", Is::Reference, "EAttribute", "",
     "let found = eAllAttributes->select(iD) in if found->isEmpty() then null else found->first() endif"},
    {"EClass", "isSuperTypeOf", Is::Query, "EBoolean", "other EClass", "other->closure(eSuperTypes)->includes(self)"},
    {"EClass", "getEStructuralFeature", Is::Query, "EStructuralFeature", "sought EString",
     "let found = eAllStructuralFeatures->select(name = sought) in "
     "if found->isEmpty() then null else found->first() endif"},

    {"ETypedElement", "ordered", Is::Value, "EBoolean", "true"},
    {"ETypedElement", "unique", Is::Value, "EBoolean", "true"},
    {"ETypedElement", "lowerBound", Is::Value, "EInt"},
    {"ETypedElement", "upperBound", Is::Value, "EInt", "1"},
    {"ETypedElement", "many", Is::Value, "EBoolean", "", "upperBound > 1 or upperBound = -1"},
    {"ETypedElement", "required", Is::Value, "EBoolean", "", "lowerBound >= 1"},
    {"ETypedElement", "eType", Is::Reference, "EClassifier"},
    {"ETypedElement", "eGenericType", Is::Part, "EGenericType"},
    {"EOperation", "eContainingClass", Is::Reference, "EClass", "eOperations"},
    {"EOperation", "eTypeParameters", Is::Parts, "ETypeParameter"},
    {"EOperation", "eParameters", Is::Parts, "EParameter", "eOperation"},
    {"EOperation", "eExceptions", Is::References, "EClassifier"},
    {"EOperation", "eGenericExceptions", Is::Parts, "EGenericType"},
    {"EParameter", "eOperation", Is::Reference, "EOperation", "eParameters"},

    {"EStructuralFeature", "changeable", Is::Value, "EBoolean", "true"},
    {"EStructuralFeature", "volatile", Is::Value, "EBoolean"},
    {"EStructuralFeature", "transient", Is::Value, "EBoolean"},
    {"EStructuralFeature", "defaultValueLiteral", Is::Value, "EString"},
    {"EStructuralFeature", "defaultValue", Is::JavaValue, "EJavaObject"},
    {"EStructuralFeature", "unsettable", Is::Value, "EBoolean"},
    {"EStructuralFeature", "derived", Is::Value, "EBoolean"},
    {"EStructuralFeature", "eContainingClass", Is::Reference, "EClass", "eStructuralFeatures"},
    {"EAttribute", "iD", Is::Value, "EBoolean"},
    {"EAttribute", "eAttributeType", Is::Reference, "EDataType", "",
     "if eType <> null and eType.oclIsKindOf(EDataType) then eType.oclAsType(EDataType) else null endif"},
    {"EReference", "containment", Is::Value, "EBoolean"},
    {"EReference", "container", Is::Value, "EBoolean", "", "eOpposite <> null and eOpposite.containment"},
    {"EReference", "resolveProxies", Is::Value, "EBoolean", "true"},
    {"EReference", "eOpposite", Is::Reference, "EReference"},
    {"EReference", "eReferenceType", Is::Reference, "EClass", "",
     "if eType <> null and eType.oclIsKindOf(EClass) then eType.oclAsType(EClass) else null endif"},
    {"EReference", "eKeys", Is::References, "EAttribute"},

    {"ETypeParameter", "eBounds", Is::Parts, "EGenericType"},
    {"EGenericType", "eUpperBound", Is::Part, "EGenericType"},
    {"EGenericType", "eTypeArguments", Is::Parts, "EGenericType"},
    {"EGenericType", "eLowerBound", Is::Part, "EGenericType"},
    {"EGenericType", "eTypeParameter", Is::Reference, "ETypeParameter"},
    {"EGenericType", "eClassifier", Is::Reference, "EClassifier"},
};

std::string detailText(std::string_view key, std::string_view value) {
  return value.empty() ? "" : fmt::format(R"(<details key="{}" value="{}"/>)", key, escapedForAttribute(value));
}

std::string annotationText(std::string_view source, const std::string& details) {
  return details.empty() ? "" : fmt::format(R"(<eAnnotations source="{}">{}</eAnnotations>)", source, details);
}

std::string typesText(std::span<const BuiltinTypes> table) {
  std::string text;
  for (const BuiltinTypes& types : table) {
    std::string pattern(types.pattern);
    for (const auto& [name, part] : patternParts) boost::replace_all(pattern, name, part);
    const std::string facets =
        detailText("minInclusive", types.min) + detailText("maxInclusive", types.max) + detailText("pattern", pattern);
    for (const std::string& name : listItems(types.names)) {
      text += fmt::format(
          "\n<eClassifiers xsi:type=\"ecore:EDataType\" name=\"{}\" instanceClassName=\"{}\">{}"
          "</eClassifiers>",
          name, types.javaClass, annotationText(extendedMetaDataUri, facets));
    }
  }
  return text;
}

std::string memberText(const BuiltinMember& member) {
  const std::string ocl = annotationText(fmt::format("{}/OCL/Pivot", ecoreUri), detailText("body", member.ocl));
  std::string traits = fmt::format(R"(name="{}" eType="#//{}")", member.name, member.type);
  if (member.kind == Is::Query) {
    const std::size_t blank = member.detail.find(' ');
    return fmt::format("\n<eOperations {}>{}<eParameters name=\"{}\" eType=\"#//{}\"/></eOperations>", traits, ocl,
                       member.detail.substr(0, blank), member.detail.substr(blank + 1));
  }
  if (member.kind == Is::References || member.kind == Is::Parts) traits += R"( upperBound="-1")";
  if (member.kind == Is::Part || member.kind == Is::Parts) traits += R"( containment="true")";
  if (member.kind == Is::JavaValue) traits += R"( derived="true" transient="true")";
  if (!member.detail.empty()) {
    traits += member.kind == Is::Value ? fmt::format(R"( defaultValueLiteral="{}")", member.detail)
                                       : fmt::format(R"( eOpposite="#//{}/{}")", member.type, member.detail);
  }
  return fmt::format("\n<eStructuralFeatures xsi:type=\"ecore:{}\" {}>{}</eStructuralFeatures>",
                     member.kind <= Is::JavaValue ? "EAttribute" : "EReference", traits, ocl);
}

std::string classesText(EcoreFeatures features) {
  const std::span<const BuiltinMember> all = ecoreMembers;
  std::string text;
  for (const auto& [name, parent, isAbstract] : ecoreClasses) {
    text += fmt::format("\n<eClassifiers xsi:type=\"ecore:EClass\" name=\"{}\" abstract=\"{}\"", name, isAbstract);
    if (!parent.empty()) text += fmt::format(R"( eSuperTypes="#//{}")", parent);
    text += name.ends_with("MapEntry") ? R"( instanceClassName="java.util.Map$Entry">)" : ">";
    for (const BuiltinMember& member : features == EcoreFeatures::All ? all : all.first(namingMembers)) {
      if (member.owner == name) text += memberText(member);
    }
    text += "</eClassifiers>";
  }
  return text;
}

std::string packageText(std::string_view name, Builtin builtin, const std::string& classifiers) {
  return fmt::format(R"(<ecore:EPackage xmlns:ecore="{0}" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" )"
                     "name=\"{1}\" nsPrefix=\"{1}\" nsURI=\"{2}\">{3}</ecore:EPackage>\n",
                     ecoreUri, name, builtinUris[static_cast<std::size_t>(builtin)], classifiers);
}

}  // namespace

std::optional<Builtin> builtinAt(std::string_view uri) {
  if (uri == builtinUris[0] || uri.ends_with("org.eclipse.emf.ecore/model/Ecore.ecore")) return Builtin::Ecore;
  if (uri == builtinUris[1] || uri.ends_with("org.eclipse.emf.ecore/model/XMLType.ecore")) return Builtin::XmlTypes;
  const bool isOfUml = uri.starts_with("http://www.eclipse.org/uml2/") && uri.ends_with("/Types");
  if (isOfUml || boost::iends_with(uri, "org.eclipse.uml2.types/model/types.ecore")) return Builtin::UmlTypes;
  return std::nullopt;
}

std::string builtinText(Builtin builtin, EcoreFeatures features) {
  if (builtin == Builtin::Ecore)
    return packageText("ecore", builtin, typesText(ecoreDataTypes) + classesText(features));
  if (builtin == Builtin::XmlTypes) return packageText("type", builtin, typesText(xmlDataTypes));
  return packageText("types", builtin, typesText(umlDataTypes));
}

}  // namespace specimen
