#pragma once

#include <map>
#include <string>
#include <vector>

#include "fragment.hpp"
#include "ocl_rules.hpp"
#include "random.hpp"

namespace specimen {

/// Writes random, well-typed OCL. Types are spelled as the type checker prints them.
class OclGenerator {
 public:
  struct Variable {
    std::string name;
    std::string type;
  };
  using Variables = std::vector<Variable>;

  OclGenerator(Dice& random, std::vector<std::string> classes, bool withCostlyRules, Dialect dialect);

  /// An attribute, navigation or call. Its pattern begins with the receiver.
  void addFeature(OclRule feature) { features_.push_back(std::move(feature)); }

  /// The type of a value that holds no objects.
  std::string plainType();
  std::string anyType();

  Fragment expression(const std::string& type, int depth, const Variables& scope);
  /// The rule, with operands of this depth.
  Fragment expand(const OclRule& rule, int depth, const Variables& scope) { return expand(rule, {}, depth, scope); }

 private:
  /// What each of a rule's placeholders stands for, by its letter.
  using Meanings = std::map<char, std::string>;

  bool matches(const std::string& pattern, const std::string& type, Meanings& meanings) const;
  std::string scalarType();
  std::string meaningOf(char placeholder);
  Fragment expand(const OclRule& rule, Meanings meanings, int depth, const Variables& scope);

  Dice& random_;
  std::vector<std::string> classes_;
  std::vector<OclRule> library_;
  std::vector<OclRule> features_;
};

}  // namespace specimen
