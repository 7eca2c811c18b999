#include "eval/statements/editor.hpp"

#include <fmt/format.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include "base/diagnostic.hpp"
#include "base/utf8.hpp"
#include "base/vectors.hpp"
#include "model/metamodel.hpp"
#include "model/navigation.hpp"
#include "model/objects/link_order.hpp"

#include <algorithm>

namespace specimen {
namespace {

bool isIdentifier(const std::string& name) {
  const auto isDigit = [](char byte) { return byte >= '0' && byte <= '9'; };
  const auto isPlain = [&](char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || isDigit(byte) || byte == '_';
  };
  if (std::ranges::all_of(name, isPlain)) return !name.empty() && !isDigit(name.front());
  const auto text = icu::UnicodeString::fromUTF8(name);
  for (std::int32_t i = 0; i < text.length(); i = text.moveIndex32(i, 1)) {
    const UChar32 character = text.char32At(i);
    const bool isLetter = u_hasBinaryProperty(character, i == 0 ? UCHAR_XID_START : UCHAR_XID_CONTINUE);
    if (!isLetter && character != '_' && character != '$') return false;
  }
  return !name.empty();
}

}  // namespace

Editor::Editor(ObjectModel& objects)
    : objects_(objects), model_(objects.model()), lastNumbers_(model_.classes.size()), admitted_(model_.ends.size()) {}

ObjectRef Editor::declare(ClassId cls, std::optional<std::string> name, Span span) {
  const Class& declared = model_.classes[cls];
  if (!declared.hasObjects()) {
    throw InputError(span, fmt::format("'{}' is {}, so it has no objects of its own", declared.name,
                                       declared.kind == ClassKind::Class ? "abstract" : "not a class"));
  }
  if (name && !isIdentifier(*name)) {
    throw InputError(span, fmt::format("'{}' cannot be the name of an object", printable(*name)),
                     "a name has letters, digits and '_', and does not begin with a digit");
  }
  if (name && objects_.find(*name)) throw InputError(span, fmt::format("there is already an object named '{}'", *name));

  auto identity =
      std::make_shared<const Identity>(Identity{{objects_.idLimit()}, cls, name ? std::move(*name) : nextName(cls)});
  objects_.adopt(identity, span);
  return identity;
}

ObjectRef Editor::create(ClassId cls, std::optional<std::string> name, std::optional<Link> link, Span span) {
  const Class& declared = model_.classes[cls];
  if (declared.hasObjects() && declared.association && !link) {
    throw InputError(
        span, fmt::format("an object of the association class '{}' needs the objects that it links", declared.name),
        "add 'between (...)'");
  }
  if (link && declared.hasObjects()) requireInsertable(*declared.association, *link, span);
  ObjectRef identity = declare(cls, std::move(name), span);
  if (link) {
    link->object = identity->id;
    insert(*declared.association, std::move(*link), span);
  }
  return identity;
}

void Editor::set(ObjectId id, AttributeId attribute, const Value& value, Span span) {
  if (value.isInvalid()) throw InputError(span, "this value is invalid, so no attribute can hold it");
  objects_.set(id, attribute, objects_.withoutDestroyed(heldValue(model_, attribute, value).value_or(value)), span);
}

void Editor::insert(AssociationId association, Link link, Span span) {
  link = asInserted(objects_, association, std::move(link));
  requireInsertable(association, link, span);
  link.origin = span;
  objects_.insert(association, std::move(link));
}

void Editor::erase(AssociationId association, const Link& link, Span span) {
  requireStored(association, span);
  if (objects_.findLink(association, link) == nullptr)
    throw InputError(span, "there is no " + describe(association, link));
  objects_.erase(association, link);
}

std::string Editor::nextName(ClassId cls) {
  while (true) {
    std::string name = model_.classes[cls].name + std::to_string(++lastNumbers_[cls]);
    if (!objects_.find(name) && (avoided_ == nullptr || !avoided_->find(name))) return name;
  }
}

void Editor::requireInsertable(AssociationId association, const Link& link, Span span) {
  requireStored(association, span);
  for (const EndId end : model_.associations[association].ends) {
    const End& declared = model_.ends[end];
    const Identity& object = *objects_[link.ends[declared.position]].identity;
    if (admitted_[end].contains(object.cls)) continue;
    if (admits(model_, end, object.cls)) {
      admitted_[end].insert(object.cls);
      continue;
    }
    throw InputError(
        span,
        fmt::format("'{}' of class '{}' cannot be at {}", object.name, model_.classes[object.cls].name,
                    model_.nameOf(end)),
        model_.isKindOf(object.cls, declared.cls) ? "link it by the association that redefines this one" : "");
  }
  const auto requireAbsentFrom = [&](AssociationId holder) {
    if (objects_.findLink(holder, link) != nullptr)
      throw InputError(span, "there is already a " + describe(holder, link));
  };
  std::ranges::for_each(rivalsOf(model_, association), requireAbsentFrom);
  requireAbsentFrom(association);
}

void Editor::requireStored(AssociationId association, Span span) const {
  if (model_.isComputed(association)) {
    throw InputError(span, fmt::format("the links of '{}' follow from others, so they cannot be changed",
                                       model_.associations[association].name));
  }
}

std::string Editor::describe(AssociationId association, const Link& link) const {
  const auto names = mapped(link.ends, [&](ObjectId end) { return objects_[end].identity->name; });
  return fmt::format("link ({}) in '{}'{}", fmt::join(names, ", "), model_.associations[association].name,
                     link.qualifiers.empty() ? "" : " with these qualifier values");
}

}  // namespace specimen
