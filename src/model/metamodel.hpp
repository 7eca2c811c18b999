#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.hpp"

/// What Ecore says beyond the class model: packages, and how objects are stored as XMI.
///
/// A reference is an association, "Class_reference", which it shares with its opposite. A derived reference without a
/// stored opposite is a derived attribute. A class or enumeration goes by its own name unless another has that too.
namespace specimen {

using PackageId = Id<struct PackageTag>;

struct Package {
  std::string name;
  std::string qualifiedName;  ///< "outer::inner"
  std::string uri;
  std::string prefix;
  Span span;
  PackageId root;
  /// The first root package among those that containment and inheritance connect. Their objects share an XMI file.
  PackageId group;
  std::vector<std::string> aliases;  ///< The names under which OCL imports a root package.
  bool isBuiltIn = false;
};

/// Where a class or enumeration is declared, and under which name.
struct Declared {
  PackageId package;
  std::string name;
};

/// How EMF reads the texts of an attribute, where its type in OCL does not tell. Only Java can read an opaque one.
enum class TextForm { Any, Character, Float, Double, Date, XmlDateTime, XmlDate, Opaque };

inline bool isDate(TextForm form) {
  return form == TextForm::Date || form == TextForm::XmlDateTime || form == TextForm::XmlDate;
}

/// What an object keeps of the file that it was read from.
struct XmiOrigin {
  std::string id;  ///< Its `xmi:id`, if it has one.
  /// Files in which no ID repeats count as one, with the number 0. Each other file has a number of its own.
  std::uint32_t resource = 0;
  const SourceFile* file = nullptr;
  /// Set for a part of a metamodel that an object model refers to, and for a package's factory. These are never
  /// written: a reference has this fragment after the name of the `file` or, without one, after the `namespaceUri`.
  std::optional<std::string> fragment;
  std::string namespaceUri;
};

struct EcoreFeature {
  std::string name;
  std::optional<AttributeId> attribute;
  std::optional<EndId> end;  ///< Where its objects are, if it is no attribute.
  bool isMany = false;
  bool isContainment = false;
  bool isContainer = false;
  bool isComputed = false;
  bool isTransient = false;
  bool isUnsettable = false;
  bool isChangeable = true;
  std::string xmlName;     ///< Set if XML Schema has another name for it.
  std::string featureMap;  ///< The name of the one that holds its values, in one order with those of other features.
  std::vector<std::string> keys;  ///< The attributes that tell its objects apart.
};

struct EcoreClass : Declared {
  std::vector<EcoreFeature> features;  ///< In EMF's order, the inherited ones first.
  std::optional<AttributeId> id;
  std::optional<std::string>
      xmlName;  ///< XML Schema's. It is empty for the class whose features are the root elements.

  /// Nullptr if there is none.
  const EcoreFeature* feature(std::string_view featureName) const;
};

struct EcoreEnum : Declared {
  std::vector<std::string> texts;  ///< How XMI spells each literal.
};

struct EcoreAttribute {
  TextForm form = TextForm::Any;
  bool mayBeNull = true;
  bool isChangeable = true;
  bool statesDefault = false;                      ///< Whether XMI must, since EMF itself does not know it.
  std::optional<std::pair<Number, Number>> range;  ///< That of its Java type.
  std::vector<Value> knownTexts;                   ///< Some that Java can read, if it is opaque.
  Multiplicity::Range count{0, 1};
};

/// A `def` that is static, or whose context is no class. No class lists its operation, whose owner says nothing.
struct Helper {
  OperationId operation;
  Type context;
  bool isStatic = false;
  bool isProperty = false;
};

struct Metamodel {
  std::vector<Helper> helpers;
  std::set<const SourceFile*> classicTexts;  ///< The annotations that are written for Eclipse's classic evaluator.
  Table<PackageId, Package> packages;
  Table<ClassId, EcoreClass> classes;
  Table<EnumId, EcoreEnum> enums;
  Table<AttributeId, EcoreAttribute> attributes;
  std::vector<std::pair<Declared, Type>> dataTypes;
  std::vector<const SourceFile*> files;  ///< The `.ecore` and OCL files: those given, then those that they refer to.

  /// "outer::inner::Name", "inner::Name" and "Name", and the first under each alias of "outer".
  std::vector<std::string> spellingsOf(const Declared& declared) const;
  /// Those of a package with its subpackages, or of a file. Empty if the name is neither.
  std::vector<ClassId> classesIn(std::string_view packageOrFile) const;
};

/// Whether Specimen wrote the body, whose literals then say nothing of the values that matter to the user. The
/// invariant of a data type is implied for each attribute, but is the user's own.
bool isMadeUp(const Invariant& invariant);

/// The value as the attribute holds it: a date has one spelling. Nothing if a text is no date, but must be.
std::optional<Value> heldValue(const Model& model, AttributeId attribute, const Value& value);

/// Whether it is the value of a single-valued attribute that holds a date.
bool readsDate(const Model& model, const Expr& expr);

/// Whether a search should give it objects if it can. Ecore's own classes only get those that other objects need, since
/// EMF has rules for them that are not known here.
bool isWorthPopulating(const Model& model, ClassId cls);

/// Those that are not implied.
std::size_t countStatedInvariants(const Model& model);

/// The name without its packages.
std::string_view unqualified(std::string_view name);

}  // namespace specimen
