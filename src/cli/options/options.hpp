#pragma once

#include <cstdint>
#include <optional>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "model/dialect.hpp"
#include "report/folder/folder.hpp"

namespace specimen {

/// Those that only `mutate` has.
struct MutateOptions {
  std::vector<std::string> operators;
  bool strengthen = false;
  bool minimize = false;
  bool matrix = false;
  unsigned effort = 1;
  std::optional<double> minScore;
  std::optional<std::string> history;
  std::vector<std::string> merge;
  std::optional<std::string> show;
  std::size_t shard = 1;
  std::size_t shards = 1;
  std::optional<std::string> viewerReport;
};

/// Those that only `simulate` has.
struct SimulateOptions {
  std::optional<std::string> reach;
  bool verify = false;
  bool cover = false;
  std::vector<std::string> criteria;
  std::optional<std::size_t> steps;

  bool asksSolver() const { return reach || verify || cover; }
};

/// Those that only `draw` has.
struct DrawOptions {
  std::optional<std::string> given;
  std::optional<std::string> against;
  std::vector<std::string> focus;
  std::optional<std::size_t> size;
};

/// Those of `validate --run`.
struct RunOptions {
  std::optional<std::string> command;
  double timeout = 20;
};

/// The command line, with what `specimen.toml` adds to it. docs/commands.md explains each.
struct Options {
  std::string command;

  std::vector<std::string> model;  ///< Ecore may take several files.
  std::vector<std::string> constraints;
  std::vector<std::string> state;  ///< So may XMI.
  std::optional<std::string> expr;
  Dialect dialect = Dialect::Use;  ///< Of a `.use` model, or of none.
  std::optional<std::string> terms;
  std::vector<std::string> freeze;
  std::vector<std::string> implies;
  bool explain = false;
  std::optional<std::size_t> count = 1;  ///< Empty for `--all`.

  std::optional<std::string> bounds;
  std::optional<std::string> section;
  std::optional<std::int64_t> scope;
  std::optional<double> timeout;
  std::uint32_t seed = 0;
  unsigned jobs = 1;

  std::vector<std::string> source;
  std::vector<std::string> target;
  std::optional<std::string> targetTerms;
  std::vector<std::string> correspondences;
  bool exhaustive = false;
  bool bidirectional = false;
  RunOptions run;

  std::optional<std::string> tests;
  bool update = false;
  std::optional<std::string> junit;
  MutateOptions mutate;
  SimulateOptions simulate;
  DrawOptions draw;

  bool json = false;
  bool stats = false;
  std::optional<std::string> report;
  std::optional<std::string> out;
  bool isOutFromFile = false;
  std::vector<Format> formats;
};

/// Nothing if the arguments ask for help or the version, which then go to `out`. Notes go to `err`.
/// Gives `control` its deadline. Throws InputError for wrong usage.
std::optional<Options> parseOptions(std::span<const std::string> arguments, Sources& sources, Control& control,
                                    std::ostream& out, std::ostream& err);

}  // namespace specimen
