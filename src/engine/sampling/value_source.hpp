#pragma once

#include <memory>
#include <variant>

#include "engine/sampling/choice.hpp"
#include "engine/sampling/numbers/number_source.hpp"
#include "engine/sampling/text/text_source.hpp"

namespace specimen {

/// Values of any type. Each kind of source meets the conditions that it can read, and this rejects what breaks the
/// rest.
class ValueSource {
 public:
  explicit ValueSource(Subject subject);
  ValueSource(ValueSource&&) noexcept = default;

  /// Null if there is no value.
  Value draw(const Turn& turn, Random& random);
  Value drawOther(const Value& current, Turn turn, Random& random, int reach);
  const std::optional<NumberSource>& numbers() const { return numbers_; }
  std::optional<Value> drawWithin(const Interval& wanted, Random& random, int reach);
  const Subject& subject() const { return subject_; }

 private:
  struct Collections {
    CollectionKind kind = CollectionKind::Set;
    std::int64_t leastSize = 0;
    std::int64_t mostSize = 0;
    std::int64_t usualRoom = 0;  ///< The elements that it commonly has beyond the least.
    std::unique_ptr<ValueSource> element;

    Value draw(const Turn& turn, Random& random, int reach = 0) const;
    Value drawOther(const Value& current, const Turn& turn, Random& random, int reach) const;
  };
  struct Tuples {
    Tuple form;
    std::vector<ValueSource> parts;

    Value draw(const Turn& turn, Random& random);
    Value drawOther(const Value& current, const Turn& turn, Random& random, int reach);
  };
  using Kind = std::variant<Choice, NumberSource, TextSource, Collections, Tuples>;

  void addListed(const std::vector<Value>& listed);
  void addCollections(const Domain::Collections& domain);
  void addTuples(const Domain::Tuples& domain);

  void tryOut();
  Turn trialTurn(std::size_t trial, Random& random) const;
  std::size_t countLegalDraws(Random& random);
  void collectRareValues(Random& random);
  bool keepIfLegal(Value value);

  Kind& anyKind(Random& random);
  Value drawUnchecked(const Turn& turn, Random& random);
  Value drawOtherUnchecked(const Value& current, const Turn& turn, Random& random, int reach);
  bool isWithheld(const Value& value) const;
  bool isAccepted(const Value& value, int reach) const;

  Subject subject_;
  std::vector<Kind> kinds_;  ///< Several only for OclAny and for abstract types.
  /// All that may be legal, while the first kind may keep to where legal ones were found.
  std::optional<NumberSource> numbers_;
  bool needsChecking_ = false;
  bool hasOnlyExamples_ = false;  ///< Drawing hardly ever gives a legal value.
  std::vector<Value> examples_;   ///< They meet the conditions, and serve where drawing fails.
};

}  // namespace specimen
