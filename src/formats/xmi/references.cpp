#include "formats/xmi/references.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "base/diagnostic.hpp"

namespace specimen {
namespace {

namespace fs = std::filesystem;

std::string percentDecoded(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const bool isEscape = text[at] == '%' && at + 2 < text.size() &&
                          std::from_chars(&text[at + 1], &text[at + 1] + 2, byte, 16).ptr == &text[at + 1] + 2;
    decoded += isEscape ? static_cast<char>(byte) : text[at];
    if (isEscape) at += 2;
  }
  return decoded;
}

std::optional<std::size_t> indexIn(std::string_view digits) {
  std::size_t index = 0;
  const auto parsed = std::from_chars(digits.begin(), digits.end(), index);
  return parsed.ec == std::errc() && parsed.ptr == digits.end() ? std::optional(index) : std::nullopt;
}

std::vector<std::string_view> piecesOf(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  pieces.reserve(static_cast<std::size_t>(std::ranges::count(text, separator)) + 1);
  for (std::size_t begin = 0; begin <= text.size(); begin += pieces.back().size() + 1) {
    pieces.push_back(text.substr(begin, text.find(separator, begin) - begin));
  }
  return pieces;
}

std::optional<PathStep> stepOf(std::string_view text) {
  PathStep step;
  const std::size_t bracket = text.find('[');
  if (text.starts_with('@') && text.ends_with(']') && bracket != std::string_view::npos) {
    for (const std::string_view key : piecesOf(text.substr(bracket + 1, text.size() - bracket - 2), ',')) {
      if (constexpr std::string_view isNull = "=null"; key.ends_with(isNull)) {
        step.keys.emplace_back(key.substr(0, key.size() - isNull.size()), std::nullopt);
        continue;
      }
      const std::size_t equals = key.find("='");
      if (equals == std::string_view::npos || key.size() < equals + 3) return std::nullopt;
      step.keys.emplace_back(key.substr(0, equals), percentDecoded(key.substr(equals + 2, key.size() - equals - 3)));
    }
    text = text.substr(0, bracket);
  } else if (const std::size_t dot = text.rfind('.'); dot != std::string_view::npos && indexIn(text.substr(dot + 1))) {
    step.index = *indexIn(text.substr(dot + 1));
    text = text.substr(0, dot);
  }
  if (text.starts_with('@')) {
    step.feature = text.substr(1);
  } else {
    step.name = percentDecoded(text);
  }
  return step;
}

bool isPlainFile(const fs::path& path) {
  std::error_code unreachable;
  return fs::is_regular_file(path, unreachable);
}

std::string pathIn(std::string_view uri) {
  std::string path = percentDecoded(uri);
  std::ranges::replace(path, '\\', '/');
  return path;
}

/// The names in a path, the last first.
std::vector<std::string> namesBackwards(const fs::path& path) {
  std::vector<std::string> names;
  for (const fs::path& name : path.lexically_normal().relative_path()) {
    if (name != "..") names.insert(names.begin(), name.string());
  }
  return names;
}

}  // namespace

XmiReference referenceAt(Span written) {
  std::string text = attributeText(written);
  const std::size_t hash = text.find('#');
  if (hash == std::string::npos) return {"", std::move(text), written};
  return {text.substr(0, hash), text.substr(hash + 1), written};
}

std::vector<XmiReference> referencesIn(const XmlAttribute& attribute) {
  constexpr std::string_view blanks = " \t\n";
  const Span value = attribute.value;
  const std::string_view raw = textOf(value);
  std::vector<XmiReference> references;
  for (std::size_t begin = raw.find_first_not_of(blanks); begin != std::string_view::npos;) {
    const std::size_t end = std::min(raw.find_first_of(blanks, begin), raw.size());
    const std::string_view word = raw.substr(begin, end - begin);
    XmiReference reference = referenceAt(
        {value.file, static_cast<std::uint32_t>(value.begin + begin), static_cast<std::uint32_t>(value.begin + end)});
    // Before a reference to another file may stand the type of what it refers to.
    if (word.find('#') != std::string_view::npos && !references.empty()) {
      const std::string_view before = textOf(references.back().span);
      if (before.find(':') != std::string_view::npos && before.find_first_of("#/") == std::string_view::npos)
        references.pop_back();
    }
    references.push_back(std::move(reference));
    begin = raw.find_first_not_of(blanks, end);
  }
  return references;
}

std::optional<XmiReference> referenceOf(const XmlElement& element) {
  const XmlAttribute* written = element.attribute("href");
  if (written == nullptr) written = element.xmiAttribute("idref");
  return written != nullptr ? std::optional(referenceAt(written->value)) : std::nullopt;
}

std::optional<std::vector<PathStep>> stepsOf(std::string_view fragment) {
  if (!fragment.starts_with('/')) return std::nullopt;
  const std::vector<std::string_view> pieces = piecesOf(fragment.substr(1), '/');
  const std::optional<std::size_t> root = pieces.front().empty() ? 0 : indexIn(pieces.front());
  if (!root) return std::nullopt;
  std::vector<PathStep> steps;
  steps.reserve(pieces.size());
  steps.push_back({.index = *root});
  for (std::size_t i = 1; i < pieces.size(); ++i) {
    std::optional<PathStep> step = stepOf(pieces[i]);
    if (!step) return std::nullopt;
    steps.push_back(std::move(*step));
  }
  return steps;
}

std::optional<fs::path> localFile(std::string_view uri, const SourceFile& from) {
  constexpr std::string_view workspace = "platform:/resource/";
  const fs::path folder = fs::path(from.name).parent_path();
  std::vector<fs::path> candidates;
  if (uri.starts_with(workspace)) {
    // The workspace is some folder above the file.
    const fs::path within = pathIn(uri.substr(workspace.size()));
    std::error_code unreachable;
    for (fs::path above = fs::absolute(from.name, unreachable).lexically_normal(); above.has_relative_path();) {
      above = above.parent_path();
      candidates.push_back(fs::proximate(above / within, unreachable));
    }
  } else if (uri.starts_with("file:/")) {
    candidates.emplace_back(pathIn(uri.substr(uri.find('/'))));
  } else if (uri.find(':') == std::string_view::npos) {
    candidates.push_back(folder / pathIn(uri));
  }
  const auto found = std::ranges::find_if(candidates, isPlainFile);
  return found != candidates.end() ? std::optional(found->lexically_normal()) : std::nullopt;
}

const SourceFile* namedFile(std::string_view uri, Span from, std::span<const SourceFile* const> named,
                            bool mayBeMoved) {
  const std::vector<std::string> sought = namesBackwards(pathIn(uri));
  // "platform:", "resource" or "plugin", and a project, which need not have the name of its folder.
  constexpr std::size_t beforeProjectPath = 3;
  const std::size_t whole =
      sought.size() - (uri.starts_with("platform:/") && sought.size() > beforeProjectPath ? beforeProjectPath : 0);
  std::multimap<std::size_t, const SourceFile*, std::greater<>> alike;
  for (const SourceFile* file : named) {
    std::error_code unreachable;
    const std::vector<std::string> own = namesBackwards(fs::absolute(file->name, unreachable));
    const auto common = static_cast<std::size_t>(std::ranges::mismatch(sought, own).in1 - sought.begin());
    const bool needsAll = !mayBeMoved || (file == from.file && uri.find(':') == std::string_view::npos);
    if (common > 0 && (common >= whole || !needsAll)) alike.emplace(common, file);
  }
  if (alike.empty()) return nullptr;
  const auto best = alike.begin();
  if (alike.count(best->first) == 1) return best->second;
  throw InputError(from,
                   fmt::format("'{}' may be '{}' or '{}'", uri, best->second->name, std::next(best)->second->name),
                   "name only the one that is meant, or put it in a folder of the name that the reference has");
}

bool isSameFile(const fs::path& path, const SourceFile& file) {
  std::error_code unreachable;
  // A text in memory is on no disk.
  return path == file.name || fs::equivalent(path, file.name, unreachable);
}

std::optional<fs::path> movedFile(std::string_view uri, const SourceFile& from) {
  const std::optional<fs::path> path = localFile(uri, from);
  return path || !uri.starts_with("platform:/resource/") ? path : localFile(uri.substr(uri.rfind('/') + 1), from);
}

}  // namespace specimen
