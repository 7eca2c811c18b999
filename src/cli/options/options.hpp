#pragma once

#include <ostream>

#include "workspace/request.hpp"

namespace specimen {

/// The command line, with what `specimen.toml` adds to it.
struct Options {
  ModelFiles files;
  Request request;
  std::optional<double> timeout;
  bool json = false;
};

/// Nothing if the arguments ask for help or the version, which then go to `out`. Notes go to `err`.
/// Gives `control` its deadline. Throws InputError for wrong usage.
std::optional<Options> parseOptions(std::span<const std::string> arguments, Control& control, std::ostream& out,
                                    std::ostream& err);

}  // namespace specimen
