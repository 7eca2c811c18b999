#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/limits.hpp"
#include "formats/ocl/check_type.hpp"
#include "formats/use/model_draft.hpp"
#include "model/metamodel.hpp"

namespace specimen {
namespace {

void declareEnumeration(ModelDraft& draft, const Syntax& syntax) {
  Enumeration type{draft.model.enums.nextId(), draft.claimName(syntax[0]), syntax[0].span};
  std::set<std::string_view> seen;
  for (const Syntax& literal : std::span(syntax.children).subspan(1)) {
    if (seen.insert(literal.text()).second) {
      type.literals.push_back(literal.string());
    } else {
      draft.errors.add(literal.span, fmt::format("'{}' is declared twice", literal.text()));
    }
  }
  draft.names.add(draft.model.enums.add(std::move(type)));
}

void declareClass(ModelDraft& draft, const Syntax& syntax, ClassKind kind) {
  const Syntax& name = syntax.name();
  if (const Type* first = draft.names.type(draft.names.meant(name)); first != nullptr && first->is(TypeKind::Class)) {
    draft.names.excuse(first->classId());
  }
  draft.names.add(draft.model.classes.add({draft.claimName(name), name.span, kind, syntax.has(SyntaxKind::Abstract)}));
  draft.classSyntax.add(&syntax);
}

void declareType(ModelDraft& draft, const Syntax& syntax) {
  if (syntax.is(SyntaxKind::Enumeration)) declareEnumeration(draft, syntax);
  if (syntax.is(SyntaxKind::DataType)) declareClass(draft, syntax, ClassKind::DataType);
  if (syntax.is(SyntaxKind::Signal)) declareClass(draft, syntax, ClassKind::Signal);
  if (syntax.is(SyntaxKind::Class) || syntax.is(SyntaxKind::AssociationClass))
    declareClass(draft, syntax, ClassKind::Class);
}

// The hierarchy.

ClassId checkParent(ModelDraft& draft, ClassId child, const Syntax& name) {
  const ClassId parent = checkClass(draft.scope(), name);
  const Class& cls = draft.model.classes[child];
  const bool losesLink = draft.classSyntax[parent]->is(SyntaxKind::AssociationClass) &&
                         !draft.classSyntax[child]->is(SyntaxKind::AssociationClass);
  if (draft.model.classes[parent].kind != cls.kind || losesLink) {
    draft.errors.fail(name.span, fmt::format("'{}' cannot inherit from '{}', which is another kind of classifier",
                                             cls.name, name.text()));
  }
  if (std::ranges::count(cls.parents, parent) > 0) {
    draft.errors.fail(name.span, fmt::format("'{}' is named twice", name.text()));
  }
  return parent;
}

[[noreturn]] void refuseHierarchy(const Class& cls) {
  throw InputError(
      cls.span, fmt::format("the hierarchy gives a class more than {} ancestors, which is the limit", limits::nesting));
}

/// `heirs` are the classes whose ancestors wait for this one's.
void findAncestors(ModelDraft& draft, ClassId id, std::set<ClassId>& heirs) {
  Class& cls = draft.model.classes[id];
  if (!cls.ancestors.empty()) return;
  if (heirs.size() > limits::nesting) refuseHierarchy(cls);
  heirs.insert(id);
  std::set<ClassId> ancestors{id};
  for (const Syntax* parents : draft.classSyntax[id]->all(SyntaxKind::Parents)) {
    for (const Syntax& name : parents->children) {
      const bool isSound = attempt([&] {
        const ClassId parent = checkParent(draft, id, name);
        if (heirs.contains(parent))
          draft.errors.fail(name.span, fmt::format("'{}' would inherit from itself", cls.name));
        findAncestors(draft, parent, heirs);
        cls.parents.push_back(parent);
        ancestors.insert(draft.model.classes[parent].ancestors.begin(), draft.model.classes[parent].ancestors.end());
      });
      if (!isSound) draft.names.excuse(id);
    }
  }
  if (ancestors.size() > limits::nesting + 1) refuseHierarchy(cls);
  heirs.erase(id);
  cls.ancestors.assign(ancestors.begin(), ancestors.end());
  draft.parentsFirst.push_back(id);
}

void declareHierarchy(ModelDraft& draft) {
  std::set<ClassId> heirs;
  for (const ClassId id : draft.model.classes.ids()) findAncestors(draft, id, heirs);
  for (const ClassId id : draft.model.classes.ids()) {
    for (const ClassId ancestor : draft.model.classes[id].ancestors)
      draft.model.classes[ancestor].descendants.push_back(id);
  }
}

// Attributes.

void inheritAttributes(ModelDraft& draft, Class& cls) {
  std::set<AttributeId> inherited;
  ByName<AttributeId> byName;
  for (const ClassId parent : cls.parents) {
    for (const AttributeId id : draft.model.classes[parent].attributes) {
      const Attribute& attribute = draft.model.attributes[id];
      const AttributeId first = byName.emplace(attribute.name, id).first->second;
      if (first == id) {
        inherited.insert(id);
        continue;
      }
      draft.errors.add(cls.span,
                       fmt::format("'{}' inherits two attributes named '{}', from '{}' and from '{}'", cls.name,
                                   attribute.name, draft.model.classes[draft.model.attributes[first].owner].name,
                                   draft.model.classes[attribute.owner].name),
                       "rename one, or move it to a common superclass");
    }
  }
  cls.attributes.assign(inherited.begin(), inherited.end());
}

/// `syntax` is an Attribute, or the Declaration of a constructor's parameter.
void declareAttribute(ModelDraft& draft, ClassId owner, const Syntax& syntax, Type type) {
  const Syntax& name = syntax.name();
  if (const auto other = draft.names.attribute(owner, name.text())) {
    draft.errors.fail(name.span,
                      fmt::format("'{}' already has an attribute '{}'",
                                  draft.model.classes[draft.model.attributes[*other].owner].name, name.text()));
  }
  const AttributeId id = draft.model.attributes.add({name.string(), name.span, owner, std::move(type)});
  draft.attributeSyntax.add(&syntax);
  draft.model.classes[owner].attributes.push_back(id);
  draft.names.add(id);
}

// Operations.

/// A data type's attributes are the parameters of its constructor, except those that it inherits.
void declareParts(ModelDraft& draft, const Operation& constructor, const Syntax& syntax) {
  const Scope scope = draft.scope();
  if (constructor.result || constructor.query || constructor.body) {
    draft.errors.fail(constructor.span, "a constructor has no result type and no body");
  }
  for (const Syntax* inherited : syntax.all(SyntaxKind::Inherited)) {
    for (const Syntax& name : inherited->children) {
      if (draft.names.attribute(constructor.owner, name.text())) continue;
      scope.failUnknown("inherited attribute", name, draft.names.memberNames(constructor.owner));
    }
  }
  const Syntax& declarations = *syntax.find(SyntaxKind::Parameters);
  for (std::size_t i = 0; i < constructor.parameters.size(); ++i) {
    const Parameter& parameter = constructor.parameters[i];
    const auto known = draft.names.attribute(constructor.owner, parameter.name);
    if (!known || !conforms(draft.model, parameter.type, draft.model.attributes[*known].type)) {
      declareAttribute(draft, constructor.owner, declarations[i], parameter.type);
    }
  }
}

void declareOperation(ModelDraft& draft, ClassId owner, const Syntax& syntax) {
  const Scope scope = draft.scope();
  Class& cls = draft.model.classes[owner];
  const Syntax& name = syntax.name();
  const auto other = draft.names.operation(owner, name.text());
  if (other && draft.model.operations[*other].owner == owner) {
    draft.errors.fail(name.span, fmt::format("'{}' already has an operation '{}'", cls.name, name.text()));
  }
  Operation operation{name.string(), name.span, owner, checkParameters(scope, *syntax.find(SyntaxKind::Parameters))};
  if (const Syntax* result = syntax.find(SyntaxKind::Type)) operation.result = checkType(scope, *result);
  // Calls must know which kind of body it has before that is checked.
  if (syntax.has(SyntaxKind::Query)) operation.query.emplace();
  if (syntax.has(SyntaxKind::Block)) operation.body.emplace();
  if (operation.query && !operation.result) draft.errors.fail(name.span, "a query needs a result type");
  if (operation.name == unqualified(cls.name)) {
    operation.name = cls.name;
    if (cls.kind != ClassKind::DataType) draft.errors.fail(name.span, "only a data type can have a constructor");
    declareParts(draft, operation, syntax);
  }
  const OperationId id = draft.model.operations.add(std::move(operation));
  draft.operationSyntax.add(&syntax);
  cls.operations.push_back(id);
  draft.names.add(id);
}

bool canOverride(const Model& model, const Operation& operation, const Operation& overridden) {
  if (operation.result.has_value() != overridden.result.has_value()) return false;
  if (operation.result && !conforms(model, *operation.result, *overridden.result)) return false;
  return std::ranges::equal(
      operation.parameters, overridden.parameters,
      [&](const Parameter& own, const Parameter& other) { return conforms(model, other.type, own.type); });
}

/// The operation that a class runs must fit every one of that name that it inherits.
void checkOverrides(ModelDraft& draft, ClassId id) {
  const Model& model = draft.model;
  const Class& cls = model.classes[id];
  std::set<OperationId> chosen(cls.operations.begin(), cls.operations.end());
  if (cls.parents.size() > 1) {
    for (const ClassId ancestor : cls.ancestors) {
      for (const OperationId other : model.classes[ancestor].operations) {
        chosen.insert(*draft.names.operation(id, model.operations[other].name));
      }
    }
  }
  for (const OperationId own : chosen) {
    const Operation& operation = model.operations[own];
    for (const ClassId parent : cls.parents) {
      const auto other = draft.names.operation(parent, operation.name);
      if (!other || canOverride(model, operation, model.operations[*other])) continue;
      draft.errors.add(operation.owner == id ? operation.span : cls.span,
                       fmt::format("the parameters or the result of '{0}::{1}' do not fit those of '{2}::{1}'",
                                   model.classes[operation.owner].name, operation.name,
                                   model.classes[model.operations[*other].owner].name));
    }
  }
}

void declareMembers(ModelDraft& draft, ClassId id) {
  inheritAttributes(draft, draft.model.classes[id]);
  for (const Syntax& member : draft.classSyntax[id]->children) {
    const bool isSound = attempt([&] {
      if (member.is(SyntaxKind::Attribute)) declareAttribute(draft, id, member, checkType(draft.scope(), member[1]));
      if (member.is(SyntaxKind::Operation)) declareOperation(draft, id, member);
    });
    if (isSound) continue;
    draft.names.excuse(member.name().text());
    if (draft.model.classes[id].kind == ClassKind::DataType) draft.names.excuse(id);
  }
  checkOverrides(draft, id);
}

}  // namespace

void declareClassifiers(ModelDraft& draft, const Syntax& file) {
  for (const Syntax& declaration : file.children) attempt([&] { declareType(draft, declaration); });
  declareHierarchy(draft);
  for (const ClassId id : draft.parentsFirst) declareMembers(draft, id);
}

}  // namespace specimen
