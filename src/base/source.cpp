#include "base/source.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

#include "base/diagnostic.hpp"
#include "base/system/files.hpp"
#include "base/utf8.hpp"
#include "base/xml_encoding.hpp"

namespace specimen {
namespace {

void refuseUtf16(std::string_view name, std::string_view bytes) {
  const bool marked = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  if (!marked && bytes.find('\0') == std::string_view::npos) return;
  const char* cause = marked ? "is encoded as UTF-16" : "holds NUL bytes, so it is UTF-16 or not text at all";
  throw InputError({}, fmt::format("'{}' {}", name, cause), "save it as UTF-8");
}

void normaliseLineEnds(std::string& text) {
  std::size_t kept = 0;
  for (std::size_t next = 0; next < text.size(); ++next) {
    if (text[next] == '\r' && text[next + 1] == '\n') continue;
    text[kept++] = text[next] == '\r' ? '\n' : text[next];
  }
  text.resize(kept);
}

SourceFile withLines(SourceFile file) {
  const std::string_view text = file.text;
  const bool hasReturns = text.find('\r') != std::string_view::npos;
  std::size_t start = 0;
  do {
    file.lineStarts.push_back(static_cast<std::uint32_t>(start));
    start = (hasReturns ? text.find_first_of("\r\n", start) : text.find('\n', start)) + 1;
    if (hasReturns && start != 0 && text.substr(start - 1).starts_with("\r\n")) ++start;
  } while (start != 0);
  return file;
}

std::size_t lineIndexOf(Span span) {
  const auto& starts = span.file->lineStarts;
  return std::ranges::upper_bound(starts, span.begin) - starts.begin() - 1;
}

}  // namespace

Span subspan(Span whole, std::size_t offset, std::size_t length) {
  const auto begin = static_cast<std::uint32_t>(whole.begin + offset);
  return {whole.file, begin, static_cast<std::uint32_t>(begin + length)};
}

Span inHost(Span span) {
  if (!span || span.file->host == nullptr) return span;
  return {span.file->host, span.file->hostOffsets[span.begin], span.file->hostOffsets[span.end]};
}

Position positionOf(Span span) {
  if (!span) return {};
  span = inHost(span);
  const std::size_t line = lineIndexOf(span);
  const std::string_view before = textOf({span.file, span.file->lineStarts[line], span.begin});
  return {static_cast<std::uint32_t>(line + 1), static_cast<std::uint32_t>(countCodePoints(before) + 1)};
}

std::string_view lineOf(Span span) {
  if (!span) return {};
  const std::string_view rest = std::string_view(span.file->text).substr(span.file->lineStarts[lineIndexOf(span)]);
  return rest.substr(0, rest.find_first_of("\r\n"));
}

std::string locationOf(Span span) {
  if (!span) return {};
  const Position position = positionOf(span);
  return fmt::format("{}:{}:{}", span.file->name, position.line, position.column);
}

bool isCsvName(std::string_view name) {
  return boost::iends_with(name, std::string_view(".csv"), std::locale::classic());
}

void requireReadable(std::string_view what, std::size_t bytes) {
  if (bytes <= limits::dataFileBytes) return;
  throw InputError(
      {}, fmt::format("{} would be larger than the limit of {} MiB for a file", what, limits::dataFileBytes >> 20U),
      "ask for fewer objects, or for another format");
}

Sources::Sources()
    : read_([](const std::filesystem::path& path, Span origin, std::size_t limit) {
        return readInput(path, origin, limit, {});
      }) {}

const SourceFile& Sources::load(const std::filesystem::path& path, Span origin) {
  return loadWithin(limits::fileBytes, path, origin);
}

const SourceFile& Sources::loadData(const std::filesystem::path& path, Span origin) {
  return loadWithin(limits::dataFileBytes, path, origin);
}

const SourceFile& Sources::loadWithin(std::size_t limit, const std::filesystem::path& path, Span origin) {
  Bytes bytes = read_(path, origin, limit);
  requireWithin(limit, path, bytes->size(), origin);
  loaded_.push_back(path);
  return addBytes(path.string(), std::move(bytes));
}

const SourceFile& Sources::add(std::string name, std::string_view bytes) {
  return addBytes(std::move(name), std::make_shared<const std::string>(bytes));
}

const SourceFile& Sources::addBytes(std::string name, Bytes bytes) {
  if (std::optional<std::string> converted = xmlAsUtf8(name, *bytes))
    bytes = std::make_shared<const std::string>(std::move(*converted));
  const bool isCsv = isCsvName(name);
  refuseUtf16(name, std::string_view(*bytes).substr(0, isCsv ? bytes->find('\n') : std::string::npos));
  constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
  const std::string_view content = std::string_view(*bytes).substr(bytes->starts_with(byteOrderMark) ? 3 : 0);
  const bool hasUndecodedBytes = !isUtf8(content);
  if (hasUndecodedBytes || content.size() < bytes->size() || (!isCsv && content.find('\r') != std::string_view::npos)) {
    // Ill-formed bytes, such as Latin-1 in a comment, become U+FFFD.
    std::string text = hasUndecodedBytes ? wellFormed(content) : std::string(content);
    if (!isCsv) normaliseLineEnds(text);
    bytes = std::make_shared<const std::string>(std::move(text));
  }
  requireWithin(limits::dataFileBytes, name, bytes->size(), {});
  return files_.emplace_back(
      withLines({.name = std::move(name), .storage = std::move(bytes), .hasUndecodedBytes = hasUndecodedBytes}));
}

const SourceFile& Sources::embed(const SourceFile& host, std::string text, std::vector<std::uint32_t> hostOffsets) {
  Bytes storage = std::make_shared<const std::string>(std::move(text));
  return files_.emplace_back(withLines({.name = host.name,
                                        .storage = std::move(storage),
                                        .host = &host,
                                        .hostOffsets = std::move(hostOffsets),
                                        .hasUndecodedBytes = host.hasUndecodedBytes}));
}

}  // namespace specimen
