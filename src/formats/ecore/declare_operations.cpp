#include <fmt/core.h>

#include <algorithm>

#include "formats/ecore/ecore_draft.hpp"
#include "formats/ocl/check_type.hpp"

namespace specimen {
namespace {

/// EMF's other way to state an invariant: `name(diagnostics : EDiagnosticChain, context : EMap) : EBoolean`.
bool statesInvariant(EcoreDraft& draft, const XmlElement& operation) {
  const std::vector<const XmlElement*> parameters = operation.all("eParameters");
  const XmlElement* first = parameters.size() == 2 ? draft.classifierOf(*parameters.front()) : nullptr;
  return first != nullptr && first->get("name") == "EDiagnosticChain";
}

void warnOfMissingOcl(EcoreDraft& draft, Span place, const std::string& name) {
  draft.warnings.push_back({Severity::Warning, place,
                            fmt::format("the constraint '{}' has no OCL, so it is not checked", name),
                            "state it in an annotation, or in a file for --constraints"});
}

/// The name in a key such as "pre", "precondition" or "pre_name". Nothing for any other key.
std::optional<std::string> conditionName(const std::string& key, const std::string& kind) {
  if (key == kind || key == kind + "condition") return "";
  return key.starts_with(kind + "_") ? std::optional(key.substr(kind.size() + 1)) : std::nullopt;
}

void addOperationOcl(EcoreDraft& draft, OperationId id, WrittenOcl ocl) {
  const std::string key = ocl.name;
  if (key == "body") {
    draft.ocl.bodies[id] = std::move(ocl);
    return;
  }
  const std::optional<std::string> pre = conditionName(key, "pre");
  const std::optional<std::string> post = conditionName(key, "post");
  if (!pre && !post)
    draft.errors.fail(ocl.span, fmt::format("the OCL of an operation is a 'body', 'pre' or 'post', not '{}'", key));
  ocl.name = pre ? *pre : *post;
  (pre ? draft.ocl.preconditions : draft.ocl.postconditions).emplace_back(id, std::move(ocl));
}

void declareEcoreOperation(EcoreDraft& draft, ClassId owner, const XmlElement& element) {
  const XmlAttribute& name = draft.nameOf(element);
  const std::vector<const XmlElement*> details = oclDetailsOf(element);
  if (statesInvariant(draft, element)) {
    if (details.empty()) warnOfMissingOcl(draft, name.value, name.text());
    for (const XmlElement* detail : details)
      draft.ocl.invariants.emplace_back(owner, draft.oclOf(*detail)).second.name = name.text();
    return;
  }
  Operation operation{name.text(), name.value, owner, {}, draft.fullTypeOf(element)};
  for (const XmlElement* parameter : element.all("eParameters")) {
    operation.parameters.push_back(
        {draft.nameOf(*parameter).text(), draft.fullTypeOf(*parameter).value_or(Type::of(TypeKind::Any))});
  }
  if (operation.result) operation.result = asInOcl(draft.model, *operation.result);
  for (Parameter& parameter : operation.parameters) parameter.type = asInOcl(draft.model, parameter.type);
  const OperationId id = addEcoreOperation(draft, std::move(operation));
  for (const XmlElement* detail : details) attempt([&] { addOperationOcl(draft, id, draft.oclOf(*detail)); });
}

}  // namespace

void declareEcoreOperations(EcoreDraft& draft) {
  for (const ClassId id : draft.model.classes.ids()) {
    const XmlElement& element = *draft.classElements[id];
    for (const XmlElement* detail : oclDetailsOf(element))
      attempt([&] { draft.ocl.invariants.emplace_back(id, draft.oclOf(*detail)); });
    for (const XmlElement* operation : element.all("eOperations")) {
      if (!attempt([&] { declareEcoreOperation(draft, id, *operation); })) draft.names.excuse(operation->get("name"));
    }
  }
}

void warnOfJavaConstraints(EcoreDraft& draft) {
  std::set<std::string> stated;
  for (const InvariantId id : draft.model.invariants.ids()) stated.insert(draft.model.nameOf(id));
  for (const ClassId id : draft.model.classes.ids()) {
    for (const XmlElement* detail :
         detailsOf(*draft.classElements[id], [](std::string_view source) { return source == ecoreUri; })) {
      for (const std::string& name : listItems(detail->get("key") == "constraints" ? detail->get("value") : "")) {
        const auto states = [&](ClassId cls) { return stated.contains(draft.model.classes[cls].name + "::" + name); };
        if (std::ranges::none_of(draft.model.classes[id].ancestors, states))
          warnOfMissingOcl(draft, detail->attribute("value")->value, name);
      }
    }
  }
}

}  // namespace specimen
