#include "formats/json/json_tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "base/utf8.hpp"

namespace specimen {
namespace {

/// Takes the parser's events, and finds their places from how far it has read.
class JsonTreeBuilder : public nlohmann::json::json_sax_t {
 public:
  explicit JsonTreeBuilder(const SourceFile& file) : file_(file), input_(file.text), open_(1) {}

  JsonNode build() && {
    nlohmann::json::sax_parse(input_, this);
    return std::move(open_.front().children.front());
  }

  bool null() override { return addScalar(); }
  bool boolean(bool /*value*/) override { return addScalar(); }
  bool number_integer(number_integer_t /*value*/) override { return addScalar(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return addScalar(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return addScalar(); }
  bool binary(binary_t& /*value*/) override { return addScalar(); }
  bool string(string_t& text) override { return add(nextNode(JsonNode::Kind::String, std::move(text))); }
  bool start_object(std::size_t /*size*/) override { return open(JsonNode::Kind::Object); }
  bool start_array(std::size_t /*size*/) override { return open(JsonNode::Kind::Array); }
  bool end_array() override { return close(); }

  bool key(string_t& text) override {
    key_ = std::move(text);
    keySpan_ = takeToken();
    return true;
  }

  bool end_object() override {
    std::set<std::string_view> keys;
    for (const JsonNode& member : open_.back().children) {
      if (!keys.insert(member.key).second)
        throw InputError(member.keySpan, fmt::format("'{}' is given twice", printable(member.key)));
    }
    return close();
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
  Span takeToken() {
    const auto end = static_cast<std::uint32_t>(input_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    const std::size_t begin = file_.text.find_first_not_of(" \t\n,:", std::exchange(taken_, end));
    return {&file_, static_cast<std::uint32_t>(std::min<std::size_t>(begin, end)), end};
  }

  JsonNode nextNode(JsonNode::Kind kind, std::string text = {}) {
    return {kind, takeToken(), std::move(text), std::exchange(key_, ""), std::exchange(keySpan_, {})};
  }

  bool add(JsonNode node) {
    open_.back().children.push_back(std::move(node));
    return true;
  }

  bool addScalar() {
    JsonNode node = nextNode(JsonNode::Kind::Scalar);
    // The parser reads past a number to find its end.
    const std::string_view text = textOf(node.span);
    node.text = text.substr(0, text.find_first_of(" \t\n,]}"));
    node.span = subspan(node.span, 0, node.text.size());
    return add(std::move(node));
  }

  bool open(JsonNode::Kind kind) {
    open_.push_back(nextNode(kind));
    if (open_.size() <= limits::nesting) return true;
    throw InputError(open_.back().span,
                     fmt::format("this is nested more than {} deep, which is the limit", limits::nesting));
  }

  bool close() {
    takeToken();
    JsonNode node = std::move(open_.back());
    open_.pop_back();
    return add(std::move(node));
  }

  const SourceFile& file_;
  std::istringstream input_;
  std::uint32_t taken_ = 0;
  std::vector<JsonNode> open_;
  std::string key_;
  Span keySpan_;
};

}  // namespace

const JsonNode* JsonNode::find(std::string_view name) const {
  const auto found = std::ranges::find(children, name, &JsonNode::key);
  return found == children.end() ? nullptr : &*found;
}

JsonNode parseJson(const SourceFile& file) {
  return JsonTreeBuilder(file).build();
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
  return {&sources.embed(*raw.file, node.text, std::move(offsets)), 0, static_cast<std::uint32_t>(node.text.size())};
}

}  // namespace specimen
