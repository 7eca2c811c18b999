#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "base/control.hpp"
#include "base/source.hpp"

/// XML as a tree of spans, so that every name and value knows its place.
namespace specimen {

struct XmlAttribute {
  Span name;
  Span value;  ///< Between the quotes, with its escapes.

  std::string text() const;
};

struct XmlElement {
  struct Text {
    Span span;
    bool isCdata = false;
  };

  Span name;
  const XmlElement* parent = nullptr;
  const XmlElement* namespaces = nullptr;  ///< The nearest element that declares one: this, or one above it.
  std::vector<XmlAttribute> attributes;
  std::vector<const XmlElement*> children;
  std::vector<Text> texts;

  /// Without its prefix.
  std::string_view tag() const;
  /// Nullptr if there is none.
  const XmlAttribute* attribute(std::string_view attributeName) const;
  std::string get(std::string_view attributeName, std::string_view otherwise = "") const;
  /// Such as `xmi:id` or `xsi:type`: by the local name, in either of those two namespaces.
  const XmlAttribute* xmiAttribute(std::string_view localName) const;
  std::vector<const XmlElement*> all(std::string_view childTag) const;
  std::string content() const;

  /// The namespace of a name that is written within this element, or "". Throws InputError for an undeclared prefix.
  std::string namespaceOf(Span written) const;
  /// Whether it belongs to XMI itself, as `xmi:XMI` and `xmi:Extension` do.
  bool isOfXmi() const;
};

class XmlDocument {
 public:
  /// Throws InputError unless the file is well formed. Entities other than XML's own five are refused, never expanded.
  explicit XmlDocument(const SourceFile& file);
  /// The same for a file of objects, which may have any number of tags.
  XmlDocument(const SourceFile& data, const Control& control);
  XmlDocument(const XmlDocument&) = delete;
  XmlDocument& operator=(const XmlDocument&) = delete;

  const SourceFile& file() const { return *elements_.front().name.file; }
  /// In the order of the text.
  const std::deque<XmlElement>& elements() const { return elements_; }
  /// The root element or, if that is `xmi:XMI`, those in it that are not XMI's own.
  std::vector<const XmlElement*> roots() const;
  const std::vector<Span>& comments() const { return comments_; }

 private:
  std::deque<XmlElement> elements_;
  std::vector<Span> comments_;
};

/// Whether the text is meant as XML.
bool isXml(const SourceFile& file);

std::string_view withoutPrefix(std::string_view name);
/// The items of a list, which blanks part.
std::vector<std::string> listItems(std::string_view list);

/// What an attribute's value, or a part of one, stands for.
std::string attributeText(Span value);
/// The same as an input of its own, whose places lead back to the value.
const SourceFile& embeddedText(Span value, Sources& sources);
/// The text as it must stand between such quotes.
std::string escapedForAttribute(std::string_view text, char quote = '"');

}  // namespace specimen
