#pragma once

#include <unordered_map>

#include "eval/atl/operations.hpp"
#include "eval/evaluation.hpp"
#include "eval/object_model_view.hpp"

namespace specimen::atl {

/// One run of a program. It runs the rules, and tells the Evaluation what the names in their expressions mean.
class Machine final : public LateBinding {
 public:
  Machine(const Program& program, const Control& control);

  // machine.cpp
  Execution run(const std::vector<Input>& inputs);
  Value elementsOf(const Expr& source, Frame& frame) override;
  bool truthOf(const Expr& condition, const Value& value) override;

  // dispatch.cpp
  static bool isReflective(std::string_view name, Basic receiver) { return findReflective(name, receiver) != nullptr; }
  Value send(const Expr& expr, std::span<const Value> operands) override;
  bool isBefore(const Expr& key, const Value& left, const Value& right) override;

  // joins.cpp
  Value matching(const Expr& condition, Slot slot, const Value& elements, Frame& frame) override;

 private:
  using Values = std::span<const Value>;

  /// A rule or helper that is running. A failure leaves it on the stack, for the report.
  // NOLINTNEXTLINE(bugprone-exception-escape): moving a small_vector cannot exceed its size limit.
  struct Running {
    std::string_view kind;
    const std::string* name = nullptr;
    Span span;
    boost::container::small_vector<Value, 2> arguments;
    const RuntimeType* context = nullptr;  ///< Of a helper.
  };

  struct KnownHelper {
    const Helper* helper = nullptr;
    const RuntimeType* context = nullptr;
    std::unordered_map<Value, Value, ValueHash> values;  ///< Of an attribute, by receiver.
    bool isAssigned = false;
  };

  /// An operation that needs more than its operands.
  struct Reflective {
    std::string_view name;
    Basic receiver;
    std::string_view arguments;
    Value (*function)(Machine&, Values);
  };

  /// What a name means for receivers of one type. At most one of the members after `receiver` is set.
  struct Meaning {
    const RuntimeType* receiver = nullptr;
    KnownHelper* helper = nullptr;
    const StandardOperation* standard = nullptr;
    const Reflective* reflective = nullptr;
    std::optional<RuleId> rule;
    std::optional<std::size_t> feature;
  };

  /// A rule with all that it inherits.
  struct FlatRule {
    struct Target {
      const TargetElement* element = nullptr;
      std::vector<const FeatureBinding*> bindings;
      std::vector<const FeatureBinding*> reverseBindings;
    };

    std::vector<const Definition*> definitions;
    std::vector<Target> targets;
    std::vector<RuleId> candidates;  ///< Its subrules and itself, in the order in which they are tried.
    std::vector<Frame> matches;      ///< The variables of each.
    std::unordered_map<Value, Value, ValueHash> results;  ///< Of a unique lazy rule, by source.
  };

  struct TraceLink {
    RuleId rule;
    std::size_t match = 0;
  };

  /// In refining mode, bindings take effect at the end.
  // NOLINTNEXTLINE(bugprone-exception-escape): moving a small_vector cannot exceed its size limit.
  struct Postponed {
    Running place;
    Value holder;
    const FeatureBinding* binding = nullptr;
    Value value;
  };

  /// A condition as a conjunction of tests that read the loop's variable alone, or not at all, and of joins.
  struct JoinPlan {
    struct Join {
      const Expr* key = nullptr;
      const Expr* probe = nullptr;
      bool isMembership = false;  ///< The key is a collection that must include the probe.
      bool hasNumbers = false;
      bool hasOthers = false;
    };

    bool isUsable = true;
    std::vector<const Expr*> filters;
    std::vector<const Expr*> constants;
    std::vector<Join> joins;
    Value elements;  ///< Those that it was last asked about.
    bool isIndexed = false;
    std::unordered_map<Value, Value, ValueHash> index;
  };

  /// Ends an evaluation on trial that would have an effect, or would read what may change.
  struct NotConstant {};

  // machine.cpp
  void runUnits(const std::vector<Input>& inputs);
  void declareHelpers(const Unit& unit);
  Value evaluate(const Expr& expr, Frame& frame) { return evaluation_.evaluate(expr, frame); }
  void at(Span span) { stack_.back().span = span; }
  Fault faultHere(FaultKind kind, std::string message, std::string hint = {}) const;
  template <class Message>
  void warn(FaultKind kind, const Message& message) {
    const Span span = stack_.back().span;
    const auto [entry, isNew] = warned_.try_emplace({span.file, span.begin, kind}, result_.warnings.size());
    isNew ? result_.warnings.push_back(faultHere(kind, message())) : void(++result_.warnings[entry->second].count);
  }
  const RuntimeType& typeOf(const TypeName& name);
  Value perform(const std::vector<Statement>& statements, Frame& frame);
  void assign(const Value& holder, const std::string& feature, const Value& value, bool replaces);
  void assignFeature(Heap::Element& holder, std::size_t feature, const Value& value);

  // dispatch.cpp
  static const Reflective* findReflective(std::string_view name, Basic receiver);
  KnownHelper* findHelper(const RuntimeType& context, const std::string& name, bool isAttribute);
  Meaning featureMeaning(const RuntimeType& receiver, const std::string& name);
  Meaning callMeaning(const RuntimeType& receiver, const std::string& name, const RuntimeType* above);
  Value read(const Meaning& meaning, const std::string& name, const Value& receiver);
  Value call(const Meaning& meaning, const std::string& name, Values operands);
  Value runHelper(const KnownHelper& known, Values operands);
  [[noreturn]] void failForFeature(const Value& receiver, const std::string& name) const;
  Value allInstances(const RuntimeType& type, const HeapModel* only);
  Value newInstance(const RuntimeType& type, const std::string& model);

  // rules.cpp
  void flattenRules();
  FlatRule flattened(RuleId id) const;
  void runRules();
  void enter(RuleId id, const Frame& frame);
  Value candidatesFor(const SourceElement& source);
  void matchFrom(RuleId id, std::span<const Value> candidates, std::size_t position, Frame& frame);
  std::optional<RuleId> chooseSubrule(RuleId id, Frame& frame);
  void recordMatch(RuleId id, Frame frame);
  void instantiate(RuleId id, Frame& frame);
  Value applyRule(RuleId id, Frame& frame);
  void applyForEach(const FlatRule::Target& target, Frame& frame);
  void bind(const Value& holder, const FeatureBinding& binding, const Value& value);
  Value callRule(RuleId id, Values arguments);
  Value resolved(const Value& value) const;
  void appendResolved(const Value& value, std::vector<Value>& targets) const;
  Value resolveTemp(const Value& source, const std::string& name) const;

  // joins.cpp
  /// To be called before an effect, and before reading what may change.
  void requireNoTrial() const {
    if (trials_ > 0) throw NotConstant{};
  }
  /// Whether `work` came to its end without a failure or an effect, and read only what never changes.
  bool succeedsOnTrial(const std::function<void()>& work);
  /// To be called when something begins to change that was taken for constant.
  void forgetConstants();
  Value sourceValue(const Expr& source, Frame& frame);
  static JoinPlan planFor(const Expr& condition, Slot slot);
  void buildIndex(JoinPlan& plan, Slot slot, Frame& frame);
  Value lookUp(const JoinPlan& plan, Frame& frame);

  const Program& program_;
  const Unit& main_;
  Heap heap_;
  Budget budget_;
  // The objects are in the heap, since they have several metamodels. So the evaluation's own state has none.
  Model noModel_;
  ObjectModel noObjects_{noModel_};
  ObjectModelView view_{noObjects_};
  Evaluation evaluation_{view_, budget_, *this};

  Execution result_;
  std::vector<Running> stack_;
  std::map<std::tuple<const SourceFile*, std::uint32_t, FaultKind>, std::size_t> warned_;

  std::map<std::tuple<const RuntimeType*, std::string, bool>, KnownHelper> helpers_;
  std::vector<std::vector<Meaning>> sites_;
  std::unordered_map<const TypeName*, const RuntimeType*> types_;

  Table<RuleId, FlatRule> rules_;
  std::unordered_map<Value, TraceLink, ValueHash> links_;  ///< By source, or by the tuple of several.
  std::vector<Postponed> postponed_;
  std::vector<Value> dropped_;
  bool isMatched_ = false;

  std::size_t trials_ = 0;
  std::unordered_map<const Expr*, JoinPlan> plans_;
  std::unordered_map<const Expr*, std::optional<Value>> constants_;  ///< Empty for a source that is not constant.
};

}  // namespace specimen::atl
