#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"

namespace specimen {

/// A JSON value that knows its place, which those of nlohmann/json do not.
struct JsonNode {
  enum class Kind { Object, Array, String, Scalar };

  Kind kind = Kind::Scalar;
  Span span;         ///< Of an object or array, its opening bracket.
  std::string text;  ///< What a string stands for.
  std::string key;   ///< Of a member of an object.
  Span keySpan;
  std::vector<JsonNode> children;

  /// The member, or nullptr.
  const JsonNode* find(std::string_view name) const;
};

/// Throws InputError at a syntax error, and at a key that an object has twice.
JsonNode parseJson(const SourceFile& file);

/// What a string or a scalar says, as a text whose places are reported in the JSON file.
Span embeddedText(const JsonNode& node, Sources& sources);

}  // namespace specimen
