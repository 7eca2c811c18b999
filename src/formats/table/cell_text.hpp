#pragma once

#include <string>
#include <string_view>

#include "formats/table/schema.hpp"

/// How a value is spelled in a cell, before any format quotes it.
namespace specimen::relational {

/// A collection or tuple is JSON. Where its type does not tell how to read a value, as OclAny does not, it is OCL.
enum class CellForm { Plain, Json, Ocl };

CellForm formOf(const Model& model, const Type& type);

/// The exact text of a value that is not null. A Real without a finite decimal form is a fraction, "1/3".
std::string cellText(const Model& model, const Column& column, const Value& value);

/// Whether that text of a number is a fraction.
inline bool isFraction(std::string_view text) {
  return text.find('/') != std::string_view::npos;
}

/// The digits of the nearest double, for a format whose numbers are decimals.
std::string roundedText(const Value& number);

void appendJsonString(std::string& json, std::string_view text);

/// Whether a spreadsheet would run the text as a formula, if the apostrophes at its start were not there. A CSV file
/// has one more apostrophe before such a text, so that taking one away gives the text back.
bool looksLikeFormula(std::string_view text);

}  // namespace specimen::relational
