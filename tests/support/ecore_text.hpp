#pragma once

#include <fmt/core.h>

#include <map>
#include <string>
#include <string_view>

/// Ecore and XMI in few words. What a function takes as a `body` begins on line 2.
namespace specimen::ecore {

inline std::string package(std::string_view name, std::string_view body) {
  return fmt::format(
      R"(<ecore:EPackage xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore" )"
      R"(xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" name="{0}" nsURI="urn:{0}" nsPrefix="{0}">)"
      "\n{1}</ecore:EPackage>",
      name, body);
}

inline std::string cls(std::string_view name, std::string_view members = "", std::string_view more = "") {
  return fmt::format(R"(<eClassifiers xsi:type="ecore:EClass" name="{}" {}>{}</eClassifiers>)", name, more, members);
}

/// Of one of Ecore's own data types.
inline std::string attribute(std::string_view name, std::string_view type, std::string_view more = "",
                             std::string_view annotations = "") {
  return fmt::format(R"(<eStructuralFeatures xsi:type="ecore:EAttribute" name="{}" {} )"
                     R"(eType="ecore:EDataType http://www.eclipse.org/emf/2002/Ecore#//{}">{}</eStructuralFeatures>)",
                     name, more, type, annotations);
}

inline std::string reference(std::string_view name, std::string_view type, std::string_view more = "",
                             std::string_view annotations = "") {
  return fmt::format(
      R"(<eStructuralFeatures xsi:type="ecore:EReference" name="{}" eType="{}" {}>{}</eStructuralFeatures>)", name,
      type, more, annotations);
}

inline std::string ocl(std::string_view key, std::string_view value, std::string_view style = "/Pivot") {
  return fmt::format(
      R"(<eAnnotations source="http://www.eclipse.org/emf/2002/Ecore/OCL{}"><details key="{}" value="{}"/>)"
      "</eAnnotations>",
      style, key, value);
}

/// What EMF keeps of XML Schema.
inline std::string schema(const std::map<std::string, std::string>& details) {
  std::string text = R"(<eAnnotations source="http:///org/eclipse/emf/ecore/util/ExtendedMetaData">)";
  for (const auto& [key, value] : details) text += fmt::format(R"(<details key="{}" value="{}"/>)", key, value);
  return text + "</eAnnotations>";
}

/// With the prefixes `p` and `q` for the packages of those names.
inline std::string xmi(std::string_view body) {
  return fmt::format(
      R"(<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" )"
      R"(xmlns:p="urn:p" xmlns:q="urn:q">)"
      "\n{}</xmi:XMI>",
      body);
}

}  // namespace specimen::ecore
