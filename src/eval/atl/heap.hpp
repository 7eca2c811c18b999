#pragma once

#include <deque>
#include <map>
#include <memory>
#include <unordered_set>

#include "eval/atl/execution.hpp"
#include "eval/atl/java_values.hpp"
#include "eval/evaluator.hpp"
#include "model/metamodel.hpp"

namespace specimen::atl {

/// The types that belong to no metamodel.
// clang-format off
enum class Basic : std::uint8_t {
  Any, Undefined, Boolean, Integer, Real, String, Collection, Sequence, Set, OrderedSet, Bag, Map, Tuple, EnumLiteral,
  Type, Module, Object,
};
// clang-format on

struct RuntimeType {
  std::string name;
  std::string metamodel;
  Basic basic = Basic::Object;
  const Model* model = nullptr;  ///< Set for a class.
  ClassId cls;
  /// Itself and its supertypes but OclAny, in the order in which helpers are sought.
  std::vector<const RuntimeType*> lineage;
  Value value;  ///< The type as a value.

  bool conformsTo(const RuntimeType& other) const;
  std::span<const EcoreFeature> features() const;
  std::optional<std::size_t> featureNamed(std::string_view wanted) const;
  std::string fullName() const { return metamodel.empty() ? name : metamodel + "!" + name; }
};

/// An input or output. In refining mode, one is both.
struct HeapModel {
  std::string name;
  const Model* metamodel = nullptr;
  bool isOutput = false;
  bool isChanging = false;  ///< Whether what is read of it may be different later.
  Table<ClassId, std::vector<ObjectId>> byClass;
  std::size_t size = 0;

  // Of an input.
  const ObjectModel* given = nullptr;
  Table<ObjectId, Value> copies;
  std::unique_ptr<Evaluator> evaluator;  ///< For derived features.
};

/// The objects of all models of a run, which may have several metamodels. They change in place, as EMF's do: a
/// reference keeps its opposite up to date, and an object leaves its container when it enters another.
class Heap {
 public:
  /// The values of a many-valued feature. Each operation takes amortised constant time.
  class Many {
   public:
    const std::vector<Value>& items();
    bool contains(const Value& value);
    void add(const Value& value);
    void remove(const Value& value);

   private:
    static constexpr std::size_t longestSearch = 16;

    std::vector<Value> items_;
    std::unordered_set<Value, ValueHash> members_;  ///< Filled once there are too many items to search.
    std::unordered_set<Value, ValueHash> removed_;  ///< They stay among the items until those are read.
  };

  struct Field {
    Value value;  ///< Of a many-valued feature, the Sequence of its items, or null if that is yet to be made.
    std::unique_ptr<Many> many;
  };

  struct Element {
    Value self;
    const RuntimeType* type = nullptr;
    const RuntimeType* denoted = nullptr;  ///< Set if it is a type.
    HeapModel* model = nullptr;            ///< Null if it is a type, the module, or only referred to by an input.
    HeapModel* readWith = nullptr;
    ObjectId original;
    std::vector<Field> fields;  ///< One for each of the type's features.
    Element* container = nullptr;
    std::size_t containment = 0;
    std::shared_ptr<const XmiOrigin> xmi;
    bool mayHaveParts = false;
    bool isDropped = false;

    ObjectId id() const { return self.asObject()->id; }
  };

  Heap(const Program& program, const Control& control);

  // heap.cpp
  const RuntimeType& basic(Basic kind) const { return types_[static_cast<std::size_t>(kind)]; }
  const RuntimeType& classOf(const Model& model, ClassId cls) const { return *classes_.at(&model)[cls]; }
  const RuntimeType& typeOf(const Value& value) const;
  /// These fail if there is no such type or model.
  const RuntimeType& typeNamed(const std::string& metamodel, const std::string& name) const;
  HeapModel& modelNamed(const std::string& name);
  std::deque<HeapModel>& models() { return models_; }
  HeapModel& addModel(const ModelDeclaration& declared);

  const Value& module() const { return module_; }
  std::size_t size() const { return elements_.size(); }
  Element& operator[](const Value& object) { return elements_[object.asObject()->id.index]; }
  const Element& operator[](const Value& object) const { return elements_[object.asObject()->id.index]; }

  Element& create(const RuntimeType& type, HeapModel* model);
  /// An OrderedSet, in the order of reading and making.
  Value instances(const RuntimeType& type, const HeapModel& model);
  Value read(Element& holder, std::size_t feature);
  /// Adds to a many-valued feature, and sets any other. Fails if the feature cannot hold the value.
  void write(Element& holder, std::size_t feature, const Value& value);
  void clear(Element& holder, std::size_t feature);
  void drop(Element& element);

  /// As the engine prints it.
  std::string print(const Value& value) const;
  /// For messages: "the String 'a'".
  std::string describe(const Value& value) const;
  Culprit culprit(const Value& object) const;

  // heap_models.cpp
  void load(HeapModel& model, const Input& input);
  /// Fails if it refers to an object that XMI could not name.
  ObjectModel save(const HeapModel& model) const;

 private:
  class Saver;

  void addClasses(const std::string& name, const Model& model);
  Element& addElement(const RuntimeType& type);
  const std::string* nameOf(const Element& element) const;

  static std::span<const Value> valuesIn(const Element& holder, std::size_t feature);
  /// The feature of `partner` that is the opposite of this one.
  static std::optional<std::size_t> oppositeOf(const Element& holder, std::size_t feature, const Element& partner);
  static bool holds(Element& holder, std::size_t feature, const Value& value);
  static void put(Element& holder, std::size_t feature, const Value& value);
  static void take(Element& holder, std::size_t feature, const Value& value);
  void link(Element& holder, std::size_t feature, Element& partner);
  static void unlink(Element& holder, std::size_t feature, Element& partner);
  Value fitted(const Element& holder, const EcoreFeature& feature, const Value& value) const;

  // heap_models.cpp
  static Value imported(const Model& metamodel, const HeapModel* from, const Value& value);
  std::optional<Value> derivedValue(const Element& holder, const EcoreFeature& feature) const;

  const Program& program_;
  Control control_;
  std::deque<RuntimeType> types_;
  std::map<const Model*, Table<ClassId, const RuntimeType*>> classes_;
  std::deque<HeapModel> models_;
  std::deque<Element> elements_;
  Value module_;
  /// With the size that the model had.
  std::map<std::pair<const RuntimeType*, const HeapModel*>, std::pair<Value, std::size_t>> instances_;
};

}  // namespace specimen::atl
