#include <fmt/format.h>

#include "cli/options/usage.hpp"

namespace specimen {
namespace {

std::string withBackslashBefore(std::string_view special, std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (special.find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

/// In double quotes, which all three shells read alike but for the backquote.
std::string shellQuoted(std::string_view text, std::string_view special = "\\\"$`") {
  return '"' + withBackslashBefore(special, text) + '"';
}

std::string choicesOf(const OptionUsage& option) {
  return fmt::to_string(fmt::join(option.choices, " "));
}

bool takesPath(const OptionUsage& option) {
  return option.placeholder.starts_with("FILE") || option.placeholder == "DIR";
}

/// The branch for one command, or for none. An empty reply makes Bash fall back on file names.
std::string bashBranch(std::string_view pattern, const std::vector<OptionUsage>& options, std::string_view otherWords) {
  std::string names;
  std::string values;
  for (const OptionUsage& option : options) {
    if (option.isPositional()) continue;
    names += option.name + " ";
    if (option.placeholder.empty()) continue;
    const std::string action =
        takesPath(option) ? "return" : fmt::format("compopt +o default; words={}", shellQuoted(choicesOf(option)));
    values += fmt::format("        {}) {} ;;\n", option.name, action);
  }
  return fmt::format(R"(    {})
      case $previous in
{}        *) [[ $word == -* ]] && words={} || words={} ;;
      esac ;;
)",
                     pattern, values, shellQuoted(names), shellQuoted(otherWords));
}

std::string zshSpecifications(const std::vector<OptionUsage>& options) {
  std::string text;
  for (const OptionUsage& option : options) {
    if (option.isPositional()) continue;
    std::string specification = fmt::format("*{}[{}]", option.name, withBackslashBefore("\\[]:", option.help));
    if (!option.placeholder.empty()) {
      const std::string values = option.choices.empty() ? " " : "(" + choicesOf(option) + ")";
      specification += fmt::format(":{}:{}", option.placeholder, takesPath(option) ? "_files" : values);
    }
    text += " \\\n      " + shellQuoted(specification);
  }
  return text;
}

std::string fishQuoted(std::string_view text) {
  return shellQuoted(text, "\\\"$");
}

std::string fishLines(std::string_view condition, const std::vector<OptionUsage>& options) {
  std::string text;
  for (const OptionUsage& option : options) {
    if (option.isPositional()) continue;
    std::string value;
    if (!option.placeholder.empty()) value = takesPath(option) ? " -r -F" : " -x -a " + fishQuoted(choicesOf(option));
    text += fmt::format("complete -c specimen -n {} -l {}{} -d {}\n", fishQuoted(condition), option.name.substr(2),
                        value, fishQuoted(option.help));
  }
  return text;
}

}  // namespace

std::string bashCompletion(const ProgramUsage& program) {
  std::string branches;
  std::string commands;
  for (const CommandUsage& command : program.commands) {
    branches += bashBranch(command.name, command.options, "");
    commands += command.name + " ";
  }
  return fmt::format(R"(_specimen() {{
  local word=$2 previous=$3 command="" words=""
  ((COMP_CWORD < 2)) || command=${{COMP_WORDS[1]}}
  case $command in
{}{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _specimen specimen
)",
                     branches, bashBranch("*", program.options, commands));
}

std::string zshCompletion(const ProgramUsage& program) {
  std::string branches;
  std::string commands;
  for (const CommandUsage& command : program.commands) {
    branches += fmt::format("  {})\n    _arguments '1: :' '*:file:_files'{} ;;\n", command.name,
                            zshSpecifications(command.options));
    commands += "\n  " + shellQuoted(command.name + ":" + command.purpose);
  }
  return fmt::format(R"(#compdef specimen
local -a commands_=({}
)
case ${{${{words[1,CURRENT-1]}}[2]}} in
{}  *)
    _arguments '1: :{{_describe command commands_}}'{} ;;
esac
)",
                     commands, branches, zshSpecifications(program.options));
}

std::string fishCompletion(const ProgramUsage& program) {
  std::string text = fishLines("__fish_use_subcommand", program.options);
  for (const CommandUsage& command : program.commands) {
    text += fmt::format("complete -c specimen -n __fish_use_subcommand -f -a {} -d {}\n", command.name,
                        fishQuoted(command.purpose));
    text += fishLines("__fish_seen_subcommand_from " + command.name, command.options);
  }
  return text;
}

}  // namespace specimen
