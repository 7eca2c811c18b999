#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "formats/ocl/names.hpp"
#include "formats/syntax/errors.hpp"
#include "formats/syntax/syntax.hpp"
#include "model/bounds.hpp"

namespace specimen {

/// One section of a `.properties` file. Keys are never taken apart: the reader asks for each one that the model
/// could have, and what it never asks for is stale.
class Properties {
 public:
  /// The named section or, by default, the first. Throws InputError if there is no such section.
  Properties(const SourceFile& file, const std::optional<std::string>& section, Errors& errors,
             std::vector<Diagnostic>& warnings);

  /// The key's value, if it is given and `convert` takes it without an InputError. One key may have two meanings, as
  /// when an attribute and an invariant share a name; a value is faulty only if it fits neither.
  template <class Convert>
  auto take(const std::string& key, const Convert& convert)
      -> std::optional<Setting<std::invoke_result_t<Convert, Syntax>>> {
    Entry* entry = find(key);
    if (entry == nullptr) return std::nullopt;
    try {
      auto value = convert(valueOf(*entry));
      entry->isUsed = true;
      return {{std::move(value), entry->whole}};
    } catch (const InputError& error) {
      entry->fault = error.diagnostics().front();
      return std::nullopt;
    }
  }

  /// From now on, each key is known by the spelling that `own` gives it.
  void respell(const std::function<std::string(std::string_view)>& own);

  /// If the key is given and has no other meaning, it gets this warning.
  void dismiss(const std::string& key, std::string reason);

  /// Warns of the keys that nothing took, and adds the errors in the values.
  void finish();

 private:
  struct Entry {
    Span whole;
    Span key;
    Span value;
    bool isUsed = false;
    std::optional<Diagnostic> fault;
    std::string dismissal;
  };

  void add(const Syntax& entry);
  Entry* find(const std::string& key);
  static Syntax valueOf(const Entry& entry);

  Errors& errors_;
  std::vector<Diagnostic>& warnings_;
  std::vector<Entry> entries_;
  ByName<std::size_t> places_;
  std::vector<std::string> wantedKeys_;
};

}  // namespace specimen
