#include "search/seeding.hpp"
#include "search/sparse.hpp"
namespace specimen {
Space seededSpace(const Demands& demands, const Relaxation& relaxation, const ClassCounts& least, std::size_t width,
                  const Control&) {
  return sparseSpace(demands, relaxation, least, {width});
}
}  // namespace specimen
