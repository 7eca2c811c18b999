#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "search/outcome.hpp"

namespace specimen {

inline constexpr std::string_view manifestName = "manifest.json";

/// What an output folder holds. docs/formats.md describes the file.
struct Manifest {
  struct NamedTerm {
    std::string name;
    std::string expression;
  };
  struct File {
    std::string name;
    std::string digest;
    std::size_t objects = 0;
    std::vector<std::string> values;  ///< One a term.
  };

  std::string command;
  std::string model;
  Status status = Status::Unknown;
  bool exhaustive = false;
  std::vector<NamedTerm> terms;
  std::vector<File> files;
  /// Only while the folder is being rewritten: the files of the run before, which may still be there.
  std::vector<File> superseded;
};

/// Tells changed content from unchanged. It guards against accidents, not against forgery.
std::string digestOf(std::string_view content);

std::string toText(const Manifest& manifest);

/// The names and digests of the files and superseded files, or nothing unless the text is just as `toText` gave it.
std::optional<std::vector<Manifest::File>> filesListedIn(std::string_view text);

}  // namespace specimen
