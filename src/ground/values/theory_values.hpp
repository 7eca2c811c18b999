#pragma once

#include <optional>

#include "ground/values/sym.hpp"

/// Numbers and strings that no bound limits, as terms of the solver's theories.
namespace specimen {

bool hasTerms(const Sym& sym);
/// Whether arithmetic on these should make terms rather than bits.
bool prefersTerms(const Circuit& circuit, std::span<const Sym> operands);

/// Of a case that is a number or a string.
TermId termOf(Circuit& circuit, const Case& each);
/// The term of whichever case holds. All are numbers, or all are strings.
TermId selectTerm(Circuit& circuit, std::span<const Case> cases);
/// Where the Sym is a number, or a string, and which. The term means nothing elsewhere.
Guarded<TermId> numberTermIn(Circuit& circuit, const Sym& sym);
Guarded<TermId> stringTermIn(Circuit& circuit, const Sym& sym);

/// Less or Equal.
Lit relateTerms(Circuit& circuit, Op op, TermId left, TermId right);
/// Whether the number is `origin` plus a whole multiple of `step`.
Lit isOnGrid(Circuit& circuit, TermId number, const Number& origin, const Number& step);

/// An operation of the library on numbers and strings, none of them invalid. It is null where it fails. Nothing if it
/// gives a collection, or takes anything else.
std::optional<Sym> applyToTerms(Circuit& circuit, Op op, std::span<const Sym> arguments, Dialect dialect);
/// Sum, Smallest or Largest.
Sym aggregateTerms(Circuit& circuit, Op op, const Group& group, const Type& result);

/// The first `count` characters of a string, as a Sequence. The guard says where it has more.
Guarded<Sym> charactersOf(Circuit& circuit, const Sym& text, std::int64_t count);
/// The one text that a regular expression matches, if it is a constant that spells it out.
std::optional<std::string> plainSeparator(const Sym& pattern);
/// The same as `charactersOf` for what `split` makes of a string.
Guarded<Sym> piecesOf(Circuit& circuit, const Sym& text, const std::string& separator, std::int64_t count);

}  // namespace specimen
