#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/xmi/xml.hpp"

/// References as EMF writes them, in metamodels and in models alike.
namespace specimen {

struct XmiReference {
  std::string document;  ///< Empty for the file that holds the reference.
  std::string fragment;  ///< A path, which begins with '/', or an ID.
  Span span;
};

/// The one that is written there.
XmiReference referenceAt(Span written);
/// Those of a value such as "//@a.0 id7 ecore:EClass other.ecore#//B".
std::vector<XmiReference> referencesIn(const XmlAttribute& attribute);
/// That of an element with `href` or `xmi:idref`.
std::optional<XmiReference> referenceOf(const XmlElement& element);

/// A step of a path: "@feature", "@feature.3", "@feature[key='value']" or, in a metamodel, a name.
struct PathStep {
  std::string feature;  ///< Empty for a name.
  std::string name;
  std::size_t index = 0;
  std::vector<std::pair<std::string, std::optional<std::string>>> keys;  ///< A key may be null.
};

/// The first step only has the index of a root. Nothing if the fragment is no path.
std::optional<std::vector<PathStep>> stepsOf(std::string_view fragment);

/// The file on this machine that a URI in `from` stands for. Nothing is ever sought on a network.
std::optional<std::filesystem::path> localFile(std::string_view uri, const SourceFile& from);
/// The same, or else the file of that name beside `from`: a project may have been moved out of its workspace, and its
/// metamodels and constraints into one folder.
std::optional<std::filesystem::path> movedFile(std::string_view uri, const SourceFile& from);

/// The file that the URI means among those that the user named, if it leads to none where it lies: the one whose path
/// ends as the URI does. A metamodel is often moved, so there the most alike will do if it has the same name.
/// Nullptr if there is none. Throws InputError if two are equally alike.
const SourceFile* namedFile(std::string_view uri, Span from, std::span<const SourceFile* const> named, bool mayBeMoved);

bool isSameFile(const std::filesystem::path& path, const SourceFile& file);

}  // namespace specimen
