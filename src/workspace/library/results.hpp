#pragma once

#include "specimen/specimen.hpp"
#include "workspace/response.hpp"

/// Copies what points into a workspace to the library's self-contained types.
namespace specimen {

std::vector<results::Diagnostic> published(const std::vector<Diagnostic>& diagnostics);
/// Adds the report's typed results.
void publish(const AnyReport& report, Result& result);

}  // namespace specimen
