#include <fmt/core.h>

#include <algorithm>

#include "read/check_type.hpp"
#include "read/ecore/ecore_draft.hpp"

namespace specimen {
namespace {

/// A context, and the package in which it stands.
struct OclContext {
  const Syntax& syntax;
  std::string package;

  const Syntax& path() const { return *syntax.find(SyntaxKind::Words); }
};

std::vector<OclContext> contextsIn(std::span<const Syntax* const> documents) {
  std::vector<OclContext> contexts;
  for (const Syntax* document : documents) {
    for (const Syntax& part : document->children) {
      if (part.is(SyntaxKind::Import)) continue;
      if (!part.is(SyntaxKind::Package)) contexts.push_back({part});
      for (std::size_t i = 1; part.is(SyntaxKind::Package) && i < part.children.size(); ++i)
        contexts.push_back({part[i], qualifiedName(part[0])});
    }
  }
  return contexts;
}

ClassId classOfContext(EcoreDraft& draft, const OclContext& context) {
  Syntax names = context.path();
  if (!context.syntax.is(SyntaxKind::Context)) names.children.pop_back();
  if (names.children.empty()) draft.errors.fail(names.span, "the name of its class must come first, as in Class::name");
  const Span place{names.span.file, names.span.begin, names.last().span.end};
  const std::string path = qualifiedName(names);
  std::optional<ClassId> cls = draft.model.findClass(context.package + "::" + path);
  if (!cls) cls = draft.model.findClass(path);
  if (cls) return *cls;
  if (draft.names.isExcused(context.package)) throw Abandoned{};
  if (const Type* type = draft.names.predefinedOrDeclaredType(path); type != nullptr && !type->is(TypeKind::Class))
    draft.errors.fail(place, fmt::format("'{}' is no class, and only a class can be a context", path));
  draft.errors.fail(place, fmt::format("unknown class '{}'", path), suggestName(path, draft.names.typeNames()));
}

WrittenOcl writtenAs(const Syntax& constraint) {
  const Syntax* name = constraint.find(SyntaxKind::Name);
  return {name != nullptr ? name->string() : "", name != nullptr ? name->span : constraint.span, &constraint.last()};
}

void checkOclPackage(EcoreDraft& draft, const Syntax& path) {
  std::vector<std::string> known;
  for (const Package& package : draft.metamodel->packages) {
    known.insert(known.end(), {package.qualifiedName, package.name});
    known.insert(known.end(), package.aliases.begin(), package.aliases.end());
  }
  const std::string name = qualifiedName(path);
  if (std::ranges::count(known, name) > 0 || std::ranges::count(known, path.last().text()) > 0) return;
  const std::string suggestion = suggestName(name, known);
  draft.errors.add(path.span, fmt::format("unknown package '{}'", name),
                   suggestion.empty() ? "import its .ecore file, or name that as a further MODEL" : suggestion);
  draft.names.excuse(name);
}

XmiReference packageUri(const std::string& uri, Span place) {
  const std::size_t hash = std::min(uri.find('#'), uri.size());
  return {uri.substr(0, hash), uri.substr(std::min(hash + 1, uri.size())), place};
}

void addAlias(EcoreDraft& draft, const XmiReference& uri, const std::string& alias) {
  const auto package = draft.packages.find(&draft.files.resolve(uri));
  if (package == draft.packages.end() || alias.empty()) return;
  Package& named = draft.metamodel->packages[package->second];
  if (alias != named.name && std::ranges::count(named.aliases, alias) == 0) named.aliases.push_back(alias);
}

Operation signatureOf(const Scope& scope, ClassId cls, const Syntax& name, const Syntax& syntax) {
  Operation operation{name.string(), name.span, cls, checkParameters(scope, *syntax.find(SyntaxKind::Parameters))};
  if (const Syntax* result = syntax.find(SyntaxKind::Type)) operation.result = checkType(scope, *result);
  return operation;
}

std::optional<OperationId> operationLike(const EcoreDraft& draft, const Operation& wanted) {
  for (const OperationId id : draft.names.overloads(wanted.owner, wanted.name)) {
    if (std::ranges::equal(draft.model.operations[id].parameters, wanted.parameters, {}, &Parameter::type,
                           &Parameter::type))
      return id;
  }
  return std::nullopt;
}

void declareHelper(EcoreDraft& draft, ClassId cls, const Syntax& helper) {
  const Scope scope = draft.scopeOf(cls);
  const Syntax& name = helper.name();
  const Syntax* type = helper.find(SyntaxKind::Type);
  if (type == nullptr)
    draft.errors.fail(name.span, fmt::format("'{}' needs a type", name.text()), "as in def: total : Integer = a + b");
  const WrittenOcl value{name.string(), name.span, &helper.last().last()};
  if (helper.has(SyntaxKind::Parameters)) {
    Operation operation = signatureOf(scope, cls, name, helper);
    const std::optional<OperationId> other = operationLike(draft, operation);
    if (other && draft.model.operations[*other].owner == cls)
      draft.errors.fail(name.span, fmt::format("'{}' already has this operation", draft.model.classes[cls].name),
                        "give it a 'body:'");
    draft.ocl.bodies[addEcoreOperation(draft, std::move(operation))] = value;
    return;
  }
  for (const ClassId heir : draft.model.classes[cls].descendants) {
    if (!draft.names.attribute(heir, name.text()) && !draft.names.role(heir, name.text())) continue;
    draft.errors.fail(name.span,
                      fmt::format("'{}' already has a feature '{}'", draft.model.classes[heir].name, name.text()),
                      "only an operation can be redefined");
  }
  draft.ocl.derivations[addEcoreAttribute(draft, {name.string(), name.span, cls, checkType(scope, *type)}, {})] = value;
}

void declareClassContext(EcoreDraft& draft, const OclContext& context) {
  const ClassId cls = classOfContext(draft, context);
  for (const Syntax* helper : context.syntax.all(SyntaxKind::Helper)) {
    if (!attempt([&] { declareHelper(draft, cls, *helper); })) draft.names.excuse(helper->name().text());
  }
  for (const Syntax* invariant : context.syntax.all(SyntaxKind::Invariant)) {
    WrittenOcl& written = draft.ocl.invariants.emplace_back(cls, writtenAs(*invariant)).second;
    if (const Syntax* self = context.syntax.find(SyntaxKind::Variables)) written.self = self->last().string();
  }
}

/// A body for an inherited operation overrides it.
OperationId operationOfContext(EcoreDraft& draft, const OclContext& context) {
  const ClassId cls = classOfContext(draft, context);
  const Scope scope = draft.scopeOf(cls);
  const Syntax& name = context.path().last();
  Operation written = signatureOf(scope, cls, name, context.syntax);
  if (!draft.names.operation(cls, name.text()))
    scope.failUnknown("operation", name, draft.names.memberNames(cls), " for " + draft.model.classes[cls].name);
  const std::optional<OperationId> id = operationLike(draft, written);
  if (!id) {
    const Span declared = draft.model.operations[*draft.names.operation(cls, name.text())].span;
    draft.errors.fail(name.span,
                      fmt::format("these parameters differ from the declaration at {}", locationOf(declared)));
  }
  Operation& declared = draft.model.operations[*id];
  if (declared.owner != cls) {
    if (!context.syntax.has(SyntaxKind::Query))
      draft.errors.fail(name.span,
                        fmt::format("'{}' is declared in '{}'", name.text(), draft.model.classes[declared.owner].name));
    written.result = declared.result;
    return addEcoreOperation(draft, std::move(written));
  }
  if (!std::ranges::equal(declared.parameters, written.parameters, {}, &Parameter::name, &Parameter::name)) {
    const auto isOwn = [&](const auto& entry) { return entry.first == *id; };
    if (draft.ocl.bodies.contains(*id) || std::ranges::any_of(draft.ocl.preconditions, isOwn) ||
        std::ranges::any_of(draft.ocl.postconditions, isOwn)) {
      draft.errors.fail(name.span, "other constraints of this operation give its parameters other names");
    }
    declared.parameters = std::move(written.parameters);
  }
  return *id;
}

void declareOperationContext(EcoreDraft& draft, const OclContext& context) {
  const OperationId id = operationOfContext(draft, context);
  for (const Syntax& part : context.syntax.children) {
    if (part.is(SyntaxKind::Precondition)) draft.ocl.preconditions.emplace_back(id, writtenAs(part));
    if (part.is(SyntaxKind::Postcondition)) draft.ocl.postconditions.emplace_back(id, writtenAs(part));
    if (part.is(SyntaxKind::Query) && !draft.ocl.bodies.emplace(id, writtenAs(part)).second)
      draft.errors.add(part.span,
                       fmt::format("this operation already has a body, at {}", locationOf(draft.ocl.bodies[id].span)));
  }
}

/// The declarations have taken those that name a feature.
void refuseLeftFeatureContexts(EcoreDraft& draft) {
  for (const auto& [key, left] : draft.ocl.ofFeatures) {
    const auto& [cls, name] = key;
    if (draft.names.isExcused(name)) continue;
    const bool isInherited = draft.metamodel->classes[cls].feature(name) != nullptr;
    draft.errors.add(left.value.span, fmt::format("'{}' declares no feature '{}'", draft.model.classes[cls].name, name),
                     isInherited ? "name the class that declares it" : suggestName(name, draft.names.memberNames(cls)));
  }
}

}  // namespace

XmiReference importedBy(const Syntax& import) {
  const Syntax& literal = *import.find(SyntaxKind::String);
  return packageUri(unquote(literal), literal.span);
}

void nameOclImports(EcoreDraft& draft, std::span<const Syntax* const> documents) {
  for (const XmlDocument* document : draft.files.documents()) {
    for (const XmlElement* root : document->roots()) {
      for (const XmlElement* detail : importsOf(*root)) {
        // Eclipse lists imports that nothing uses, so one that is missing shows only where it is needed.
        const XmiReference uri = packageUri(detail->get("value"), detail->name);
        if (draft.files.has(uri)) attempt([&] { addAlias(draft, uri, detail->get("key")); });
      }
    }
  }
  for (const Syntax* document : documents) {
    for (const Syntax* import : document->all(SyntaxKind::Import)) {
      const XmiReference uri = importedBy(*import);
      if (uri.document.ends_with(".ocl")) continue;
      attempt([&] { addAlias(draft, uri, import->has(SyntaxKind::Name) ? import->name().string() : ""); });
    }
  }
}

void gatherFeatureContexts(EcoreDraft& draft, std::span<const Syntax* const> documents) {
  for (const Syntax* document : documents) {
    for (const Syntax* package : document->all(SyntaxKind::Package)) checkOclPackage(draft, (*package)[0]);
  }
  for (const OclContext& context : contextsIn(documents)) {
    if (!context.syntax.is(SyntaxKind::PropertyContext)) continue;
    const std::optional<ClassId> cls = attempt([&] { return classOfContext(draft, context); });
    const Syntax& name = context.path().last();
    for (const Syntax& part : context.syntax.children) {
      if (!cls || (!part.is(SyntaxKind::Derivation) && !part.is(SyntaxKind::Initial))) continue;
      draft.ocl.ofFeatures.emplace(
          std::pair(*cls, name.string()),
          OclParts::OfFeature{
              {"", name.span, &part.last()}, context.syntax.find(SyntaxKind::Type), part.is(SyntaxKind::Derivation)});
    }
  }
}

void declareOclContexts(EcoreDraft& draft, std::span<const Syntax* const> documents) {
  refuseLeftFeatureContexts(draft);
  const std::vector<OclContext> contexts = contextsIn(documents);
  for (const OclContext& context : contexts) {
    if (context.syntax.is(SyntaxKind::Context)) attempt([&] { declareClassContext(draft, context); });
  }
  for (const OclContext& context : contexts) {
    if (context.syntax.is(SyntaxKind::Contract)) attempt([&] { declareOperationContext(draft, context); });
  }
}

}  // namespace specimen
