#include "workspace/workspace.hpp"

#include <algorithm>
#include <list>
#include <mutex>

#include "base/cut_short.hpp"
#include "base/system/files.hpp"
#include "base/vectors.hpp"
#include "formats/model_files.hpp"
#include "formats/state_files.hpp"
#include "model/metamodel.hpp"

namespace specimen {
namespace {

std::vector<const SourceFile*> loadAll(std::span<const std::string> paths, Sources& sources) {
  return mapped(paths, [&](const std::string& path) { return &sources.load(path); });
}

}  // namespace

/// One version of the model, and what has been read against it. Nobody parses while holding its lock.
class Workspace::Cache {
 public:
  using Key = std::vector<std::string>;

  Shared<ProjectModel> model() const {
    const std::scoped_lock lock(mutex_);
    return model_;
  }

  /// Returns the first that was offered, since all other readings point into that one.
  Shared<ProjectModel> offer(Shared<ProjectModel> model) {
    const std::scoped_lock lock(mutex_);
    if (!model_) model_ = std::move(model);
    return model_;
  }

  std::shared_ptr<const LoadedFiles> find(const Key& key) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(recent_, key, &Entry::first);
    if (found == recent_.end()) return nullptr;
    recent_.splice(recent_.begin(), recent_, found);
    return found->second;
  }

  void store(Key key, std::shared_ptr<const LoadedFiles> reading) {
    // So that a client which checks state after state does not keep them all.
    constexpr std::size_t mostEntries = 16;
    const std::scoped_lock lock(mutex_);
    std::erase_if(recent_, [&](const Entry& entry) { return entry.first == key; });
    recent_.emplace_front(std::move(key), std::move(reading));
    if (recent_.size() > mostEntries) recent_.pop_back();
  }

 private:
  using Entry = std::pair<Key, std::shared_ptr<const LoadedFiles>>;

  mutable std::mutex mutex_;
  Shared<ProjectModel> model_;
  std::list<Entry> recent_;
};

Workspace::Workspace(ModelFiles files) : files_(std::move(files)), cache_(std::make_shared<Cache>()) {}

void Workspace::replace(const std::filesystem::path& path, std::string text) {
  beforeChange(path.lexically_normal(), &text);
  texts_[path.lexically_normal()] = std::make_shared<const std::string>(std::move(text));
}

void Workspace::revert(const std::filesystem::path& path) {
  beforeChange(path.lexically_normal(), nullptr);
  texts_.erase(path.lexically_normal());
}

/// Gives up the model if the change may affect it. A faulty one may lack just that file.
void Workspace::beforeChange(const std::filesystem::path& path, const std::string* text) {
  if (const Shared<ProjectModel> read = cache_->model()) {
    const auto isChanged = [&](const FileContents::value_type& file) {
      return file.first.lexically_normal() == path && (text == nullptr || *file.second != *text);
    };
    if (!read->fault && std::ranges::none_of(read->contents, isChanged)) return;
    for (const auto& [file, content] : read->contents) texts_.try_emplace(file.lexically_normal(), content);
  }
  cache_ = std::make_shared<Cache>();
}

std::shared_ptr<const std::string> Workspace::contentOf(const std::filesystem::path& path, Span origin,
                                                        std::size_t limit, const Control& control) const {
  if (const auto text = texts_.find(path.lexically_normal()); text != texts_.end()) return text->second;
  if (const Shared<ProjectModel> read = cache_->model(); read && read->contents.contains(path))
    return read->contents.at(path);
  return readInput(path, origin, limit, control);
}

/// `fetched` has what was read a moment ago, which a pipe would not give twice.
template <class T, class Parse>
Workspace::Shared<T> Workspace::parsed(FileContents fetched, const Control& control, const Parse& parse) const {
  const auto reading = std::make_shared<Loaded<T>>();
  // Nobody can load into these sources later, as they are const from here on.
  reading->sources = Sources([&](const std::filesystem::path& path, Span origin, std::size_t limit) {
    if (!fetched.contains(path)) fetched.emplace(path, contentOf(path, origin, limit, control));
    ++*parseCount_;
    return reading->contents[path] = fetched.at(path);
  });
  try {
    parse(*reading);
  } catch (const InputError& error) {
    reading->fault = error;
  } catch (const LimitReached&) {
    // Its span points into sources that are about to go, so the place becomes a part of the message.
    throw LimitReached(reasonIfCutShort([] { throw; }));
  }
  return reading;
}

template <class T, class Parse>
Workspace::Shared<T> Workspace::cached(std::vector<std::string> key, const Control& control, const Parse& parse) const {
  FileContents fetched;
  const auto isUnchanged = [&](const FileContents::value_type& file) {
    try {
      const auto now = fetched.emplace(file.first, contentOf(file.first, {}, limits::dataFileBytes, control)).first;
      return *now->second == *file.second;
    } catch (const InputError&) {
      return false;
    }
  };
  const std::shared_ptr<const LoadedFiles> known = cache_->find(key);
  if (known && std::ranges::all_of(known->contents, isUnchanged))
    return std::static_pointer_cast<const Loaded<T>>(known);
  const Shared<ProjectModel> read = model(control);
  Shared<T> reading =
      parsed<T>(std::move(fetched), control, [&](Loaded<T>& fresh) { fresh.value = parse(read->value->model, fresh); });
  if (!reading->fault) cache_->store(std::move(key), reading);
  return reading;
}

Workspace::Shared<ProjectModel> Workspace::model(const Control& control) const {
  if (Shared<ProjectModel> known = cache_->model()) return known;
  return cache_->offer(parsed<ProjectModel>({}, control, [&](Loaded<ProjectModel>& reading) {
    if (files_.model.empty()) {
      reading.value.emplace().model.dialect = files_.dialect;
      return;
    }
    std::vector<const SourceFile*> files = loadAll(files_.model, reading.sources);
    std::ranges::copy(loadAll(files_.constraints, reading.sources), std::back_inserter(files));
    Reading<Model> read = tryReadModelFiles(files, reading.sources, reading.warnings, files_.dialect);
    if (read.partial().metamodel) files = read.partial().metamodel->files;
    ProjectModel& project = reading.value.emplace(ProjectModel{.files = std::move(files)});
    if (read.errors().empty()) {
      project.model = std::move(read).sound();
    } else {
      reading.fault.emplace(read.errors());
      project.faulty = std::move(read);
    }
  }));
}

Workspace::Shared<ScriptState> Workspace::state(std::span<const std::string> paths, const Control& control) const {
  const StatePaths listed(paths, control);
  Cache::Key key{"state"};
  key.insert(key.end(), listed.files().begin(), listed.files().end());
  return cached<ScriptState>(std::move(key), control, [&](const Model& model, LoadedFiles& reading) {
    const auto files = mapped(listed.files(), [&](const std::string& path) { return &reading.sources.loadData(path); });
    return readStateFiles(model, files, reading.sources, control, reading.warnings);
  });
}

Workspace::Shared<std::vector<Term>> Workspace::terms(const std::string& path, const Control& control) const {
  return cached<std::vector<Term>>({"terms", path}, control, [&](const Model& model, LoadedFiles& reading) {
    return readTerms(model, reading.sources.load(path), &reading.warnings);
  });
}

Workspace::Shared<Bounds> Workspace::bounds(const std::string& path, const std::optional<std::string>& section,
                                            const Control& control) const {
  Cache::Key key{"bounds", path};
  if (section) key.push_back(*section);
  return cached<Bounds>(std::move(key), control, [&](const Model& model, LoadedFiles& reading) {
    return readBounds(model, reading.sources.load(path), section, reading.warnings);
  });
}

}  // namespace specimen
