#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <numeric>

#include "base/limits.hpp"
#include "eval/evaluator.hpp"
#include "formats/bounds/bounds_values.hpp"
#include "formats/ocl/check_expr.hpp"
#include "jobs/generate/order.hpp"
#include "model/net.hpp"

namespace specimen {
namespace {

Span trimmed(Span span) {
  const std::string_view text = textOf(span);
  const std::size_t first = std::min(text.find_first_not_of(" \t\n"), text.size());
  return subspan(span, first, first == text.size() ? 0 : text.find_last_not_of(" \t\n") + 1 - first);
}

/// What stands before and after the first separator outside quotes and brackets. "::" is none.
std::optional<std::pair<Span, Span>> splitAt(Span span, char separator) {
  const std::string_view text = textOf(span);
  int depth = 0;
  bool isQuoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char each = text[at];
    if (isQuoted ? each == '\\' : text.substr(at, 2) == "::") {
      ++at;
    } else if (isQuoted || each == '\'') {
      isQuoted = isQuoted != (each == '\'');
    } else if (each == separator && depth == 0) {
      return std::pair(trimmed(subspan(span, 0, at)), trimmed(subspan(span, at + 1, text.size() - at - 1)));
    } else {
      depth += static_cast<int>(each == '(' || each == '{') - static_cast<int>(each == ')' || each == '}');
    }
  }
  return std::nullopt;
}

std::vector<Span> itemsOf(Span list) {
  std::vector<Span> items;
  while (const auto parts = splitAt(list, ',')) {
    items.push_back(parts->first);
    list = parts->second;
  }
  items.push_back(trimmed(list));
  return items;
}

Number numberAt(Span span) {
  const std::optional<Number> number = Number::parse(textOf(span));
  if (!number) throw InputError(span, "a number is needed here");
  if (!std::isfinite(number->toDouble())) throw InputError(span, "this number is too large");
  return *number;
}

double positiveAt(Span span) {
  const double number = numberAt(span).toDouble();
  if (number <= 0) throw InputError(span, "this must be above 0");
  return number;
}

std::int64_t objectCountAt(Span span) {
  const std::string_view text = textOf(span);
  std::int64_t count = 0;
  if (text.empty() || text.find_first_not_of("0123456789") != std::string_view::npos) {
    throw InputError(span, "a whole number of objects is needed here",
                     "write --objects 1000, or --objects Guest=500,Booking=2000");
  }
  if (std::from_chars(text.begin(), text.end(), count).ec != std::errc() ||
      count > static_cast<std::int64_t>(limits::generatedObjects))
    throw InputError(span, fmt::format("this is more than the limit of {} objects", limits::generatedObjects));
  return count;
}

class OrderReader {
 public:
  OrderReader(const Model& model, std::vector<Diagnostic>& warnings)
      : model_(model), names_(model), warnings_(warnings) {}

  void addQuota(Span item) {
    const auto parts = splitAt(item, '=');
    Quota quota{.count = objectCountAt(parts ? parts->second : item)};
    if (parts) quota.named = classAt(parts->first);
    const std::string_view before = std::string_view(item.file->text).substr(0, item.begin);
    if (!parts && textOf(item).size() == 3 && before.ends_with(',')) {
      throw InputError(item, "this may be the thousands of the number before it, or a number in all",
                       "write a number without separators, as in 10000, and a number in all first");
    }
    for (const ClassId cls : model_.classes.ids()) {
      if (!model_.classes[cls].hasObjects() || isNetClass(model_, cls)) continue;
      if (!parts || (model_.classes[*quota.named].isAbstract ? model_.isKindOf(cls, *quota.named) : cls == quota.named))
        quota.classes.push_back(cls);
    }
    if (std::ranges::count(order_.quotas, quota.named, &Quota::named) > 0) {
      throw InputError(item, parts ? "this class has a number already" : "there is a number in all already");
    }
    order_.quotas.push_back(std::move(quota));
  }

  void addShare(Span text) {
    const auto amount = splitAt(text, '%');
    const auto parts = amount ? splitAt(amount->second, ':') : std::nullopt;
    if (!parts) {
      throw InputError(text, "a share has a percentage, a class and a condition",
                       "write it as in '10% of Booking: status = #cancelled'");
    }
    const Number percent = numberAt(amount->first);
    if (percent < 0 || percent > 100) throw InputError(amount->first, "a share lies between 0% and 100%");
    Span name = parts->first;
    if (textOf(name).starts_with("of ")) name = trimmed({name.file, name.begin + 2, name.end});
    const ClassId cls = classAt(name);
    Expr test = expressionAt(parts->second, cls, Type::of(TypeKind::Boolean), "the condition of a share");
    order_.addShare(Share{cls, std::move(test), percent.toDouble() / 100},
                    ShareLabel{std::string(textOf(parts->second))});
  }

  void addDistribution(Span text) {
    const auto sides = splitAt(text, '=');
    const auto place = sides ? splitAt(sides->first, '.') : std::nullopt;
    const auto call = sides ? splitAt(sides->second, '(') : std::nullopt;
    if (!place || !call || !textOf(call->second).ends_with(')')) {
      throw InputError(text, "a distribution has an attribute, a kind and its parameters",
                       "write it as in 'Guest.age = normal(40, 12)'");
    }
    const AttributeId attribute = attributeAt(place->first, place->second);
    if (order_.steering.values.distributions.contains(attribute))
      throw InputError(sides->first, "this attribute has a distribution already");
    const std::vector<Span> parameters = itemsOf({text.file, call->second.begin, call->second.end - 1});
    order_.steering.values.distributions[attribute] = textOf(call->first) == "values"
                                                          ? weightedAt(attribute, parameters)
                                                          : curveAt(attribute, call->first, parameters);
  }

  void addViolation(Span name, std::optional<std::int64_t> violators) {
    std::vector<std::string> known;
    std::vector<InvariantId> meant;
    for (const InvariantId id : model_.invariants.ids()) {
      known.push_back(textOf(name).find_first_of(":.") == std::string_view::npos ? model_.invariants[id].name
                                                                                 : model_.nameOf(id));
      if (known.back() == textOf(name)) meant.push_back(id);
    }
    if (meant.empty()) throw InputError(name, "the model has no such invariant", suggestName(textOf(name), known));
    if (meant.size() > 1) {
      throw InputError(
          name, "several invariants have this name",
          fmt::format("write {}", fmt::join(mapped(meant, [&](auto id) { return model_.nameOf(id); }), " or ")));
    }
    order_.steering.breach = {meant.front(), violators.value_or(defaultViolators)};
  }

  Order finish() {
    std::ranges::stable_sort(order_.quotas, {}, [](const Quota& quota) { return quota.classes.size(); });
    return std::move(order_);
  }

 private:
  ClassId classAt(Span name) const {
    const Type* type = names_.type(textOf(name));
    if (type == nullptr || !type->is(TypeKind::Class)) {
      throw InputError(name, "the model has no such class",
                       suggestName(textOf(name), mapped(model_.classes, &Class::name)));
    }
    if (model_.classes[type->classId()].kind != ClassKind::Class || isNetClass(model_, type->classId()))
      throw InputError(name, "this is no class of objects");
    return type->classId();
  }

  AttributeId attributeAt(Span className, Span name) const {
    const ClassId cls = classAt(className);
    const std::optional<AttributeId> id = names_.attribute(cls, textOf(name));
    if (!id)
      throw InputError(name, "the class has no such attribute", suggestName(textOf(name), names_.memberNames(cls)));
    const Attribute& attribute = model_.attributes[*id];
    if (attribute.derivation)
      throw InputError(name, "this attribute is derived", "steer it with --share, or steer what it is derived from");
    if (attribute.owner != cls) {
      throw InputError(className, "a distribution holds for all objects that have the attribute",
                       fmt::format("write {}.{}, or steer this class alone with --share",
                                   model_.classes[attribute.owner].name, attribute.name));
    }
    return *id;
  }

  Expr expressionAt(Span text, std::optional<ClassId> self, const Type& type, std::string_view subject) {
    const Syntax syntax = parse(Language::Expression, text, model_.dialect);
    Errors errors;
    Scope scope{model_, names_, errors};
    if (self) scope.variables.declare("self", Type::of(*self), true);
    auto expr = attempt([&] { return checkExpr(scope, syntax[0], type, subject); });
    errors.throwIfAny();
    errors.moveWarningsTo(warnings_);
    return std::move(expr).value();
  }

  Value valueAt(AttributeId attribute, Span text) {
    const Type& type = model_.attributes[attribute].type;
    const Expr expr = expressionAt(text, std::nullopt, type, "a value of the attribute");
    const ObjectModel nothing(model_);
    const Control unwatched;
    const Value value = Evaluator(nothing, unwatched).evaluate(expr);
    if (value.isInvalid()) throw InputError(text, "this value is invalid");
    if (type.is(TypeKind::Real) && value.asNumeric() != nullptr) return Value::real(value.asNumeric()->number);
    return requireHeld(model_, attribute, value, text);
  }

  Distribution weightedAt(AttributeId attribute, const std::vector<Span>& items) {
    spread::Weighted weighted;
    double sum = 0;
    for (const Span item : items) {
      const auto parts = splitAt(item, ':');
      Value value = valueAt(attribute, parts ? parts->first : item);
      if (std::ranges::any_of(weighted.values, [&](const auto& earlier) { return earlier.first == value; }))
        throw InputError(item, "this value is listed already");
      Span weight = parts ? parts->second : Span();
      if (weight && textOf(weight).ends_with('%')) weight = trimmed({weight.file, weight.begin, weight.end - 1});
      sum += weighted.values.emplace_back(std::move(value), weight ? positiveAt(weight) : 1).second;
    }
    for (const auto& [value, weight] : weighted.values)
      addValueShare(order_, model_, attribute, value, weight / sum, false);
    return weighted;
  }

  Distribution curveAt(AttributeId attribute, Span kind, const std::vector<Span>& parameters) const {
    const Type& type = model_.attributes[attribute].type;
    const auto is = [&](std::string_view name, std::size_t count, std::string_view meaning) {
      if (textOf(kind) != name) return false;
      if (!type.is(TypeKind::Integer) && !type.is(TypeKind::Real)) {
        throw InputError(
            kind, fmt::format("this is for numbers, but the attribute is of type {}", toString(model_, type)),
            fmt::format("list its values, as in values({})", type.is(TypeKind::Boolean) ? "true: 90, false: 10"
                                                             : type.is(TypeKind::Enum)  ? "#open: 90, #closed: 10"
                                                                                        : "'a': 90, 'b': 10"));
      }
      if (parameters.size() != count) throw InputError(kind, fmt::format("write it as {}({})", name, meaning));
      return true;
    };
    if (is("normal", 2, "mean, deviation"))
      return spread::Normal{numberAt(parameters[0]).toDouble(), positiveAt(parameters[1])};
    if (is("exponential", 1, "mean")) return spread::Exponential{positiveAt(parameters[0])};
    if (is("lognormal", 2, "median, sigma"))
      return spread::LogNormal{positiveAt(parameters[0]), positiveAt(parameters[1])};
    if (!is("uniform", 2, "least, greatest")) {
      throw InputError(kind, "there is no such distribution",
                       "write uniform, normal, exponential, lognormal or values");
    }
    spread::Uniform uniform{numberAt(parameters[0]), numberAt(parameters[1])};
    if (uniform.min > uniform.max) throw InputError(parameters[0], "this is above the greatest value");
    return uniform;
  }

  const Model& model_;
  Names names_;
  std::vector<Diagnostic>& warnings_;
  Order order_;
};

}  // namespace

Order readOrder(const Model& model, const OrderText& text, Sources& sources, std::vector<Diagnostic>& warnings) {
  const auto source = [&](const char* option, const std::string& words) {
    return trimmed(wholeOf(sources.add(option, words)));
  };
  OrderReader reader(model, warnings);
  for (const std::string& list : text.objects) {
    for (const Span item : itemsOf(source("--objects", list))) reader.addQuota(item);
  }
  for (const std::string& share : text.shares) reader.addShare(source("--share", share));
  for (const std::string& each : text.distributions) reader.addDistribution(source("--distribution", each));
  if (text.violate) reader.addViolation(source("--violate", *text.violate), text.violators);
  return reader.finish();
}

}  // namespace specimen
