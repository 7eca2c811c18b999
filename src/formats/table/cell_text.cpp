#include "formats/table/cell_text.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "formats/ocl/literal.hpp"
#include "model/values/date.hpp"

namespace specimen::relational {
namespace {

std::string plainCellText(const Value& value, bool isDate) {
  if (const std::string* text = value.asString()) {
    // ISO 8601 with "Z", since SQLite's functions do not know "+0000".
    return isDate && instantOfExactText(*text) ? text->substr(0, text->rfind('+')) + "Z" : *text;
  }
  if (const Identity* object = value.asObject()) return object->name;
  if (const EnumLiteral* literal = value.asEnum()) return literal->type->literals[literal->index];
  if (const Numeric* numeric = value.asNumeric()) {
    if (!numeric->isReal) return numeric->number.toString();
    std::string digits = realLiteral(numeric->number);
    return isFraction(digits) ? numeric->number.toString() : digits;
  }
  return toString(value);
}

void appendJson(std::string& json, const Value& value, bool isDate) {
  if (const Collection* collection = value.asCollection()) {
    json += '[';
    for (const Value& element : collection->elements) {
      if (&element != &collection->elements.front()) json += ',';
      appendJson(json, element, isDate);
    }
    json += ']';
  } else if (const Tuple* tuple = value.asTuple()) {
    json += '{';
    for (std::size_t index = 0; index < tuple->parts.size(); ++index) {
      if (index > 0) json += ',';
      appendJsonString(json, tuple->names[index]);
      json += ':';
      appendJson(json, tuple->parts[index], isDate);
    }
    json += '}';
  } else if (const std::string text = plainCellText(value, isDate);
             value.isNull() || value.asBoolean() != nullptr || (value.asNumeric() != nullptr && !isFraction(text))) {
    json += text;
  } else {
    appendJsonString(json, text);
  }
}

}  // namespace

CellForm formOf(const Model& model, const Type& type) {
  if (type.is(TypeKind::Collection) || type.is(TypeKind::Tuple)) {
    const bool isOpen = type.is(TypeKind::Tuple) ? type.isLink() : type.collection == CollectionKind::Collection;
    const auto needsOcl = [&](const Type& part) { return formOf(model, part) == CellForm::Ocl; };
    return isOpen || std::ranges::any_of(type.parts, needsOcl) ? CellForm::Ocl : CellForm::Json;
  }
  const bool isDataType = type.is(TypeKind::Class) && !isReference(model, type);
  return isDataType || type.is(TypeKind::Any) || type.is(TypeKind::Void) ? CellForm::Ocl : CellForm::Plain;
}

std::string cellText(const Model& model, const Column& column, const Value& value) {
  const CellForm form = formOf(model, column.type);
  if (form == CellForm::Plain) return plainCellText(value, column.isDate);
  if (form == CellForm::Ocl) return literalOf(model, value, column.type);
  std::string json;
  appendJson(json, value, column.isDate);
  return json;
}

std::string roundedText(const Value& number) {
  return toString(number);
}

void appendJsonString(std::string& json, std::string_view text) {
  const auto needsEscape = [](unsigned char byte) { return byte < ' ' || byte == '"' || byte == '\\'; };
  if (std::ranges::any_of(text, needsEscape)) {
    json += nlohmann::json(text).dump();
  } else {
    json.append("\"").append(text).append("\"");
  }
}

bool looksLikeFormula(std::string_view text) {
  const std::size_t first = text.find_first_not_of("' ");
  return first != std::string_view::npos && std::string_view("=+-@\t\r\n").find(text[first]) != std::string_view::npos;
}

}  // namespace specimen::relational
