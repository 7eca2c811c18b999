#include "formats/xmi/xml.hpp"

#include <fmt/core.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstring>
#include <pugixml.hpp>

#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "base/vectors.hpp"
#include "formats/syntax/syntax_error.hpp"

namespace specimen {
namespace {

bool isXmlCharacter(std::uint32_t code) {
  if (code < 0x20) return code == '\t' || code == '\n' || code == '\r';
  return code < 0xD800 || (code >= 0xE000 && code <= 0xFFFD) || (code >= 0x10000 && code <= 0x10FFFF);
}

/// `reference` runs from its `&` to its `;`.
std::string meaningOfEntity(Span reference) {
  constexpr std::pair<std::string_view, const char*> predefined[] = {
      {"lt", "<"}, {"gt", ">"}, {"amp", "&"}, {"quot", "\""}, {"apos", "'"}};
  const std::string_view name = textOf({reference.file, reference.begin + 1, reference.end - 1});
  for (const auto& [known, meaning] : predefined) {
    if (name == known) return meaning;
  }
  if (!name.starts_with('#')) {
    throw InputError(reference, fmt::format("unknown entity '{}'", textOf(reference)),
                     "Specimen neither expands nor fetches the entities of a DOCTYPE: write the text itself");
  }
  const bool isHex = name.starts_with("#x");
  std::uint32_t code = 0;
  const auto parsed = std::from_chars(name.begin() + (isHex ? 2 : 1), name.end(), code, isHex ? 16 : 10);
  if (parsed.ec != std::errc() || parsed.ptr != name.end() || !isXmlCharacter(code)) {
    throw InputError(reference, fmt::format("'{}' is no character of XML", textOf(reference)));
  }
  std::string text;
  return icu::UnicodeString(static_cast<UChar32>(code)).toUTF8String(text);
}

/// Whether the text stands for itself, in a value as well as between tags.
bool isVerbatimXml(std::string_view raw) {
  return std::ranges::none_of(raw, [](unsigned char byte) { return byte < ' ' || byte == '&' || byte == '<'; });
}

/// `offsets`, if given, gets the place in the file of each byte of the result.
std::string unescaped(Span span, bool isAttribute, std::vector<std::uint32_t>* offsets = nullptr) {
  const std::string_view raw = textOf(span);
  if (offsets == nullptr && isVerbatimXml(raw)) return std::string(raw);
  std::string text;
  text.reserve(raw.size());
  for (std::size_t at = 0; at < raw.size();) {
    const Span here = subspan(span, at, 1);
    if (raw[at] == '&') {
      const std::size_t end = raw.find_first_of("; \t\n&", at + 1);
      if (end == std::string_view::npos || raw[end] != ';')
        throw InputError(here, "malformed XML: a bare '&'", "write &amp;");
      text += meaningOfEntity(subspan(span, at, end + 1 - at));
      at = end;
    } else if (raw[at] == '<') {
      throw InputError(here, "malformed XML: '<' within a value", "write &lt;, or close the quotes before it");
    } else if (!isXmlCharacter(static_cast<unsigned char>(raw[at]))) {
      throw InputError(here, "malformed XML: a control character");
    } else {
      text += isAttribute && (raw[at] == '\n' || raw[at] == '\t') ? ' ' : raw[at];
    }
    ++at;
    if (offsets != nullptr) offsets->resize(text.size(), here.begin);
  }
  return text;
}

bool isXmiNamespace(std::string_view uri) {
  return uri == "http://www.omg.org/XMI" || uri.starts_with("http://www.omg.org/spec/XMI") ||
         uri.starts_with("http://schema.omg.org/spec/XMI");
}

/// pugixml parses a copy of the text in place and leaves escapes alone, so its pointers give places in the file.
class XmlTreeReader {
 public:
  XmlTreeReader(const SourceFile& file, std::deque<XmlElement>& elements, std::vector<Span>& comments,
                const Control& control)
      : file_(file), control_(control), buffer_(file.text), elements_(elements), comments_(comments) {}

  void read() {
    constexpr unsigned options =
        pugi::parse_cdata | pugi::parse_comments | pugi::parse_ws_pcdata_single | pugi::parse_fragment;
    pugi::xml_document document;
    const auto parsed = document.load_buffer_inplace(buffer_.data(), buffer_.size() + 1, options, pugi::encoding_utf8);
    if (!parsed) refuse(parsed);
    for (const pugi::xml_node node : document.children()) add(node, nullptr, 0);
    if (elements_.empty()) throw InputError({&file_}, "malformed XML: there is no element");
  }

 private:
  [[noreturn]] void refuse(const pugi::xml_parse_result& parsed) const {
    const std::size_t last = file_.text.find_last_not_of(" \t\n") + 1;
    auto at = static_cast<std::uint32_t>(std::min(static_cast<std::size_t>(parsed.offset), last));
    // The place must not fall within a character.
    while (at > 0 && (static_cast<unsigned char>(file_.text[at]) & 0xC0U) == 0x80U) --at;
    std::string cause = parsed.description();
    cause.front() = static_cast<char>(std::tolower(static_cast<unsigned char>(cause.front())));
    if (parsed.status == pugi::status_end_element_mismatch) cause = "this does not close the element that is open";
    if (at + 1 >= last) cause = "the file ends too early";
    throw InputError({&file_, at, at}, "malformed XML: " + cause);
  }

  Span spanOf(const char* text) const {
    return subspan({&file_}, static_cast<std::size_t>(text - buffer_.data()), std::strlen(text));
  }

  void add(pugi::xml_node node, XmlElement* parent, std::size_t depth) {
    if (node.type() == pugi::node_element) return addElement(node, parent, depth);
    const Span span = spanOf(node.value());
    if (node.type() == pugi::node_comment) return comments_.push_back(span);
    if (parent == nullptr) throw InputError(span, "malformed XML: text outside the root element");
    const bool isCdata = node.type() == pugi::node_cdata;
    if (file_.hasUndecodedBytes) refuseUndecodedBytes(span);
    if (!isCdata) unescaped(span, false);
    parent->texts.push_back({span, isCdata});
  }

  void refuseRepeatedAttribute(const XmlElement& element) {
    names_.clear();
    for (const XmlAttribute& each : element.attributes) names_.emplace_back(textOf(each.name), each.name.begin);
    std::ranges::sort(names_);
    const auto twice = std::ranges::adjacent_find(names_, {}, [](const auto& name) { return name.first; });
    if (twice == names_.end()) return;
    const auto [name, begin] = *std::next(twice);
    throw InputError(subspan({&file_}, begin, name.size()), fmt::format("malformed XML: '{}' is given twice", name));
  }

  void addElement(pugi::xml_node node, XmlElement* parent, std::size_t depth) {
    const Span name = spanOf(node.name());
    if (depth >= limits::nesting) throw nestingError(name);
    if (parent == nullptr && !elements_.empty()) {
      throw InputError(name, "malformed XML: a second root element", "several roots stand within <xmi:XMI>");
    }
    XmlElement& element =
        elements_.emplace_back(XmlElement{name, parent, parent != nullptr ? parent->namespaces : nullptr});
    if (parent != nullptr) parent->children.push_back(&element);
    constexpr std::size_t elementsPerPoll = 4096;
    if (elements_.size() % elementsPerPoll == 0) control_.throwIfStopped();
    element.attributes.reserve(static_cast<std::size_t>(std::distance(node.attributes_begin(), node.attributes_end())));
    for (pugi::xml_attribute written = node.first_attribute(); !written.empty(); written = written.next_attribute()) {
      const XmlAttribute attribute{spanOf(written.name()), spanOf(written.value())};
      if (file_.hasUndecodedBytes) refuseUndecodedBytes(attribute.value);
      if (!isVerbatimXml(textOf(attribute.value))) unescaped(attribute.value, true);
      if (textOf(attribute.name).starts_with("xmlns")) element.namespaces = &element;
      element.attributes.push_back(attribute);
    }
    refuseRepeatedAttribute(element);
    for (const pugi::xml_node child : node.children()) add(child, &element, depth + 1);
  }

  const SourceFile& file_;
  const Control& control_;
  std::string buffer_;
  std::deque<XmlElement>& elements_;
  std::vector<Span>& comments_;
  std::vector<std::pair<std::string_view, std::uint32_t>> names_;
};

}  // namespace

std::string XmlAttribute::text() const {
  return attributeText(value);
}

std::string_view XmlElement::tag() const {
  return withoutPrefix(textOf(name));
}

const XmlAttribute* XmlElement::attribute(std::string_view attributeName) const {
  const auto found =
      std::ranges::find(attributes, attributeName, [](const XmlAttribute& each) { return textOf(each.name); });
  return found != attributes.end() ? &*found : nullptr;
}

std::string XmlElement::get(std::string_view attributeName, std::string_view otherwise) const {
  const XmlAttribute* found = attribute(attributeName);
  return found != nullptr ? found->text() : std::string(otherwise);
}

const XmlAttribute* XmlElement::xmiAttribute(std::string_view localName) const {
  for (const XmlAttribute& each : attributes) {
    const std::string_view written = textOf(each.name);
    if (written.size() <= localName.size() || !written.ends_with(localName) || withoutPrefix(written) != localName ||
        written.starts_with("xmlns:"))
      continue;
    const std::string uri = namespaceOf(each.name);
    if (isXmiNamespace(uri) || uri == "http://www.w3.org/2001/XMLSchema-instance") return &each;
  }
  return nullptr;
}

std::vector<const XmlElement*> XmlElement::all(std::string_view childTag) const {
  return filtered(children, [&](const XmlElement* child) { return child->tag() == childTag; });
}

std::string XmlElement::content() const {
  std::string text;
  for (const auto& [span, isCdata] : texts) text += isCdata ? std::string(textOf(span)) : unescaped(span, false);
  return text;
}

std::string XmlElement::namespaceOf(Span written) const {
  const std::size_t colon = textOf(written).find(':');
  const std::string prefix(colon != std::string_view::npos ? textOf(written).substr(0, colon) : "");
  const std::string declaration = prefix.empty() ? "xmlns" : "xmlns:" + prefix;
  for (const XmlElement* scope = namespaces; scope != nullptr;) {
    if (const XmlAttribute* found = scope->attribute(declaration)) return found->text();
    scope = scope->parent != nullptr ? scope->parent->namespaces : nullptr;
  }
  if (prefix.empty() || prefix == "xml") return "";
  throw InputError(written, fmt::format("malformed XML: the prefix '{}' is not declared", prefix),
                   fmt::format("the root element needs {}=\"...\"", declaration));
}

bool XmlElement::isOfXmi() const {
  return (parent == nullptr || tag() != textOf(name)) && isXmiNamespace(namespaceOf(name));
}

XmlDocument::XmlDocument(const SourceFile& file) {
  const auto isMarkup = [](char letter) { return letter == '<' || letter == '='; };
  if (static_cast<std::size_t>(std::ranges::count_if(file.text, isMarkup)) > limits::syntaxNodes) {
    throw InputError({&file}, fmt::format("this file has more than {} tags and attributes, which is the limit",
                                          limits::syntaxNodes));
  }
  XmlTreeReader(file, elements_, comments_, {}).read();
}

XmlDocument::XmlDocument(const SourceFile& data, const Control& control) {
  XmlTreeReader(data, elements_, comments_, control).read();
}

std::vector<const XmlElement*> XmlDocument::roots() const {
  if (!elements_.front().isOfXmi()) return {&elements_.front()};
  return without(elements_.front().children, &XmlElement::isOfXmi);
}

bool isXml(const SourceFile& file) {
  const std::size_t first = file.text.find_first_not_of(" \t\n");
  return first != std::string::npos && file.text[first] == '<';
}

std::string_view withoutPrefix(std::string_view name) {
  return name.substr(name.find(':') + 1);
}

std::vector<std::string> listItems(std::string_view list) {
  const auto isBlank = [](char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); };
  std::vector<std::string> items;
  for (const auto* start = std::ranges::find_if_not(list, isBlank); start != list.end();) {
    const auto* end = std::find_if(start, list.end(), isBlank);
    items.emplace_back(start, end);
    start = std::find_if_not(end, list.end(), isBlank);
  }
  return items;
}

std::string attributeText(Span value) {
  return unescaped(value, true);
}

const SourceFile& embeddedText(Span value, Sources& sources) {
  std::vector<std::uint32_t> offsets;
  std::string text = unescaped(value, true, &offsets);
  offsets.push_back(value.end);
  // Editors on Windows write a line end as &#xD;&#xA;.
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\r') text[at] = text[at + 1] == '\n' ? ' ' : '\n';
  }
  return sources.embed(*value.file, std::move(text), std::move(offsets));
}

std::string escapedForAttribute(std::string_view text, char quote) {
  constexpr std::string_view special = "&<\"\n\r\t";
  constexpr const char* escapes[] = {"&amp;", "&lt;", "&quot;", "&#xA;", "&#xD;", "&#x9;"};
  if (isVerbatimXml(text) && text.find('"') == std::string_view::npos && text.find(quote) == std::string_view::npos)
    return std::string(text);
  std::string escaped;
  for (const char letter : text) {
    if (const std::size_t at = special.find(letter); at != std::string_view::npos) {
      escaped += escapes[at];
    } else if (letter == quote) {
      escaped += "&apos;";
    } else {
      escaped += letter;
    }
  }
  return escaped;
}

}  // namespace specimen
