#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/diagnostic.hpp"
#include "base/system/files.hpp"
#include "cli/options/option_table.hpp"
#include "cli/options/settings.hpp"
#include "cli/options/usage.hpp"

namespace specimen {
namespace {

std::vector<OptionUsage> optionsOf(const CLI::App& command) {
  std::vector<OptionUsage> options;
  for (const CLI::Option* option : command.get_options()) {
    // CLI11 names the type of an option with choices "NAME:{one,other}".
    const std::vector<std::string> type = CLI::detail::split(option->get_type_name(), ':');
    OptionUsage& usage = options.emplace_back(OptionUsage{option->get_name(option->get_positional())});
    usage.help = option->get_description();
    if (option->get_items_expected_max() > 0) usage.placeholder = type.front();
    if (type.back().starts_with('{'))
      usage.choices = CLI::detail::split(type.back().substr(1, type.back().size() - 2), ',');
  }
  return options;
}

std::string generated(const CLI::App& app, std::string_view kind) {
  ProgramUsage program{app.get_description(), optionsOf(app)};
  for (const CLI::App* command : app.get_subcommands({})) {
    const std::string footer = command->get_footer();
    program.commands.push_back(
        {command->get_name(), command->get_description(), footer.substr(footer.find("specimen")), optionsOf(*command)});
  }
  if (kind == "man") return manPage(program);
  if (kind == "bash") return bashCompletion(program);
  return kind == "zsh" ? zshCompletion(program) : fishCompletion(program);
}

std::string keyOf(const CLI::Option& option) {
  return option.get_lnames().empty() ? "model" : option.get_lnames().front();
}

CommandKeys keysOf(const CLI::App& app) {
  CommandKeys keys;
  for (const CLI::App* command : app.get_subcommands({})) {
    for (const CLI::Option* option : command->get_options()) {
      if (option->get_configurable()) keys[command->get_name()].insert(keyOf(*option));
    }
  }
  return keys;
}

/// CLI11 would apply a key only to the command whose section holds it, and knows nothing of paths or alternatives.
void applyConfig(const CLI::App& app, CLI::App& command, const SourceFile& file, std::ostream& notes) {
  CommandLine line{command.get_name()};
  for (const CLI::Option* option : command.get_options()) {
    if (option->count() > 0) line.values[keyOf(*option)] = option->results();
  }
  for (const FileSetting& setting : applicableSettings(file, keysOf(app), line, notes)) {
    if (setting.values.empty()) continue;
    try {
      command.get_option(setting.key == "model" ? "MODEL" : "--" + setting.key)
          ->add_result(setting.values)
          ->run_callback();
    } catch (const CLI::Error& error) {
      throw InputError(setting.place, error.what());
    }
  }
}

void refuseLeftovers(const CLI::App& app, const CLI::App* command) {
  const std::vector<std::string> leftovers = app.remaining(true);
  const auto first = std::ranges::find_if(leftovers, [](const std::string& word) { return word != "--"; });
  if (first == leftovers.end()) return;
  std::vector<std::string> known;
  for (const auto& [name, keys] : keysOf(app)) {
    if (command == nullptr) known.push_back(name);
    if (command == nullptr || command->get_name() != name) continue;
    for (const std::string& key : keys) known.push_back("--" + key);
  }
  if (command == nullptr) refuseUsage("", fmt::format("'{}' is not a command", *first), suggestName(*first, known));
  refuseUsage(command->get_name(), fmt::format("`{}` does not take '{}' here", command->get_name(), *first),
              suggestName(first->substr(0, first->find('=')), known));
}

}  // namespace

std::optional<Options> parseOptions(std::span<const std::string> arguments, Control& control, std::ostream& out,
                                    std::ostream& err) {
  const auto start = std::chrono::steady_clock::now();
  Parsed parsed;
  CLI::App app;
  declareOptions(app, parsed);
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::Success& request) {
    app.exit(request, out, err);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    refuseUsage(app.get_subcommands().empty() ? "" : app.get_subcommands().front()->get_name(), error.what());
  }
  CLI::App* command = app.get_subcommands().empty() ? nullptr : app.get_subcommands().front();
  refuseLeftovers(app, command);
  if (parsed.toGenerate) {
    out << generated(app, *parsed.toGenerate);
    return std::nullopt;
  }
  if (command == nullptr) {
    err << app.help();
    refuseUsage("", "a command is needed");
  }

  std::error_code unreadable;
  if (parsed.config || (!parsed.noConfig && std::filesystem::exists(defaultConfig, unreadable))) {
    const bool namesOut = parsed.options.request.out.has_value();
    // The file may be a pipe.
    control.deadline = deadlineAfter(parsed.options.timeout, start);
    Sources sources(diskReader(control));
    applyConfig(app, *command, sources.load(parsed.config.value_or(defaultConfig)), err);
    parsed.options.request.isOutFromFile = !namesOut;
  }
  control.deadline = deadlineAfter(parsed.options.timeout, start);
  if (parsed.all && command->count("--count") > 0)
    refuseUsage(command->get_name(), fmt::format("`{}` takes --count or --all, not both", command->get_name()));
  question::Any& asked = parsed.options.request.question = parsed.questions.at(command->get_name());
  std::visit(
      [&](auto& own) {
        if constexpr (requires { own.count; }) {
          if (parsed.all) own.count.reset();
        }
      },
      asked);
  return parsed.options;
}

}  // namespace specimen
