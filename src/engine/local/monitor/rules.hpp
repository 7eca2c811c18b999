#pragma once

#include <optional>
#include <set>
#include <vector>

#include "ground/space/requirement.hpp"

/// A problem's requirements, cut into *rules* that each speak of one object and read little, so that a change wakes
/// few of them. What spans a whole class becomes an aggregate, which rules of its own keep up to date.
namespace specimen {

using RuleId = Id<struct RuleTag>;

enum class RuleKind {
  Condition,   ///< `expr` is true.
  Degree,      ///< The same, where `expr` only asks that the number of stored links at `end` fits the multiplicity.
  Definition,  ///< The same, where `expr` says that `attribute` equals `value` or else one of `unless` is true.
  /// The same as a Condition, on the pairs of its object with each other one of a group, in both orders. It is woken
  /// only by what `keys` read, since a change of the other is that one's concern. So its penalty may be out of date,
  /// but never those of both objects of a broken pair.
  Pairwise,
  Key,  ///< No two objects for which `expr` is true agree in all `keys`.
  // An aggregate, which other rules read through a `node::Unknown`.
  Lookup,  ///< The objects whose `keys` equal the node's operands, and perhaps a few more.
  Count,   ///< The number of objects for which `expr` is true.
  Sum,     ///< That of `expr` over all objects.
  Shared,  ///< The value of `expr`, which has no free variables.
};

struct Rule {
  RuleKind kind = RuleKind::Condition;
  std::optional<ClassId> cls;  ///< It holds for each object of this class and its subclasses, or else just once.
  Slot self = 0;
  Expr expr;
  std::vector<Expr> keys;
  std::vector<Expr> unless;
  std::optional<Expr> value;  ///< Of a Lookup: the collection that it narrows.
  AttributeId attribute;
  EndId end;
  std::optional<Requirement> origin;  ///< Empty for a preference.

  // All that it may read, also through aggregates and calls.
  std::set<AttributeId> attributes;
  std::set<AssociationId> associations;
  bool isCostly = false;       ///< It follows links to any depth, or has a large group.
  std::int64_t groupSize = 0;  ///< Of a Pairwise rule, as expected.

  /// Whether evaluating it changes what other rules read.
  bool writes() const { return kind == RuleKind::Definition || isAggregate(); }
  bool isAggregate() const { return kind >= RuleKind::Lookup; }
};

/// A rule comes after the aggregates that it reads.
class RuleBook {
 public:
  /// `expected` is about how many objects each class will have, which tells which collections need an index.
  RuleBook(const Demands& demands, Table<ClassId, std::int64_t> expected);

  /// Adds a condition without free variables that is no requirement, and gives the last of its rules.
  RuleId addPreference(const Expr& condition);

  const Rule& operator[](RuleId id) const { return *rules_[id]; }
  auto ids() const { return rules_.ids(); }
  std::size_t size() const { return rules_.size(); }
  const std::vector<RuleId>& definitionsOf(AttributeId attribute) const { return definitions_[attribute]; }
  /// The stored attributes in stages, each after those that its definitions read. A stage has one attribute, and then
  /// those that can be computed as soon as that has its values.
  std::vector<std::vector<AttributeId>> attributeStages() const;
  /// Those that the rules do not quite enforce, so that the evaluator must have the last word.
  const std::set<Requirement>& unsure() const { return unsure_; }

  /// The aggregate that the node stands for, if any.
  static std::optional<RuleId> aggregateOf(const Expr& expr);

 private:
  // rules.cpp
  void addRequirement(const Requirement& requirement);
  void addMultiplicity(EndId end);
  void addDefinedCount(AttributeId attribute, Op relation, std::int64_t count);
  void split(const Expr& condition, std::optional<ClassId> cls, Slot self);
  void addConjunct(const Expr& condition, std::optional<ClassId> cls, Slot self);
  bool splitAtParts(const Expr& loop, ClassId cls, Slot self);
  bool addKey(const Expr& loop, std::optional<ClassId> cls, Slot self);
  bool addPairwise(const Expr& condition, ClassId cls, Slot self);
  void defineIfPossible(Rule& rule);
  std::int64_t expectedOfKind(ClassId cls) const;
  bool dependsOn(AttributeId attribute, AttributeId other) const;
  RuleId add(Rule rule);
  void noteReads(const Expr& expr, Rule& rule, std::set<const Expr*>& entered) const;

  // aggregate_rewriting.cpp
  Expr withAggregates(const Expr& expr, bool isRepeated);
  std::optional<Expr> withBodyInPlace(const Expr& expr);
  void reserveSlotsOf(const Expr& expr);
  std::optional<Expr> asTotal(const Expr& expr);
  std::optional<Expr> withLookup(const Expr& loop);
  std::optional<Expr> withClosureReversed(const Expr& test) const;
  Expr countOf(ClassId cls, Slot self, const Expr& condition);
  Expr readingOf(Rule aggregate, Type type, std::vector<Expr> operands = {});
  /// If the expression is a navigation whose every partner has just one object to go back to: the way back.
  std::optional<node::Navigate> wayBack(const Expr& navigation) const;
  Expr navigation(node::Navigate way, Expr source, bool asSet) const;

  const Demands& demands_;
  const Model& model_;
  Table<ClassId, std::int64_t> expected_;
  Table<RuleId, std::shared_ptr<const Rule>> rules_;  ///< Evaluation knows expressions by their addresses.
  Table<AttributeId, std::vector<RuleId>> definitions_;
  std::set<Requirement> unsure_;
  Slot freeSlot_ = 0;                  ///< No variable of the rules that are being added has it, or a later one.
  std::optional<Requirement> origin_;  ///< Of the rules that are being added.
};

/// Whether it has an `allInstances`.
bool scansAClass(const Expr& expr);

/// With `value` in the place of the variable. No binder of `expr` may bind a variable that `value` reads.
Expr substituted(const Expr& expr, Slot variable, const Expr& value);

}  // namespace specimen
