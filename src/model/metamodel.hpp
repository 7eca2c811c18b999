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
};

/// Where a class or enumeration is declared, and under which name.
struct Declared {
  PackageId package;
  std::string name;
};

/// What the texts of a String attribute must look like for EMF to load them.
enum class TextForm { Any, Date, Bytes, Opaque };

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
};

struct Metamodel {
  Table<PackageId, Package> packages;
  Table<ClassId, EcoreClass> classes;
  Table<EnumId, EcoreEnum> enums;
  Table<AttributeId, EcoreAttribute> attributes;
  std::vector<const SourceFile*> files;  ///< The `.ecore` and OCL files: those given, then those that they refer to.

  /// "outer::inner::Name", "inner::Name" and "Name".
  std::vector<std::string> spellingsOf(const Declared& declared) const;
  /// Those of a package with its subpackages, or of a file. Empty if the name is neither.
  std::vector<ClassId> classesIn(std::string_view packageOrFile) const;
};

/// The name without its packages.
std::string_view unqualified(std::string_view name);

}  // namespace specimen
