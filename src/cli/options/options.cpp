#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <thread>

#include "base/limits.hpp"
#include "cli/options/option_table.hpp"
#include "workspace/response.hpp"

namespace specimen {
namespace {

/// CLI11's own conversion takes "010" for 8 and "-1" for the largest unsigned number.
template <class T, class Target>
CLI::Option* addNumber(CLI::App& command, const std::string& name, Target& target, T least, T most,
                       const std::string& help) {
  const auto convert = [&target, name, least, most](const std::string& text) {
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !(value >= least && value <= most)) {
      throw CLI::ValidationError(fmt::format("{} takes a {}number from {} to {}, not '{}'", name,
                                             std::is_integral_v<T> ? "whole " : "", least, most, text));
    }
    target = value;
  };
  return command.add_option_function<std::string>(name, convert, help)->type_name("N");
}

CLI::Option* addText(CLI::App& command, const std::string& name, std::optional<std::string>& target,
                     const std::string& placeholder, const std::string& help) {
  const auto store = [&target, name](const std::string& text) {
    if (text.empty()) throw CLI::ValidationError(name + " is empty");
    target = text;
  };
  return command.add_option_function<std::string>(name, store, help)->type_name(placeholder);
}

/// Takes one argument each time it is given, so that MODEL may follow it.
CLI::Option* addList(CLI::App& command, const std::string& name, std::vector<std::string>& target,
                     const std::string& placeholder, const std::string& help) {
  return command.add_option(name, target, help)->type_name(placeholder)->allow_extra_args(false);
}

CLI::Option* addFiles(CLI::App& command, const std::string& name, std::vector<std::string>& target,
                      const std::string& help) {
  const auto store = [&target, name](const std::vector<std::string>& paths) {
    if (std::ranges::count(paths, "") > 0) throw CLI::ValidationError(name + " is empty");
    target = paths;
  };
  return command.add_option_function<std::vector<std::string>>(name, store, help)->type_name("FILE");
}

void addState(CLI::App& command, Options& options, const std::string& what) {
  addFiles(command, "--state", options.request.state,
           what + ": a script, a marking, JSON, a folder of CSV files, or XMI files (one --state each)")
      ->allow_extra_args(false);
}

/// Returns the command, and the question that its own options fill in.
template <class Asked>
std::pair<CLI::App&, Asked&> addCommand(CLI::App& app, Parsed& parsed, const std::string& purpose,
                                        const std::string& example) {
  const std::string name = Asked::name;
  CLI::App& command = *app.add_subcommand(name, purpose);
  command.group("Commands")->footer(fmt::format("Example:\n  specimen {} {}", name, example));
  addFiles(command, "MODEL", parsed.options.files.model, "A .use file, a .net file, or .ecore files");
  addList(command, "--constraints", parsed.options.files.constraints, "FILE", "Further invariants; may be repeated");
  addNumber(command, "--timeout", parsed.options.timeout, 0.001, longestTimeout,
            "Stop after this time, with what was found")
      ->type_name("SECONDS");
  CLI::Option* config = addText(command, "--config", parsed.config, "FILE",
                                fmt::format("Take options from this file, not from ./{}", defaultConfig));
  CLI::Option* noConfig = command.add_flag("--no-config", parsed.noConfig, "Take options from no file");
  config->configurable(false)->group("Configuration")->excludes(noConfig);
  noConfig->configurable(false)->group("Configuration");
  return {command, parsed.questions[name].emplace<Asked>()};
}

void addJson(CLI::App& command, Parsed& parsed) {
  command.add_flag("--json", parsed.options.json, "Print the result as one JSON object")->group("Output");
}

void addReport(CLI::App& command, Parsed& parsed) {
  addText(command, "--report", parsed.options.request.report, "FILE",
          "Also write the result as an .html page, with diagrams")
      ->group("Output");
}

void addStats(CLI::App& command, Parsed& parsed) {
  command.add_flag("--stats", parsed.options.request.stats, "Say on standard error where the time went")
      ->group("Output");
}

CLI::Option* addScope(CLI::App& command, Parsed& parsed, const std::string& help) {
  return addNumber<std::int64_t>(command, "--scope", parsed.options.request.scope, 0, 1'000'000'000'000, help);
}

void addSpace(CLI::App& command, Parsed& parsed, bool hasScope = true) {
  Options& options = parsed.options;
  addText(command, "--bounds", options.request.bounds, "FILE",
          hasScope ? "The space to search, a .properties file" : "Bounds on values, and switches: a .properties file")
      ->group("Search");
  addText(command, "--section", options.request.section, "NAME", "The section of the bounds file (default: the first)")
      ->group("Search");
  if (hasScope)
    addScope(command, parsed, "Without --bounds: up to N new objects a class (default: any number)")->group("Search");
  addNumber<std::uint32_t>(command, "--seed", options.request.seed, 0, UINT32_MAX, "Varies what is found (default 0)")
      ->group("Search");
  addNumber(command, "--jobs", options.request.jobs, 1U, mostJobs, "Threads to use (default: one a core)")
      ->group("Search");
  addJson(command, parsed);
  addReport(command, parsed);
  addStats(command, parsed);
}

void addSearch(CLI::App& command, Parsed& parsed, bool hasScope = true) {
  addSpace(command, parsed, hasScope);
  addText(command, "--out", parsed.options.request.out, "DIR", "Write a file for each object model, and a manifest")
      ->group("Output");
  addList(command, "--format", parsed.options.request.formats, "{soil,json,xmi,csv,sql,jsonl,dot,svg}",
          "What --out writes; a list (default: soil)")
      ->delimiter(',')
      ->group("Output");
}

void addCount(CLI::App& command, Parsed& parsed, std::optional<std::size_t>& count) {
  addNumber<std::size_t>(command, "--count", count, 1, 1'000'000'000,
                         "Find up to N, of which no two differ only in names (default 1)");
  command.add_flag("--all", parsed.all,
                   fmt::format("Find all; up to {} unless objects and values are bounded", limits::endlessEnumeration));
}

void addGenerate(CLI::App& app, Parsed& parsed) {
  auto [command, own] =
      addCommand<question::Generate>(app, parsed, "Make a large, varied and valid object model, as test data",
                                     "hotel.use --objects Guest=500,Booking=2000 --out data");
  addList(command, "--objects", own.order.objects, "N|CLASS=N,...", "How many objects: in all, or of these classes");
  addState(command, parsed.options, "Objects to build on, which count too");
  for (CLI::Option* option :
       {addList(command, "--share", own.order.shares, "SHARE",
                "Such as '10% of Booking: status = #cancelled'; may be repeated"),
        addList(command, "--distribution", own.order.distributions, "SPREAD",
                "Such as 'Guest.age = normal(40, 12)'; may be repeated"),
        addFiles(command, "--like", own.like, "Take proportions and distributions from this object model")
            ->allow_extra_args(false),
        addText(command, "--violate", own.order.violate, "INVARIANT", "Break this invariant, and no other rule"),
        addNumber<std::int64_t>(command, "--violators", own.order.violators, 1,
                                static_cast<std::int64_t>(limits::generatedObjects),
                                fmt::format("How many objects break it (default {})", defaultViolators))}) {
    option->group("Steering");
  }
  addSearch(command, parsed, false);
}

void addValidate(CLI::App& app, Parsed& parsed) {
  Options& options = parsed.options;
  auto [validate, own] = addCommand<question::Validate>(
      app, parsed, "Find the sources to which a transformation model gives no target, or several",
      "families.use --source Family --target Person --scope 3 --exhaustive");
  addList(validate, "--source", options.request.source, "CLASSES", "Classes of the source side")->delimiter(',');
  addList(validate, "--target", options.request.target, "CLASSES", "Classes of the target side")->delimiter(',');
  addText(validate, "--terms", own.terms, "FILE",
          "Test one source for each class of these terms (default: derive terms)");
  addText(validate, "--tests", own.tests, "DIR", "Test the sources in this folder instead");
  addText(validate, "--target-terms", own.targetTerms, "FILE", "Map the source's classes to those of these terms");
  addList(validate, "--correspond", own.correspondences, "TERM=TERM",
          "A source and a target term that must be equal; may be repeated");
  validate.add_flag("--exhaustive", own.exhaustive, "Also decide for every source within the bounds");
  validate.add_flag("--bidirectional", own.bidirectional, "A target with no source, or several, is a fault too");
  addText(validate, "--run", own.run, "COMMAND",
          "Test an implementation, which reads the file {source} and writes the file {target}");
  addNumber(validate, "--run-timeout", own.runTimeout, 0.001, longestTimeout,
            fmt::format("The time that one run of it may take (default {})", own.runTimeout))
      ->type_name("SECONDS");
  addSearch(validate, parsed);
}

void addAtlFiles(CLI::App& command, question::AtlFiles& files) {
  addList(command, "--metamodel", files.metamodels, "NAME=FILE",
          "For ATL: the .ecore file of a metamodel (default: by @path or @nsURI)");
  addList(command, "--library", files.libraries, "NAME=FILE",
          "For ATL: the file of a library (default: NAME.atl, beside the module)");
}

void addTransform(CLI::App& app, Parsed& parsed) {
  auto [command, own] = addCommand<question::Transform>(
      app, parsed, "Run an ATL module or query", "shop2catalog.atl --input IN=shop.xmi --output OUT=catalog.xmi");
  command.get_option("MODEL")->description("An .atl file");
  command.remove_option(command.get_option("--constraints"));
  addAtlFiles(command, own.atl);
  addList(command, "--input", own.inputs, "NAME=FILE", "The XMI file of a model that it reads");
  addList(command, "--output", own.outputs, "NAME=FILE", "Where to write a model that it creates");
  addJson(command, parsed);
}

void addTest(CLI::App& app, Parsed& parsed) {
  auto [test, own] = addCommand<question::Test>(app, parsed, "Replay a suite, and say which cases changed and why",
                                                "library.use suite");
  // Lets `specimen test DIR` take its model from the configuration.
  CLI::Option* model = test.validate_positionals()->get_option("MODEL");
  model->check([model](const std::string& path) {
    std::error_code unreadable;
    const bool isFurther = model->count() > 0 && path != model->results().front();
    const bool isModel = !std::filesystem::is_directory(path, unreadable) && (!isFurther || isPartOfEcoreModel(path));
    return std::string(isModel ? "" : "it is not a model");
  });
  addText(test, "DIR,--tests", own.tests, "DIR", "A folder that --out wrote, or one with scripts or traces");
  test.add_flag("--update", own.update, "Accept the changes of traces, and of the cases that Specimen wrote")
      ->configurable(false);
  addText(test, "--junit", own.junit, "FILE", "Also write the result as JUnit XML")->group("Output");
  addJson(test, parsed);
  addReport(test, parsed);
}

void addSimulate(CLI::App& app, Parsed& parsed) {
  auto [command, own] = addCommand<question::Simulate>(
      app, parsed, "Step through a net or a model's operations, and record traces", "balancer.net");
  addState(command, parsed.options, "Where to start");
  for (CLI::Option* option :
       {addText(command, "--reach", own.reach, "OCL", "Find a shortest trace to a state in which this is true"),
        command.add_flag("--verify", own.verify, "Find a shortest trace to a violation or a deadlock"),
        command.add_flag("--cover", own.cover, "Find traces that cover the criteria"),
        addList(command, "--criteria", own.criteria, "LIST", "For --cover (default: all)")
            ->delimiter(',')
            ->check(CLI::IsMember({"transitions", "pairs", "conditions"})),
        addNumber<std::size_t>(command, "--steps", own.steps, 0, longestTrace,
                               fmt::format("The longest trace to try (default {})", defaultSteps)),
        addText(command, "--out", parsed.options.request.out, "DIR",
                "Write the traces that were found, and a manifest"),
        addList(command, "--format", parsed.options.request.formats, "{svg,dot}",
                "With --out: also draw the state in which each trace ends")
            ->delimiter(',')
            ->check(CLI::IsMember({"svg", "dot"}))
            ->configurable(false)}) {
    option->group("Let the solver write traces");
  }
  addSpace(command, parsed);
}

void readShard(const std::string& text, question::Mutate& options) {
  const char* const end = text.data() + text.size();
  const auto [slash, error] = std::from_chars(text.data(), end, options.shard);
  const bool isPair = error == std::errc() && *slash == '/' &&
                      std::from_chars(slash + 1, end, options.shards) == std::from_chars_result{end, {}};
  if (!isPair || text.ends_with('/') || options.shard < 1 || options.shard > options.shards) {
    throw CLI::ValidationError(fmt::format("--shard takes K/N, with K from 1 to N, not '{}'", text));
  }
}

void addMutate(CLI::App& app, Parsed& parsed) {
  auto [command, own] =
      addCommand<question::Mutate>(app, parsed, "Score a suite by the faults that it would catch, and repair it",
                                   "library.use --tests suite --strengthen");
  addText(command, "--tests", own.tests, "DIR", "A folder that --out wrote, or one with scripts or traces");
  addList(command, "--operators", own.operators, "LIST", "jin-lano, offutt, structure or single ones (default: all)")
      ->delimiter(',');
  addList(command, "--source", parsed.options.request.source, "CLASSES",
          "With --target: let sources kill by their completions")
      ->delimiter(',');
  addList(command, "--target", parsed.options.request.target, "CLASSES", "The transformation's target side")
      ->delimiter(',');
  command.add_flag("--strengthen", own.strengthen, "Add tests that kill the survivors to the suite")
      ->configurable(false);
  command.add_flag("--minimize", own.minimize, "Name few tests that kill the same mutants");
  addNumber(command, "--min-score", own.minScore, 0.0, 1.0, "Exit with 0 if the score is at least N (default 1)");
  addSpace(command, parsed);
  addNumber(command, "--effort", own.effort, 1U, 100U, "Multiplies the solver's budget for each mutant")
      ->group("Search");
  const auto shard = [&asked = own](const std::string& text) { readShard(text, asked); };
  for (CLI::Option* option :
       {addText(command, "--history", own.history, "FILE",
                "Keep the mutants in this SQLite file, and reuse its results"),
        addText(command, "--show", own.show, "ID", "Print the model as this mutant has it")->configurable(false),
        command.add_option_function<std::string>("--shard", shard, "Run only one of N parts")->type_name("K/N"),
        command.add_option("--merge", own.merge, "Take the results in the histories of shards")->type_name("FILE")}) {
    option->group("History");
  }
  command.add_flag("--matrix", own.matrix, "Also print which test kills which mutant")->group("Output");
  addText(command, "--report-json", own.viewerReport, "FILE", "Write a report in mutation-testing-report-schema")
      ->group("Output");
}

void addDraw(CLI::App& app, Parsed& parsed) {
  Options& options = parsed.options;
  auto [draw, own] = addCommand<question::Draw>(app, parsed, "Draw a class model, an object model or a net",
                                                "library.use --state loans.soil --out loans.svg");
  addState(draw, options, "An object model to draw, with its violations");
  CLI::Option* given = addText(draw, "--given", own.given, "FILE", "Mark what the state adds to this one");
  CLI::Option* focus =
      addList(draw, "--focus", own.focus, "NAMES", "Only these classes or objects, and their neighbours");
  addText(draw, "--against", own.against, "FILE", "Show how the state differs from this one")->excludes(given, focus);
  addList(draw, "--source", options.request.source, "CLASSES", "With --target: put the sides next to each other")
      ->delimiter(',');
  addList(draw, "--target", options.request.target, "CLASSES", "The transformation's target side")->delimiter(',');
  addNumber<std::size_t>(draw, "--size", own.size, 2, 200, "Show at most N classes or objects (default 40)");
  focus->delimiter(',');
  // The configuration's `out` and `format` are those of a suite.
  for (CLI::Option* option :
       {addText(draw, "--out", options.request.out, "FILE|DIR", "Write to this .svg or .dot file, or into this folder"),
        addList(draw, "--format", parsed.options.request.formats, "{svg,dot}",
                "svg (default), dot or, into a folder, both")
            ->delimiter(',')}) {
    option->group("Output")->configurable(false);
  }
}

void addCommands(CLI::App& app, Parsed& parsed) {
  Options& options = parsed.options;
  auto [check, checking] = addCommand<question::Check>(
      app, parsed, "Type-check a model, and check an object model against it", "library.use --state loans.soil");
  check.get_option("MODEL")->description("A .use file, a .net file, .ecore files, or an .atl file");
  addState(check, options, "The object model");
  addAtlFiles(check, checking.atl);
  addJson(check, parsed);
  addReport(check, parsed);
  addStats(check, parsed);

  auto [eval, evaluating] =
      addCommand<question::Eval>(app, parsed, "Print the value of an OCL expression",
                                 "library.use --state loans.soil --expr 'Book.allInstances.title'");
  addState(eval, options, "The object model");
  addText(eval, "--expr", evaluating.expr, "OCL", "The expression, which may name the state's objects");
  const auto chooseDialect = [&options](const std::string& name) {
    options.files.dialect = name == "omg" ? Dialect::Omg : Dialect::Use;
  };
  eval.add_option_function<std::string>("--dialect", chooseDialect,
                                        "The OCL of a .use model, or of none; Ecore has omg")
      ->check(CLI::IsMember({"use", "omg"}))
      ->type_name("NAME");
  addJson(eval, parsed);

  auto [find, finding] = addCommand<question::Find>(
      app, parsed, "Find valid object models, or the reason why there is none", "library.use --scope 3 --count 2");
  addCount(find, parsed, finding.count);
  addSearch(find, parsed);

  auto [classify, classifying] =
      addCommand<question::Classify>(app, parsed, "Find one object model for each equivalence class of terms",
                                     "library.use --bounds library.properties --terms library.ct --out suite");
  addText(classify, "--terms", classifying.terms, "FILE", "The classifying terms");
  classify.add_flag("--explain", classifying.explain, "Give the conflict for each combination that cannot occur");
  addSearch(classify, parsed);

  auto [complete, completing] =
      addCommand<question::Complete>(app, parsed, "Extend a partial object model to a valid one",
                                     "library.use --state draft.soil --freeze Book,Member");
  addState(complete, options, "The partial object model");
  addList(complete, "--freeze", completing.freeze, "CLASSES", "Add nothing to these classes")->delimiter(',');
  addCount(complete, parsed, completing.count);
  addSearch(complete, parsed);

  addGenerate(app, parsed);

  auto [analyze, analyzing] =
      addCommand<question::Analyze>(app, parsed, "Find contradictions, dead classes and idle invariants",
                                    "library.use --implies 'Book.allInstances->isUnique(title)'");
  addList(analyze, "--implies", analyzing.implies, "OCL", "Ask whether this property follows; may be repeated");
  addSpace(analyze, parsed);

  auto [bounds, bounding] =
      addCommand<question::BoundsFile>(app, parsed, "Print a bounds file with a finite space to start from",
                                       "library.use --scope 3 > library.properties");
  addText(bounds, "--terms", bounding.terms, "FILE", "Classifying terms, whose literals the bounds should cover");
  addScope(bounds, parsed, fmt::format("Up to N objects a class (default {})", defaultScope));

  addValidate(app, parsed);
  addTransform(app, parsed);
  addTest(app, parsed);
  addMutate(app, parsed);
  addSimulate(app, parsed);
  addDraw(app, parsed);
}

}  // namespace

void declareOptions(CLI::App& app, Parsed& parsed) {
  parsed.options.request.jobs = std::clamp(std::thread::hardware_concurrency(), 1U, mostJobs);
  app.name("specimen")
      ->description("Specimen validates UML and Ecore models with OCL constraints, and model transformations.");
  app.allow_extras()->require_subcommand(0, 1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.set_version_flag("--version", versionsText());
  addText(app, "--generate", parsed.toGenerate, "NAME", "Print a shell's completion script, or the man page")
      ->check(CLI::IsMember({"bash", "zsh", "fish", "man"}));
  addCommands(app, parsed);
  app.footer(
      "`specimen COMMAND --help` gives a command's options and an example.\n"
      "Exit codes: 0 yes, 1 no, 2 bad input or usage, 3 undecided, 4 internal error.");
}

}  // namespace specimen
