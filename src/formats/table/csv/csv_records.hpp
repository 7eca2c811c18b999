#pragma once

#include <csv.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"

namespace specimen::relational {

/// Without the spaces and tabs around it.
std::string_view withoutPadding(std::string_view text);

/// Whether databases write null so.
bool isNullWord(std::string_view text);

struct CsvField {
  std::string text;  ///< Without its quotes, and without the apostrophe that kept it from being a formula.
  Span span;
  bool isQuoted = false;
};

/// The records of a CSV file, one at a time, as libcsv parses them. The first line tells which of comma, semicolon, tab
/// and bar separates the fields, and whether they are padded with spaces. All members throw InputError.
class CsvRecords {
 public:
  explicit CsvRecords(const SourceFile& file);
  CsvRecords(const CsvRecords&) = delete;
  CsvRecords& operator=(const CsvRecords&) = delete;
  ~CsvRecords();

  char separator() const { return separator_; }
  /// The next that is not blank, or none at the end. It is valid until the next call.
  std::span<const CsvField> next();

 private:
  void readRecord();
  Span spanOf(std::size_t begin, std::size_t end) const;
  static void takeField(void* text, std::size_t size, void* self);
  static void takeRecordEnd(int byte, void* self);

  const SourceFile& file_;
  csv_parser parser_{};
  char separator_ = ',';
  std::size_t fieldBegin_ = 0;
  std::size_t pieceEnd_ = 0;  ///< Where the separator or line end is, up to which the parser has been fed.
  std::size_t next_ = 0;
  std::vector<CsvField> fields_;  ///< Only the first `count_` are of this record; the others keep their memory.
  std::size_t count_ = 0;
  bool isRecordEnd_ = false;
};

}  // namespace specimen::relational
