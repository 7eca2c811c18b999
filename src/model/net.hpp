#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.hpp"

namespace specimen {

using PlaceId = Id<struct PlaceTag>;

/// A net with attributed tokens, as a view of the class model that it is translated to. Each token type is a class.
/// One more class has a single object, whose attributes are the globals and whose operations are the transitions.
/// What the translation adds to the user's text has expressions and statements without a span.
struct Net {
  struct TokenType {
    ClassId cls;
    AttributeId place;  ///< Says where a token is, by an enumeration of the type's places.
  };

  struct Place {
    std::string name;
    Span span;
    TokenType holds;
    Value marker;        ///< What `holds.place` is for a token here.
    AttributeId tokens;  ///< Derived, of the net's object: the Set of the tokens here.
  };

  struct Arc {
    Binding token;
    PlaceId place;
    Span span;       ///< Of the whole arc.
    Span placeName;  ///< Of the place's name in it.
    /// An input arc whose token no output arc takes on consumes it; such an output arc makes a new one.
    bool isPaired = false;
  };

  /// The operation's parameters are the tokens of the input arcs and then the arguments. New tokens take the next
  /// slots, and postconditions read those as the body leaves them. The body makes the new tokens, moves the others,
  /// runs the actions and destroys what is consumed.
  /// Its preconditions are one for each input arc, then the arguments' type constraints, then those that are written.
  struct Transition {
    OperationId operation;
    std::vector<Arc> inputs;
    std::vector<Arc> outputs;
    std::size_t typeConstraints = 0;
  };

  /// The name of the one object.
  static constexpr std::string_view objectName = "net";

  ClassId cls;
  std::vector<TokenType> tokenTypes;
  Table<PlaceId, Place> places;
  std::vector<AttributeId> globals;  ///< The stored ones.
  std::vector<Transition> transitions;
  std::vector<InvariantId> typeConstraints;  ///< Of attributes and globals.
  Span marking;                              ///< The text of the initial marking.

  /// Nullptr for an operation that is no transition.
  const Transition* transitionOf(OperationId operation) const;
  /// Nullptr for the net's own class.
  const TokenType* tokenTypeOf(ClassId tokenClass) const;
};

class ObjectModel;

/// Whether this is the class of a net's own object, which results do not mention.
bool isNetClass(const Model& model, ClassId cls);
/// The objects that users know of: all but a net's own.
std::size_t countObjects(const ObjectModel& state);

/// These take a state of a net.
ObjectRef netObject(const ObjectModel& state);
/// Empty for the net's object, and for a token of a partial state that has no place yet.
std::optional<PlaceId> placeOf(const ObjectModel& state, ObjectId token);
/// In the order of their names.
std::vector<ObjectRef> tokensIn(const ObjectModel& state, PlaceId place);
/// The stored attributes of a token, without its place; of the net's object, the globals.
std::vector<AttributeId> ownAttributes(const Model& model, ClassId cls);

}  // namespace specimen
