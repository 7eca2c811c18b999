#include "read/state_files.hpp"

#include "read/xmi/read_xmi.hpp"

namespace specimen {

ScriptState readStateFiles(const Model& model, std::span<const SourceFile* const> files, Sources& sources,
                           const Control& control, std::vector<Diagnostic>& warnings,
                           const ContractObserver& observer) {
  const auto isXmi = [](const SourceFile* file) { return isXml(*file) || file->name.ends_with(".xmi"); };
  if (files.size() == 1 && !isXmi(files.front()))
    return readObservedScript(model, *files.front(), sources, control, warnings, observer);
  std::vector<XmiFile> all;
  all.reserve(files.size());
  for (const SourceFile* file : files) {
    if (!isXmi(file))
      throw InputError({file}, "only XMI files can make up a state together", "a script may `open` others");
    all.push_back({file});
  }
  return {readXmi(model, all, sources, control, warnings)};
}

}  // namespace specimen
