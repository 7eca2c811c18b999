#pragma once

#include "base/budgets.hpp"

namespace specimen::budgets {

using Work = std::uint64_t;  ///< Evaluations of rules, with the cells that they read.

// clang-format off
// engine/local
constexpr Objects fewestForLocalSearch = 150;         // Below it the solver is quick, and its answers are minimal.
constexpr Values neighbourhood = 1'024;               // Rows among which partners are found; they fit the cache.
constexpr Objects shortScan = 32;                     // So few elements are quicker scanned than indexed.
constexpr Nodes mostCopiedGuard = 40;                 // A guard is copied into each conjunct that it guards.
constexpr Depth deepestRuleRecursion = 200;           // What is built is shallow, so this is a cycle, to be broken.
constexpr Work stepsPerRule = 1'000'000;              // Likewise, a rule that takes more counts as broken.
constexpr Work stepsPerRuleAndObject = 100;           // It may have to read a whole class.
constexpr Tries readersCompared = 12;                 // A reader that is listed twice is only woken in vain.
constexpr Values spareReaders = 200'000;              // Readers that no longer read, before the lists are made anew.
constexpr Rounds evaluationsPerMove = 400;            // A move that wakes more is left to a later, bolder try.
constexpr Rounds pursuitsPerMove = 120;               // Expressions that one move may enter; definitions may recurse.
constexpr Tries chainsPerVisit = 8;                   // Then the instance gains weight, and others get their turn.
constexpr Tries movesPerChain = 6;                    // Most faults that a move causes are mended within so many.
constexpr Tries chainsToJudge = 60;                   // Before a freedom is called too little for a rule.
constexpr Share leastSuccess = 0.12;                  // Below it, the less disturbing repair is not worth its time.
constexpr Tries drawsPerPartner = 12;                 // Candidates for one end of a link.
constexpr Depth longestPath = 4;                      // Of the ways through the class model that lead to a partner.
constexpr Values pathsPerEnd = 48;                    // Each must be tried a few times before the good ones stand out.
constexpr Work patience = 3'000'000;                  // Without a new low in penalties, before the search gives up.
constexpr Work briefPatience = 200'000;               // The same where the solver can take over.
constexpr Work patiencePerObject = 200;               // The agenda of a large state takes long to go through once.
constexpr Factor longestStage = 30;                   // Times the patience: progress may go on in ever smaller steps.
constexpr Tries failuresOfPreference = 30;            // In a row, before a preference of Specimen's own is dropped.
constexpr Tries failuresOfShare = 400;                // The same for one that the user has asked for.
constexpr Objects pilotObjects = 1'500;               // Enough to show the proportions that the constraints need.
constexpr Tries restarts = 3;                         // Of a small search, which one unlucky start may decide.
constexpr Share rarestLiterals = 0.25;                // For all but the commonest value of an enumeration or Boolean.
// clang-format on

}  // namespace specimen::budgets
