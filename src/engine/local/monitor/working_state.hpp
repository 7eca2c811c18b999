#pragma once

#include <boost/container/small_vector.hpp>
#include <functional>
#include <map>
#include <variant>

#include "base/control.hpp"
#include "engine/sampling/random.hpp"
#include "ground/space/requirement.hpp"
#include "model/objects/state_view.hpp"

namespace specimen {

/// An attribute, the links at an end, or something else that evaluation can read.
using Feature = Id<struct FeatureTag>;
using LinkId = Id<struct WorkingLinkTag>;
using LinkEnds = decltype(Link::ends);

/// The unit of reading and of change: a feature of one object or, for the features of no object, of any number.
struct Cell {
  std::uint32_t holder = 0;
  Feature feature;

  friend auto operator<=>(const Cell&, const Cell&) = default;
};

/// An object's class, and its number among the objects of that class.
struct Seat {
  ClassId cls;
  std::uint32_t row = 0;
};

/// Something for each object of some classes. It takes room only for the classes that have used it.
template <class T>
class Column {
 public:
  /// Valid until the next call.
  T& operator[](Seat seat) {
    if (seat.cls.index >= byClass_.size()) byClass_.resize(seat.cls.index + 1);
    std::vector<T>& rows = byClass_[seat.cls.index];
    if (seat.row >= rows.size()) rows.resize(seat.row + 1);
    return rows[seat.row];
  }
  const T& at(Seat seat) const {
    const bool isThere = seat.cls.index < byClass_.size() && seat.row < byClass_[seat.cls.index].size();
    return isThere ? byClass_[seat.cls.index][seat.row] : blank_;
  }

 private:
  std::vector<std::vector<T>> byClass_;
  T blank_{};
};

/// The object model that the local search changes in place. It logs what is read and what changes, and can take back
/// any change since the last commit. It enforces nothing.
class WorkingState final : public StateView {
 public:
  struct StoredLink {
    AssociationId association;
    LinkEnds ends;
    std::optional<ObjectId> object;
    bool isPresent = true;
  };
  /// A link at an object. `partner` is at the other end, if the association is binary.
  struct Adjacent {
    LinkId link;
    ObjectId partner;
  };
  using Qualifiers = std::vector<std::vector<Value>>;
  using Unknowns = std::function<std::optional<Value>(const Expr&, std::span<const Value>)>;

  /// It starts with the given objects, under their own ids.
  explicit WorkingState(const Demands& demands);

  static Feature featureOf(AttributeId attribute) { return {attribute.index}; }
  Feature featureOf(EndId end) const { return {firstEnd_ + end.index}; }
  /// Of an object: whether it exists and, for a link object, what it links.
  Feature existence() const { return {existence_}; }
  /// Its holders are classes.
  Feature extent() const { return {existence_ + 1}; }
  /// Its holders are associations.
  Feature allLinks() const { return {existence_ + 2}; }
  /// Those from here on are for the owner of `answerUnknowns` to use.
  Feature firstFree() const { return {existence_ + 3}; }
  bool belongsToObjects(Feature feature) const { return feature.index <= existence_; }
  std::optional<AttributeId> attributeOf(Feature feature) const;
  std::optional<EndId> endOf(Feature feature) const;

  // These log what they read.
  const Model& model() const override { return model_; }
  std::size_t size() const override { return size_; }
  bool contains(ObjectId id) const override { return id < entries_.nextId() && entries_[id].exists; }
  Value objectAt(ObjectId id) const override { return entries_[id].self; }
  const Identity& identityAt(ObjectId id) const override { return *entries_[id].identity; }
  Value objectNamed(std::string_view name) const override;
  const Value& instances(ClassId cls) const override;
  const Value& valueOf(const Identity& object, AttributeId attribute) const override;
  void appendPartners(EndId from, EndId to, ObjectId source, Partners& found) const override;
  std::vector<Link> storedLinks(AssociationId association) const override;
  std::optional<ObjectId> linkEnd(ObjectId linkObject, EndId end) const override;
  std::uint32_t stateOf(ObjectId id, const StateMachine& machine) const override;
  std::optional<Value> valueOfUnknown(const Expr& expr, std::span<const Value> operands) const override;

  // These do not.
  /// False if its making was taken back.
  bool hasEverHad(ObjectId id) const { return id < entries_.nextId(); }
  Seat seatOf(ObjectId id) const { return entries_[id].seat; }
  ClassId classOf(ObjectId id) const { return entries_[id].seat.cls; }
  const Value& value(ObjectId id, AttributeId attribute) const { return values_[attribute].at(seatOf(id)); }
  std::span<const Adjacent> linksAt(EndId end, ObjectId id) const {
    const auto& links = adjacent_[end].at(seatOf(id));
    return {links.data(), links.size()};
  }
  const StoredLink& link(LinkId id) const { return links_[id]; }
  const Qualifiers& qualifiersOf(LinkId id) const;
  std::optional<LinkId> linkOf(ObjectId linkObject) const { return ownLinks_.at(seatOf(linkObject)); }
  std::optional<LinkId> findLink(AssociationId association, const LinkEnds& ends) const;
  /// A link that has these two objects at these ends.
  std::optional<LinkId> linkBetween(EndId from, ObjectId source, EndId to, ObjectId target) const;
  std::int64_t linkCount(AssociationId association) const { return linkCounts_[association]; }
  /// Those of exactly this class in the order of their making, with those that are destroyed.
  const std::vector<ObjectId>& rowsOf(ClassId cls) const { return rows_[cls]; }
  /// Those of the class and its subclasses that exist, by `rankOf`.
  std::vector<ObjectId> objectsOfKind(ClassId cls) const;
  std::int64_t newObjectsOf(ClassId cls) const { return counts_[cls] - demands_.givenCount(cls); }
  std::int64_t countOfKind(ClassId cls) const;
  /// Between 0 and 1: how far down its class the object is. Links are local in this, which suits the processor's cache.
  double rankOf(ObjectId id) const;
  /// An object of the class or a subclass, near that rank if there is one.
  std::optional<ObjectId> anyOf(ClassId cls, Random& random, std::optional<double> rank = std::nullopt) const;
  bool attributesHoldObjects() const { return attributesHoldObjects_; }
  bool isGiven(ObjectId id) const { return id.index < givenObjects_; }
  bool isGiven(LinkId id) const { return id.index < givenLinks_; }
  bool isSettled(ObjectId id, AttributeId attribute) const {
    return isGiven(id) && demands_.isSettled(*entries_[id].identity, attribute);
  }

  ObjectId create(ClassId cls);
  /// It must have no links.
  void destroy(ObjectId id);
  void set(ObjectId id, AttributeId attribute, Value value);
  LinkId insert(StoredLink link, Qualifiers qualifiers = {});
  void erase(LinkId id);

  std::size_t mark() const { return trail_.size(); }
  void rollBack(std::size_t mark);
  void commit() { trail_.clear(); }
  /// It differs after any change, also one that takes another back.
  std::uint64_t version() const { return version_; }

  void noteRead(Cell cell) const { reads_.push_back(cell); }
  void noteChange(Cell cell);
  /// The logs, for the caller to empty. A change that is taken back may stay in its log.
  std::vector<Cell>& reads() const { return reads_; }
  std::vector<Cell>& changes() { return changes_; }
  void answerUnknowns(Unknowns unknowns) { unknowns_ = std::move(unknowns); }

  /// The given object model with all that has been added. It leaves this without values.
  ObjectModel release(const Control& control);

 private:
  struct Entry {
    ObjectRef identity;
    Value self;
    Seat seat;
    bool exists = false;
  };
  struct Created {
    std::uint64_t lastNumber = 0;
  };
  struct Destroyed {
    ObjectId id;
  };
  struct Assigned {
    ObjectId id;
    AttributeId attribute;
    Value old;
  };
  struct Inserted {};
  struct Erased {
    LinkId id;
  };
  using Change = std::variant<Created, Destroyed, Assigned, Inserted, Erased>;

  void addGiven();
  Entry entryFor(ObjectRef identity) const;
  void setExistence(ObjectId id, bool exists);
  void attach(LinkId id);
  void detach(LinkId id);

  const Demands& demands_;
  const Model& model_;
  std::uint32_t firstEnd_;
  std::uint32_t existence_;
  std::uint32_t givenObjects_;
  std::uint32_t givenLinks_ = 0;
  bool attributesHoldObjects_;

  Table<ObjectId, Entry> entries_;
  Table<ClassId, std::vector<ObjectId>> rows_;
  Table<ClassId, std::int64_t> counts_;
  std::size_t size_ = 0;
  std::map<std::string, std::uint64_t> lastNumbers_;  ///< By the stem of the names, which classes may share.
  Table<ClassId, std::map<std::string, std::uint64_t>::iterator> stems_;
  Table<AttributeId, Column<Value>> values_;
  Table<LinkId, StoredLink> links_;  ///< In the order of insertion, which is also that of the lists in `adjacent_`.
  std::map<LinkId, Qualifiers> qualifiers_;
  Table<EndId, Column<boost::container::small_vector<Adjacent, 1>>> adjacent_;
  Column<std::optional<LinkId>> ownLinks_;
  Table<AssociationId, std::int64_t> linkCounts_;

  std::vector<Change> trail_;
  std::uint64_t version_ = 0;
  std::vector<Cell> changes_;
  mutable std::vector<Cell> reads_;
  mutable Table<ClassId, Value> instances_;  ///< Null where it must be made anew.
  Unknowns unknowns_;
};

}  // namespace specimen
