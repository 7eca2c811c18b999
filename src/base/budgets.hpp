#pragma once

#include <cstddef>
#include <cstdint>

/// Every budget and threshold that tunes the search. They count work and never seconds. None can make an answer
/// wrong: they decide how soon it comes, which example is shown, and when a question is left open. Limits on the input
/// are in limits.hpp. Only .cpp files include this, so that tuning rebuilds no client.
namespace specimen::budgets {

// A constant's type is its unit.
using Effort = std::uint64_t;     ///< Z3's resource units.
using Gates = std::size_t;        ///< Of a circuit, with the steps that grounding spends.
using Choices = double;           ///< The open objects, values and links of a space, as `denseSize` counts them.
using Depth = std::size_t;        ///< Levels of unrolling, or steps.
using Tries = int;                ///< Repetitions of something that may fail.
using Rounds = std::size_t;       ///< Turns of a loop, or its results.
using Objects = std::int64_t;     ///< Of one class.
using Values = std::size_t;       ///< Entries of a list.
using Nodes = std::size_t;        ///< Of an expression or an automaton.
using Literals = std::size_t;     ///< Of a formula.
using Characters = std::int64_t;  ///< Of a string.
using Magnitude = std::int64_t;   ///< The size of a number or of a range.
using Work = std::uint64_t;       ///< Evaluations of the local search, with their reads and steps.
using Factor = std::int64_t;
using Share = double;

struct ProofBudget {
  Tries rounds = 0;
  Values witnesses = 0;
  Gates gates = 0;
  Effort effort = 0;
};

// clang-format off
// Shared by several subsystems.
constexpr Effort effortPerSoft = 300'000;             // Preferences are optional, so one gets little.
constexpr Effort effortPerSoftSet = 1'000'000;        // For many preferences at once, which may all be given up.
constexpr Effort effortPerGuess = 1'000'000;          // A guess that fails proves nothing, so it is not waited for.
constexpr Effort effortPerFrequentQuery = 3'000'000;  // For what is asked once for each step, case or difference.
constexpr Effort effortPerRefutation = 10'000'000;    // For showing that nothing is left, where that may stay open.
constexpr Effort effortPerRareQuery = 20'000'000;     // For a side question that is asked a few times in a run.
constexpr Effort effortForWholeSpace = 2'000'000'000; // Minutes: the last resort, on which the answer depends.
constexpr Tries undecidedTries = 3;                   // What was too hard so often is unlikely to become easy.
constexpr Choices largestDenseSpace = 20'000;         // A larger space with all its links takes too long to ground.
constexpr Values shortList = 32;                      // So few values are best listed, with a literal each.
constexpr Depth deepestNarrowUnrolling = 16;          // Only the whole space of a search goes on to the user's limit.
constexpr Tries followedCalls = 4;                    // Nested calls that a heuristic enters; they may recurse.
constexpr Objects extraWhenDropped = 2;               // Objects or elements past a dropped max; counting may add more.
constexpr Objects modestSpare = 4;                    // Objects to spare in a class before a costlier method's turn.

// normal
constexpr Nodes mostCopiedNodes = 400;                // In all copies of a `let`'s value; keeps a normal form linear.
constexpr Nodes mostInlinedNodes = 300;               // Of a query's body; keeps a normal form linear.
constexpr Nodes mostDefinitionOptions = 16;           // Each is exempted by all the others, which is quadratic.
constexpr Rounds definitionsEntered = 100;            // Definitions may be recursive, or use others twice over.
constexpr Nodes mostKeyClauses = 8;                   // A conjunctive form can be exponential, and a key's is small.

// logic
constexpr Gates gatesPerAtom = 20;                    // What an atom costs the solver in memory and time.
constexpr Gates largestUnaryCounter = 40'000;         // Unary counts propagate best, but are quadratic.
constexpr Literals pairwiseExclusions = 4;            // At most one: short runs are cheapest excluded pair by pair.
constexpr Literals widestDisjunction = 64;            // A wider one would join all the parts of a formula.
constexpr Literals keptDisjuncts = 8;                 // What is left of such a one; enough to leave a choice.
constexpr Gates gatesPerBatch = 3'000;                // Small parts share a solver, which takes milliseconds to set up.
constexpr Effort effortPerClause = 8;                 // Z3 counts taking a clause in, which no budget should pay for.

// logic/theory
constexpr Effort effortPerValueSlice = 2'000'000;     // Other atoms are likely to be easier than a slice this hard.
constexpr Effort effortForNonLinear = 30'000;         // Z3 counts these steps as small, though their numbers grow.
constexpr Tries linearRounds = 8;                     // Refinements before Z3's non-linear arithmetic gets its turn.
constexpr Tries mostRefinements = 24;                 // Linearisation need not converge.
constexpr Rounds mostCores = 16;                      // A choice of atoms is often wrong in many like ways at once.
constexpr Characters firstWindow = 12;                // Most strings that a constraint asks for are short.
constexpr Characters widestWindow = 400;              // Each position repeats all that is said of every character.
constexpr Values mostOpenPositions = 24;              // Each is tried with every statement about all positions.
constexpr Nodes mostAutomatonStates = 2'000;          // Each is encoded at every position of the window.
constexpr Nodes regexPartsPerState = 8;               // Ends the repetition of parts that add no state.
constexpr Values mostCharacterRanges = 16;            // Unicode's letters are hundreds; only Latin ones are then kept.
constexpr Values longestRespelt = 200;                // Characters. Trying a letter evaluates the whole string.
constexpr Values variationsPerPlace = 40;             // More than the digits or letters that one place can take.
constexpr Magnitude largestFactorised = 100'000'000'000; // Trial division up to its root takes a millisecond.

// ground
constexpr Values fewArgumentValues = 40;              // A recursive call is split by value, so that calls repeat.
constexpr Values longSource = 8;                      // A loop's source with more items is worth an index.
constexpr Values fewElements = 200;                   // Up to so many candidates, a Set has a literal for each.
constexpr Values fewCombinations = 100;               // Of operands: listing the results then beats an adder.
constexpr Literals shortTally = 150;                  // Two such counts are best compared in unary.
constexpr Objects largestEliminatedCycle = 40;        // Elimination propagates well but is cubic; ranks take over.
constexpr Magnitude highestUnrolledPower = 8;         // A higher one is left to the library, one value at a time.
constexpr Values valuesPerLevel = 32;                 // Of a range or closure, for each level of unrolling.
constexpr Characters charactersPerLevel = 8;          // Of an unknown string that is taken apart, likewise.
constexpr Values keysOfEndlessType = 10;              // A qualifier's values are constants, and multiply the links.
constexpr Magnitude leastMagnitude = 10;              // How far from 0 a finite guess at all numbers reaches.
constexpr Objects sizeWithoutAttribute = 3;           // Elements of a collection that no bounds key can name.

// ground/behaviour and engine/behaviour
constexpr Values listedStrings = 3;                   // Made up for an argument; each multiplies the cases of a step.
constexpr Magnitude valuesWorthTrying = 2'000;        // Each value of such an argument meets the preconditions alone.
constexpr Magnitude valuesWorthBits = 256;            // Up to so many, bits are quicker than a theory.
constexpr Literals smallCost = 8;                     // Costs up to this are compared in unary, which propagates best.
constexpr Depth deepestEffect = 16;                   // Each level adds a new object of each class to every effect.
constexpr Depth deepestCollections = 8;               // Each level adds elements to every unbounded collection.
constexpr Values leastRoom = 5;                       // Slots for a class without a limit, however short the trace.
constexpr Factor largestRoomFactor = 64;              // By which that room grows where bodies make many objects.
constexpr Factor largestRoomForEffects = 4;           // The same without a body, where the solver chooses each object.
constexpr Depth stepsBeforeInduction = 5;             // A shorter chain is as quick to search itself.
constexpr Effort effortInDoubt = 2'000'000;           // Only a trace can then be news, and most are found soon.
constexpr Rounds mostLikelyCalls = 1'000;             // Tried by the evaluator before the solver is asked.

// engine/forall
constexpr Effort effortPerRound = 20'000;             // Charged for a round, most of which is not the solver's work.
constexpr Effort effortWithTheories = 40'000'000;     // With endlessly many values, a question need not end.
constexpr Rounds roundsWithTheories = 100;            // Nor need the refinement.
constexpr Values boundsToPair = 6;                    // Each two bounds of a Real give a midpoint, which is quadratic.

// engine/search and engine/strategies
constexpr Effort effortPerStage = 3'000'000;          // What a stage may cost before the search moves on.
constexpr Effort effortPerGate = 50;                  // On top of that, since a large formula takes more to be read.
constexpr Effort stageFactorIfUnbounded = 6;          // A factor on both where no whole space is left to fall back on.
constexpr Effort effortForAllGuesses = 120'000'000;   // Minutes, after which a question without bounds is open.
constexpr Effort effortPerPart = 5'000'000;           // A part that is harder is better solved with the rest.
constexpr Gates gatesPerOpenChoice = 20;              // About what a small problem has; only larger ones are split.
constexpr Choices largestEarlyRefutation = 30'000;    // A whole space that is grounded just to see if all is found.
constexpr Objects spareBeforeProof = 2;               // Small spaces cost less than a proof, and so go first.
constexpr Effort effortBeforeProof = 20'000;          // Unless one has cost so much.
constexpr Tries proofsBeforeDeepProof = 3;            // Quick proofs and larger spaces settle most questions.
constexpr Effort effortBeforeDeepProof = 1'000'000;   // Unless a space has cost so much.
constexpr Objects mostObjectsInTheories = 120;        // With more, finite lists of values and the SAT core go first.
constexpr Share worthwhileSaving = 1.5;               // A stage must be so much smaller than the next to pay.
constexpr Share sparseFrom = 0.3;                     // Of a small problem: few choices can still be hard.
constexpr Values widestSparse = 32;                   // Objects in a block; a wider one saves little over all links.
constexpr Rounds draftTries = 32;                     // For a partner or key value of a draft; then the solver decides.
constexpr Choices largestHopelessGuess = 10'000;      // Larger guesses only delay the answer that it is out of reach.
constexpr Effort effortPerRelaxation = 300'000;       // A relaxation is worth only a simple contradiction.
constexpr Effort effortForAllRelaxations = 2'000'000; // However many invariants there are.
constexpr Tries mostChaseRounds = 40;                 // Witnesses may ask for further witnesses without end.
constexpr Rounds visitsPerObject = 30;                // More mean a nested loop, which the solver handles better.
constexpr Literals comparedLiterals = 50;             // In breaking a symmetry, the first do nearly all the pruning.
constexpr Values literalsInEachWindow = 8;            // The invariants' own values are likely to be needed anywhere.

// engine/strategies: slices of a few classes
constexpr Objects largestClassSlice = 80;             // What needs more objects is left to counting and a whole search.
constexpr Objects classSliceGrowth = 6;               // In one widening; helper queries may read the whole model.
constexpr Tries sliceWidenings = 6;                   // Each grounds the slice anew.
constexpr Depth partnersFollowed = 6;                 // To compare subclasses; required partners may form cycles.
constexpr Share costOfAvoidedClass = 1e9;             // More than that of any class with all its partners.
constexpr Objects givenPartners = 4;                  // At each end; a new object needs some, and there may be many.

// engine/optimise
constexpr Choices largestPopulatedAtOnce = 1'000;     // With one object of each class; more is populated in parts.
constexpr Choices choicesPerInvariant = 10;           // Added to that, since any of them may spoil the one formula.
constexpr Objects objectsPerPart = 10;                // Fewer would each pay for a solver, and more for their links.
constexpr Gates partGrounding = 60'000;               // A part is of use only while it is cheap.
constexpr Effort effortPerPartCheck = 150'000;        // Likewise, and for polishing it.
constexpr Objects mostRegrown = 30;                   // Objects; more are too costly to find again with one class more.
constexpr Effort effortPerSlice = 20'000;             // Charged for setting up its solver and re-checking its objects.
constexpr Effort effortPerSliceProof = 100'000;       // Charged for a proof that a class is dead.
constexpr Effort effortForAllParts = 15'000'000;      // Seconds, after which the remaining classes stay empty.
constexpr Tries linkingTries = 60;                    // Each checks the whole object model, for links that nothing asks.
constexpr Effort polishingEffort = 2'000'000;         // The answer is known, and only its looks are at stake.
constexpr Gates largestPolished = 300'000;            // Each call to the solver takes time in proportion to this.
constexpr Tries roundsOfMovingReals = 8;              // Moving some Reals may move others that depend on them.
constexpr Effort growingEffort = 5'000'000;           // For objects in further classes, which nothing requires.
constexpr Rounds polishedModels = 10;                 // Nobody reads more object models than this one by one.

// engine/prove
constexpr ProofBudget quickProof{150, 150, 400'000, 1'000'000}; // Tried for each claim, so it must fail soon.
constexpr ProofBudget deepProof{500, 400, 2'000'000, 6'000'000}; // The last try before "unknown".
constexpr ProofBudget proofWithoutCounts{60, 150, 400'000, 300'000}; // A first try, which is soon done if it is.
constexpr Tries roundsWithoutExtremes = 25;           // Induction is costly, so plain unfolding goes first.
constexpr Objects largestLikelyCount = 2'000;         // A count that must grow past this suggests no space to search.
constexpr Tries recursiveCalls = 1;                   // Of a body to itself; the next may take any value.
constexpr Rounds witnessesPerTotal = 4;               // A count may be thousands, and a few show what all are like.
constexpr Objects mostListedObjects = 5;              // So few are all named, as their bound may limit other classes.

// engine/explain and jobs/analyze
constexpr Effort effortPerTrial = 8'000'000;          // A conflict takes many trials, and need not be minimal.
constexpr Effort effortPerQuickTrial = 1'500'000;     // Every check gets such a try before any gets a thorough one.
constexpr Choices largestSelectable = 8'000;          // Selectors keep constants from folding, so the space is smaller.
constexpr Gates selectableGrounding = 1'500'000;      // Past this, a search for each trial is cheaper.
constexpr Gates goalGrounding = 400'000;              // One goal must not use up the space that all questions share.
constexpr Depth deepestSharedUnrolling = 8;           // All later questions pay for a deeper one.
constexpr Tries failuresInARow = 4;                   // A shared space that was too hard so often is given up.
constexpr Tries narrowingSearches = 8;                // Each grounds a space that is too large for selectors.
constexpr Rounds mostConflicts = 20;                  // There may be exponentially many. docs/analyze.md states it.
constexpr Rounds mostRepairs = 50;                    // Likewise.
constexpr Tries fruitlessTries = 5;                   // The rest would fail too. docs/analyze.md states it.
constexpr Tries inlinedCalls = 3;                     // In which navigations are sought; each copies a body.

// engine/variants and jobs/mutation
constexpr Rounds narrowestSpaces = 2;                 // Stages that all sites share, where most mutants are killed.
constexpr Depth miterUnrolling = 4;                   // Few mutants need more, and each level grounds them all anew.
constexpr Depth miterDeepening = 4;                   // The factor between depths; doubling would ground too often.
constexpr Depth deepestMiterGuess = 64;               // For a small space, where the whole cannot be unrolled.
constexpr Depth deepStepUnrolling = 32;               // The one further try for a step that was cut off.
constexpr Gates groundingPerVariant = 300'000;        // One variant must not use up a space that all share.
constexpr Rounds callsTried = 12;                     // The solver knows no statements, so its calls may go otherwise.
constexpr Objects amplestSpare = 16;                  // Objects to spare in a class once a deep proof has failed.
constexpr Objects mostLikelyObjects = 1'000;          // A failed proof that suggests more is not followed.
constexpr Objects smallestStepMiter = 2;              // Of each class: most witnesses are small.
constexpr Objects largestStepMiter = 50;              // Of each class: a step is grounded with all links.
constexpr Objects slotsForOneStep = 3;                // Few bodies make more objects of one class.
constexpr Tries deepestInlining = 6;                  // Calls that a regression follows; they may recurse.
constexpr Nodes largestRegression = 4'000;            // Each write is copied into each later read, which may double it.
constexpr Values mostSlicedClasses = 32;              // A model or a slice with no more classes is cheap to ground.
constexpr Values sharedSliceClasses = 16;             // Sites share a slice, since each costs a walk over the model.
constexpr Values mostUnslicedVariants = 2'000;        // Each test that is found is tried on all variants of its miter.
constexpr Values sharedSliceVariants = 250;           // Likewise, in one slice.
constexpr Values argumentListsTried = 64;             // For a query on each receiver, for each mutant and test.

// engine/sampling
constexpr Rounds trialDraws = 48;                     // If all meet the own constraints, later ones are not checked.
constexpr Tries drawsPerValue = 40;                   // Enough where a tenth of the draws is legal, as with a check digit.
constexpr Rounds drawsForRareValues = 2'000;          // Made once, where no trial draw was legal.
constexpr Magnitude stepsToCommonMultiple = 10'000;   // Where two steps meet later, one of them is left to rejection.
constexpr Rounds regexExpansions = 48;                // Most alternatives of a pattern then have a prototype.
constexpr Values mostFormats = 12;                    // Of one attribute; each is learnt by itself.
constexpr Rounds formatProbes = 10'000;               // Evaluations that learn an attribute's formats: some 20 ms.
constexpr Effort effortForPrototype = 20'000'000;     // One value of one attribute takes far less, or is hopeless.

// jobs/validate
constexpr Values mostPairsToRefute = 400;             // Each pair of terms is a case of one proof for any size.
constexpr Effort effortPerTarget = 50'000'000;        // That a completion is the only one is a main answer.
constexpr Tries renamingsOfATarget = 2'000;           // Symmetry breaking leaves some, to be ruled out one by one.
constexpr Tries renamingsPerDifference = 20;          // The same where only the kind of a difference is at stake.
constexpr Tries mostLargerGuesses = 3;                // For one case, to hold a larger completion of the same target.
constexpr Tries mostLargerRooms = 4;                  // The same for all sources, each time with a new formula.
constexpr Effort effortOfNearest = 10'000'000;        // The verdict is known; this is for the best target to show.
constexpr Objects mostChangesCounted = 30;            // A reader gains little from so many changes being the fewest.
constexpr Values hopelessSurplus = 100;               // An output with so many objects too many is near to no target.
constexpr Rounds shrinkingTrials = 200;               // Each runs the user's program.

// jobs/validate/exhaustive
constexpr Effort effortWithOpenValues = 200'000'000;  // A unit takes far longer in the theories than in the SAT core.
constexpr Effort effortForCounterexample = 5'000'000; // Without one, the question stays open anyway.
constexpr Tries triesWithSoft = 16;                   // An example only teaches less if its preferences are given up.
constexpr Rounds mostExamples = 2'000;                // Skolem functions that have not converged by then will not.
constexpr Rounds mostOpenExamples = 250;              // Endlessly many sources are never used up, and each is slow.
constexpr Rounds roundsForCounterexample = 40;        // To find one, and again to shrink it.
constexpr Tries mostGrowthsOfRoom = 20;               // Values that nothing limits may ask for ever more objects.
constexpr Rounds askedFunctions = 4;                  // Skolem functions asked to learn an example, a solve each.
constexpr Rounds outdatedFunctions = 4;               // So many more outdated than current ones call for a new solver.
constexpr Values fewOptions = 8;                      // With no more, each value of a field is learnt by itself.
constexpr Values mostFeatureVariables = 2;            // A feature is grounded for each combination of objects.
constexpr Rounds mostRenamings = 20'000;              // Of a target; each is ruled out by a constraint of its own.
constexpr Rounds renamingsForExample = 100;           // The same where only a counterexample is sought.

// engine/local
constexpr Values neighbourhood = 1'024;               // Rows among which partners are found; they fit the cache.
constexpr Objects shortScan = 32;                     // So few elements are quicker scanned than indexed.
constexpr Objects roomyGroup = 12;                    // So many that exclude each other fit among the usual values.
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
constexpr Work finalSpurt = 6;                        // Times the patience, once so many times fewer are broken.
constexpr Factor longestStage = 30;                   // Times the patience: progress may go on in ever smaller steps.
constexpr Tries failuresOfPreference = 30;            // In a row, before a preference of Specimen's own is dropped.
constexpr Tries failuresOfShare = 400;                // The same for one that the user has asked for.
constexpr Objects pilotObjects = 1'500;               // Enough to show the proportions that the constraints need.
constexpr Tries restarts = 3;                         // Of a small search, which one unlucky start may decide.
constexpr Share rarestLiterals = 0.25;                // For all but the commonest value of an enumeration or Boolean.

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
