#include "formats/json/json_tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "base/utf8.hpp"

namespace specimen {
namespace {

/// Feeds the parser, and shows how far that has read. It leaves out indentation, which is half of a file and cannot be
/// within a string.
struct JsonCursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char** place = nullptr;

  char operator*() const { return **place; }
  bool operator==(const JsonCursor& other) const { return *place == *other.place; }
  JsonCursor& operator++() {
    const char* next = *place + 1;
    if (**place == '\n') {
      while (*next == ' ') ++next;
    }
    *place = next;
    return *this;
  }
};

bool opensJsonValue(char byte) {
  return byte == '{' || byte == '[';
}

}  // namespace

/// Takes the parser's events, and finds their places from how far it has read.
class JsonTree::Builder final : public nlohmann::json::json_sax_t {
 public:
  Builder(JsonTree& tree, const Control& control)
      : tree_(tree), file_(tree.file_), control_(control), read_(file_.text.data()) {}

  void build() {
    const char* end = read_ + file_.text.size();
    nlohmann::json::sax_parse(JsonCursor{&read_}, JsonCursor{&end}, this);
  }

  bool null() override { return addScalar(); }
  bool boolean(bool /*value*/) override { return addScalar(); }
  bool number_integer(number_integer_t /*value*/) override { return addScalar(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return addScalar(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return addScalar(); }
  bool binary(binary_t& /*value*/) override { return addScalar(); }
  bool string(string_t& text) override { return add(takeString(text)); }
  bool start_object(std::size_t /*size*/) override { return open(); }
  bool start_array(std::size_t /*size*/) override { return open(); }
  bool end_array() override { return close(); }

  bool key(string_t& text) override {
    key_ = takeString(text);
    return true;
  }

  bool end_object() override {
    keys_.clear();
    for (std::uint32_t member = open_.back() + 1; member < nextIndex(); member = tree_.indexAfter(member))
      keys_.emplace_back(tree_.keyAt(member), member);
    std::ranges::sort(keys_);
    const auto twice = std::ranges::adjacent_find(keys_, {}, &Key::first);
    if (twice == keys_.end()) return close();
    const JsonNode second = tree_.nodeAt(std::next(twice)->second);
    throw InputError(second.keySpan, fmt::format("'{}' is given twice", printable(second.key)));
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    // The library's message has a place of its own before the cause, and may end in a long quotation.
    std::string_view cause = error.what();
    const std::size_t dash = cause.find(" - ");
    cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find("] ") + 2);
    cause = cause.substr(0, cause.find("; last read"));
    const Span token = takeToken();
    const std::uint32_t place = std::min(token.begin, std::max(token.end, 1U) - 1);
    throw InputError({&file_, place, place}, "this is not valid JSON: " + printable(cause));
  }

 private:
  using Key = std::pair<std::string_view, std::uint32_t>;

  std::uint32_t nextIndex() const { return static_cast<std::uint32_t>(tree_.entries_.size()); }

  Span takeToken() {
    const auto end = static_cast<std::uint32_t>(read_ - file_.text.data());
    const auto isBetween = [](char byte) {
      return byte == ' ' || byte == '\n' || byte == ',' || byte == ':' || byte == '\t';
    };
    std::uint32_t begin = std::exchange(taken_, end);
    while (begin < end && isBetween(file_.text[begin])) ++begin;
    return {&file_, begin, end};
  }

  Span takeString(const std::string& meaning) {
    const Span token = takeToken();
    if (meaning.size() + 2 != token.end - token.begin) tree_.unescaped_.emplace(token.begin, meaning);
    return token;
  }

  bool add(Span token) {
    constexpr std::size_t valuesPerPoll = 4096;
    if (nextIndex() % valuesPerPoll == 0) control_.throwIfStopped();
    const Span name = std::exchange(key_, {});
    tree_.entries_.push_back({name.begin, name.end, token.begin, token.end});
    return true;
  }

  bool addScalar() {
    // The parser reads past a number to find its end, which may be the bracket that it will report next.
    const Span token = takeToken();
    return add(subspan(token, 0, std::min(textOf(token).find_first_of(" \t\n,]}"), textOf(token).size())));
  }

  bool open() {
    const Span bracket = takeToken();
    open_.push_back(nextIndex());
    if (open_.size() < limits::nesting) return add(bracket);
    throw InputError(bracket, fmt::format("this is nested more than {} deep, which is the limit", limits::nesting));
  }

  bool close() {
    takeToken();
    tree_.entries_[open_.back()].end = nextIndex();
    open_.pop_back();
    return true;
  }

  JsonTree& tree_;
  const SourceFile& file_;
  const Control& control_;
  const char* read_;
  std::uint32_t taken_ = 0;
  std::vector<std::uint32_t> open_;
  Span key_;
  std::vector<Key> keys_;
};

JsonTree::JsonTree(const SourceFile& file, const Control& control) : file_(file) {
  Builder(*this, control).build();
}

JsonNode JsonTree::nodeAt(std::uint32_t index) const {
  const Entry& entry = entries_[index];
  JsonNode node{.span = {&file_, entry.begin, entry.end}};
  if (entry.keyEnd != 0) {
    node.key = meaningOf(entry.keyBegin, entry.keyEnd);
    node.keySpan = {&file_, entry.keyBegin, entry.keyEnd};
  }
  if (const char first = file_.text[entry.begin]; opensJsonValue(first)) {
    node.kind = first == '{' ? JsonNode::Kind::Object : JsonNode::Kind::Array;
    node.span.end = entry.begin + 1;
    node.children = {{this, index + 1}, {this, entry.end}};
  } else if (first == '"') {
    node.kind = JsonNode::Kind::String;
    node.text = meaningOf(entry.begin, entry.end);
  } else {
    node.text = textOf(node.span);
  }
  return node;
}

std::uint32_t JsonTree::indexAfter(std::uint32_t index) const {
  const Entry& entry = entries_[index];
  return opensJsonValue(file_.text[entry.begin]) ? entry.end : index + 1;
}

std::string_view JsonTree::keyAt(std::uint32_t index) const {
  const Entry& entry = entries_[index];
  return entry.keyEnd != 0 ? meaningOf(entry.keyBegin, entry.keyEnd) : std::string_view();
}

std::string_view JsonTree::meaningOf(std::uint32_t begin, std::uint32_t end) const {
  const std::string_view raw = textOf({&file_, begin + 1, end - 1});
  return unescaped_.empty() || raw.find('\\') == std::string_view::npos ? raw : unescaped_.at(begin);
}

JsonNode JsonChildren::Iterator::operator*() const {
  return tree->nodeAt(index);
}

void JsonChildren::Iterator::operator++() {
  index = tree->indexAfter(index);
}

std::size_t JsonChildren::size() const {
  std::size_t count = 0;
  for (Iterator each = first; each != last; ++each) ++count;
  return count;
}

std::optional<JsonNode> JsonNode::find(std::string_view name) const {
  for (JsonChildren::Iterator each = children.first; each != children.last; ++each) {
    if (each.tree->keyAt(each.index) == name) return *each;
  }
  return std::nullopt;
}

Span embeddedText(const JsonNode& node, Sources& sources) {
  if (node.kind != JsonNode::Kind::String) return node.span;
  const Span raw{node.span.file, node.span.begin + 1, node.span.end - 1};
  if (textOf(raw) == node.text) return raw;
  const std::string& file = raw.file->text;
  std::vector<std::uint32_t> offsets;
  std::uint32_t at = raw.begin;
  for (std::string_view rest = node.text; !rest.empty();) {
    constexpr std::uint32_t escapeSize = 6;
    const auto size = static_cast<std::uint32_t>(firstCodePoints(rest, 1).size());
    offsets.insert(offsets.end(), size, at);
    // A character of four bytes is escaped as two surrogates.
    at += file[at] != '\\' ? size : file[at + 1] != 'u' ? 2 : size == 4 ? 2 * escapeSize : escapeSize;
    rest.remove_prefix(size);
  }
  offsets.push_back(raw.end);
  return {&sources.embed(*raw.file, std::string(node.text), std::move(offsets)), 0,
          static_cast<std::uint32_t>(node.text.size())};
}

}  // namespace specimen
