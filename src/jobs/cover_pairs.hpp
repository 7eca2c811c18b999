#pragma once

#include "jobs/classify.hpp"

namespace specimen {

/// A few object models in which any two of the Boolean terms hold and fail in each way that they can together. The
/// outcome is exhaustive if it was proved that no further way can occur.
Classification coverPairs(const Problem& problem, std::span<const Term> terms, const SearchOptions& options);

}  // namespace specimen
