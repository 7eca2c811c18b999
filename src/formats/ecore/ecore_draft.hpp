#pragma once

#include "formats/ecore/ecore_files.hpp"
#include "formats/ocl/scope.hpp"
#include "model/metamodel.hpp"

namespace specimen {

struct DataType {
  Type type;
  EcoreAttribute traits;
  Value unsetValue;
};

/// What an EDataType is in OCL: by its Java class or, if it has none, by its name. `base` is the type that XML Schema
/// derives it from, if any, which tells more than a Java class that is not known here.
DataType dataTypeFor(std::string_view name, std::string_view javaClass, const DataType* base = nullptr);

/// An expression that is parsed but not yet checked, with the name and the place of what it states.
struct WrittenOcl {
  std::string name;  ///< May be empty.
  Span span;
  const Syntax* expression = nullptr;
  std::string self = "self";
  std::vector<Parameter> parameters;  ///< As the context of an operation writes them.
};

/// The OCL of annotations and Complete OCL files, by what it is about.
struct OclParts {
  /// What a Complete OCL file says of a feature, with the type that it gives it.
  struct OfFeature {
    WrittenOcl value;
    const Syntax* type = nullptr;
    bool isDerivation = true;
  };

  std::multimap<std::pair<ClassId, std::string>, OfFeature> ofFeatures;
  std::vector<std::pair<ClassId, WrittenOcl>> invariants;
  /// The invariants that Complete OCL states for enumerations and data types.
  std::multimap<const XmlElement*, WrittenOcl> ofDataTypes;
  std::map<AttributeId, WrittenOcl> derivations;
  std::map<AttributeId, WrittenOcl> initials;
  std::map<EndId, WrittenOcl> endDerivations;
  std::map<EndId, WrittenOcl> initialLinks;
  std::map<OperationId, WrittenOcl> bodies;
  std::vector<std::pair<OperationId, WrittenOcl>> preconditions;
  std::vector<std::pair<OperationId, WrittenOcl>> postconditions;
};

/// A structural feature, and what became of it.
struct DeclaredFeature {
  const XmlElement* element = nullptr;
  ClassId owner;
  EcoreFeature feature;
};

/// An Ecore model while it is read. Faults go to `errors`, and the work goes on.
struct EcoreDraft {
  Sources& sources;
  std::vector<Diagnostic>& warnings;
  Errors errors;
  std::size_t syntaxErrors = 0;  ///< How many of them are in the syntax of Complete OCL files.
  EcoreFiles files{sources, errors};
  std::shared_ptr<Metamodel> metamodel = std::make_shared<Metamodel>();
  Model model;
  Names names{model};
  std::map<const XmlElement*, PackageId> packages;
  std::map<const XmlElement*, DataType> types;  ///< Of all classifiers.
  Table<ClassId, const XmlElement*> classElements;
  std::vector<ClassId> parentsFirst;
  std::vector<DeclaredFeature> features;
  std::deque<Syntax> trees;
  OclParts ocl;
  std::map<const XmlElement*, std::vector<WrittenOcl>> dataTypeInvariants;  ///< Only for `invariantsOf`.

  /// For the expressions of this class.
  Scope scopeOf(ClassId cls);
  /// The `name` attribute, or else a failure.
  const XmlAttribute& nameOf(const XmlElement& element);
  bool flag(const XmlElement& element, std::string_view name, bool byDefault = false);
  /// The `eType`, or its generic form. Nullptr if there is none.
  const XmlElement* classifierOf(const XmlElement& typed);
  /// Fails if it is none.
  const DataType& typeOf(const XmlElement& classifier, Span place);
  Multiplicity::Range boundsOf(const XmlElement& typed);
  /// Of a feature, operation or parameter: a collection if it is many-valued. Nothing if it has no type.
  std::optional<Type> fullTypeOf(const XmlElement& typed);
  /// The expression of a text that stands within XML. With a syntax error, it is an Unparsed node.
  const Syntax& parseEmbedded(const SourceFile& text);
  /// An expression that Specimen itself wrote, so all its places lead to the declaration.
  Expr checkOwnText(ClassId cls, Span declaration, const std::string& text);
  /// The value of one of an annotation's `details`, named by its key.
  WrittenOcl oclOf(const XmlElement& detail);
  /// Those of an enumeration or a data type, from its annotations and from Complete OCL.
  const std::vector<WrittenOcl>& invariantsOf(const XmlElement& dataType);
  /// For each name of a feature in the OCL, whether it ever follows a dot.
  ByName<bool> usedFeatureNames() const;
};

/// The `details` with OCL among the element's annotations.
std::vector<const XmlElement*> oclDetailsOf(const XmlElement& element);

/// The names of those of Ecore's own classes that the model needs. They get all their features if it may need those:
/// if its OCL names one, or is about Ecore, or its objects may contain a part of a metamodel or be one.
std::set<std::string> useEcoreClasses(EcoreDraft& draft);
/// Packages, classes with their hierarchy, enumerations and data types.
void declareEcoreTypes(EcoreDraft& draft);
/// Attributes and references, with their derivations.
void declareEcoreFeatures(EcoreDraft& draft);
/// Operations with their bodies and contracts, and invariants.
void declareEcoreOperations(EcoreDraft& draft);
/// Of the constraints that a class lists, those that nothing states in OCL.
void warnOfJavaConstraints(EcoreDraft& draft);
/// Lists for each class what it inherits, and for each package its group.
void finishEcoreClasses(EcoreDraft& draft);

/// These take parsed Complete OCL files. The first two come before the features.
void nameOclImports(EcoreDraft& draft, std::span<const Syntax* const> documents);
void gatherFeatureContexts(EcoreDraft& draft, std::span<const Syntax* const> documents);
void declareOclContexts(EcoreDraft& draft, std::span<const Syntax* const> documents);
/// The URI of an Import node.
XmiReference importedBy(const Syntax& import);

/// The ways back along one-way references, as far as the OCL names them.
void declareHiddenOpposites(EcoreDraft& draft);
void checkEcoreOcl(EcoreDraft& draft);
/// The invariants that declarations imply: required values, ranges, IDs and keys.
void addImpliedRules(EcoreDraft& draft);

/// Adds an attribute to the model, the metamodel and the names.
AttributeId addEcoreAttribute(EcoreDraft& draft, Attribute attribute, EcoreAttribute traits);
OperationId addEcoreOperation(EcoreDraft& draft, Operation operation);

}  // namespace specimen
