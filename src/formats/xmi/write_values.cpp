#include "formats/xmi/write_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/vectors.hpp"
#include "formats/ocl/literal.hpp"
#include "formats/xmi/read_values.hpp"
#include "formats/xmi/xml.hpp"
#include "model/values/date.hpp"
#include "model/values/floating_point.hpp"

namespace specimen {
namespace {

std::string realInXmi(const Number& number, TextForm form) {
  const Number loaded = asLoaded(number, form);
  if (loaded.abs() == infinity()) return loaded < 0 ? "-Infinity" : "Infinity";
  // A BigDecimal counts the zero of "5.0" among its digits.
  return loaded.isWhole() && form == TextForm::Any ? loaded.toString() : realLiteral(loaded);
}

std::string dateInXmi(const std::string& date, TextForm form) {
  if (!instantOf(date)) return date;
  if (form == TextForm::XmlDate) return date.substr(0, date.find('T'));
  return form == TextForm::XmlDateTime ? date.substr(0, date.find('+')) + "Z" : date;
}

std::optional<std::string> spellingAt(Span origin, const Model& model, AttributeId attribute, const Value& value) {
  if (!origin || !isXml(*origin.file)) return std::nullopt;
  try {
    std::string text = attributeText(origin);
    return valueOfXmiText(model, attribute, text, origin) == value ? std::optional(std::move(text)) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// Calls `visit` with each value of each attribute, and with the field that holds it.
template <class Visit>
void forEachStoredValue(const ObjectModel& objects, const Visit& visit) {
  for (const ObjectId id : objects.objects()) {
    for (const AttributeId attribute : objects.model().classes[objects[id].identity->cls].attributes) {
      const Field& field = objects.field(id, attribute);
      const Collection* many = field.value.asCollection();
      for (const Value& value : many != nullptr ? std::span(many->elements) : std::span(&field.value, 1))
        visit(attribute, value, field);
    }
  }
}

bool isRounded(const Value& value, const EcoreAttribute& traits) {
  const Numeric* numeric = value.asNumeric();
  return numeric != nullptr && asLoaded(numeric->number, traits.form) != numeric->number;
}

}  // namespace

std::string xmiTextOf(const Model& model, AttributeId attribute, const Value& value, Span origin) {
  if (const EnumLiteral* literal = value.asEnum())
    return model.metamodel->enums[literal->type->id].texts[literal->index];
  const TextForm form = model.metamodel->attributes[attribute].form;
  const bool isReal = innermost(model.attributes[attribute].type).is(TypeKind::Real);
  if (!isReal && !isDate(form)) return value.asString() != nullptr ? *value.asString() : toString(value);
  if (std::optional<std::string> spelling = spellingAt(origin, model, attribute, value)) return *spelling;
  return isReal ? realInXmi(value.asNumeric()->number, form) : dateInXmi(*value.asString(), form);
}

XmiLosses lossesInXmi(const ObjectModel& objects) {
  const Model& model = objects.model();
  XmiLosses losses;
  std::map<AttributeId, std::string> messages;
  forEachStoredValue(objects, [&](AttributeId attribute, const Value& value, const Field& field) {
    const EcoreAttribute& traits = model.metamodel->attributes[attribute];
    const std::string& name = model.attributes[attribute].name;
    if (messages.contains(attribute)) return;
    if (isRounded(value, traits)) {
      losses.isExact = false;
      messages[attribute] =
          fmt::format("XMI has {} for the {} of '{}', since its type cannot hold that exactly",
                      xmiTextOf(model, attribute, value), realLiteral(value.asNumeric()->number), name);
    } else if (traits.form == TextForm::Opaque && value.asString() != nullptr && !field.origin &&
               value != model.attributes[attribute].unsetValue && std::ranges::count(traits.knownTexts, value) == 0) {
      messages[attribute] = fmt::format("only Java code knows the texts of '{}', so EMF may refuse the made-up {}",
                                        name, toString(value));
    }
  });
  losses.warnings = mapped(messages, [&](const auto& entry) {
    return Diagnostic{Severity::Warning, model.attributes[entry.first].span, entry.second};
  });
  return losses;
}

}  // namespace specimen
