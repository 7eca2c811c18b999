#include "formats/soil/read_script.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>

#include "base/limits.hpp"
#include "base/vectors.hpp"
#include "eval/statements/interpreter.hpp"
#include "formats/net/marking.hpp"
#include "formats/ocl/check_expr.hpp"
#include "formats/soil/check_statement.hpp"
#include "formats/soil/plain_command.hpp"
#include "formats/soil/script_lines.hpp"
#include "formats/soil/state_command.hpp"
#include "formats/state_files.hpp"
#include "formats/xmi/references.hpp"

namespace specimen {
namespace {

namespace fs = std::filesystem;

/// They print, or set up USE's shell, and leave the state alone.
constexpr std::array<std::string_view, 12> harmlessCommands{
    "check", "info", "step", "help", "write", "coverage", "plugins", "delay", "debug", "genvcg", "genmm", "genmonitor"};
constexpr std::array<std::string_view, 9> unsupportedCommands{"undo",   "redo", "gen", "constraints",   "reopen",
                                                              "reload", "net",  "mv",  "modelvalidator"};

/// Scripts from Windows separate folders by backslashes.
fs::path pathOf(const Syntax& name) {
  std::string relative = name.string();
  std::ranges::replace(relative, '\\', '/');
  return (fs::path(name.span.file->name).parent_path() / relative).lexically_normal();
}

/// Checks and runs one command at a time. After a faulty one it goes on, to find the script's other errors; but after
/// a syntax error it only checks.
class ScriptRunner {
 public:
  ScriptRunner(ObjectModel& objects, Sources& sources, const Control& control, Errors& errors,
               std::vector<Diagnostic>& warnings, const ContractObserver& observer)
      : objects_(objects),
        sources_(sources),
        control_(control),
        warnings_(warnings),
        names_(objects.model()),
        errors_(errors),
        interpreter_(objects, control, warnings, observer),
        isObserved_(observer) {
    pushFrame();
  }

  void runFile(const SourceFile& file, bool isRepeated = false) {
    openFiles_.push_back(&file);
    for (Span rest = wholeOf(file); !hasQuit_ && rest.begin < rest.end;) {
      countCommand(rest, isRepeated);
      if (!runPlainCommand(rest)) {
        if (const std::optional<Syntax> command = parseNext(rest))
          runGuarded([&] { dispatch(*command); }, [&] { excuseNewNames(*command); });
      }
      if (errors_.found().size() >= limits::shownDiagnostics) hasQuit_ = true;
    }
    openFiles_.pop_back();
    errors_.moveWarningsTo(warnings_);
  }

  std::vector<std::pair<Binding, Value>> variables() const {
    if (!errors_.found().empty()) return {};
    const auto withValue = [&](const Binding& each) { return std::pair(each, interpreter_.variable(each.slot)); };
    return mapped(frames_.back().variables.all(), withValue);
  }

 private:
  Scope& frame() { return frames_.back(); }
  void pushFrame() {
    frames_.push_back({.model = objects_.model(), .names = names_, .errors = errors_, .objects = &objects_});
  }

  /// The size of a file bounds its lines, but scripts that open each other can run them exponentially often.
  void countCommand(Span command, bool isRepeated) {
    constexpr std::size_t commandsPerPoll = 256;
    if (++commands_ % commandsPerPoll == 0) control_.throwIfStopped();
    if (isRepeated && ++repeatedCommands_ > limits::repeatedLines) {
      throw LimitReached(
          fmt::format("the script runs more than {} lines again, which is the limit", limits::repeatedLines), command);
    }
  }

  /// Takes the next line and runs it, if it needs no parser.
  bool runPlainCommand(Span& rest) {
    if (frame().isDryRun) return false;
    Span after = rest;
    const std::optional<Statement> statement = plainCommand(takeLine(after), frame(), plainValues_);
    if (!statement) return false;
    frame().comingObjects.clear();
    runGuarded([&] { run(*statement); }, [&] { excuseNewNames(parseNext(rest).value()); });
    rest = after;
    return true;
  }

  std::optional<Syntax> parseNext(Span& rest) {
    Span text;
    try {
      text = takeCommand(rest);
      Syntax line = parse(Language::Command, text, objects_.model().dialect);
      if (!line.children.empty()) return std::move(line.children.front());
    } catch (const InputError& error) {
      errors_.add(error);
      // An open comment or block takes the rest of the file.
      if (!text) rest.begin = rest.end;
      frame().isDryRun = true;
    }
    return std::nullopt;
  }

  template <class Command, class Excuse>
  void runGuarded(const Command& command, const Excuse& excuseItsNames) {
    const Slot firstNew = frame().variables.nextSlot();
    try {
      if (attempt(command)) return;
      frame().variables.dropFrom(firstNew);
      excuseItsNames();
    } catch (const InputError& error) {
      errors_.add(error);
      hasQuit_ = true;
    } catch (const LimitReached&) {
      if (errors_.found().empty()) throw;
      hasQuit_ = true;
    }
  }

  void excuseNewNames(const Syntax& syntax) {
    if (syntax.is(SyntaxKind::Assign) || syntax.is(SyntaxKind::Definition)) names_.excuse(syntax[0].text());
    if (syntax.is(SyntaxKind::String)) names_.excuse(syntax.text().substr(1, syntax.text().size() - 2));
    // The lines that follow are written for the operation's frame.
    if (syntax.is(SyntaxKind::Enter) || syntax.is(SyntaxKind::Exit)) hasQuit_ = true;
    for (const Syntax& child : syntax.children) {
      if (syntax.is(SyntaxKind::Variables)) names_.excuse(child.text());
      excuseNewNames(child);
    }
  }

  /// The names in scope after `openter`, `opexit` or `reset` are known only by running it, so the rest is only parsed.
  void checkOnly(const Syntax& command) {
    hasLostFrame_ = hasLostFrame_ || command.is(SyntaxKind::Enter) || command.is(SyntaxKind::Exit);
    if (command.is(SyntaxKind::Block) && !hasLostFrame_) checkCommand(frame(), command);
    if (command.is(SyntaxKind::ShellCommand)) shellCommand(command[0]);
  }

  void dispatch(const Syntax& command) {
    if (frame().isDryRun && !command.is(SyntaxKind::Open)) return checkOnly(command);
    switch (command.kind) {
      case SyntaxKind::Query:
        return query(command[0].span);
      case SyntaxKind::Open:
        return open(command[0]);
      case SyntaxKind::ShellCommand:
        return shellCommand(command[0]);
      case SyntaxKind::State:
        return runStateCommand(frame(), command, interpreter_);
      case SyntaxKind::Enter:
        return enter(command);
      case SyntaxKind::Exit:
        return exit(command);
      default: {
        const Statement statement = checkCommand(frame(), command);
        run(statement);
        narrowVariables(statement);
      }
    }
  }

  /// Once a command has failed, the state is not what the script expects, and further failures say nothing new.
  void run(const Statement& statement) {
    try {
      interpreter_.run(statement);
    } catch (const InputError& error) {
      if (const auto* broken = dynamic_cast<const BrokenContract*>(&error); broken != nullptr && isObserved_) {
        hasQuit_ = !broken->isHarmless();
        return;
      }
      if (errors_.found().empty()) errors_.add(error);
      throw Abandoned{};
    }
  }

  /// As in USE's shell, a variable that holds an object has that object's class in the next command.
  void narrowVariables(const Statement& command) {
    for (const Statement& statement : std::get<soil::Block>(command.action).statements) {
      const auto* assignment = std::get_if<soil::Assign>(&statement.action);
      if (assignment == nullptr) continue;
      const Value value = interpreter_.variable(assignment->variable);
      if (value.asObject() != nullptr) frame().variables.retype(assignment->variable, Type::of(value.asObject()->cls));
    }
  }

  void enter(const Syntax& command) {
    run(checkCommand(frame(), command));
    // The lines that follow a refused `openter` are written for a frame that does not exist.
    hasQuit_ = hasQuit_ || !interpreter_.openOperation();
    if (hasQuit_) return;
    pushFrame();
    declareFrame(frame(), objects_.model().operations[*interpreter_.openOperation()], true);
  }

  void exit(const Syntax& command) {
    const std::optional<OperationId> open = interpreter_.openOperation();
    if (!open) errors_.fail(command.span, "'opexit' has no 'openter' before it");
    const Operation& operation = objects_.model().operations[*open];
    soil::Exit leaving;
    if (!command.children.empty()) leaving.result = checkExpr(frame(), command[0]);
    if (leaving.result && operation.result) frame().require(*leaving.result, *operation.result, "the result");
    run({std::move(leaving), command.span});
    frames_.pop_back();
  }

  /// A query cannot change the state, so its faults are only warnings.
  void query(Span text) {
    try {
      Errors faults;
      Scope scope{.model = objects_.model(), .names = names_, .errors = faults, .objects = &objects_};
      const Syntax syntax = parse(Language::Expression, text, scope.model.dialect);
      std::swap(scope.variables, frame().variables);
      scope.isPostcondition = frames_.size() > 1;
      attempt([&] { checkExpr(scope, syntax[0]); });
      std::swap(scope.variables, frame().variables);
      faults.throwIfAny();
    } catch (const InputError& error) {
      for (const Diagnostic& fault : error.diagnostics())
        warnings_.push_back({Severity::Warning, fault.span, fault.message, fault.hint});
    }
  }

  void reset() {
    if (frame().isDryRun) {
      hasLostFrame_ = true;
      return;
    }
    interpreter_.reset();
    frames_.clear();
    pushFrame();
  }

  void shellCommand(const Syntax& word) {
    const std::string_view name = word.text();
    if (name == "reset") return reset();
    hasQuit_ = name == "q" || name == "quit" || name == "exit";
    if (hasQuit_ || std::ranges::count(harmlessCommands, name) > 0) return;
    if (std::ranges::count(unsupportedCommands, name) > 0) {
      errors_.fail(word.span,
                   fmt::format("Specimen does not run USE's '{}' command, which could change the result", name),
                   name == "constraints" ? "load further invariants with --constraints" : "remove the line");
    }
    hasQuit_ = name == "model" || name == "context";
    errors_.fail(word.span, fmt::format("unknown command '{}'", name),
                 hasQuit_ ? "this looks like a model or a file of constraints, not a script"
                          : "a statement begins with '!', and one of several lines stands between '\\' and '.'");
  }

  void open(const Syntax& name) {
    const fs::path path = pathOf(name);
    const Model& model = objects_.model();
    if (!model.classes.empty() && isSameFile(path, *model.classes.begin()->span.file)) return reset();
    if (path.extension() == ".use")
      throw InputError(name.span, "a script cannot open another model than the one given");
    if (std::ranges::any_of(openFiles_, [&](const SourceFile* file) { return isSameFile(path, *file); })) {
      throw InputError(name.span, fmt::format("'{}' is already open: the script opens itself", name.text()));
    }
    if (openFiles_.size() > limits::includeDepth) {
      throw InputError(name.span, fmt::format("scripts open each other more than {} deep, which is the limit",
                                              limits::includeDepth));
    }
    const SourceFile*& file = loaded_[path];
    if (file != nullptr) return runFile(*file, true);
    file = &sources_.loadData(path, name.span);
    // Links give one file many paths.
    std::error_code unreachable;
    runFile(*file, !opened_.insert(fs::weakly_canonical(path, unreachable)).second);
  }

  ObjectModel& objects_;
  Sources& sources_;
  const Control& control_;
  std::vector<Diagnostic>& warnings_;
  Names names_;
  Errors& errors_;
  Interpreter interpreter_;
  bool isObserved_;
  std::deque<Scope> frames_;  ///< The script's own, then one for each operation that `openter` has entered.
  std::vector<const SourceFile*> openFiles_;
  std::map<fs::path, const SourceFile*> loaded_;
  std::set<fs::path> opened_;
  PlainValues plainValues_;
  std::size_t commands_ = 0;
  std::size_t repeatedCommands_ = 0;
  bool hasLostFrame_ = false;
  bool hasQuit_ = false;
};

}  // namespace

ScriptState readScript(const Model& model, const SourceFile& file, Sources& sources, const Control& control,
                       std::vector<Diagnostic>& warnings) {
  return readStateFiles(model, std::array{&file}, sources, control, warnings);
}

Expr readExpression(const SourceFile& file, const ScriptState& state, std::vector<Diagnostic>* warnings) {
  const Syntax syntax = parse(Language::Expression, wholeOf(file), state.objects.model().dialect);
  const Names names(state.objects.model());
  Errors errors;
  Scope scope{.model = state.objects.model(), .names = names, .errors = errors, .objects = &state.objects};
  for (const auto& variable : state.variables) scope.variables.declare(variable.first.name, variable.first.type);
  auto expr = attempt([&] { return checkExpr(scope, syntax[0]); });
  errors.throwIfAny();
  if (warnings != nullptr) errors.moveWarningsTo(*warnings);
  return std::move(expr).value();
}

Reading<ScriptState> tryReadScript(const Model& model, const SourceFile& file, Sources& sources, const Control& control,
                                   std::vector<Diagnostic>& warnings, const ContractObserver& observer) {
  ScriptState state{ObjectModel(model)};
  Errors errors;
  errors.collect([&] {
    if (model.net) return applyMarking(wholeOf(file), Names(model), state.objects, control);
    ScriptRunner runner(state.objects, sources, control, errors, warnings, observer);
    runner.runFile(file);
    state.variables = runner.variables();
  });
  return {std::move(state), errors.sorted()};
}

}  // namespace specimen
