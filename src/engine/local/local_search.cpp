#include "engine/local/local_search.hpp"

namespace specimen {

LocalResult searchLocally(const Demands& /*demands*/, const Census& /*census*/, const Steering& /*steering*/,
                          const SearchOptions& /*options*/) {
  return {};
}

}  // namespace specimen
