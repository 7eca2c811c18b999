#include "logic/z3_session.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <limits>
#include <mutex>
#include <new>

#include "base/diagnostic.hpp"
#include "base/system/waiting.hpp"

namespace specimen {
namespace {

/// Z3 crashes if memory runs out while it sets a context up, so it is better to run out just before.
const Control& afterCheckingForRoom(const Control* control) {
  constexpr std::size_t contextAndWatchdog = std::size_t{48} << 20U;
  void* room = mmap(nullptr, contextAndWatchdog, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (room == MAP_FAILED) throw std::bad_alloc();
  munmap(room, contextAndWatchdog);
  return *control;
}

void throwIfAboutMemory(std::string_view message) {
  if (message.find("memory") != std::string_view::npos) throw std::bad_alloc();
}

Effort effortSoFar(const z3::solver& solver) {
  const z3::stats statistics = solver.statistics();
  for (unsigned i = 0; i < statistics.size(); ++i) {
    if (statistics.key(i) != "rlimit count") continue;
    return statistics.is_uint(i) ? statistics.uint_value(i) : static_cast<Effort>(statistics.double_value(i));
  }
  return 0;
}

}  // namespace

Z3Session::Z3Session(const Control& control)
    : control_(afterCheckingForRoom(&control)), watchdog_(pollInterval, [this] {
        // An interrupt between two checks is lost, so keep sending.
        if (control_.shouldStop()) context_.interrupt();
      }) {
  // Compacting a model takes ten times as long as making it, and no solver has a parameter of its own for that.
  static std::once_flag once;
  std::call_once(once, [] { z3::set_param("model.compact", false); });
}

z3::params Z3Session::parameters() {
  z3::params result(context_);
  // Z3 would otherwise take over the program's handler for Ctrl-C while it runs.
  result.set("ctrl_c", false);
  return result;
}

z3::solver Z3Session::theorySolver(std::uint32_t seed, bool isLinear) {
  z3::solver solver(context_, z3::solver::simple());
  z3::params settings = parameters();
  settings.set("random_seed", seed);
  settings.set("auto_config", false);
  // The older simplex takes half the time on sums over links, and the newer one knows more of products.
  if (isLinear) settings.set("arith.solver", 2U);
  solver.set(settings);
  return solver;
}

Verdict Z3Session::check(z3::solver& solver, const z3::expr_vector& assumptions, Effort& budget) {
  control_.throwIfStopped();
  if (budget == 0) return Verdict::OutOfBudget;
  const bool limited = budget != anyEffort;
  // To Z3, a limit of 0 is none.
  context_.set("rlimit", limited ? static_cast<int>(std::min<Effort>(budget, std::numeric_limits<int>::max())) : 0);
  const Effort before = limited ? effortSoFar(solver) : 0;
  const z3::check_result result = solver.check(assumptions);
  if (limited) budget -= std::min(budget, effortSoFar(solver) - before);
  if (result != z3::unknown) return result == z3::sat ? Verdict::Satisfiable : Verdict::Unsatisfiable;
  control_.throwIfStopped();
  // After that, the solver's state cannot be trusted.
  throwIfAboutMemory(solver.reason_unknown());
  if (!limited) throw LimitReached("the solver gave up: " + solver.reason_unknown());
  budget = 0;
  return Verdict::OutOfBudget;
}

void Z3Session::rethrow(const z3::exception& failure) const {
  control_.throwIfStopped();
  throwIfAboutMemory(failure.msg());
  throw InternalError(std::string("Z3: ") + failure.msg());
}

}  // namespace specimen
