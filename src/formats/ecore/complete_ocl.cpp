#include <fmt/core.h>

#include <algorithm>

#include "formats/ecore/ecore_draft.hpp"
#include "formats/ocl/check_type.hpp"
#include "formats/ocl/lowering/coerce.hpp"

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

Syntax typePathOf(EcoreDraft& draft, const OclContext& context) {
  Syntax names = context.path();
  if (!context.syntax.is(SyntaxKind::Context)) names.children.pop_back();
  if (names.children.empty()) draft.errors.fail(names.span, "the name of its class must come first, as in Class::name");
  names.span.end = names.last().span.end;
  return names;
}

Type typeOfContext(EcoreDraft& draft, const OclContext& context) {
  const Syntax names = typePathOf(draft, context);
  const std::string path = qualifiedName(names);
  std::optional<ClassId> cls = draft.model.findClass(context.package + "::" + path);
  if (const Type* own = cls ? nullptr : draft.names.type(context.package + "::" + path)) return *own;
  if (!cls) cls = draft.model.findClass(path);
  if (cls) return asInOcl(draft.model, Type::of(*cls));
  const std::optional<Type> other = typeNamed({draft.model, draft.names, draft.errors}, names);
  if (other && !other->is(TypeKind::Class)) return *other;
  if (draft.names.isExcused(context.package)) throw Abandoned{};
  draft.errors.fail(names.span, fmt::format("unknown class '{}'", path), suggestName(path, draft.names.typeNames()));
}

ClassId classOfContext(EcoreDraft& draft, const OclContext& context) {
  const Type type = typeOfContext(draft, context);
  if (type.is(TypeKind::Class)) return type.classId();
  const Syntax names = typePathOf(draft, context);
  draft.errors.fail(names.span,
                    fmt::format("'{}' is no class, so it has no features but those of a 'def'", names.text()));
}

WrittenOcl writtenAs(const Syntax& constraint) {
  const Syntax* name = constraint.find(SyntaxKind::Name);
  return {name != nullptr ? name->string() : "", name != nullptr ? name->span : constraint.span, &constraint.last()};
}

void checkOclPackage(EcoreDraft& draft, const Syntax& path) {
  // Eclipse keeps the predefined types in a package of that name.
  std::vector<std::string> known{"ocl"};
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
  Operation operation{name.string(), name.span, cls};
  if (const Syntax* parameters = syntax.find(SyntaxKind::Parameters))
    operation.parameters = checkParameters(scope, *parameters);
  if (const Syntax* result = syntax.find(SyntaxKind::Type)) operation.result = checkType(scope, *result);
  return operation;
}

/// With `exactly`, the parameters have the same types; without it, one of each two conforms to the other.
std::optional<OperationId> operationLike(const EcoreDraft& draft, const Operation& wanted, bool exactly = true) {
  const auto fit = [&](const Type& left, const Type& right) {
    return exactly ? left == right : areRelated(draft.model, left, right);
  };
  for (const OperationId id : draft.names.overloads(wanted.owner, wanted.name)) {
    if (std::ranges::equal(draft.model.operations[id].parameters, wanted.parameters, fit, &Parameter::type,
                           &Parameter::type))
      return id;
  }
  return std::nullopt;
}

bool isSameSyntax(const Syntax& left, const Syntax& right) {
  return left.kind == right.kind && (!left.children.empty() || left.text() == right.text()) &&
         std::ranges::equal(left.children, right.children, isSameSyntax);
}

/// Eclipse merges a `def` with the declaration of its operation. That is clear unless they say different things.
bool mayDefineAgain(const EcoreDraft& draft, OperationId id, const Operation& written, const WrittenOcl& body) {
  const Operation& declared = draft.model.operations[id];
  const auto known = draft.ocl.bodies.find(id);
  return declared.result == written.result &&
         std::ranges::equal(declared.parameters, written.parameters, {}, &Parameter::name, &Parameter::name) &&
         (known == draft.ocl.bodies.end() || isSameSyntax(*known->second.expression, *body.expression));
}

/// One that is static, or whose context is no class.
void declareFreeHelper(EcoreDraft& draft, const Type& context, Operation operation, const Syntax& syntax,
                       const WrittenOcl& value) {
  const Helper helper{draft.model.operations.nextId(), context, syntax.has(SyntaxKind::Static),
                      !syntax.has(SyntaxKind::Parameters)};
  for (const Helper& known : draft.metamodel->helpers) {
    const Operation& other = draft.model.operations[known.operation];
    if (known.context == context && known.isProperty == helper.isProperty && other.name == operation.name &&
        std::ranges::equal(other.parameters, operation.parameters, {}, &Parameter::type, &Parameter::type))
      draft.errors.fail(operation.span,
                        fmt::format("'{}' is already defined, at {}", other.name, locationOf(other.span)));
  }
  draft.metamodel->helpers.push_back(helper);
  draft.ocl.bodies[draft.model.operations.add(std::move(operation))] = value;
}

void declareHelper(EcoreDraft& draft, const Type& context, ClassId cls, const Syntax& helper) {
  const Scope scope = draft.scopeOf(cls);
  const Syntax& name = helper.name();
  const Syntax* type = helper.find(SyntaxKind::Type);
  if (type == nullptr)
    draft.errors.fail(name.span, fmt::format("'{}' needs a type", name.text()), "as in def: total : Integer = a + b");
  const WrittenOcl value{name.string(), name.span, &helper.last().last()};
  if (helper.has(SyntaxKind::Static) || !context.is(TypeKind::Class))
    return declareFreeHelper(draft, context, signatureOf(scope, cls, name, helper), helper, value);
  if (helper.has(SyntaxKind::Parameters)) {
    Operation operation = signatureOf(scope, cls, name, helper);
    const std::optional<OperationId> other = operationLike(draft, operation);
    const bool isDeclared = other && draft.model.operations[*other].owner == cls;
    if (isDeclared && !mayDefineAgain(draft, *other, operation, value)) {
      draft.errors.fail(name.span, fmt::format("'{}' already has this operation", draft.model.classes[cls].name),
                        draft.ocl.bodies.contains(*other) ? "" : "give it a 'body:'");
    }
    draft.ocl.bodies[isDeclared ? *other : addEcoreOperation(draft, std::move(operation))] = value;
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

/// The class from whose package the names in a context are looked up: its own, or else one of the package around it.
ClassId homeOf(EcoreDraft& draft, const OclContext& context, const Type& type) {
  if (type.is(TypeKind::Class)) return type.classId();
  if (draft.model.classes.empty())
    draft.errors.fail(context.path().span, "the metamodel has no class that could use this");
  const std::vector<ClassId> classes = draft.metamodel->classesIn(context.package);
  return classes.empty() ? ClassId{0} : classes.front();
}

/// That of a data type or an enumeration holds for the values of attributes, and that of OclAny for every object.
void addInvariantOf(EcoreDraft& draft, const OclContext& context, const Type& type, const WrittenOcl& invariant) {
  if (type.is(TypeKind::Class)) return draft.ocl.invariants.push_back({type.classId(), invariant});
  const std::string_view name = context.path().last().text();
  bool isDeclared = false;
  for (const auto& [element, declared] : draft.types) {
    if (declared.type != type || element->get("name") != name) continue;
    // XML Schema and UML have types named as OCL's own, which no context can mean.
    if (draft.files.builtinOf(*element).value_or(Builtin::Ecore) != Builtin::Ecore) continue;
    draft.ocl.ofDataTypes.emplace(element, invariant);
    isDeclared = true;
  }
  if (isDeclared) return;
  if (!type.is(TypeKind::Any)) {
    draft.errors.fail(invariant.span, fmt::format("'{}' is a predefined type, which has no invariants", name),
                      "state it for a data type of the metamodel, or for the class with the attribute");
  }
  for (const ClassId cls : draft.model.classes.ids()) {
    if (draft.model.classes[cls].parents.empty()) draft.ocl.invariants.emplace_back(cls, invariant);
  }
}

void declareTypeContext(EcoreDraft& draft, const OclContext& context) {
  const Type type = typeOfContext(draft, context);
  for (const Syntax* helper : context.syntax.all(SyntaxKind::Helper)) {
    if (!attempt([&] { declareHelper(draft, type, homeOf(draft, context, type), *helper); }))
      draft.names.excuse(helper->name().text());
  }
  for (const Syntax* invariant : context.syntax.all(SyntaxKind::Invariant)) {
    WrittenOcl written = writtenAs(*invariant);
    if (const Syntax* self = context.syntax.find(SyntaxKind::Variables)) written.self = self->last().string();
    addInvariantOf(draft, context, type, written);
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
  std::optional<OperationId> id = operationLike(draft, written);
  if (!id) id = operationLike(draft, written, false);
  if (!id) {
    const Span declared = draft.model.operations[*draft.names.operation(cls, name.text())].span;
    draft.errors.fail(name.span,
                      fmt::format("these parameters differ from the declaration at {}", locationOf(declared)));
  }
  Operation& declared = draft.model.operations[*id];
  for (std::size_t i = 0; i < written.parameters.size(); ++i) written.parameters[i].type = declared.parameters[i].type;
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
  const std::vector<Parameter> parameters =
      checkParameters(draft.scopeOf(draft.model.operations[id].owner), *context.syntax.find(SyntaxKind::Parameters));
  const auto written = [&](const Syntax& part) {
    WrittenOcl ocl = writtenAs(part);
    ocl.parameters = parameters;
    return ocl;
  };
  for (const Syntax& part : context.syntax.children) {
    if (part.is(SyntaxKind::Precondition)) draft.ocl.preconditions.emplace_back(id, written(part));
    if (part.is(SyntaxKind::Postcondition)) draft.ocl.postconditions.emplace_back(id, written(part));
    if (part.is(SyntaxKind::Query) && !draft.ocl.bodies.emplace(id, written(part)).second)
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
    if (context.syntax.is(SyntaxKind::Context)) attempt([&] { declareTypeContext(draft, context); });
  }
  for (const OclContext& context : contexts) {
    if (context.syntax.is(SyntaxKind::Contract)) attempt([&] { declareOperationContext(draft, context); });
  }
}

}  // namespace specimen
