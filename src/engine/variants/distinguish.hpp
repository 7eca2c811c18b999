#pragma once

#include <functional>
#include <set>

#include "engine/refutation.hpp"
#include "engine/variants/miter.hpp"

/// The search for tests that tell variants from the original, or for the proof that there are none.
namespace specimen {

struct OpenVariant {
  const Variant* variant = nullptr;
  bool isFound = false;
  Standing standing = Standing::Open;  ///< Of the claim that no test tells it apart.
  std::string obstacle;                ///< While it is open: why.
  bool wasMissed = false;              ///< The solver proposed a test, which did not run as it expected.
  std::int64_t roomRefuted = 0;        ///< There is no test with up to so many new objects of each class.

  bool isOpen() const { return !isFound && standing == Standing::Open; }
};

std::vector<OpenVariant*> pointersTo(std::vector<OpenVariant>& openVariants);

struct MiterPlan {
  enum class Spaces {
    Narrowest,  ///< The first few, which may be the whole.
    Rest,  ///< Those that `Narrowest` left out, after a proof for any size has been tried for all that it did not find.
    Widening,  ///< All, the whole last. If there is no whole, it stops at the guessed maxima and proves nothing.
  };

  Spaces spaces = Spaces::Widening;
  bool keepsOtherConstraints = false;
  /// Makes each witness small, and lets it break few other constraints and serve many variants. It proves nothing.
  bool polishes = false;
  unsigned effort = 1;  ///< Multiplies the solver's budget for each variant.
  /// If there are any, it searches only a few small spaces with objects of these classes, which proves nothing.
  std::set<ClassId> slice;
};

/// Checks the witness, and marks as found each open variant that it does tell apart, be it among the `claimed` or not.
using OnWitness = std::function<void(const Witness&, const std::vector<OpenVariant*>& claimed)>;

/// Throws Stopped.
void distinguish(const Demands& demands, const std::vector<OpenVariant*>& openVariants, const MiterPlan& plan,
                 const OnWitness& onWitness, const SearchOptions& options);

/// The new objects of a smallest object model that has so many, as far as counting tells. Empty if there is none, or
/// if it is too large to search.
std::optional<ClassCounts> objectsAround(const Demands& demands, const Relaxation& relaxation,
                                         const ClassCounts& counts, const Control& control);

/// Why a variant is open if nothing bounds the objects.
std::string noneUpTo(std::int64_t objects);

/// Whether it can be shown that no object model within the bounds has the structure that tests must have.
bool hasNoRoomForTests(const Demands& demands, const SearchOptions& options);

}  // namespace specimen
