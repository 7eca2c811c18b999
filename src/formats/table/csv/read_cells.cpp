#include "formats/table/csv/read_cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/utf8.hpp"
#include "base/vectors.hpp"
#include "eval/evaluator.hpp"
#include "formats/json/json_tree.hpp"
#include "formats/ocl/check_expr.hpp"
#include "formats/table/cell_text.hpp"
#include "model/metamodel.hpp"
#include "model/values/date.hpp"

namespace specimen::relational {
namespace {

Value readBoolean(std::string_view text, Span span) {
  if (text == "true" || text == "false") return Value::boolean(text == "true");
  constexpr std::array<std::string_view, 10> words{"false", "true", "f", "t", "no", "yes", "n", "y", "0", "1"};
  std::string lower(text);
  for (char& byte : lower) byte = static_cast<char>(std::tolower(static_cast<unsigned char>(byte)));
  const auto* found = std::ranges::find(words, lower);
  if (found == words.end())
    throw InputError(span, fmt::format("'{}' is not a Boolean", printable(text)), "write true or false");
  return Value::boolean((found - words.begin()) % 2 == 1);
}

Value readDate(std::string_view text, Span span) {
  // Databases write a space before the time, and PostgreSQL leaves out the minutes of a zone.
  constexpr std::size_t dayLength = 10;
  std::string iso(text);
  if (iso.size() > dayLength && iso[dayLength] == ' ') iso[dayLength] = 'T';
  if (iso.size() > dayLength + 3 && iso.find_last_of("+-") == iso.size() - 3) iso += "00";
  if (const std::optional<Instant> instant = instantOf(iso)) return Value::string(dateText(*instant));
  throw InputError(span, fmt::format("'{}' is not a date in the form of ISO 8601", printable(text)),
                   "write 2024-03-01, or 2024-03-01T09:30:00Z");
}

[[noreturn]] void refuseName(std::string_view text, std::string_view what, const std::string& owner,
                             const std::vector<std::string>& names, Span span) {
  const std::string near = suggestName(text, names);
  throw InputError(span, fmt::format("'{}' is not a {} of '{}'", printable(text), what, owner),
                   near.empty() ? printable(fmt::format("it has {}", fmt::join(names, ", "))) : near);
}

}  // namespace

CellReader::CellReader(const CellContext& context, char separator)
    : context_(context), model_(context.objects.model()), numbers_(separator) {}

Value CellReader::read(const CsvField& field, const Column& column) {
  if (meansNull(field, column)) return {};
  const CellForm form = formOf(model_, column.type);
  if (form == CellForm::Plain) return readPlain(field.text, column.type, column.isDate, field.span);
  // No error may keep a place in this text, which is gone by the time that it is shown.
  const SourceFile text{.name = field.span.file->name, .text = field.text, .lineStarts = {0}};
  try {
    return form == CellForm::Ocl
               ? readOcl(text, column)
               : readJson(JsonTree(text, context_.control).root(), column.type, column.isDate, field.span);
  } catch (const InputError& error) {
    const Diagnostic& first = error.diagnostics().front();
    const std::string usual =
        fmt::format("a {} is written as {}", toString(model_, column.type), form == CellForm::Ocl ? "OCL" : "JSON");
    throw InputError(field.span, first.message, first.hint.empty() ? usual : first.hint);
  } catch (const LimitReached& limit) {
    throw LimitReached(limit.what(), field.span);
  }
}

/// Where a word such as NULL may be a value, it is one.
bool CellReader::meansNull(const CsvField& field, const Column& column) {
  const bool isText = column.type.is(TypeKind::String) && !column.isDate;
  const std::string_view text = isText ? field.text : withoutPadding(field.text);
  if (text.empty()) return !isText || !field.isQuoted;
  if (!isNullWord(text)) return false;
  if (column.type.is(TypeKind::Enum)) return std::ranges::count(model_.enums[column.type.enumId()].literals, text) == 0;
  if (column.type.is(TypeKind::Class)) return !context_.objects.find(text);
  if (isText && !field.isQuoted && !std::exchange(hasWarnedOfNullWord_, true)) {
    context_.warnings.push_back({Severity::Warning, field.span, fmt::format("'{}' is read as a text here", text),
                                 "leave the field empty for null, or put the text in quotes"});
  }
  return !isText;
}

Value CellReader::readPlain(std::string_view text, const Type& type, bool isDate, Span span) {
  if (type.is(TypeKind::String))
    return isDate ? readDate(withoutPadding(text), span) : Value::string(std::string(text));
  if (type.is(TypeKind::Enum)) return readLiteral(text, type.enumId(), span);
  text = withoutPadding(text);
  if (type.is(TypeKind::Class)) return Value(context_.keys.find(type.classId(), text, span));
  return type.is(TypeKind::Boolean) ? readBoolean(text, span) : numbers_.read(text, type, span);
}

Value CellReader::readLiteral(std::string_view text, EnumId id, Span span) {
  const Enumeration& enumeration = model_.enums[id];
  const auto [entry, isNew] = literals_.try_emplace(id);
  for (std::size_t index = 0; isNew && index < enumeration.literals.size(); ++index) {
    entry->second.add(enumeration.literals[index], index);
    entry->second.addAlias(enumeration.name + enumeration.literals[index], index);
    if (model_.metamodel) entry->second.addAlias(model_.metamodel->enums[id].texts[index], index);
  }
  const std::optional<std::size_t> index = entry->second.find(text);
  if (!index) refuseName(text, "literal", enumeration.name, enumeration.literals, span);
  return Value(EnumLiteral{&enumeration, static_cast<std::uint32_t>(*index)});
}

std::optional<std::uint32_t> CellReader::readState(const CsvField& field, const StateMachine& machine) {
  const std::string_view text = withoutPadding(field.text);
  if (text.empty()) return std::nullopt;
  const auto found = std::ranges::find(machine.states, text, &StateMachine::State::name);
  if (found == machine.states.end())
    refuseName(text, "state", machine.name, mapped(machine.states, &StateMachine::State::name), field.span);
  return static_cast<std::uint32_t>(found - machine.states.begin());
}

Value CellReader::readJson(const JsonNode& node, const Type& type, bool isDate, Span span) {
  using Kind = JsonNode::Kind;
  if (node.kind == Kind::Scalar && node.text == "null") return {};
  const bool fits = type.is(TypeKind::Collection) ? node.kind == Kind::Array
                    : type.is(TypeKind::Tuple)    ? node.kind == Kind::Object
                                                  : node.kind == Kind::String || node.kind == Kind::Scalar;
  if (!fits) throw InputError(span, fmt::format("this JSON does not fit the type {}", toString(model_, type)));
  if (type.is(TypeKind::Tuple)) return readTuple(node, type, span);
  if (node.kind == Kind::Scalar && type.is(TypeKind::Real)) {
    // JSON's decimal mark is never in doubt.
    if (const std::optional<Number> number = Number::parse(node.text)) return numberWrittenAs(node.text, *number);
  }
  if (!type.is(TypeKind::Collection)) return readPlain(node.text, type, isDate, span);
  Value value = Value::collection(type.collection, mapped(node.children, [&](const JsonNode& element) {
                                    return readJson(element, type.element(), isDate, span);
                                  }));
  if (value.asCollection()->elements.size() < node.children.size())
    throw InputError(span, fmt::format("a value of the type {} cannot hold an element twice", toString(model_, type)));
  return value;
}

Value CellReader::readTuple(const JsonNode& node, const Type& type, Span span) {
  Tuple tuple;
  for (const JsonNode& part : node.children) {
    const auto name = std::ranges::find(type.names, part.key);
    if (name == type.names.end()) refuseName(part.key, "part", toString(model_, type), type.names, span);
    tuple.names.emplace_back(part.key);
    tuple.parts.push_back(readJson(part, type.parts[name - type.names.begin()], false, span));
  }
  for (const std::string& name : type.names) {
    if (tuple.find(name) == nullptr) throw InputError(span, fmt::format("the part '{}' is missing", name));
  }
  return Value::tuple(std::move(tuple));
}

Value CellReader::readOcl(const SourceFile& text, const Column& column) const {
  Errors errors;
  Value value;
  attempt([&] {
    const Span whole{&text, 0, static_cast<std::uint32_t>(text.text.size())};
    const Syntax syntax = parse(Language::Expression, whole, model_.dialect);
    Scope scope{.model = model_, .names = context_.names, .errors = errors, .objects = &context_.objects};
    const Expr expr = checkExpr(scope, syntax[0], column.type, fmt::format("the value of '{}'", column.name));
    errors.throwIfAny();
    value = expr.as<node::Literal>() != nullptr ? expr.as<node::Literal>()->value
                                                : Evaluator(context_.objects, context_.control).evaluate(expr);
  });
  errors.throwIfAny();
  if (value.isInvalid()) throw InputError({}, "this value is invalid, so nothing can hold it");
  return value;
}

}  // namespace specimen::relational
