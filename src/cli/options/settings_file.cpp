#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>

#include "base/diagnostic.hpp"
#include "base/system/stack.hpp"
#include "base/utf8.hpp"
#include "cli/options/settings.hpp"

namespace specimen {
namespace {

/// toml++ recurses once for each part of a dotted key, without a limit of its own.
constexpr std::size_t settingsBytes = std::size_t{256} << 10U;

/// toml++ counts lines and code points from 1.
std::uint32_t offsetIn(const SourceFile& file, toml::source_position position) {
  if (!position) return 0;
  if (position.line > file.lineStarts.size()) return static_cast<std::uint32_t>(file.text.size());
  const std::uint32_t start = file.lineStarts[position.line - 1];
  return start + static_cast<std::uint32_t>(firstCodePoints(lineOf({&file, start, start}), position.column - 1).size());
}

Span placeIn(const SourceFile& file, const toml::source_region& region) {
  const std::uint32_t begin = offsetIn(file, region.begin);
  return {&file, begin, std::max(begin, offsetIn(file, region.end))};
}

std::string argumentFor(const SourceFile& file, const toml::node& value) {
  if (const auto* text = value.as_string()) {
    if (text->get().find('\0') == std::string::npos) return text->get();
    throw InputError(placeIn(file, value.source()), "an option cannot hold the character U+0000");
  }
  if (const auto* integer = value.as_integer()) return fmt::format("{}", integer->get());
  if (const auto* real = value.as_floating_point()) return fmt::format("{}", real->get());
  if (const auto* flag = value.as_boolean()) return fmt::format("{}", flag->get());
  throw InputError(placeIn(file, value.source()),
                   "an option takes a string, a number, true or false, or an array of those");
}

FileSetting settingOf(const SourceFile& file, std::string_view section, const toml::key& key, const toml::node& value) {
  FileSetting setting{std::string(section), std::string(key.str()), {}, placeIn(file, key.source())};
  if (const toml::array* list = value.as_array()) {
    for (const toml::node& element : *list) setting.values.push_back(argumentFor(file, element));
  } else {
    setting.values.push_back(argumentFor(file, value));
  }
  return setting;
}

toml::table tableIn(const SourceFile& file) try {
  return toml::parse(file.text);
} catch (const toml::parse_error& error) {
  throw InputError(placeIn(file, error.source()), "this is not TOML: " + printable(error.description()));
}

}  // namespace

std::vector<FileSetting> settingsIn(const SourceFile& file) {
  if (file.text.size() > settingsBytes)
    throw InputError({}, fmt::format("'{}' is larger than the limit of {} KiB", file.name, settingsBytes >> 10U));
  std::vector<FileSetting> settings;
  runOnDeepStack([&] {
    const toml::table top = tableIn(file);
    for (const auto& [name, node] : top) {
      if (const toml::table* section = node.as_table()) {
        for (const auto& [key, value] : *section) settings.push_back(settingOf(file, name.str(), key, value));
      } else {
        settings.push_back(settingOf(file, "", name, node));
      }
    }
  });
  std::ranges::sort(settings, {}, [](const FileSetting& setting) { return setting.place.begin; });
  return settings;
}

}  // namespace specimen
