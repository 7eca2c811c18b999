#include "logic/solver_version.hpp"

#include <fmt/core.h>
#include <z3.h>

namespace specimen {

std::string solverVersion() {
  unsigned major = 0;
  unsigned minor = 0;
  unsigned build = 0;
  unsigned revision = 0;
  Z3_get_version(&major, &minor, &build, &revision);
  return fmt::format("{}.{}.{}", major, minor, build);
}

}  // namespace specimen
