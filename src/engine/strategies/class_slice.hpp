#pragma once

#include <set>
#include <vector>

#include "ground/space/space.hpp"

namespace specimen {

/// The partners that the objects of each class must have, and so which subclass is the cheapest to choose.
class PartnerNeeds {
 public:
  explicit PartnerNeeds(const Demands& demands);

  /// By its multiplicity and by the invariants.
  struct Range {
    std::int64_t lower = 0;
    std::optional<std::int64_t> upper;
  };

  const Range& rangeAt(EndId end) const { return ranges_[end]; }
  /// The binary ends at which an object of exactly this class must have a partner.
  const std::vector<EndId>& of(ClassId cls) const { return requiredEnds_[cls]; }
  /// Grows with the objects and invariants that an object of exactly this class brings along.
  double costOf(ClassId cls) const { return costs_[cls]; }
  /// Whether its objects need parts, which need parts in turn without end, or a partner of such a class. As object
  /// models are finite, that proves the class dead.
  bool isBottomless(ClassId cls) const { return !isFounded_[cls]; }
  /// For a class that has turned out to be dead or hard: it is chosen only where there is no other.
  void avoid(ClassId cls);

 private:
  void findFoundedClasses(const Demands& demands);
  void estimateCosts();

  const Model& model_;
  Table<EndId, Range> ranges_;
  Table<ClassId, std::vector<EndId>> requiredEnds_;
  Table<ClassId, bool> isFounded_;
  Table<ClassId, double> ownCosts_;
  Table<ClassId, double> costs_;
};

/// A guess at the few objects and associations that one question needs, however large the model is. It starts with
/// what the multiplicities demand, and grows by what a conflict reads.
class ClassSlice {
 public:
  ClassSlice(const Demands& demands, const PartnerNeeds& needs);

  /// Makes room for an object of exactly this class, with the partners that it needs.
  void include(ClassId cls);
  /// The same for so many objects of the class or its subclasses.
  void includeKindOf(ClassId cls, std::int64_t count = 1);
  /// Adds the classes and associations that they read and the slice lacks, and says whether there were any.
  bool includeReadBy(const Requirements& requirements, const Expr* goal);
  /// Adds objects to the classes that they read, also of subclasses that it has none of.
  void enlarge(const Requirements& requirements, const Expr* goal);

  const ClassCounts& newObjects() const { return counts_; }
  std::int64_t size() const { return size_; }
  /// Whether it had to leave out objects that are needed. Most likely, no number of them would do.
  bool isOverfull() const;
  /// With links only of the associations that something has asked for. Throws LimitReached.
  Space space(const Relaxation& relaxation) const;

  bool operator==(const ClassSlice& other) const;

 private:
  struct Reads {
    std::vector<ClassId> classes;  ///< The nearest to the requirements first.
    std::set<AssociationId> associations;
  };

  Reads readsOf(const Requirements& requirements, const Expr* goal) const;
  std::int64_t countKindOf(ClassId cls) const;
  bool addKindOf(ClassId cls, std::optional<EndId> served = std::nullopt);
  void addOtherKindOf(ClassId cls);
  bool add(ClassId cls, std::optional<EndId> served);
  void addPartners(EndId end, bool hasOne);
  void offer(AssociationId association);

  const Demands* demands_;
  const PartnerNeeds* needs_;
  ClassCounts allowed_;
  ClassCounts counts_;
  std::int64_t size_ = 0;
  std::set<AssociationId> offered_;
};

}  // namespace specimen
