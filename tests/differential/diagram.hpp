#pragma once

#include <string>
#include <vector>

#include "fragment.hpp"
#include "random.hpp"

namespace specimen {

/// Tiny problems are for brute force. Roomy ones have more objects, features and values than it could go through.
enum class Scale { Tiny, Roomy };

/// A random class diagram with its bounds, and no OCL yet.
struct ModelSketch {
  struct Attribute {
    std::string name;
    std::vector<std::string> samples;  ///< Values for a script, some of them outside the bounds.
  };
  struct Class {
    std::string name;
    std::string heading;  ///< All that comes before `attributes`.
    std::vector<std::string> parents;
    bool isAbstract = false;
    bool isLinkClass = false;
    std::vector<Attribute> stored;
    Fragment attributes;
    Fragment operations;
  };
  /// A binary association whose links a script may insert.
  struct Linkable {
    std::string name;
    std::string from;
    std::string to;
    std::string key;  ///< " {true}" if it is qualified.
    bool isLinkClass = false;
  };

  std::vector<Class> classes;
  Fragment associations;
  Fragment bounds;
  std::vector<Linkable> linkable;
  std::vector<std::string> features;  ///< What may follow an object and a dot, for some class.
  std::vector<std::string> plainAssociations;

  bool isKindOf(const Class& cls, const std::string& ancestor) const;
};

ModelSketch randomDiagram(Dice& random, Scale scale);
const char* randomMultiplicity(Dice& random);
/// The `.use` file, without constraints.
Fragment declarationsOf(const ModelSketch& diagram);

}  // namespace specimen
