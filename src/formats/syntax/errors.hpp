#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "base/diagnostic.hpp"

namespace specimen {

/// Leaves a construct whose fault is already on record.
struct Abandoned {};

/// Runs `work`, and says whether it came to its end: as a bool or, if it has a result, as an optional.
template <class Work>
auto attempt(const Work& work) {
  using Result = std::invoke_result_t<Work>;
  using Outcome = std::conditional_t<std::is_void_v<Result>, bool, std::optional<Result>>;
  try {
    if constexpr (std::is_void_v<Result>) {
      work();
      return true;
    } else {
      return Outcome(work());
    }
  } catch (const Abandoned&) {
    return Outcome{};
  }
}

/// The result of an attempt that must have succeeded for the work to go on.
template <class T>
T required(std::optional<T>&& result) {
  if (!result) throw Abandoned{};
  return std::move(*result);
}

/// Collects the errors of one reading.
class Errors {
 public:
  /// Throws InputError once there are limits::errorsSought.
  void add(Span span, std::string message, std::string hint = {});
  void add(const Diagnostic& error) { add(error.span, error.message, error.hint); }
  void add(const InputError& errors);
  /// Adds the error and throws Abandoned.
  [[noreturn]] void fail(Span span, std::string message, std::string hint = {});
  /// Fails with "unknown WHAT 'name'WHERE" and the nearest of the candidates.
  [[noreturn]] void failUnknown(std::string_view what, std::string_view name, Span span,
                                std::span<const std::string> candidates, std::string_view where = {});
  /// A place gets one warning, however often it is checked.
  void warn(Span span, std::string message, std::string hint = {});
  void moveWarningsTo(std::vector<Diagnostic>& warnings);

  const std::vector<Diagnostic>& found() const { return found_; }
  /// Those of a file in the order of its lines.
  std::vector<Diagnostic> sorted() const;
  /// Throws InputError with all of them.
  void throwIfAny() const;
  /// Runs a whole reading, and adds the errors that end it early.
  void collect(const std::function<void()>& work);

  /// The parser has passed over this text, which may have declared any name in it.
  void noteSkipped(Span text);
  /// Without an import, any name may be unknown, so there is no use in checking types.
  void throwIfImportSkipped() const {
    if (skippedNames_.contains("import")) throwIfAny();
  }
  const std::set<std::string_view>& skippedNames() const { return skippedNames_; }

 private:
  std::vector<Diagnostic> found_;
  std::vector<Diagnostic> warnings_;
  std::set<std::tuple<const SourceFile*, std::uint32_t, std::uint32_t>> warned_;
  std::set<std::string_view> skippedNames_;
};

}  // namespace specimen
