#include "formats/variant_reader.hpp"

#include <algorithm>

#include "formats/model_files.hpp"
#include "formats/ocl/check_expr.hpp"
#include "formats/ocl/check_type.hpp"
#include "formats/soil/check_statement.hpp"

namespace specimen {
namespace {

const Syntax* nearest(const std::vector<const Syntax*>& path, SyntaxKind kind) {
  const auto found = std::find_if(path.rbegin(), path.rend(), [&](const Syntax* node) { return node->is(kind); });
  return found != path.rend() ? *found : nullptr;
}

}  // namespace

Model readEdited(std::vector<const SourceFile*> files, Dialect dialect, Span span, std::string_view text,
                 Sources& sources) {
  const std::string edited = std::string(span.file->text).replace(span.begin, span.end - span.begin, text);
  std::ranges::replace(files, span.file, &sources.add(span.file->name, edited));
  std::vector<Diagnostic> warnings;
  return readModelFiles(files, sources, warnings, dialect);
}

VariantReader::VariantReader(const Model& model, std::vector<const SourceFile*> files, Sources& sources)
    : model_(model), files_(std::move(files)), sources_(sources), names_(model) {
  for (const SourceFile* file : files_) {
    if (model.metamodel) continue;
    trees_[file] = parse(file != files_.front() ? Language::Constraints
                         : model.net            ? Language::Net
                                                : Language::Model,
                         wholeOf(*file), model.dialect);
  }
}

std::vector<const Syntax*> VariantReader::pathTo(Span span) {
  if (!trees_.contains(span.file)) {
    const Language language = span.file->host != nullptr ? Language::Expression : Language::CompleteOcl;
    trees_[span.file] = parse(language, wholeOf(*span.file), model_.dialect);
  }
  std::vector<const Syntax*> path{&trees_.at(span.file)};
  while (path.size() == 1 || path.back()->span.begin != span.begin || path.back()->span.end != span.end) {
    const std::vector<Syntax>& children = path.back()->children;
    const auto around = std::ranges::find_if(
        children, [&](const Syntax& child) { return child.span.begin <= span.begin && span.end <= child.span.end; });
    if (around == children.end()) throw InternalError("no syntax stands at " + locationOf(span));
    path.push_back(&*around);
  }
  return path;
}

std::pair<Span, std::string> VariantReader::editFor(const Site& site, const Multiplicity& multiplicity) {
  if (model_.metamodel) return ecoreBounds_.editFor(site, multiplicity);
  return {syntaxOf(site).span, "[" + toString(multiplicity) + "]"};
}

const Syntax& VariantReader::syntaxOf(const Site& site) {
  if (site.kind == SiteKind::Multiplicity && model_.metamodel) return ecoreBounds_.syntaxOf(site.span);
  const std::vector<const Syntax*> path = pathTo(site.span);
  if (site.kind != SiteKind::Multiplicity) return *path.back();
  return *nearest(path, SyntaxKind::End)->find(SyntaxKind::Multiplicity);
}

void VariantReader::declareVariables(Scope& scope, const Site& site) {
  scope.origin = site.span.file;
  scope.isQuery = site.kind == SiteKind::Query;
  names_.lookFrom(site.frame.empty() ? model_.invariants[site.invariant].context : site.frame.front().classId());
  if (site.isContract() || site.kind == SiteKind::Query) {
    scope.isPostcondition = site.kind == SiteKind::Postcondition;
    return declareFrame(scope, model_.operations[site.operation], scope.isPostcondition);
  }
  const bool isInvariant = site.kind == SiteKind::Invariant;
  const Type first = isInvariant ? Type::of(model_.invariants[site.invariant].context) : site.frame.front();
  const Syntax* owner = nearest(pathTo(site.span), isInvariant ? SyntaxKind::Context : SyntaxKind::Derivation);
  const Syntax* variables = owner != nullptr ? owner->find(SyntaxKind::Variables) : nullptr;
  if (variables == nullptr) {
    scope.variables.declare("self", first, true);
    return;
  }
  for (const Syntax& variable : variables->children) {
    if (isInvariant) {
      scope.variables.declare(variable.string(), first, &variable == &variables->last());
    } else {
      declareVariable(scope, variable, site.frame[scope.variables.nextSlot()]);
    }
  }
}

std::optional<Expr> VariantReader::read(std::string_view text, const std::function<void(Scope&)>& declare,
                                        const Type* type) {
  try {
    const Syntax syntax = parse(Language::Expression, wholeOf(sources_.add("a mutant", text)), model_.dialect);
    Errors errors;
    Scope scope{model_, names_, errors};
    declare(scope);
    std::optional<Expr> expr = attempt([&] {
      return type != nullptr ? checkBodyExpr(scope, syntax[0], *type, "a mutant") : checkExpr(scope, syntax[0]);
    });
    return errors.found().empty() ? std::move(expr) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::optional<Expr> VariantReader::bodyFrom(const Site& site, std::string_view text) {
  std::optional<Expr> body = read(text, [&](Scope& scope) { declareVariables(scope, site); }, &site.type);
  if (!body) return std::nullopt;
  if (site.kind != SiteKind::Invariant) return body;
  return quantified(model_.invariants[site.invariant], std::move(*body));
}

bool VariantReader::toleratesEdit(Span span, std::string_view text) const {
  Sources scratch;
  try {
    readEdited(files_, model_.dialect, span, text, scratch);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

const std::map<std::string, Type>& VariantReader::propertiesOf(ClassId cls) {
  const auto [entry, isNew] = properties_.try_emplace(cls);
  if (!isNew) return entry->second;
  for (const std::string& name : names_.memberNames(cls)) {
    const auto property = read("self." + name, [&](Scope& scope) { scope.variables.declare("self", Type::of(cls)); });
    if (property) entry->second[name] = property->type;
  }
  return entry->second;
}

}  // namespace specimen
