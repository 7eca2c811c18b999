#include "formats/atl/program_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/system/files.hpp"
#include "formats/atl/read_atl.hpp"
#include "formats/ecore/builtins.hpp"
#include "formats/model_files.hpp"

namespace specimen::atl {
namespace {

namespace fs = std::filesystem;

bool isFile(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable);
}

/// The value in a line `-- @tag name=value`.
Span taggedValue(const SourceFile& file, std::string_view tag, std::string_view name) {
  for (const std::uint32_t start : file.lineStarts) {
    std::string_view rest = lineOf({&file, start, start});
    const auto takes = [&](std::string_view word) {
      rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(" \t")));
      if (!rest.starts_with(word)) return false;
      rest.remove_prefix(word.size());
      return true;
    };
    if (!takes("--") || !takes(tag) || !takes(name) || !takes("=") || !takes("")) continue;
    const auto begin = static_cast<std::uint32_t>(rest.data() - file.text.data());
    return {&file, begin, begin + static_cast<std::uint32_t>(rest.find_last_not_of(" \t") + 1)};
  }
  return {};
}

/// Eclipse's paths start at its workspace, with a project whose folder may have another name. So ever shorter ends of
/// the path are tried from each folder around the module.
fs::path fileAtPath(Span written) {
  std::string_view text = textOf(written);
  if (text.starts_with("platform:/resource")) text.remove_prefix(text.find('/', text.find('/') + 1));
  const fs::path home = fs::path(written.file->name).parent_path();
  if (isFile(home / text)) return home / text;
  const fs::path relative = fs::path(text).relative_path();
  for (auto first = relative.begin(); first != relative.end(); ++first) {
    fs::path tail;
    for (auto part = first; part != relative.end(); ++part) tail /= *part;
    for (fs::path folder = fs::absolute(written.file->name).lexically_normal().parent_path();
         folder.has_relative_path(); folder = folder.parent_path()) {
      if (isFile(folder / tail)) return fs::proximate(folder / tail);
    }
  }
  throw InputError(written, "cannot find this file", "give it with --metamodel NAME=FILE");
}

/// The first `.ecore` file in the module's folder, or else in one directly within that, which declares the namespace.
fs::path fileWithUri(Span written) {
  std::set<std::pair<int, fs::path>> candidates;
  std::error_code unreadable;
  const fs::path home = fs::path(written.file->name).parent_path();
  for (fs::recursive_directory_iterator entry(home / ".", fs::directory_options::skip_permission_denied, unreadable),
       end;
       entry != end; entry.increment(unreadable)) {
    if (entry.depth() > 0) entry.disable_recursion_pending();
    if (entry->path().extension() == ".ecore" && isFile(entry->path()))
      candidates.emplace(entry.depth(), entry->path().lexically_normal());
  }
  const std::string declaration = fmt::format("nsURI=\"{}\"", textOf(written));
  for (const auto& [depth, path] : candidates) {
    if (readFile(path, written).find(declaration) != std::string::npos) return path;
  }
  throw InputError(written, "no .ecore file beside this one has this nsURI", "give it with --metamodel NAME=FILE");
}

/// Its path, or the URI of one that comes with Eclipse. Empty if no comment names it.
std::string metamodelByComment(const std::deque<Unit>& units, const std::string& name) {
  for (const Unit& unit : units) {
    if (const Span path = taggedValue(*unit.name.span.file, "@path", name)) return fileAtPath(path);
    if (const Span uri = taggedValue(*unit.name.span.file, "@nsURI", name))
      return builtinAt(std::string(textOf(uri))) ? std::string(textOf(uri)) : fileWithUri(uri).string();
  }
  return "";
}

Model readMetamodel(const std::string& place, Sources& sources, std::vector<Diagnostic>& warnings) {
  const SourceFile* file =
      builtinAt(place) ? &sources.add("built-in.ocl", fmt::format("import '{}'", place)) : &sources.load(place);
  Model model = readModelFiles({&file, 1}, sources, warnings);
  if (!model.metamodel) throw InputError({file}, "ATL needs a metamodel in Ecore");
  return model;
}

void refuseUnused(const NamedPaths& given, std::string_view what, const std::vector<std::string>& used,
                  const Unit& main) {
  for (const auto& [name, path] : given) {
    if (std::ranges::count(used, name) == 0)
      throw InputError({}, fmt::format("{} has no {} '{}'", main.name.text, what, name), suggestName(name, used));
  }
}

}  // namespace

ProgramFiles::ProgramFiles(const std::string& path, const NamedPaths& metamodels, const NamedPaths& libraries,
                           Sources& sources, std::vector<Diagnostic>& warnings) {
  const Unit& main = *(program_.main = &units_.emplace_back(readUnit(sources.load(path))));

  std::vector<std::string> used;
  for (std::size_t next = 0; next < units_.size(); ++next) {
    for (const Name& library : units_[next].libraries) {
      if (std::ranges::count(used, library.text) > 0) continue;
      used.push_back(library.text);
      const fs::path beside = fs::path(library.span.file->name).parent_path() / (library.text + ".atl");
      if (!libraries.contains(library.text) && !isFile(beside)) {
        // As in the engine, that matters only if one of its helpers is called.
        warnings.push_back({Severity::Warning, library.span, "cannot find this library",
                            fmt::format("give it with --library {}=FILE", library.text)});
        continue;
      }
      const SourceFile& file =
          sources.load(libraries.contains(library.text) ? fs::path(libraries.at(library.text)) : beside);
      const Unit& unit = units_.emplace_back(readUnit(file, units_.back().siteLimit));
      if (unit.kind != UnitKind::Library) throw InputError(unit.name.span, "this is used as a library, but is none");
      program_.libraries.push_back(&unit);
    }
  }
  refuseUnused(libraries, "library", used, main);

  used.clear();
  for (const Unit& unit : units_) {
    for (const Name& name : unit.metamodels) {
      if (std::ranges::count(used, name.text) > 0) continue;
      used.push_back(name.text);
      std::string place;
      try {
        place = metamodels.contains(name.text) ? metamodels.at(name.text) : metamodelByComment(units_, name.text);
      } catch (const InputError& error) {
        unfound_.push_back(error.diagnostics().front());
      }
      if (place.empty()) continue;
      std::error_code unreachable;
      const std::string key = builtinAt(place) ? place : fs::weakly_canonical(place, unreachable).string();
      if (!models_.contains(key)) models_.emplace(key, readMetamodel(place, sources, warnings));
      program_.metamodels[name.text] = &models_.at(key);
    }
  }
  refuseUnused(metamodels, "metamodel", used, main);
}

const Program& ProgramFiles::runnable() const {
  const Unit& main = *program_.main;
  if (main.kind == UnitKind::Library)
    throw InputError(main.name.span, "a library cannot be run", "run a module that uses it");
  if (!unfound_.empty()) throw InputError(unfound_);
  for (const std::vector<ModelDeclaration>* models : {&main.inputs, &main.outputs}) {
    for (const ModelDeclaration& model : *models) {
      if (program_.metamodels.contains(model.metamodel)) continue;
      throw InputError(
          model.span, fmt::format("the file of the metamodel {} is not known", model.metamodel),
          fmt::format("give --metamodel {0}=FILE, or add the comment `-- @path {0}=FILE`", model.metamodel));
    }
  }
  return program_;
}

}  // namespace specimen::atl
