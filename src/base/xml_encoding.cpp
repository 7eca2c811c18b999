#include "base/xml_encoding.hpp"

#include <fmt/core.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include "base/diagnostic.hpp"
#include "base/limits.hpp"

namespace specimen {
namespace {

std::string declaredEncoding(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("\xFF\xFE<\0"sv) || bytes.starts_with("\xFE\xFF\0<"sv)) return "UTF-16";
  if (bytes.starts_with("<\0?\0"sv)) return "UTF-16LE";
  if (bytes.starts_with("\0<\0?"sv)) return "UTF-16BE";
  if (!bytes.starts_with("<?xml")) return "";
  const std::string_view declaration = bytes.substr(0, bytes.find('>'));
  const std::size_t open = declaration.find_first_of("\"'", declaration.find("encoding"));
  if (open == std::string_view::npos) return "";
  std::string name(declaration.substr(open + 1, declaration.find(declaration[open], open + 1) - open - 1));
  // The declaration could be read, so it is no UTF-16; and an editor that adds to an ASCII file writes UTF-8.
  for (const char* same : {"UTF-8", "UTF-16", "ASCII", "US-ASCII"}) {
    if (ucnv_compareNames(name.c_str(), same) == 0) return "";
  }
  return name;
}

}  // namespace

std::optional<std::string> xmlAsUtf8(std::string_view name, std::string_view bytes) {
  const std::string encoding = declaredEncoding(bytes);
  if (encoding.empty()) return std::nullopt;
  // ICU counts in 31 bits, and a byte may become three.
  if (constexpr std::size_t limit = 8 * limits::fileBytes; bytes.size() > limit) {
    throw InputError({}, fmt::format("'{}' is larger than the limit of {} MiB for its encoding", name, limit >> 20U),
                     "save it as UTF-8");
  }
  UErrorCode status = U_ZERO_ERROR;
  const bool isPlainName = encoding.find_first_of("/\\,") == std::string::npos;
  const icu::LocalUConverterPointer converter(isPlainName ? ucnv_open(encoding.c_str(), &status) : nullptr);
  if (converter.isNull()) {
    throw InputError({}, fmt::format("'{}' declares the unknown encoding '{}'", name, encoding), "save it as UTF-8");
  }
  std::string text;
  icu::UnicodeString(bytes.data(), static_cast<std::int32_t>(bytes.size()), converter.getAlias(), status)
      .toUTF8String(text);
  return text;
}

}  // namespace specimen
