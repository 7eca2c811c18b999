#pragma once

#include <optional>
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
};

/// Where a class or enumeration is declared, and under which name.
struct Declared {
  PackageId package;
  std::string name;
};

/// What the texts of an attribute must look like for EMF to load them. Only Java code knows that of an opaque one.
enum class TextForm { Any, Character, Date, Bytes, Opaque };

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
  std::vector<std::string> keys;  ///< The attributes that tell its objects apart.
};

struct EcoreClass : Declared {
  std::vector<EcoreFeature> features;  ///< In EMF's order, the inherited ones first.
  std::optional<AttributeId> id;

  /// Nullptr if there is none.
  const EcoreFeature* feature(std::string_view featureName) const;
};

struct EcoreEnum : Declared {
  std::vector<std::string> texts;  ///< How XMI spells each literal.
};

struct EcoreAttribute {
  TextForm form = TextForm::Any;
  bool mayBeNull = true;
  std::optional<std::pair<Number, Number>> range;
  Multiplicity::Range count{0, 1};
};

struct Metamodel {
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

/// Those that are not implied.
std::size_t countStatedInvariants(const Model& model);

/// The name without its packages.
std::string_view unqualified(std::string_view name);

}  // namespace specimen
