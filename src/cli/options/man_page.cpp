#include <fmt/format.h>
#include <boost/algorithm/string/replace.hpp>

#include <algorithm>

#include "cli/options/usage.hpp"
#include "specimen/version.hpp"

namespace specimen {
namespace {

/// Text that roff leaves as it is, also at the start of a line.
std::string roff(std::string text) {
  boost::replace_all(text, "\\", "\\e");
  boost::replace_all(text, "-", "\\-");
  boost::replace_all(text, "'", "\\(aq");
  boost::replace_all(text, "`", "\\(ga");
  return "\\&" + text;
}

std::string manEntry(const OptionUsage& option) {
  if (option.isPositional()) return fmt::format(".TP\n\\fI{}\\fR\n{}\n", roff(option.name), roff(option.help));
  const std::string value =
      option.choices.empty() ? option.placeholder : fmt::to_string(fmt::join(option.choices, "|"));
  return fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(option.name), roff(value), roff(option.help));
}

/// Whether several commands have the option in the same sense, so that the page explains it once.
bool isShared(const OptionUsage& option, const ProgramUsage& program) {
  return !option.isPositional() && std::ranges::count_if(program.commands, [&](const CommandUsage& command) {
                                     return std::ranges::find(command.options, option) != command.options.end();
                                   }) > 2;
}

std::string manSection(const CommandUsage& command, const ProgramUsage& program, std::vector<OptionUsage>& shared) {
  std::string text = fmt::format(".SS {}\n{}.\n", command.name, roff(command.purpose));
  std::vector<std::string> sharedNames;
  for (const OptionUsage& option : command.options) {
    if (!isShared(option, program)) {
      text += manEntry(option);
      continue;
    }
    sharedNames.push_back("\\fB" + roff(option.name) + "\\fR");
    if (std::ranges::find(shared, option) == shared.end()) shared.push_back(option);
  }
  return text + fmt::format(".PP\nAlso takes {}.\n.PP\n.RS\n\\fB{}\\fR\n.RE\n", fmt::join(sharedNames, ", "),
                            roff(command.example));
}

constexpr std::string_view manEnding = R"(.SH EXIT STATUS
.TP
.B 0
Yes: valid, found, no faults, all tests passed, no mutant survives.
.TP
.B 1
No: a violation, unsatisfiable, a fault found, a test failed, a mutant survives.
.TP
.B 2
Bad input or usage.
.TP
.B 3
Undecided: a limit of time or size was reached. What was found so far is still delivered.
.TP
.B 4
An internal error.
.SH ENVIRONMENT
.TP
.B NO_COLOR
If set and not empty, a terminal gets no colour. Files and pipes never do.
.SH FILES
.TP
.I ./specimen.toml
Options for the folder's model. A key is an option without its dashes, or \fBmodel\fR.
The file cannot give \fBrun\fR, and writes only within its own folder unless you name it with \fB\-\-config\fR.
.SH SEE ALSO
.BR dot (1),
and the manual in \fIshare/doc/specimen\fR under the prefix of the installation.
)";

}  // namespace

std::string manPage(const ProgramUsage& program) {
  std::string text = fmt::format(R"(.TH SPECIMEN 1 "" "specimen {}" "User Commands"
.nh
.ad l
.SH NAME
specimen \- validate UML/OCL models and model transformations
.SH SYNOPSIS
\fBspecimen\fR \fICOMMAND\fR [\fIMODEL\fR] [\fIOPTION\fR]...
.SH DESCRIPTION
{}
Results go to standard output, and diagnostics to standard error. Files are written only when an option asks for them.
)",
                                 version(), roff(program.purpose));
  for (const OptionUsage& option : program.options) text += manEntry(option);
  text += ".SH COMMANDS\n";
  std::vector<OptionUsage> shared;
  for (const CommandUsage& command : program.commands) text += manSection(command, program, shared);
  text += ".SH OPTIONS OF SEVERAL COMMANDS\n";
  for (const OptionUsage& option : shared) text += manEntry(option);
  return text + std::string(manEnding);
}

}  // namespace specimen
