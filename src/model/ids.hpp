#pragma once

#include "base/table.hpp"

namespace specimen {

using EnumId = Id<struct EnumTag>;
using ClassId = Id<struct ClassTag>;
using AttributeId = Id<struct AttributeTag>;
using AssociationId = Id<struct AssociationTag>;
using EndId = Id<struct EndTag>;
using OperationId = Id<struct OperationTag>;
using InvariantId = Id<struct InvariantTag>;
using ObjectId = Id<struct ObjectTag>;

}  // namespace specimen
