#include "cli/program.hpp"

#include <map>

#include "base/cut_short.hpp"
#include "base/diagnostic.hpp"
#include "base/stack.hpp"
#include "cli/commands.hpp"

namespace specimen {
namespace {

ExitCode dispatchCommand(const Options& options, Sources& sources, const Console& console) {
  static const std::map<std::string_view, ExitCode (*)(Run&)> commands{
      {"analyze", runAnalyze},         {"bounds", runBounds}, {"check", runCheck},         {"classify", runClassify},
      {"complete", runFindOrComplete}, {"eval", runEval},     {"find", runFindOrComplete}, {"mutate", runMutate},
      {"simulate", runSimulate},       {"test", runTest},     {"validate", runValidate},   {"draw", runDraw},
  };
  if (options.report) checkHtmlFile(*options.report);
  Run run(options, sources, console);
  return commands.at(options.command)(run);
}

ExitCode unlessCutShort(const Console& console, const std::function<ExitCode()>& work) {
  ExitCode code = ExitCode::Undecided;
  const std::string undecided = reasonIfCutShort([&] { code = work(); });
  if (!undecided.empty()) console.complain("undecided: " + undecided);
  return code;
}

}  // namespace

ExitCode runCommand(const Options& options, Sources& sources, const Console& console) {
  return unlessCutShort(console, [&] {
    ExitCode code = ExitCode::Yes;
    runOnDeepStack([&] { code = dispatchCommand(options, sources, console); });
    return code;
  });
}

ExitCode runProgram(std::span<const std::string> arguments, const Console& console) {
  Sources sources;
  try {
    const ExitCode code = unlessCutShort(console, [&] {
      const std::optional<Options> options = parseOptions(arguments, sources, console.out, console.err);
      return options ? runCommand(*options, sources, console) : ExitCode::Yes;
    });
    if (!console.out.flush()) throw InputError({}, "cannot write to standard output");
    return code;
  } catch (const InputError& error) {
    console.complain(error.what());
    return ExitCode::BadInput;
  } catch (const std::exception& error) {
    console.complain(std::string("internal error: ") + error.what());
  } catch (...) {
    console.complain("internal error: an exception of an unknown kind");
  }
  console.err << "This is a fault in Specimen, not in your input. Please report it with the input files.\n";
  return ExitCode::InternalError;
}

}  // namespace specimen
