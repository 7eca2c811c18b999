#pragma once

#include "base/budgets.hpp"

namespace specimen::budgets {

// clang-format off
// jobs/generate
constexpr Share fewPartners = 3;                      // Beyond its lower bound, at an end that allows many.
constexpr Share optionalPartner = 0.6;                // How often a partner that may be missing is there.
constexpr Share pullOfSurplus = 0.1;                  // More than a few partners is less odd than fewer, which counts 1.
constexpr Share pullOfSibling = 0.2;                  // The subclasses of a class are about equally common.
constexpr Share pullOfOptional = 0.3;                 // Of an association that both its ends can do without.
constexpr Share pullToAverage = 0.01;                 // Places a class that no association ties to the others.
constexpr Rounds balancingRounds = 200;               // A proportion spreads by one association in each.
constexpr Effort effortPerBand = 4'000'000;           // Numbers that add up are known; this is for nicer ones.
constexpr Objects amplestUnnamedClass = 200;          // Or as many as the largest named class, unless more are needed.
constexpr Factor roomToGrow = 4;                      // For a class whose number the search may change.
constexpr Objects probedObjects = 300;                // A small search that fails shows a faulty model soon.
constexpr Objects leastPiloted = 3'000;               // A smaller search is its own pilot.
constexpr Objects mostSolvedObjects = 400;            // The solver builds no more in a time worth waiting.
constexpr Values interpolatedNumbers = 2'000;         // Stand for a sample's spread, however few numbers it has.
// clang-format on

}  // namespace specimen::budgets
