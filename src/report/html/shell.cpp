#include <fmt/core.h>
#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <cctype>

#include "base/diagnostic.hpp"
#include "formats/suite/owned_files.hpp"
#include "report/diagram/graphviz.hpp"
#include "report/html/html_report.hpp"
#include "report/html/page.hpp"

namespace specimen {
namespace {

std::string compactJson(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string asElementText(std::string_view text) {
  // The way through JSON mends the bytes of a path that are not UTF-8.
  const auto mended = Json::parse(compactJson(text)).get<std::string>();
  return boost::replace_all_copy(boost::replace_all_copy(mended, "&", "&amp;"), "<", "&lt;");
}

/// Without a '<', nothing in it can end the script element or open a comment there.
std::string asScriptData(const Json& data) {
  return boost::replace_all_copy(compactJson(data), "<", "\\u003c");
}

}  // namespace

std::string filledShell(std::string_view title, std::string_view fallback, const Json& data) {
  std::string page;
  std::string_view rest = pageShell();
  // Only the shell is searched, so a user's text that looks like a slot stays as it is.
  const auto fill = [&](std::string_view slot, const std::string& content) {
    const std::size_t place = rest.find(slot);
    if (place == std::string_view::npos) throw InternalError(fmt::format("the page has no slot {}", slot));
    page.append(rest.substr(0, place)).append(content);
    rest.remove_prefix(place + slot.size());
  };
  fill("{{title}}", asElementText(title));
  fill("{{fallback}}", asElementText(fallback));
  fill("{{data}}", asScriptData(data));
  return page.append(rest);
}

void checkHtmlFile(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::tolower(letter); });
  // This also keeps the page apart from all other files of the run.
  if (extension != ".html" && extension != ".htm")
    throw InputError({}, fmt::format("cannot write a report to '{}'", path.string()), "the name must end in .html");
  checkReportFile(path, pageMark);
  drawing::requireGraphviz();
}

}  // namespace specimen
