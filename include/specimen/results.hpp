#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

/// What jobs find out, as plain values that point to nothing. Each `kind` is spelled as in the commands' JSON.
namespace specimen::results {

/// A stretch of a file, whose end is just past it. Lines and columns count from 1, and columns count code points.
struct Place {
  std::string file;  ///< Empty for what no file states, such as a default bound.
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::uint32_t endLine = 0;
  std::uint32_t endColumn = 0;
};

struct Diagnostic {
  bool isError = true;  ///< Otherwise it is a warning.
  Place place;
  std::string message;
  std::string hint;
};

struct Value {
  enum class Kind { Null, Invalid, Unlimited, Boolean, Integer, Real, String, Literal, Object, Collection, Tuple };

  Kind kind = Kind::Null;
  /// "true", "-12", a Real as an exact fraction such as "5/2", a string without quotes, the name of a literal or an
  /// object, or the kind of a collection.
  std::string text{};
  std::vector<Value> elements{};     ///< Of a collection, or the parts of a tuple.
  std::vector<std::string> names{};  ///< Of the parts of a tuple.
};

struct Object {
  std::string className;
  std::map<std::string, Value> attributes;  ///< Without the derived ones.
};

struct Link {
  struct End {
    std::string role;
    std::string object;
    std::vector<Value> qualifiers;
  };

  std::string association;
  std::vector<End> ends;
  std::string object;  ///< Of an association class; otherwise empty.
};

struct ObjectModel {
  std::map<std::string, Object> objects;  ///< By name.
  std::vector<Link> links;
};

/// A rule that an object model breaks.
struct Violation {
  std::string kind;
  std::string name;
  Place place;
  std::vector<std::string> objects;  ///< Those at fault.
  std::string detail;
};

/// Rules, bounds and given facts that no object model satisfies together.
struct Conflict {
  struct Cause {
    std::string kind;
    std::string name;
    Place place;
    std::string detail;
    std::vector<Place> parts;  ///< Of an invariant: the sub-expressions at fault.
  };

  std::vector<Cause> causes;
  bool isMinimal = true;
};

/// Of `analyze` or `validate`.
struct Finding {
  std::string kind;      ///< For a property of `implies`: "implied" or "not-implied".
  std::string name;      ///< Of the class, association or invariant; the property; or the case that shows the fault.
  Place place;           ///< Empty for `validate`.
  bool isFault = false;  ///< Whether it makes the conclusion a no.
  std::vector<Conflict> conflicts{};
  bool forAnyNumber = false;  ///< Whether what it rules out is ruled out whatever the bounds are.
  /// An example or counterexample. For `validate`: the source and then, of each difference, the two completions.
  std::vector<ObjectModel> examples{};
};

}  // namespace specimen::results
