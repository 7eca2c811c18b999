#include "base/source.hpp"

#include <fmt/core.h>
#include <unicode/unistr.h>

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

/// Ill-formed bytes, such as Latin-1 in a comment, become U+FFFD.
std::string decode(std::string_view bytes) {
  std::string text;
  icu::UnicodeString::fromUTF8({bytes.data(), static_cast<std::int32_t>(bytes.size())}).toUTF8String(text);
  return text;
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
  file.lineStarts = {0};
  for (std::uint32_t offset = 0; offset < file.text.size(); ++offset) {
    if (file.text[offset] == '\n') file.lineStarts.push_back(offset + 1);
  }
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

std::string_view textOf(Span span) {
  return span ? std::string_view(span.file->text).substr(span.begin, span.end - span.begin) : std::string_view();
}

std::string_view lineOf(Span span) {
  if (!span) return {};
  const std::string_view rest = std::string_view(span.file->text).substr(span.file->lineStarts[lineIndexOf(span)]);
  return rest.substr(0, rest.find('\n'));
}

std::string locationOf(Span span) {
  if (!span) return {};
  const Position position = positionOf(span);
  return fmt::format("{}:{}:{}", span.file->name, position.line, position.column);
}

Sources::Sources() : read_([](const std::filesystem::path& path, Span origin) { return readFile(path, origin); }) {}

const SourceFile& Sources::load(const std::filesystem::path& path, Span origin) {
  const std::string bytes = read_(path, origin);
  loaded_.push_back(path);
  return add(path.string(), bytes);
}

const SourceFile& Sources::add(std::string name, std::string_view bytes) {
  const std::optional<std::string> converted = xmlAsUtf8(name, bytes);
  if (converted) bytes = *converted;
  refuseUtf16(name, bytes);
  constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
  if (bytes.starts_with(byteOrderMark)) bytes.remove_prefix(byteOrderMark.size());
  std::string text = decode(bytes);
  const bool hasUndecodedBytes = text != bytes;
  normaliseLineEnds(text);
  return files_.emplace_back(
      withLines({.name = std::move(name), .text = std::move(text), .hasUndecodedBytes = hasUndecodedBytes}));
}

const SourceFile& Sources::embed(const SourceFile& host, std::string text, std::vector<std::uint32_t> hostOffsets) {
  return files_.emplace_back(
      withLines({host.name, std::move(text), {}, &host, std::move(hostOffsets), host.hasUndecodedBytes}));
}

}  // namespace specimen
