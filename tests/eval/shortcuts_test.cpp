#include <fmt/format.h>

#include <random>

#include "eval/evaluation.hpp"
#include "eval/object_model_view.hpp"
#include "fixture.hpp"

// The evaluator has quick ways for common shapes. Each must give what the plain way gives, and must be quick.
namespace specimen {
namespace {

constexpr std::string_view graphModel = R"(model M
  class N
  attributes k : Integer w : Real
  operations
    same(o : N) : Boolean = k = o.k
    clashes(o : N) : Boolean = let own = k in self <> o and o.k = own
    below() : Set(N) = children->closure(children)
  end
  association Tree between N[0..1] role parent N[*] role children end
  association Graph between N[*] role sources N[*] role targets ordered end)";

/// An evaluator that counts its steps.
struct Counting {
  Inputs inputs;
  Model model;
  ScriptState state{ObjectModel(model)};
  std::vector<ObjectId> nodes;
  Budget budget{inputs.control};

  explicit Counting(int size, Dialect dialect = Dialect::Use) : model(inputs.model(graphModel, dialect)) {
    for (int i = 0; i < size; ++i) {
      nodes.push_back(state.objects.create(ClassId{0}, fmt::format("n{}", i))->id);
      state.objects.set(nodes.back(), AttributeId{0}, Value::integer(i));
    }
  }

  void link(std::string_view name, std::size_t from, std::size_t to) {
    const AssociationId association = model.findAssociation(name).value();
    const Link link{.ends = {nodes[from], nodes[to]}};
    if (state.objects.findLink(association, link) == nullptr) state.objects.insert(association, link);
  }

  std::string valueOf(const std::string& text, bool isChanging = false) {
    const Expr expr = inputs.expression(state, text);
    const ObjectModelView view(state.objects);
    budget = Budget(inputs.control);
    budget.restart(view.size());
    Evaluation evaluation(view, budget);
    if (isChanging) evaluation.forgetState();
    Frame frame;
    return toString(evaluation.evaluate(expr, frame));
  }
};

/// With cycles, unset values, a hub, and objects that have two parents.
void tangle(Counting& graph, std::mt19937& random) {
  const std::size_t size = graph.nodes.size();
  for (std::size_t i = 0; i < size; ++i) {
    const Number small = static_cast<std::int64_t>(random() % 4);
    graph.state.objects.set(graph.nodes[i], AttributeId{0}, random() % 9 == 0 ? Value() : Value::integer(small));
    graph.state.objects.set(graph.nodes[i], AttributeId{1}, Value(Numeric{small / 2, random() % 2 == 0 || small != 2}));
    if (random() % 6 != 0) graph.link("Tree", random() % (random() % 5 == 0 ? size : i + 1), i);
    if (random() % 12 == 0) graph.link("Tree", random() % size, i);
    graph.link("Graph", random() % (random() % 9 == 0 ? size : i + 1), i);
    if (size > 40) graph.link("Graph", 0, i);
  }
}

/// A `let` turns what stands between `«` and `»` into a value, of which no quick way can see the origin.
std::string worded(std::string text, bool isPlain) {
  for (const auto& [mark, plain] : {std::pair("«", "(let whole = "), std::pair("»", " in whole)")}) {
    for (std::size_t at = text.find(mark); at != std::string::npos; at = text.find(mark))
      text.replace(at, std::string_view(mark).size(), isPlain ? plain : "");
  }
  return text;
}

/// The values of `body` for each `x` in `source`. One that is invalid must not hide the others.
std::string forEachX(std::string_view source, const std::string& body, Dialect dialect) {
  const std::string kept = dialect == Dialect::Use
                               ? body
                               : fmt::format("let r : OclAny = {} in if r.oclIsInvalid() then '?' else r endif", body);
  return fmt::format("{}->asSequence()->collectNested(x | {})", source, kept);
}

TEST_CASE("collections that are only listed, and closures that are only walked, change no value") {
  const std::vector<std::string> texts{
      "««x.children»->closure(children)»->includes(y)",
      "««x.parent->asSet()»->closure(parent)»->excludes(y.parent)",
      "««x.targets»->closure(targets)»->includes(y)",
      "««x.targets.children»->closure(sources)»->includes(y)",
      "«x.parent.below()»->excludes(y)",
      "«x.parent.children»->includes(y.parent)",
      "«x.targets»->count(y)",
      "«x.sources»->includesAll(«y.parent.sources»)",
      "«««x.targets»->collect(children)»->asSet()»->size()",
      "««x.targets»->select(k > 1)»->notEmpty()",
      "«««x.sources»->collect(w)»->asSet()»->sum()",
      "««x.children»->collect(k)»->sum()",
      "««x.children»->collect(targets)»->isUnique(k)",
      "««x.children»->collect(sources)»->any(k = y.k)",
      "«««x.children»->collect(w)»->asSet()»->isUnique(toString())",
      "««OrderedSet{x.k, y.k, 1}»->selectByKind(Integer)»->size()",
      "««N.allInstances()->excluding(x)»->collect(k)»->count(y.k)",
  };
  std::mt19937 random(1);
  for (const Dialect dialect : {Dialect::Use, Dialect::Omg}) {
    for (const int size : {5, 14, 14, 45}) {
      Counting graph(size, dialect);
      tangle(graph, random);
      for (const std::string& text : texts) {
        INFO(text);
        const auto each = [&](bool isPlain) {
          return "N.allInstances()->asSequence()->collectNested(y | " +
                 forEachX("N.allInstances()", worded(text, isPlain), dialect) + ")";
        };
        const std::string expected = graph.valueOf(each(true));
        CHECK(graph.valueOf(each(false)) == expected);
        CHECK(graph.valueOf(each(false), true) == expected);
      }
    }
  }
}

TEST_CASE("joins within queries and lets, and by membership, change no value") {
  std::mt19937 random(2);
  for (const Dialect dialect : {Dialect::Use, Dialect::Omg}) {
    Counting graph(20, dialect);
    tangle(graph, random);
    for (const char* condition : {"x.same(y)", "y.clashes(x)", "not x.clashes(y)", "let z = y.parent in z.k = x.k",
                                  "y.targets->includes(x)", "y.parent.children->excludes(x)"}) {
      for (const char* source : {"N.allInstances()", "N.allInstances()->including(null)"}) {
        for (const char* loop : {"select", "reject", "forAll"}) {
          const auto each = [&](const std::string& body) {
            return graph.valueOf(forEachX(source, fmt::format("{}->{}(y | {})", source, loop, body), dialect));
          };
          INFO(fmt::format("{}->{}(y | {})", source, loop, condition));
          CHECK(each(condition) == each(fmt::format("({}) xor false", condition)));
        }
      }
    }
  }
}

TEST_CASE("closures in a deep tree, and hidden joins, take a number of steps that is linear") {
  constexpr std::size_t size = 3000;
  Counting chain(size);
  for (std::size_t i = 1; i < size; ++i) {
    chain.link("Tree", i - 1, i);
    chain.link("Graph", i - 1, i);
    chain.link("Graph", i / 2, i);
  }
  for (const char* condition : {
           "x.children->closure(children)->excludes(x)",
           "x.parent->closure(parent)->excludes(x)",
           "x.targets->closure(targets)->excludes(x)",
           "x.below()->excludes(x)",
           "x = n0 or n0.children->closure(children)->includes(x)",
           "N.allInstances->select(k > 9)->closure(children)->includes(x) = (x.k > 9)",
           "N.allInstances->one(y | x.same(y))",
           "N.allInstances->forAll(y | not y.clashes(x))",
           "N.allInstances->select(y | y.targets->includes(x)) = x.sources",
           "N.allInstances->excluding(x).k->excludes(x.k)",
       }) {
    INFO(std::string(condition));
    CHECK(chain.valueOf(fmt::format("N.allInstances->forAll(x | {})", condition)) == "true");
    CHECK(chain.budget.spent() < 20 * size);
  }
}

/// Reads whichever object model it is pointed at, and knows each unknown value to be its first operand.
class SwitchedView final : public StateView {
 public:
  void switchTo(const ObjectModel& objects) { now_.emplace(objects); }

  const Model& model() const override { return now_->model(); }
  std::size_t size() const override { return now_->size(); }
  bool contains(ObjectId id) const override { return now_->contains(id); }
  Value objectAt(ObjectId id) const override { return now_->objectAt(id); }
  Value objectNamed(std::string_view name) const override { return now_->objectNamed(name); }
  const Value& instances(ClassId cls) const override { return now_->instances(cls); }
  const Value& valueOf(const Identity& object, AttributeId id) const override { return now_->valueOf(object, id); }
  void appendPartners(EndId from, EndId to, ObjectId source, Partners& found) const override {
    now_->appendPartners(from, to, source, found);
  }
  std::vector<Link> storedLinks(AssociationId id) const override { return now_->storedLinks(id); }
  std::optional<ObjectId> linkEnd(ObjectId id, EndId end) const override { return now_->linkEnd(id, end); }
  std::uint32_t stateOf(ObjectId id, const StateMachine& machine) const override { return now_->stateOf(id, machine); }
  std::optional<Value> valueOfUnknown(const Expr& /*expr*/, std::span<const Value> operands) const override {
    return operands.empty() ? std::nullopt : std::optional(operands.front());
  }

 private:
  std::optional<ObjectModelView> now_;
};

TEST_CASE("an evaluation that forgets its state reads it anew, and asks it for unknown values") {
  Counting star(400);
  SwitchedView view;
  view.switchTo(star.state.objects);
  star.budget.restart(view.size());
  Evaluation evaluation(view, star.budget);
  Frame frame;
  const Expr total = star.inputs.expression(star.state, "Sequence{1..3}->collect(i | n0.children.k->sum())->last()");
  const Expr unknown = makeExpr(node::Unknown{"no value"}, total.type, total.span, {total});
  for (std::int64_t last = 1; last < 400; ++last) {
    star.link("Tree", 0, last);
    view.switchTo(star.state.objects);
    evaluation.forgetState();
    CHECK(toString(evaluation.evaluate(unknown, frame)) == std::to_string(last * (last + 1) / 2));
  }
  CHECK_THROWS_AS(evaluation.evaluate(makeExpr(node::Unknown{"no value"}, total.type, total.span), frame),
                  LimitReached);
  CHECK_THROWS_AS(Evaluator(star.state.objects, star.inputs.control).evaluate(unknown), LimitReached);
}

}  // namespace
}  // namespace specimen
