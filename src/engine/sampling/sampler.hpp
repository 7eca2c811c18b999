#pragma once

#include <memory>
#include <optional>

#include "engine/outcome.hpp"
#include "engine/sampling/distribution.hpp"
#include "engine/sampling/interval.hpp"
#include "engine/sampling/random.hpp"
#include "ground/space/requirement.hpp"

namespace specimen {

/// What the samplers of one search share, so that those of several subclasses keep the values of a key apart.
struct SharedKeys {
  Table<ClassId, std::int64_t> expected;  ///< About so many objects of each exact class will ask for values.
  std::map<AttributeId, std::uint64_t> used;
};

/// Makes up plausible, varied values for one stored attribute of the objects of one exact class. They lie within the
/// user's bounds and, as far as it can arrange, meet the attribute's *own* constraints: those that read nothing else.
/// Nothing rests on that, since the search evaluates every constraint. It counts its draws, to spread them evenly and
/// to keep keys apart, so only one thread may use it.
class Sampler {
 public:
  /// About `count` objects will ask for a value. What is passed by reference or pointer must outlive this.
  Sampler(const Demands& demands, ClassId cls, AttributeId attribute, std::int64_t count, const ValueSteering& steering,
          const SearchOptions& options, SharedKeys* shared = nullptr);
  Sampler(Sampler&&) noexcept;
  ~Sampler();

  /// A first value for this object. Those of a key are all different while they can be, also across subclasses. The
  /// strings of one object fit each other, as a name and an e-mail address do. An object, at any depth, is left null or
  /// out. Without `mayBeUndefined` the value is null only where there is no other.
  Value draw(ObjectId object, Random& random) const;
  /// One to take the place of `current`, and unlike it where there is a choice. `reach` grows from 0 as the search
  /// keeps failing, and lets the value stray further from the usual ones.
  Value drawOther(const Value& current, Random& random, int reach) const;
  /// A number of the attribute's type within `wanted` and the user's bounds, if there is one: spread as the usual ones
  /// are where some of those fit, and otherwise near them. It is a round one unless the interval has none.
  /// `wanted` may reach outside `range()`, and so may the result.
  std::optional<Value> drawWithin(const Interval& wanted, Random& random, int reach) const;

  /// Of a number: what its own constraints and the user's bounds allow, or more.
  const Interval& range() const;
  /// Whether the attribute's type and the user's bounds allow the value, and it is not withheld.
  bool admits(const Value& value) const;
  bool mayBeUndefined() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace specimen
