#pragma once

#include <map>
#include <vector>

#include "ground/space/symbolic_model.hpp"

/// Between domains and symbolic values.
namespace specimen {

/// Makes values for the solver to choose.
class Unknowns {
 public:
  /// `instances` has the objects of each exact class, guarded by their existence.
  /// A collection whose size is a guess has `growth` times as much room.
  Unknowns(Circuit& circuit, const Table<ObjectId, Lit>& exists, const Table<ClassId, std::vector<Item>>& instances,
           std::int64_t growth = 1)
      : circuit_(circuit), exists_(exists), instances_(instances), growth_(growth) {}

  /// Any value of the domain. The guard says that it is one: it fails where the domain is empty, or where the value
  /// holds an object that does not exist. So require it only of values that are used.
  Guarded<Sym> anyOf(const Domain& domain);
  /// What must hold of the inputs, whether or not the values are used.
  const std::vector<Lit>& constraints() const { return constraints_; }

 private:
  std::vector<Guarded<Sym>> listedIn(const Domain& domain) const;
  Sym anyOf(const Domain::Range& range);
  Guarded<Sym> anyOf(const Domain::Open& open);
  Guarded<Sym> anyOf(const Domain::Collections& collections);
  Guarded<Sym> anyOf(const Domain::Tuples& tuples);

  Circuit& circuit_;
  const Table<ObjectId, Lit>& exists_;
  const Table<ClassId, std::vector<Item>>& instances_;
  std::int64_t growth_;
  std::map<const Domain::Open*, std::int64_t> drawn_;  ///< How many variables each has given.
  std::vector<Lit> constraints_;
};

/// Any value of the domain that holds only objects of this model. The guard says all that it takes to be one.
Guarded<Sym> anyValueIn(Circuit& circuit, const SymbolicModel& objects, const Domain& domain);

/// The counterpart of Domain::contains.
Lit isWithin(Circuit& circuit, const Sym& sym, const Domain& domain);

}  // namespace specimen
