#include "formats/syntax/errors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/limits.hpp"
#include "formats/syntax/syntax.hpp"

namespace specimen {

void Errors::add(Span span, std::string message, std::string hint) {
  found_.push_back({Severity::Error, span, std::move(message), std::move(hint)});
  if (found_.size() >= limits::errorsSought) throwIfAny();
}

void Errors::add(const InputError& errors) {
  for (const Diagnostic& error : errors.diagnostics()) add(error);
}

void Errors::fail(Span span, std::string message, std::string hint) {
  add(span, std::move(message), std::move(hint));
  throw Abandoned{};
}

void Errors::failUnknown(std::string_view what, std::string_view name, Span span,
                         std::span<const std::string> candidates, std::string_view where) {
  const bool isShown = found_.size() < limits::shownDiagnostics;
  fail(span, fmt::format("unknown {} '{}'{}", what, name, where), isShown ? suggestName(name, candidates) : "");
}

void Errors::warn(Span span, std::string message, std::string hint) {
  if (warned_.emplace(span.file, span.begin, span.end).second)
    warnings_.push_back({Severity::Warning, span, std::move(message), std::move(hint)});
}

void Errors::moveWarningsTo(std::vector<Diagnostic>& warnings) {
  std::ranges::move(std::exchange(warnings_, {}), std::back_inserter(warnings));
}

std::vector<Diagnostic> Errors::sorted() const {
  std::map<const SourceFile*, std::size_t> fileOrder;
  for (const Diagnostic& error : found_) fileOrder.emplace(error.span.file, fileOrder.size());
  std::vector<Diagnostic> sorted = found_;
  std::ranges::stable_sort(
      sorted, {}, [&](const Diagnostic& error) { return std::pair(fileOrder.at(error.span.file), error.span.begin); });
  return sorted;
}

void Errors::throwIfAny() const {
  if (!found_.empty()) throw InputError(sorted());
}

void Errors::collect(const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError& thrown) {
    std::set<std::tuple<const SourceFile*, std::uint32_t, std::string>> known;
    for (const Diagnostic& error : found_) known.emplace(error.span.file, error.span.begin, error.message);
    for (const Diagnostic& error : thrown.diagnostics()) {
      if (!known.contains({error.span.file, error.span.begin, error.message})) found_.push_back(error);
    }
  }
}

void Errors::noteSkipped(Span text) {
  skippedNames_.merge(declarableNames(text));
}

}  // namespace specimen
