#include "formats/ecore/ecore_draft.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <charconv>

#include "base/limits.hpp"
#include "formats/ocl/check_expr.hpp"
#include "formats/syntax/spelling.hpp"

namespace specimen {
namespace {

std::int64_t ecoreBound(Errors& errors, const XmlElement& typed, std::string_view name, std::int64_t byDefault) {
  const XmlAttribute* written = typed.attribute(name);
  if (written == nullptr) return byDefault;
  const std::string text = written->text();
  std::int32_t bound = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), bound);
  if (parsed.ec != std::errc() || parsed.ptr != text.data() + text.size()) {
    errors.fail(written->value, fmt::format("{} takes a whole number, not '{}'", name, text),
                text == "*" ? "write -1" : "");
  }
  return bound;
}

void noteFeatureNames(const Syntax& syntax, ByName<bool>& names) {
  if (syntax.is(SyntaxKind::Feature)) names.emplace(syntax[0].string(), false);
  if (syntax.is(SyntaxKind::Path)) names.emplace(syntax.all(SyntaxKind::Name).back()->string(), false);
  if (syntax.is(SyntaxKind::Dot) && syntax[1].is(SyntaxKind::Feature)) names[syntax[1][0].string()] = true;
  for (const Syntax& child : syntax.children) noteFeatureNames(child, names);
}

}  // namespace

Scope EcoreDraft::scopeOf(ClassId cls) {
  names.lookFrom(cls);
  return {model, names, errors};
}

const XmlAttribute& EcoreDraft::nameOf(const XmlElement& element) {
  const XmlAttribute* name = element.attribute("name");
  if (name == nullptr || name->text().empty()) errors.fail(element.name, "this element has no name");
  // A literal's name may be a phrase, which is then adapted.
  if (!isSpellable(name->text()) && textOf(element.name) != "eLiterals")
    errors.fail(name->value, "a name cannot hold a quote or a line end");
  return *name;
}

bool EcoreDraft::flag(const XmlElement& element, std::string_view name, bool byDefault) {
  const XmlAttribute* written = element.attribute(name);
  if (written == nullptr) return byDefault;
  const bool isTrue = boost::iequals(written->text(), "true");
  if (!isTrue && !boost::iequals(written->text(), "false"))
    errors.fail(written->value, fmt::format("{} takes true or false, not '{}'", name, written->text()));
  return isTrue;
}

const XmlElement* EcoreDraft::classifierOf(const XmlElement& typed) {
  if (const auto plain = referencesOf(typed, "eType"); !plain.empty()) {
    const XmlElement& classifier = files.resolve(plain.front());
    typeOf(classifier, plain.front().span);
    return &classifier;
  }
  // As in Java, a type parameter stands for its bound.
  std::vector<const XmlElement*> generic = typed.all("eGenericType");
  if (generic.empty()) return nullptr;
  for (std::size_t steps = 0; !generic.empty() && steps < limits::nesting; ++steps) {
    if (const auto named = referencesOf(*generic.front(), "eClassifier"); !named.empty())
      return &files.resolve(named.front());
    const auto parameter = referencesOf(*generic.front(), "eTypeParameter");
    if (parameter.empty()) break;
    generic = files.resolve(parameter.front()).all("eBounds");
  }
  const char* const unbounded = metaclassOf(typed) == "EReference" ? "//EObject" : "//EJavaObject";
  return &files.resolve({std::string(ecoreUri), unbounded, typed.name});
}

const DataType& EcoreDraft::typeOf(const XmlElement& classifier, Span place) {
  if (const auto found = types.find(&classifier); found != types.end()) return found->second;
  if (classifier.tag() == "eClassifiers") throw Abandoned{};
  errors.fail(place, "this does not refer to a class or a data type");
}

Multiplicity::Range EcoreDraft::boundsOf(const XmlElement& typed) {
  constexpr std::int64_t unbounded = -1;
  constexpr std::int64_t unspecified = -2;
  const std::int64_t lower = ecoreBound(errors, typed, "lowerBound", 0);
  std::int64_t upper = ecoreBound(errors, typed, "upperBound", 1);
  if (upper == unspecified) upper = 1;
  if (lower < 0 || (upper != unbounded && upper < std::max<std::int64_t>(lower, 1))) {
    errors.fail(nameOf(typed).value, fmt::format("the bounds {}..{} allow no value", lower, upper),
                "upperBound is 1 unless it is given; -1 is no limit");
  }
  return {lower, upper == unbounded ? std::nullopt : std::optional(upper)};
}

std::optional<Type> EcoreDraft::fullTypeOf(const XmlElement& typed) {
  const XmlElement* classifier = classifierOf(typed);
  if (classifier == nullptr) return std::nullopt;
  const Type& single = typeOf(*classifier, typed.name).type;
  if (boundsOf(typed).upper == 1) return single;
  const bool unique = flag(typed, "unique", true);
  if (flag(typed, "ordered", true))
    return Type::of(unique ? CollectionKind::OrderedSet : CollectionKind::Sequence, single);
  return Type::of(unique ? CollectionKind::Set : CollectionKind::Bag, single);
}

const Syntax& EcoreDraft::parseEmbedded(const SourceFile& text) {
  try {
    return trees.emplace_back(parse(Language::Expression, wholeOf(text), Dialect::Omg))[0];
  } catch (const InputError&) {
    return trees.emplace_back(Syntax{.kind = SyntaxKind::Unparsed, .span = wholeOf(text)});
  }
}

Expr EcoreDraft::checkOwnText(ClassId cls, Span declaration, const std::string& text) {
  std::vector<std::uint32_t> offsets(text.size(), declaration.begin);
  offsets.push_back(declaration.end);
  const Syntax& syntax = parseEmbedded(sources.embed(*declaration.file, text, std::move(offsets)));
  Scope scope = scopeOf(cls);
  scope.variables.declare("self", Type::of(cls), true);
  // Warnings are for what the user wrote.
  errors.moveWarningsTo(warnings);
  Expr expr = checkExpr(scope, syntax);
  std::vector<Diagnostic> dropped;
  errors.moveWarningsTo(dropped);
  return expr;
}

WrittenOcl EcoreDraft::oclOf(const XmlElement& detail) {
  const XmlAttribute* key = detail.attribute("key");
  const XmlAttribute* value = detail.attribute("value");
  const SourceFile& text = embeddedText(value != nullptr ? value->value : subspan(detail.name, 0, 0), sources);
  const std::string source = detail.parent->get("source");
  if (!source.ends_with("/Pivot") && !source.ends_with("/Debug")) metamodel->classicTexts.insert(&text);
  return {detail.get("key"), key != nullptr ? key->value : detail.name, &parseEmbedded(text)};
}

const std::vector<WrittenOcl>& EcoreDraft::invariantsOf(const XmlElement& dataType) {
  const auto [entry, isNew] = dataTypeInvariants.try_emplace(&dataType);
  std::vector<WrittenOcl>& invariants = entry->second;
  if (!isNew) return invariants;
  for (const XmlElement* detail : oclDetailsOf(dataType)) invariants.push_back(oclOf(*detail));
  for (auto [stated, past] = ocl.ofDataTypes.equal_range(&dataType); stated != past; ++stated)
    invariants.push_back(stated->second);
  for (std::size_t i = 0; i < invariants.size(); ++i) {
    if (invariants[i].name.empty()) invariants[i].name = fmt::format("inv{}", i + 1);
  }
  return invariants;
}

ByName<bool> EcoreDraft::usedFeatureNames() const {
  ByName<bool> used;
  for (const Syntax& tree : trees) noteFeatureNames(tree, used);
  return used;
}

std::vector<const XmlElement*> oclDetailsOf(const XmlElement& element) {
  std::vector<const XmlElement*> details = detailsOf(element, [](std::string_view source) {
    return source.starts_with("http://www.eclipse.org/emf/2002/Ecore/OCL") ||
           source == "http://www.eclipse.org/ocl/examples/OCL" || source == "http://www.eclipse.org/OCL/examples/ocl";
  });
  std::erase_if(details, [](const XmlElement* detail) { return detail->get("key").ends_with("$message"); });
  return details;
}

AttributeId addEcoreAttribute(EcoreDraft& draft, Attribute attribute, EcoreAttribute traits) {
  const AttributeId id = draft.model.attributes.add(std::move(attribute));
  draft.metamodel->attributes.add(std::move(traits));
  for (const ClassId heir : draft.model.classes[draft.model.attributes[id].owner].descendants)
    draft.model.classes[heir].attributes.push_back(id);
  draft.names.add(id);
  return id;
}

OperationId addEcoreOperation(EcoreDraft& draft, Operation operation) {
  const OperationId id = draft.model.operations.add(std::move(operation));
  draft.model.classes[draft.model.operations[id].owner].operations.push_back(id);
  draft.names.add(id);
  return id;
}

}  // namespace specimen
