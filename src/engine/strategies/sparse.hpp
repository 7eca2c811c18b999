#pragma once

#include <set>
#include <vector>

#include "ground/space/space.hpp"

/// Lines up the objects of each class side by side, and lets each link only to those that stand near it. A large
/// object model then falls into many small blocks, and its formula grows in proportion to its objects.
namespace specimen {

struct Layout {
  /// How many objects of the less numerous side make up a block.
  std::size_t width = 1;
  /// Whether an association of a class with itself also joins the blocks into a tree, or a chain if it must.
  bool tree = false;
  /// Whether each association leads to blocks at another distance, so that no short cycle of links closes.
  bool staggered = false;
};

bool hasReflexiveAssociation(const Model& model);

/// Orders objects so that each class is spread evenly along the line.
std::vector<ObjectId> interleaved(const Space& space, std::vector<ObjectId> objects);

/// Offers the candidate links of one association, each once.
class NearbyLinks {
 public:
  NearbyLinks(SpaceBuilder& builder, const Model& model, AssociationId association)
      : builder_(builder), model_(model), association_(association) {}

  void offer(const std::vector<ObjectId>& objects);
  /// `columns` are as SpaceBuilder::openColumns gives them, or parts of those.
  void offerBlocks(std::vector<std::vector<ObjectId>> columns, Layout layout);

 private:
  SpaceBuilder& builder_;
  const Model& model_;
  AssociationId association_;
  std::set<std::vector<ObjectId>> offered_;
};

Space sparseSpace(const Demands& demands, const Relaxation& relaxation, const ClassCounts& newObjects, Layout layout);

}  // namespace specimen
