#pragma once

#include "jobs/classify.hpp"
#include "jobs/transformation/transformation.hpp"
#include "jobs/validate/validation.hpp"

namespace specimen {

/// Fills `mapping` in. Says why, if it is not complete. The room grows to what the completions turn out to need.
std::string mapClasses(const Transformation& transformation, Room& room, std::span<const Term> sourceTerms,
                       std::span<const Term> targetTerms, const SearchOptions& options, ClassMapping& mapping);

/// A small source with a completion in which the two of `compared` have different values. It lies in the space of the
/// mapping, which the other terms help to shape.
std::optional<EquivalenceClass> pairWhereTermsDiffer(const Transformation& transformation, const Room& room,
                                                     std::span<const Term> sourceTerms,
                                                     std::span<const Term> targetTerms, std::span<const Term> compared,
                                                     const SearchOptions& options);

}  // namespace specimen
