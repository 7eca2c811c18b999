#include "formats/table/csv/csv_records.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <new>

#include "base/diagnostic.hpp"
#include "formats/table/cell_text.hpp"

namespace specimen::relational {
namespace {

constexpr std::string_view lineEnds = "\r\n";

void requireUtf8(const SourceFile& file) {
  if (!file.hasUndecodedBytes) return;
  const auto place = static_cast<std::uint32_t>(file.text.find("\xEF\xBF\xBD"));
  throw InputError({&file, place, place + 3}, "this character is not encoded as UTF-8",
                   "save the file as UTF-8, which Excel calls \"CSV UTF-8\"");
}

}  // namespace

std::string_view withoutPadding(std::string_view text) {
  const auto isPadding = [](char byte) { return byte == ' ' || byte == '\t'; };
  while (!text.empty() && isPadding(text.front())) text.remove_prefix(1);
  while (!text.empty() && isPadding(text.back())) text.remove_suffix(1);
  return text;
}

bool isNullWord(std::string_view text) {
  return text == "NULL" || text == "null" || text == "\\N";
}

CsvRecords::CsvRecords(const SourceFile& file) : file_(file) {
  requireUtf8(file);
  const std::string_view text = file.text;
  // Excel's way to name the separator.
  constexpr std::string_view mark = "sep=";
  const bool isNamed = text.starts_with(mark) && text.find_first_of(lineEnds) == mark.size() + 1;
  if (isNamed) next_ = mark.size() + 1;
  std::string_view header = text.substr(std::min(text.find_first_not_of(" \t\r\n", next_), text.size()));
  header = header.substr(0, header.find_first_of(lineEnds));
  const auto uses = [&](char each) { return std::ranges::count(header, each); };
  separator_ = isNamed ? text[mark.size()] : std::ranges::max({',', ';', '\t', '|'}, {}, uses);

  csv_init(&parser_, CSV_STRICT | CSV_STRICT_FINI);
  csv_set_delim(&parser_, static_cast<unsigned char>(separator_));
  // The buffer grows by this much at a time.
  constexpr std::size_t blockBytes = std::size_t{1} << 16U;
  csv_set_blk_size(&parser_, blockBytes);
  // libcsv trims fields, but in RFC 4180 their spaces count.
  if (header.find(std::string{separator_, ' '}) == std::string_view::npos)
    csv_set_space_func(&parser_, [](unsigned char) { return 0; });
}

CsvRecords::~CsvRecords() {
  csv_free(&parser_);
}

std::span<const CsvField> CsvRecords::next() {
  while (next_ < file_.text.size()) {
    readRecord();
    const std::span<const CsvField> record(fields_.data(), count_);
    if (std::ranges::any_of(record, [](const CsvField& field) { return !withoutPadding(field.text).empty(); }))
      return record;
  }
  return {};
}

/// libcsv tells no places, so it is fed only up to the next byte that may end a field.
void CsvRecords::readRecord() {
  const std::string_view text = file_.text;
  count_ = 0;
  isRecordEnd_ = false;
  fieldBegin_ = next_;
  while (!isRecordEnd_ && next_ < text.size()) {
    const auto mayEndField = [&](char byte) { return byte == separator_ || byte == '\n' || byte == '\r'; };
    pieceEnd_ = std::find_if(text.begin() + next_, text.end(), mayEndField) - text.begin();
    const std::size_t size = std::min(pieceEnd_ + 1, text.size()) - next_;
    const std::size_t taken = csv_parse(&parser_, text.data() + next_, size, takeField, takeRecordEnd, this);
    next_ += taken;
    if (taken == size) continue;
    if (csv_error(&parser_) != CSV_EPARSE) throw std::bad_alloc();
    throw InputError(spanOf(next_, next_ + 1), "a quote may only enclose a whole field",
                     "put the field in quotes, and write each quote within it twice");
  }
  if (isRecordEnd_) return;
  pieceEnd_ = text.size();
  if (csv_fini(&parser_, takeField, takeRecordEnd, this) != 0) {
    const std::size_t quote = text.find('"', fieldBegin_);
    throw InputError(spanOf(quote, quote + 1), "this quote is never closed");
  }
}

Span CsvRecords::spanOf(std::size_t begin, std::size_t end) const {
  return {&file_, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
}

void CsvRecords::takeField(void* text, std::size_t size, void* self) {
  CsvRecords& records = *static_cast<CsvRecords*>(self);
  if (records.count_ == records.fields_.size()) records.fields_.emplace_back();
  CsvField& field = records.fields_[records.count_++];
  std::string_view content(static_cast<const char*>(text), size);
  if (content.starts_with('\'') && looksLikeFormula(content)) content.remove_prefix(1);
  field.text = content;
  // Blank lines and padding may come before it.
  const std::string& all = records.file_.text;
  std::size_t begin = records.fieldBegin_;
  while (begin < records.pieceEnd_ && static_cast<unsigned char>(all[begin]) <= ' ') ++begin;
  field.span = records.spanOf(begin, records.pieceEnd_);
  field.isQuoted = begin < records.pieceEnd_ && all[begin] == '"';
  records.fieldBegin_ = records.pieceEnd_ + 1;
}

void CsvRecords::takeRecordEnd(int /*byte*/, void* self) {
  static_cast<CsvRecords*>(self)->isRecordEnd_ = true;
}

}  // namespace specimen::relational
