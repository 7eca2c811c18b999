#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/read.hpp"

namespace specimen {

/// Reads a test's inputs from text. It owns their sources, so it must outlive what it returns.
struct Inputs {
  Sources sources;
  Control control;
  std::vector<Diagnostic> warnings;

  Model model(std::string_view text, Dialect dialect = Dialect::Use);
  ScriptState state(const Model& model, std::string_view script);
  Expr expression(const ScriptState& state, std::string_view text);
  Bounds bounds(const Model& model, std::string_view text, const std::optional<std::string>& section = {});
  std::vector<Term> terms(const Model& model, std::string_view text);
};

/// A path within the project, such as "models/bibliography/bibtex.use".
std::filesystem::path projectPath(std::string_view relative);

}  // namespace specimen
