#pragma once

#include <cstddef>

/// Every limit that a user can meet. docs/limits.md states them; change both together.
namespace specimen::limits {

// Reading. Past these, the input is refused.
inline constexpr std::size_t fileBytes = std::size_t{64} << 20U;
inline constexpr std::size_t nesting = 1'000;
inline constexpr std::size_t includeDepth = 32;
inline constexpr std::size_t syntaxNodes = 3'000'000;  ///< In one model, expression or script command.
inline constexpr std::size_t errorsSought = 1'000;     ///< Reading stops at so many errors.
inline constexpr std::size_t shownDiagnostics = 100;   ///< The rest are counted.

// Evaluating. Past these, the answer is undecided.
inline constexpr std::size_t recursionDepth = 10'000;
inline constexpr std::size_t loopSteps = 10'000'000;
inline constexpr std::size_t loopStepsPerObject = 100'000;  ///< What an expression or invariant may take on top.
inline constexpr std::size_t collectionSize = 2'000'000;
inline constexpr std::size_t stringBytes = std::size_t{16} << 20U;
inline constexpr std::size_t valueBytes = std::size_t{256} << 20U;  ///< Of a collection or tuple, at all depths.
inline constexpr std::size_t numberBits = 100'000;

// Searching. Past these, the answer is undecided.
inline constexpr std::size_t objectSlots = 200'000;
inline constexpr std::size_t candidateLinks = 1'000'000;
inline constexpr std::size_t groundingSize = 6'000'000;
inline constexpr std::size_t candidateValues = 100'000;
inline constexpr std::size_t unrollDepth = 256;

// Choosing values that no bounds file states. Past these, the space is smaller, and a conflict names its bounds.
inline constexpr std::size_t equatedCombinations = 4'096;
inline constexpr std::size_t equatedCombinationsPerObject = 16;
inline constexpr std::size_t followedDefinitions = 10'000;
inline constexpr std::size_t madeUpStringLength = 10'000;

}  // namespace specimen::limits
