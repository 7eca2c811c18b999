#pragma once

#include <string_view>

#include "model/values/value.hpp"

namespace specimen::relational {

/// As in a script, "2" stays an Integer where a Real is expected.
Value numberWrittenAs(std::string_view text, Number number);

/// Reads the numbers of one CSV file, which may have a decimal point or a decimal comma. Members throw InputError.
class NumberReader {
 public:
  explicit NumberReader(char separator) : separator_(separator) {}

  Value read(std::string_view text, const Type& type, Span span);
  /// "1,234" has thousands or decimals. This throws at the first such Real, unless the file has shown by its end
  /// that they are decimals.
  void requireClearMarks() const;

 private:
  struct Mark {
    bool isDecimal = false;  ///< Some number can only be read so.
    Span firstDoubt;
  };

  Number readDecimal(std::string_view text, bool isReal, Span span);

  char separator_;
  Mark point_;
  Mark comma_;
};

}  // namespace specimen::relational
