#include "base/cut_short.hpp"

#include <new>

#include "base/control.hpp"
#include "base/diagnostic.hpp"
#include "base/system/thread.hpp"

namespace specimen {

std::string reasonIfCutShort(const std::function<void()>& work) {
  try {
    work();
    return {};
  } catch (const LimitReached& limit) {
    return limit.what() + (limit.span() ? " (at " + locationOf(limit.span()) + ")" : "");
  } catch (const Stopped& stop) {
    return stop.what();
  } catch (const NoThread& lack) {
    return lack.what();
  } catch (const std::bad_alloc&) {
    return "out of memory";
  }
}

}  // namespace specimen
