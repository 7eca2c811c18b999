#include "ocl_generator.hpp"

#include <algorithm>
#include <sstream>

namespace specimen {
namespace {

constexpr const char* pairType = "Tuple(a:Integer,b:Boolean)";

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> pieces;
  std::istringstream stream(text);
  for (std::string piece; std::getline(stream, piece, separator);) pieces.push_back(piece);
  return pieces;
}

bool isCollection(const std::string& type) {
  return type.ends_with(')') && !type.starts_with("Tuple");
}

bool hasVariableOf(const OclGenerator::Variables& scope, const std::string& type) {
  return std::ranges::find(scope, type, &OclGenerator::Variable::type) != scope.end();
}

}  // namespace

OclGenerator::OclGenerator(Dice& random, std::vector<std::string> classes, bool withCostlyRules, Dialect dialect)
    : random_(random), classes_(std::move(classes)), library_(libraryRules().begin(), libraryRules().end()) {
  std::erase_if(library_, [&](const OclRule& rule) { return rule.only.value_or(dialect) != dialect; });
  if (dialect == Dialect::Omg) library_.insert(library_.end(), omgRules().begin(), omgRules().end());
  if (withCostlyRules) library_.insert(library_.end(), costlyRules().begin(), costlyRules().end());
}

std::string OclGenerator::plainType() {
  const std::string scalar =
      random_.pick({"Boolean", "Boolean", "Integer", "Integer", "Integer", "Real", "String", "Color", pairType});
  return random_.oneIn(2) ? scalar : meaningOf('K') + "(" + scalar + ")";
}

std::string OclGenerator::scalarType() {
  if (random_.oneIn(3)) return meaningOf('C');
  if (random_.oneIn(6)) return random_.pick({"OclAny", "Point", pairType});
  return random_.pick({"Integer", "Integer", "Integer", "Real", "String", "Boolean", "Color"});
}

std::string OclGenerator::anyType() {
  const std::string scalar = scalarType();
  return random_.oneIn(2) ? scalar : meaningOf('K') + "(" + scalar + ")";
}

std::string OclGenerator::meaningOf(char placeholder) {
  switch (placeholder) {
    case 'K':
    case 'L':
      return random_.pick({"Set", "Bag", "Sequence", "OrderedSet"});
    case 'O':
      return random_.pick({"Sequence", "OrderedSet"});
    case 'D':
      return random_.pick({"Set", "Bag"});
    case 'N':
    case 'M':
      return random_.pick({"Integer", "Integer", "Real"});
    case 'C':
      return random_.pick(classes_);
    case 'S':
      return scalarType();
    default:
      return random_.oneIn(5) ? anyType() : scalarType();
  }
}

bool OclGenerator::matches(const std::string& pattern, const std::string& type, Meanings& meanings) const {
  if (isCollection(pattern)) {
    const auto kind = [](const std::string& text) { return text.substr(0, text.find('(')); };
    const auto element = [&](const std::string& text) {
      return text.substr(kind(text).size() + 1, text.size() - kind(text).size() - 2);
    };
    return isCollection(type) && matches(kind(pattern), kind(type), meanings) &&
           matches(element(pattern), element(type), meanings);
  }
  if (pattern.front() != '#') return pattern == type;
  meanings[pattern[1]] = type;
  switch (pattern[1]) {
    case 'O':
      return type == "Sequence" || type == "OrderedSet";
    case 'D':
      return type == "Set" || type == "Bag";
    case 'N':
      return type == "Integer" || type == "Real";
    case 'C':
      return std::ranges::find(classes_, type) != classes_.end();
    case 'S':
      return !isCollection(type);
    default:
      return true;
  }
}

Fragment OclGenerator::expression(const std::string& type, int depth, const Variables& scope) {
  if (depth > 0 && random_.oneIn(8)) depth = 0;
  const bool isReceiver = depth < 0 && hasVariableOf(scope, type);
  if (depth <= 0 && !isReceiver && random_.oneIn(25)) return {.text = "oclUndefined(" + type + ")", .type = type};

  // Variables and features weigh more, since an expression without them folds to a constant.
  std::vector<std::pair<OclRule, Meanings>> options;
  const auto offer = [&](const OclRule& rule, std::size_t weight) {
    if (Meanings meanings; matches(rule.type, type, meanings)) options.insert(options.end(), weight, {rule, meanings});
  };
  for (const Variable& variable : scope) offer({variable.type, variable.name}, depth > 0 ? 1 : 6);
  for (const OclRule& feature : features_) {
    if (depth > 0 || (depth == 0 && hasVariableOf(scope, split(feature.pattern, '`')[1]))) offer(feature, 4);
  }
  for (const OclRule& rule : depth > 0 ? library_ : leafRules()) offer(rule, isReceiver ? 0 : 1);
  const auto& [rule, meanings] = random_.pick(options);
  Fragment result = expand(rule, meanings, depth - 1, scope);
  result.type = type;
  return result;
}

Fragment OclGenerator::expand(const OclRule& rule, Meanings meanings, int depth, const Variables& scope) {
  const auto variableName = [&](std::size_t number) { return "v" + std::to_string(scope.size() + number); };
  std::string pattern;
  for (std::size_t i = 0; i < rule.pattern.size(); ++i) {
    if (rule.pattern[i] == '$') {
      pattern += variableName(rule.pattern[++i] - '0');
    } else if (rule.pattern[i] == '#') {
      const char placeholder = rule.pattern[++i];
      if (!meanings.contains(placeholder)) meanings[placeholder] = meaningOf(placeholder);
      pattern += meanings[placeholder];
    } else {
      pattern += rule.pattern[i];
    }
  }
  Fragment result;
  bool isOperand = true;
  for (const std::string& piece : split(pattern, '`')) {
    isOperand = !isOperand;
    if (!isOperand) {
      result.add(piece);
      continue;
    }
    const std::vector<std::string> types = split(piece, ';');
    Variables inner = scope;
    for (std::size_t number = 1; number < types.size(); ++number)
      inner.push_back({variableName(number), types[number]});
    result.add(expression(types.front(), depth, inner));
  }
  return result;
}

}  // namespace specimen
