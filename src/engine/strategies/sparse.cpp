#include "engine/strategies/sparse.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "base/combinations.hpp"
#include "base/vectors.hpp"
#include "engine/values/value_windows.hpp"
#include "normal/model_shapes.hpp"

namespace specimen {
namespace {

bool isReflexive(const Model& model, const Association& association) {
  const std::vector<EndId>& ends = association.ends;
  return ends.size() == 2 && classesOverlap(model, model.ends[ends[0]].cls, model.ends[ends[1]].cls);
}

std::int64_t capacityOf(const Model& model, EndId end) {
  return model.ends[end].multiplicity.upper().value_or(std::numeric_limits<std::int64_t>::max());
}

/// Cuts the line after every `width` objects of one column. An object of another column that straddles a cut is in
/// both blocks, and one of a much shorter column in many.
class Blocks {
 public:
  Blocks(std::size_t ruler, std::size_t width)
      : ruler_(ruler), width_(width), count_(std::max<std::size_t>(1, ruler / width)) {}

  std::size_t count() const { return count_; }
  std::vector<ObjectId> of(const std::vector<ObjectId>& column, std::size_t block) const {
    const std::size_t first = block * width_ * column.size() / ruler_;
    const std::size_t past =
        block + 1 == count_ ? column.size() : ((block + 1) * width_ * column.size() + ruler_ - 1) / ruler_;
    return {column.begin() + static_cast<std::ptrdiff_t>(first), column.begin() + static_cast<std::ptrdiff_t>(past)};
  }

 private:
  std::size_t ruler_;
  std::size_t width_;
  std::size_t count_;
};

}  // namespace

bool hasReflexiveAssociation(const Model& model) {
  return std::ranges::any_of(model.associations,
                             [&](const Association& association) { return isReflexive(model, association); });
}

std::vector<ObjectId> interleaved(const Space& space, std::vector<ObjectId> objects) {
  std::map<ClassId, double> totals;
  for (const ObjectId object : objects) ++totals[space.slots[object].identity->cls];
  std::map<ClassId, double> seen;
  std::vector<std::pair<double, ObjectId>> placed;
  for (const ObjectId object : objects) {
    const ClassId cls = space.slots[object].identity->cls;
    placed.emplace_back((seen[cls]++ + 0.5) / totals[cls], object);
  }
  std::ranges::sort(placed);
  std::ranges::transform(placed, objects.begin(), &std::pair<double, ObjectId>::second);
  return objects;
}

void NearbyLinks::offer(const std::vector<ObjectId>& objects) {
  if (offered_.insert(objects).second) builder_.offer(association_, objects);
}

void NearbyLinks::offerBlocks(std::vector<std::vector<ObjectId>> columns, Layout layout) {
  const Association& declared = model_.associations[association_];
  std::vector<std::size_t> lengths;
  for (auto& column : columns) {
    column = interleaved(builder_.space(), std::move(column));
    lengths.push_back(column.size());
  }
  std::ranges::sort(lengths);
  if (lengths.front() == 0) return;
  if (layout.staggered) {
    std::vector<ObjectId>& last = columns[declared.ends.size() - 1];
    const std::size_t shift = 4 * layout.width * association_.index % last.size();
    std::ranges::rotate(last, last.begin() + static_cast<std::ptrdiff_t>(shift));
  }
  // The second longest column sets the blocks, so that none is large in two columns at once.
  const Blocks blocks(lengths[lengths.size() - 2], layout.width);

  const auto offerAll = [&](const std::vector<std::vector<ObjectId>>& block) {
    forEachCombination(block, [&](const std::vector<ObjectId>& objects) { offer(objects); });
  };
  // What must merely exist needs room in one place only, and the next width may be too much to ground in all.
  if (layout.width > 1 && blocks.count() > budgets::widestSparse) {
    const Blocks wider(lengths[lengths.size() - 2], 4 * layout.width);
    offerAll(mapped(columns, [&](const auto& column) { return wider.of(column, 0); }));
  }
  const bool makesTree = layout.tree && isReflexive(model_, declared);
  const std::size_t parentEnd =
      makesTree && capacityOf(model_, declared.ends[1]) < capacityOf(model_, declared.ends[0]) ? 1 : 0;
  const std::size_t children = makesTree && capacityOf(model_, declared.ends[1 - parentEnd]) > 1 ? 2 : 1;
  for (std::size_t index = 0; index < blocks.count(); ++index) {
    std::vector<std::vector<ObjectId>> block =
        mapped(columns, [&](const auto& column) { return blocks.of(column, index); });
    offerAll(block);
    if (!makesTree || index == 0) continue;
    block[parentEnd] = blocks.of(columns[parentEnd], (index - 1) / children);
    offerAll(block);
  }
}

Space sparseSpace(const Demands& demands, const Relaxation& relaxation, const ClassCounts& newObjects, Layout layout) {
  SpaceBuilder builder(demands, relaxation, newObjects, 1 + layout.width);
  for (const AssociationId association : demands.model().associations.ids()) {
    NearbyLinks(builder, demands.model(), association).offerBlocks(builder.openColumns(association), layout);
  }
  Space space = std::move(builder.space());
  narrowValues(demands, space, layout.width);
  return space;
}

}  // namespace specimen
