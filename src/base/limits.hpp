#pragma once

#include <cstddef>
#include <cstdint>

/// Every limit that a user can meet. docs/limits.md states them; change both together.
namespace specimen::limits {

// Reading. Past these, the input is refused.
inline constexpr std::size_t fileBytes = std::size_t{64} << 20U;
/// Of a file that holds an object model. A span counts bytes in 32 bits.
inline constexpr std::size_t dataFileBytes = std::size_t{4'000} << 20U;
inline constexpr std::size_t nesting = 1'000;
inline constexpr std::size_t includeDepth = 32;
inline constexpr std::size_t syntaxNodes = 3'000'000;  ///< In one model, expression or script command.
inline constexpr std::size_t errorsSought = 1'000;     ///< Reading stops at so many errors.
inline constexpr std::size_t shownDiagnostics = 100;   ///< The rest are counted.

// Generating. Past this, the request is refused.
inline constexpr std::size_t generatedObjects = 5'000'000;

// Evaluating. Past these, the answer is undecided.
inline constexpr std::size_t recursionDepth = 10'000;
inline constexpr std::size_t loopSteps = 10'000'000;
inline constexpr std::size_t loopStepsPerObject = 100'000;  ///< What an expression or invariant may take on top.
inline constexpr std::size_t repeatedLines = 10'000'000;    ///< Of scripts that are opened more than once.
inline constexpr std::size_t computedAdditions =
    2'000'000;  ///< Objects and links that a script's loops and calls make.
inline constexpr std::size_t collectionSize = 2 * generatedObjects;
inline constexpr std::size_t stringBytes = std::size_t{16} << 20U;
inline constexpr std::size_t valueBytes = std::size_t{1} << 30U;  ///< Of a collection or tuple, at all depths.
inline constexpr std::size_t numberBits = 100'000;

// Searching. Past these, the answer is undecided.
inline constexpr std::size_t objectSlots = 200'000;
inline constexpr std::size_t candidateLinks = 1'000'000;
inline constexpr std::size_t groundingSize = 6'000'000;
inline constexpr std::size_t candidateValues = 100'000;
inline constexpr std::size_t unrollDepth = 256;
inline constexpr std::size_t madeUpStringLength = 10'000;
/// Where nothing bounds a class, it gets up to so many more objects than are known to be needed.
inline constexpr std::int64_t guessedObjects = 64;
/// Where nothing bounds the objects or the values, an enumeration stops after so many.
inline constexpr std::size_t endlessEnumeration = 500;

inline constexpr std::size_t followedDefinitions = 10'000;

}  // namespace specimen::limits
