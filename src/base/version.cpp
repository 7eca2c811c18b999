#include "specimen/version.hpp"

namespace specimen {

std::string_view version() {
  return SPECIMEN_VERSION;
}

}  // namespace specimen
