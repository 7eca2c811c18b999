#pragma once

#include "base/diagnostic.hpp"
#include "model/atl/unit.hpp"

namespace specimen::atl {

/// A module, library or query. Its sites are numbered from `firstSite`. Throws InputError with all its errors.
Unit readUnit(const SourceFile& file, std::uint32_t firstSite = 0);

}  // namespace specimen::atl
