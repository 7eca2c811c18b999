#pragma once

#include <vector>

#include "model/model.hpp"

/// What associations mean, as far as the class model tells. The evaluator and the grounder both follow it.
///
/// Navigating from an object follows the links of each route in turn: the stored ones in the order of insertion, or
/// those that a derivation gives (each once; to the derived end in the order of its value, from it in printed order).
/// Qualifier values, if given, keep only the links that have them at the route's `from`. A Bag or Sequence has one
/// element a link. A to-one result is null unless the links lead to exactly one distinct object.
///
/// The multiplicity of a binary end binds every object of the opposite end's class and its subclasses. It counts the
/// distinct objects that navigation reaches: under each list of qualifier values that occurs at the opposite end or,
/// if there is no link at all, as 0. That of an n-ary end binds every combination of objects for the other ends, and
/// counts the association's own links.
///
/// A binary end that subsets another reaches, from any object, only what that end reaches. Qualifiers do not count.
namespace specimen {

/// Two ends of one association that is not a union: its links are stored, or else it has a derived end.
struct Route {
  EndId from;
  EndId to;

  friend bool operator==(const Route&, const Route&) = default;
};

/// Of two associations that redefine a third, one with narrower classes also redefines the other, as in USE. This adds
/// that to `End::redefinedBy`; `End::redefines` keeps to what is written.
void addImpliedRedefinitions(Model& model);

/// Whether a link of `child` is one of `parent` too: it is the same, or subsets or redefines it at any remove.
bool specialises(const Model& model, AssociationId child, AssociationId parent);

/// The name itself or, for a link and a role of an association that its own specialises, the role that stands for it.
std::string partNameIn(const Model& model, const Tuple& form, const std::string& name);

/// The associations whose links count, each once, for an object of exactly class `source` that navigates from `from`
/// to `to`: the association itself, its sub-association-classes and those that redefine it or, for a union, those
/// that subset it.
std::vector<Route> routesOf(const Model& model, EndId from, EndId to, ClassId source);

/// The same associations for any object. Each is given by its ends, in the positions of those that they stand for.
std::vector<std::vector<EndId>> contributorsOf(const Model& model, AssociationId association);

/// The end with a derivation, if there is one.
std::optional<EndId> derivedEndOf(const Model& model, AssociationId association);
bool isUnion(const Model& model, AssociationId association);

/// Whether a stored link may have an object of exactly this class at this end. It may not where a redefining
/// association narrows the end to a class of the object: the link belongs there.
bool admits(const Model& model, EndId end, ClassId cls);

/// Whether a script may give the place of a link at this end, in braces as if it were a qualifier value.
bool takesPlace(const Model& model, const End& end);

/// The association classes above and below this one. None may link the same objects, under the same qualifier values.
std::vector<AssociationId> rivalsOf(const Model& model, AssociationId association);

/// Whether the rules against cycles and shared parts see these links. As in USE, they see only stored links without
/// link objects.
bool isPartWhole(const Model& model, AssociationId association);

/// Whether a part may have a link of each composition: only if one subsets or redefines the other, at any remove.
/// Any other two links to a part share it, even from the same whole.
bool mayShareParts(const Model& model, AssociationId first, AssociationId second);

}  // namespace specimen
