#include "engine/local/large_models.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "engine/local/local_search.hpp"
#include "engine/strategies/counting.hpp"
#include "engine/verify.hpp"

namespace specimen {

std::optional<ObjectModel> largeModel(const Demands& demands, SearchOptions options, std::uint32_t variant) {
  Census census{.least = newObjectsNeeded(demands, {}), .most = newObjectsAllowed(demands, {})};
  if (!options.strategies.localSearch || sumOf(census.least) < options.strategies.manyObjects) return std::nullopt;
  CountingResult counting = solveByCounting(demands, {}, options.control);
  if (counting.conflict || std::cmp_greater(sumOf(counting.newObjects), limits::generatedObjects)) return std::nullopt;
  census.start = std::move(counting.newObjects);
  options.seed = static_cast<std::uint32_t>(mixHash(options.seed, variant));
  std::optional<ObjectModel> objects = searchLocally(demands, census, {}, options, Persistence::Brief).objects;
  if (!objects) return std::nullopt;
  verify(demands, demands.all(), *objects, options);
  if (options.statistics != nullptr && variant == 0) options.statistics->answeredBy.emplace_back("local search");
  return objects;
}

}  // namespace specimen
