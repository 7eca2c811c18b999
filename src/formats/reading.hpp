#pragma once

#include <utility>
#include <vector>

#include "base/diagnostic.hpp"

namespace specimen {

/// What a reader made of a text that may have errors. Only a value without errors can be taken out.
template <class T>
class Reading {
 public:
  Reading(T value, std::vector<Diagnostic> errors) : value_(std::move(value)), errors_(std::move(errors)) {}

  /// Those of a file are in the order of its lines.
  const std::vector<Diagnostic>& errors() const { return errors_; }
  /// For an editor's names and types. What has an error is missing or blank, so never evaluate or search this.
  const T& partial() const { return value_; }
  /// Throws InputError with all the errors, if there are any.
  T sound() && {
    if (!errors_.empty()) throw InputError(std::move(errors_));
    return std::move(value_);
  }

 private:
  T value_;
  std::vector<Diagnostic> errors_;
};

}  // namespace specimen
