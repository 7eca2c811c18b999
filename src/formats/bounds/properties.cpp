#include "formats/bounds/properties.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/limits.hpp"
#include "formats/syntax/syntax_error.hpp"

namespace specimen {
namespace {

[[noreturn]] void refuseSection(const Syntax& file, const std::string& wanted) {
  std::vector<std::string> names;
  for (const Syntax* section : file.all(SyntaxKind::Section)) names.push_back(section->name().string());
  throw InputError(
      {}, fmt::format("{} has no section [{}]", file.span.file->name, wanted),
      names.empty() ? "it has no sections" : fmt::format("its sections are [{}]", fmt::join(names, "], [")));
}

}  // namespace

Properties::Properties(const SourceFile& file, const std::optional<std::string>& section, Errors& errors,
                       std::vector<Diagnostic>& warnings)
    : errors_(errors), warnings_(warnings) {
  const Syntax syntax = parse(Language::Bounds, wholeOf(file), errors);
  // The keys before the first heading are a section without a name.
  const bool hasPreamble = !syntax.children.empty() && syntax[0].is(SyntaxKind::Entry);
  const std::string wanted = section.value_or(hasPreamble || syntax.children.empty() ? "" : syntax[0].name().string());
  bool isWithin = wanted.empty();
  bool isFound = isWithin;
  for (const Syntax& line : syntax.children) {
    if (line.is(SyntaxKind::Section)) {
      isWithin = line.name().text() == wanted;
      isFound = isFound || isWithin;
    } else if (isWithin) {
      add(line);
    }
  }
  if (!isFound) refuseSection(syntax, wanted);
  if (hasPreamble && syntax.has(SyntaxKind::Section)) {
    warnings_.push_back({Severity::Warning, syntax[0].span,
                         wanted.empty()
                             ? "only the keys before the first heading apply, since they are the first section"
                             : fmt::format("the keys before the first heading do not apply to [{}]", wanted)});
  }
}

void Properties::add(const Syntax& entry) {
  const Syntax& key = entry[0];
  try {
    refuseStrayCharacters(key.span);
  } catch (const InputError& error) {
    return errors_.add(error);
  }
  const auto [place, isNew] = places_.emplace(unescapedKey(key.text()), entries_.size());
  if (isNew) {
    entries_.push_back({entry.span, key.span, entry[1].span});
  } else if (const Entry& first = entries_[place->second]; textOf(first.value) != entry[1].text()) {
    warnings_.push_back(
        {Severity::Warning, key.span,
         fmt::format("'{}' is given twice; the value on line {} counts", key.text(), positionOf(first.key).line)});
  }
}

Properties::Entry* Properties::find(const std::string& key) {
  const auto place = places_.find(key);
  if (place != places_.end()) return &entries_[place->second];
  wantedKeys_.push_back(escapedKey(key));
  return nullptr;
}

Syntax Properties::valueOf(const Entry& entry) {
  return std::move(parse(Language::BoundsValue, entry.value).children.front());
}

void Properties::respell(const std::function<std::string(std::string_view)>& own) {
  places_.clear();
  for (std::size_t place = 0; place < entries_.size(); ++place) {
    if (!places_.emplace(own(unescapedKey(textOf(entries_[place].key))), place).second)
      entries_[place].dismissal = "an earlier key means the same";
  }
}

void Properties::dismiss(const std::string& key, std::string reason) {
  if (const auto place = places_.find(key); place != places_.end())
    entries_[place->second].dismissal = std::move(reason);
}

void Properties::finish() {
  for (const Entry& entry : entries_) {
    if (entry.isUsed) continue;
    const std::string_view key = textOf(entry.key);
    if (entry.fault) {
      errors_.add(*entry.fault);
    } else if (!entry.dismissal.empty()) {
      // Tools write every key, with -1 for those that restrict nothing.
      if (textOf(entry.value) == "-1") continue;
      warnings_.push_back({Severity::Warning, entry.key, fmt::format("'{}' has no effect: {}", key, entry.dismissal)});
    } else {
      const bool isShown = warnings_.size() < limits::shownDiagnostics;
      warnings_.push_back({Severity::Warning, entry.key,
                           fmt::format("'{}' names nothing in the model, and has no effect", key),
                           isShown ? suggestName(key, wantedKeys_) : ""});
    }
  }
}

}  // namespace specimen
