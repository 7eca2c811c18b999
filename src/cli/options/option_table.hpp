#pragma once

#include <CLI/CLI.hpp>

#include "cli/options/options.hpp"

namespace specimen {

inline constexpr const char* defaultConfig = "specimen.toml";

/// What the options leave behind: `options`, and what still has to be turned into a part of it.
struct Parsed {
  Options options;
  std::map<std::string, question::Any> questions;  ///< By command.
  bool all = false;
  std::optional<std::string> config;
  bool noConfig = false;
  std::optional<std::string> toGenerate;
};

/// Gives `app` every command and option. Parsing then fills `parsed` in.
void declareOptions(CLI::App& app, Parsed& parsed);

}  // namespace specimen
