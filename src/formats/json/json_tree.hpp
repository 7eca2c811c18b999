#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "base/control.hpp"
#include "base/source.hpp"

namespace specimen {

class JsonTree;
struct JsonNode;

/// The members of an object, or the elements of an array.
struct JsonChildren {
  struct Iterator {
    const JsonTree* tree = nullptr;
    std::uint32_t index = 0;

    JsonNode operator*() const;
    void operator++();
    bool operator==(const Iterator&) const = default;
  };

  Iterator first;
  Iterator last;

  Iterator begin() const { return first; }
  Iterator end() const { return last; }
  /// Counts them.
  std::size_t size() const;
};

/// A view of a JSON value that knows its place, which those of nlohmann/json do not.
struct JsonNode {
  enum class Kind { Object, Array, String, Scalar };

  Kind kind = Kind::Scalar;
  Span span;              ///< Of an object or array, its opening bracket.
  std::string_view text;  ///< What a string stands for.
  std::string_view key;   ///< Of a member of an object.
  Span keySpan;
  JsonChildren children;

  std::optional<JsonNode> find(std::string_view name) const;
};

/// The values of a file, as places in its text: 16 bytes each, so that the tree is smaller than the file.
class JsonTree {
 public:
  /// Throws InputError at a syntax error, and at a key that an object has twice.
  JsonTree(const SourceFile& file, const Control& control);
  JsonTree(const JsonTree&) = delete;
  JsonTree& operator=(const JsonTree&) = delete;

  JsonNode root() const { return nodeAt(0); }

 private:
  friend JsonChildren::Iterator;
  friend JsonNode;
  class Builder;

  struct Entry {
    std::uint32_t keyBegin = 0;
    std::uint32_t keyEnd = 0;
    std::uint32_t begin = 0;
    std::uint32_t end = 0;  ///< Of an object or array, the index of the entry after all that it holds.
  };

  JsonNode nodeAt(std::uint32_t index) const;
  std::uint32_t indexAfter(std::uint32_t index) const;
  std::string_view keyAt(std::uint32_t index) const;
  /// Of the string that stands there with its quotes.
  std::string_view meaningOf(std::uint32_t begin, std::uint32_t end) const;

  const SourceFile& file_;
  std::deque<Entry> entries_;                                 ///< In the order of the text.
  std::unordered_map<std::uint32_t, std::string> unescaped_;  ///< The strings with escapes, by where they begin.
};

/// What a string or a scalar says, as a text whose places are reported in the JSON file.
Span embeddedText(const JsonNode& node, Sources& sources);

}  // namespace specimen
