#pragma once

#include <map>
#include <set>

#include "jobs/validate/exhaustive/source_features.hpp"

namespace specimen {

/// The values of the features in one source.
struct Observation {
  Observation(const SourceFeatures& features, const Assignment& source);

  std::vector<bool> conditions;
  std::vector<Value> measures;
  std::vector<bool> applies;  ///< By measure.
};

/// A completion as a function of the source, learnt from examples: each slot, value and link of the completion copies
/// one feature of the source. For each, the Skolem function keeps all the features that agree with the examples so far,
/// and uses the likeliest. It is only ever a guess. Whether it works for a source is for the model's constraints to
/// say.
class SkolemFunction {
 public:
  /// What a further example is asked to be.
  struct Expectation {
    std::vector<Lit> needs;  ///< That some remaining feature agrees with each part.
    std::vector<Lit> soft;   ///< That the likeliest one does.
  };

  /// The examples are solutions of `completion`.
  SkolemFunction(const AllPairs& pairs, const SourceFeatures& features, const SymbolicModel& completion);

  Expectation expect(Circuit& circuit, const Observation& source) const;
  void learn(const Observation& source, const Assignment& example);
  /// The source, and its completion in the circuit of the features.
  Content apply(Circuit& circuit, Content source) const;

 private:
  /// Indexes of features, ascending.
  using Candidates = std::vector<std::uint32_t>;

  /// A Boolean part of the completion.
  struct Switch {
    Lit actual;
    std::vector<ObjectId> needed;  ///< It matters only where these slots exist.
    Candidates candidates;
    std::uint32_t likeliest = 0;
  };
  /// A value is a measure or a constant. If it has few options, each may be a switch instead.
  struct Copy {
    AttributeId attribute;
    Sym actual;
    Candidates candidates;
    std::optional<Value> constant;
    std::vector<std::pair<Value, Switch>> options;
    std::optional<std::uint32_t> likeliest;
  };
  struct SlotRule {
    Switch exists;
    std::map<std::size_t, Copy> fields;  ///< By place. Empty until the slot has existed.
    bool wasSeen = false;
    std::set<ObjectId> origins;
  };
  struct LinkRule {
    Switch exists;
    std::vector<Sym> keys;  ///< Its rank in the latest example.
  };

  Switch makeSwitch(Lit actual, std::vector<ObjectId> needed) const;
  Lit matters(Circuit& circuit, const std::vector<ObjectId>& needed) const;
  static Lit canAgree(const Switch& part, const Observation& source);
  void expectOf(Circuit& circuit, const Switch& part, const Observation& source, Expectation& expectation) const;
  void expectOf(Circuit& circuit, ObjectId slot, const Copy& field, const Observation& source,
                Expectation& expectation) const;

  void filter(Switch& part, const Observation& source, const Assignment& example) const;
  void filter(Copy& field, const Observation& source, const Assignment& example) const;
  void meet(ObjectId slot, const Assignment& example);
  std::set<ObjectId> tracedFrom(ObjectId slot, const Assignment& example) const;
  void chooseMeasures(const Observation& source, const Assignment& example);
  std::int64_t misfitOf(std::size_t kind, ObjectId slot, AttributeId attribute, const Observation& source,
                        const Assignment& example) const;
  void tellTwinsApart(const Assignment& example);
  void choose(Switch& part, const std::vector<ObjectId>& slots) const;
  Sym valueOf(Circuit& circuit, const Copy& field) const;

  const AllPairs& pairs_;
  const SourceFeatures& features_;
  const SymbolicModel& completion_;
  std::map<ObjectId, SlotRule> slots_;
  std::map<AssociationId, std::vector<LinkRule>> links_;
  std::set<ClassId> withTwins_;
};

}  // namespace specimen
