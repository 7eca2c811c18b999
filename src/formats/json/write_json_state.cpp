#include <algorithm>
#include <nlohmann/json.hpp>

#include "formats/json/json_state.hpp"
#include "formats/ocl/literal.hpp"

namespace specimen {
namespace {

/// Writes JSON as it comes, laid out as nlohmann/json does, whose tree would take ten times the text.
class JsonStream {
 public:
  /// Begins the next element of an array.
  JsonStream& next() {
    text_ += std::exchange(isFirst_, false) ? "\n" : ",\n";
    text_.append(2 * depth_, ' ');
    return *this;
  }

  /// Begins the next member of an object.
  JsonStream& key(std::string_view name) {
    next().string(name);
    text_ += ": ";
    return *this;
  }

  void number(std::int64_t whole) { text_ += std::to_string(whole); }

  void string(std::string_view content) {
    const auto isVerbatim = [](char byte) { return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\'; };
    if (std::ranges::all_of(content, isVerbatim)) {
      ((text_ += '"') += content) += '"';
    } else {
      text_ += nlohmann::json(content).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    }
  }

  template <class Fill>
  void object(const Fill& fill) {
    enclose('{', fill, '}');
  }
  template <class Fill>
  void array(const Fill& fill) {
    enclose('[', fill, ']');
  }

  std::string finish() && {
    text_ += '\n';
    requireReadable("the JSON", text_.size());
    return std::move(text_);
  }

 private:
  template <class Fill>
  void enclose(char opener, const Fill& fill, char closer) {
    text_ += opener;
    isFirst_ = true;
    ++depth_;
    fill();
    --depth_;
    if (!std::exchange(isFirst_, false)) (text_ += '\n').append(2 * depth_, ' ');
    text_ += closer;
    requireReadable("the JSON", text_.size());
  }

  std::string text_;
  std::size_t depth_ = 0;
  bool isFirst_ = true;
};

class JsonStateWriter {
 public:
  explicit JsonStateWriter(const ObjectModel& objects) : objects_(objects), model_(objects.model()) {}

  std::string write() && {
    out_.object([&] {
      out_.key("format").string(objectModelFormat);
      out_.key("version").number(objectModelVersion);
      out_.key("model").string(model_.name);
      out_.key("objects").array([&] {
        for (const ObjectId id : objects_.objects()) out_.next().object([&] { writeObject(objects_[id]); });
      });
      out_.key("links").array([&] {
        for (const AssociationId id : model_.associations.ids()) {
          objects_.forEachLink(
              id, [&](const Link& link) { out_.next().object([&] { writeLink(model_.associations[id], link); }); });
        }
      });
    });
    return std::move(out_).finish();
  }

 private:
  void writeObject(const Object& object) {
    const Class& cls = model_.classes[object.identity->cls];
    out_.key("name").string(object.identity->name);
    out_.key("class").string(cls.name);
    out_.key("attributes").object([&] {
      for (std::size_t index = 0; index < cls.attributes.size(); ++index) {
        const Attribute& attribute = model_.attributes[cls.attributes[index]];
        if (attribute.derivation) continue;
        out_.key(attribute.name).string(literalOf(model_, object.fields[index].value, attribute.type));
      }
    });
    const auto stateIn = [&](const StateMachine* machine) { return objects_.stateOf(object.identity->id, *machine); };
    std::vector<const StateMachine*> moved = model_.stateMachinesOf(object.identity->cls);
    std::erase_if(moved, [&](const StateMachine* machine) { return stateIn(machine) == machine->startState(); });
    if (moved.empty()) return;
    out_.key("states").object([&] {
      for (const StateMachine* machine : moved) out_.key(machine->name).string(machine->states[stateIn(machine)].name);
    });
  }

  void writeLink(const Association& association, const Link& link) {
    out_.key("association").string(association.name);
    out_.key("ends").array([&] {
      for (const EndId end : association.ends) out_.next().object([&] { writeEnd(model_.ends[end], link); });
    });
    if (link.object) out_.key("object").string(objects_[*link.object].identity->name);
  }

  void writeEnd(const End& end, const Link& link) {
    out_.key("role").string(end.role);
    out_.key("object").string(objects_[link.ends[end.position]].identity->name);
    if (!end.qualifiers.empty()) {
      out_.key("qualifiers").object([&] {
        for (std::size_t index = 0; index < end.qualifiers.size(); ++index) {
          const Parameter& qualifier = end.qualifiers[index];
          out_.key(qualifier.name).string(literalOf(model_, link.qualifiers[end.position][index], qualifier.type));
        }
      });
    }
    if (end.position == 1 && link.place != 0) out_.key("place").number(link.place);
  }

  const ObjectModel& objects_;
  const Model& model_;
  JsonStream out_;
};

}  // namespace

std::string jsonObjectModel(const ObjectModel& objects) {
  return JsonStateWriter(objects).write();
}

}  // namespace specimen
