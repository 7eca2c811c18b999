#include "formats/ecore/facets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>

#include "base/vectors.hpp"
#include "formats/xmi/read_values.hpp"
#include "model/values/date.hpp"

namespace specimen {
namespace {

/// More digits than any database or schema allows; a rule grows with their number.
constexpr std::int64_t mostDigits = 100;

std::vector<const XmlElement*> schemaDetailsOf(const XmlElement& element) {
  return detailsOf(element, [](std::string_view source) { return source == extendedMetaDataUri; });
}

/// `written` is XML Schema's name of the type, after the namespace and a '#' unless that is the package's own.
const XmlElement* baseTypeOf(EcoreFiles& files, const XmlElement& dataType, const std::string& written) {
  const std::size_t hash = written.find('#');
  const XmiReference elsewhere{written.substr(0, hash), "", dataType.name};
  if (hash != std::string::npos && !files.has(elsewhere)) return nullptr;
  const XmlElement& package = hash == std::string::npos ? *dataType.parent : files.resolve(elsewhere);
  const std::string name = written.substr(hash + 1);
  for (const XmlElement* each : package.all("eClassifiers")) {
    // "unsignedInt:Object" is UnsignedIntObject.
    const bool isMeant = files.builtinOf(*each) ? boost::iequals(each->get("name"), boost::erase_all_copy(name, ":"))
                                                : extendedMetaData(*each, "name").value_or(each->get("name")) == name;
    if (isMeant && metaclassOf(*each) == "EDataType") return each;
  }
  return nullptr;
}

/// A facet that lists texts parts them by blanks, and escapes those within them.
std::vector<std::string> listedTexts(const std::string& list) {
  std::vector<std::string> texts = listItems(list);
  for (std::string& text : texts) {
    boost::replace_all(text, "%20", " ");
    boost::replace_all(text, "%25", "%");
  }
  return texts;
}

std::string oclText(std::string text) {
  for (const auto& [from, to] : {std::pair("\\", "\\\\"), {"'", "\\'"}, {"\n", "\\n"}, {"\r", "\\r"}})
    boost::replace_all(text, from, to);
  return "'" + text + "'";
}

/// The classes that XML Schema and Java spell alike but define differently, or that Java lacks.
std::optional<std::string> javaClassOf(char escape) {
  constexpr std::pair<std::string_view, std::string_view> classes[] = {{"iI", R"(\p{L}_:)"},
                                                                       {"cC", R"(\p{L}_:\p{M}\p{Nd}.\-\u00B7)"},
                                                                       {"dD", R"(\p{Nd})"},
                                                                       {"sS", R"( \t\n\r)"},
                                                                       {"Ww", R"(\p{P}\p{Z}\p{C})"}};
  // The first letter stands for the members, and the second for all other characters.
  for (const auto& [letters, members] : classes) {
    if (escape == letters[0] || escape == letters[1])
      return fmt::format("[{}{}]", escape == letters[0] ? "" : "^", members);
  }
  return std::nullopt;
}

/// One of XML Schema's regular expressions, as one of Java's.
std::string javaPatternOf(std::string_view pattern) {
  std::string java;
  // For each open bracket, where it begins and whether it is taken away from the one around it.
  std::vector<std::pair<std::size_t, bool>> brackets;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const char letter = pattern[at];
    const std::string_view rest = pattern.substr(at + 1);
    if (letter == '\\' && (rest.starts_with("p{Is") || rest.starts_with("P{Is"))) {
      java += fmt::format("\\{}{{In", rest.front());
      at += 4;
    } else if (letter == '\\' && !rest.empty()) {
      java += javaClassOf(rest.front()).value_or(std::string(pattern.substr(at, 2)));
      ++at;
    } else if (letter == '-' && !brackets.empty() && rest.starts_with('[')) {
      java.insert(brackets.back().first, "[");
      java += "]&&[^";
      brackets.back().second = true;
    } else if (letter == '[') {
      brackets.emplace_back(java.size(), false);
      java += letter;
    } else if (letter == ']' && !brackets.empty()) {
      java += brackets.back().second ? "]]" : "]";
      brackets.pop_back();
    } else if (brackets.empty() ? letter == '^' || letter == '$' : letter == '&') {
      java += {'\\', letter};
    } else {
      java += letter == '.' && brackets.empty() ? R"([^\n\r])" : std::string(1, letter);
    }
  }
  return java;
}

class FacetReader {
 public:
  FacetReader(const Model& model, AttributeId attribute, const std::string& value, bool holdsBytes)
      : model_(model), attribute_(attribute), value_(value), holdsBytes_(holdsBytes) {}

  std::optional<Facet> read(const std::string& key, const XmlAttribute& written) const {
    const std::string text = written.text();
    const TypeKind kind = innermost(model_.attributes[attribute_].type).kind;
    const TextForm form = model_.metamodel->attributes[attribute_].form;
    const bool isNumber = kind == TypeKind::Integer || kind == TypeKind::Real;
    const bool isText = kind == TypeKind::String && form == TextForm::Any;
    if (key == "enumeration" && form != TextForm::Opaque) return enumeration(written);
    if (key == "pattern" && (isText || kind == TypeKind::Integer)) return pattern(text, isText);
    if (isNumber && (key == "totalDigits" || key == "fractionDigits"))
      return digits(key, std::min(count(written), mostDigits), kind == TypeKind::Real);
    for (const auto& [name, relation, words] : {std::tuple("minInclusive", ">=", "at least"),
                                                {"maxInclusive", "<=", "at most"},
                                                {"minExclusive", ">", "more than"},
                                                {"maxExclusive", "<", "less than"}}) {
      if (key != name || !(isNumber || isDate(form))) continue;
      return Facet{key, fmt::format("to be {} {}", words, text),
                   fmt::format("{} {} {}", value_, relation, literal(text, written))};
    }
    for (const auto& [name, relation, words] :
         {std::tuple("length", "=", ""), {"minLength", ">=", "at least "}, {"maxLength", "<=", "at most "}}) {
      if (key != name || !isText) continue;
      return Facet{key, fmt::format("to be {}{} long", words, text),
                   fmt::format("{}.size() {} {}", value_, relation, count(written) * (holdsBytes_ ? 2 : 1))};
    }
    return std::nullopt;
  }

 private:
  std::string literal(const std::string& text, const XmlAttribute& written) const {
    const Value value = valueOfXmiText(model_, attribute_, text, written.value);
    if (value.asString() != nullptr) return oclText(*value.asString());
    return value.asNumeric() != nullptr ? "(" + value.asNumeric()->number.toString() + ")" : toString(value);
  }

  static std::int64_t count(const XmlAttribute& written) {
    const std::optional<Number> number = Number::parse(written.text());
    if (!number || !number->toInt() || *number < 0 || *number > std::numeric_limits<std::int32_t>::max())
      throw InputError(written.value, fmt::format("expected a count, found '{}'", written.text()));
    return *number->toInt();
  }

  std::optional<Facet> enumeration(const XmlAttribute& written) const {
    const std::vector<std::string> texts = listedTexts(written.text());
    if (texts.empty()) return std::nullopt;
    const auto literals = mapped(texts, [&](const std::string& text) { return literal(text, written); });
    return Facet{"enumeration", fmt::format("to be one of {}", fmt::join(texts, ", ")),
                 fmt::format("Set{{{}}}->includes({})", fmt::join(literals, ", "), value_)};
  }

  std::optional<Facet> pattern(const std::string& list, bool isText) const {
    const std::vector<std::string> patterns = listedTexts(list);
    if (patterns.empty()) return std::nullopt;
    const std::string any = fmt::to_string(fmt::join(patterns, "|"));
    return Facet{"pattern", "to match " + any,
                 fmt::format("{}{}.matches({})", value_, isText ? "" : ".toString()", oclText(javaPatternOf(any)))};
  }

  std::optional<Facet> digits(const std::string& key, std::int64_t most, bool isReal) const {
    const auto shifted = [&](std::int64_t places) {
      return fmt::format("({} * {})", value_, Number(10).power(places)->toString());
    };
    const auto isWhole = [&](std::int64_t places) { return fmt::format("{0}.floor() = {0}", shifted(places)); };
    if (key == "fractionDigits") {
      if (!isReal) return std::nullopt;
      return Facet{key, fmt::format("to have at most {} decimal places", most), isWhole(most)};
    }
    std::vector<std::string> ways;
    for (std::int64_t places = 0; places <= (isReal ? most : 0); ++places) {
      ways.push_back(
          fmt::format("({}.abs() < {} and {})", shifted(places), Number(10).power(most)->toString(), isWhole(places)));
    }
    return Facet{key, fmt::format("to have at most {} digits", most), fmt::to_string(fmt::join(ways, " or "))};
  }

  const Model& model_;
  AttributeId attribute_;
  const std::string& value_;
  bool holdsBytes_;
};

}  // namespace

std::optional<std::string> extendedMetaData(const XmlElement& element, std::string_view key) {
  for (const XmlElement* detail : schemaDetailsOf(element)) {
    if (detail->get("key") == key) return detail->get("value");
  }
  return std::nullopt;
}

std::vector<const XmlElement*> withBaseTypes(EcoreFiles& files, const XmlElement& dataType) {
  std::vector<const XmlElement*> chain{&dataType};
  while (const std::optional<std::string> written = extendedMetaData(*chain.back(), "baseType")) {
    const XmlElement* base = baseTypeOf(files, *chain.back(), *written);
    if (base == nullptr || std::ranges::count(chain, base) > 0) break;
    chain.push_back(base);
  }
  return chain;
}

std::vector<Facet> facetsOf(EcoreFiles& files, const XmlElement& dataType, const Model& model, AttributeId attribute,
                            const std::string& value) {
  std::vector<Facet> facets;
  if (metaclassOf(dataType) != "EDataType") return facets;
  if (isDate(model.metamodel->attributes[attribute].form)) {
    facets.push_back({"date", "to be a date such as 2024-03-01 or 2024-03-01T09:30:00+0100",
                      fmt::format("{}.matches('{}')", value, datePattern)});
  }
  const FacetReader reader(model, attribute, value, dataType.get("instanceClassName") == "byte[]");
  for (const XmlElement* type : withBaseTypes(files, dataType)) {
    for (const XmlElement* detail : schemaDetailsOf(*type)) {
      const XmlAttribute* written = detail->attribute("value");
      std::optional<Facet> facet = written != nullptr ? reader.read(detail->get("key"), *written) : std::nullopt;
      if (!facet) continue;
      const auto known = std::ranges::find(facets, facet->name, &Facet::name);
      if (known == facets.end()) {
        facets.push_back(std::move(*facet));
      } else if (facet->name == "pattern") {
        // Any other facet of a restriction implies that of its base.
        known->demand += " and " + facet->demand;
        known->condition += " and " + facet->condition;
      }
    }
  }
  return facets;
}

}  // namespace specimen
