#pragma once

#include <map>
#include <memory>

#include "formats/read.hpp"

namespace specimen {

struct ModelFiles {
  std::vector<std::string> model;  ///< Ecore may take several files, and `eval` needs none.
  std::vector<std::string> constraints;
  Dialect dialect = Dialect::Use;  ///< Of a `.use` model, or of none.
};

using FileContents = std::map<std::filesystem::path, std::shared_ptr<const std::string>>;

/// What came of parsing some files. It owns their text, into which all its spans point.
struct LoadedFiles {
  Sources sources;
  FileContents contents;  ///< Of each file that it depends on.
  std::vector<Diagnostic> warnings;
  std::optional<InputError> fault;
};

template <class T>
struct Loaded : LoadedFiles {
  std::optional<T> value;  ///< Set if there is no fault, and for a model whose files could be opened.
};

struct ProjectModel {
  Model model;                           ///< Empty if there are errors.
  std::vector<const SourceFile*> files;  ///< Those that it was read from, its own first.
  std::optional<Reading<Model>> faulty;  ///< If there are errors: all that they do not spoil, for an editor.
};

/// A model and the files that go with it, each parsed when it is first needed and again only once it has changed.
/// The model's own files stay as they were first read, until `replace` or `revert`. Others follow the disk.
///
/// A copy is a snapshot: it is cheap, shares what has been parsed, and sees no later edit of the original.
/// Several threads may call the const members at once. Those need a deep stack, and throw Stopped and LimitReached.
class Workspace {
 public:
  template <class T>
  using Shared = std::shared_ptr<const Loaded<T>>;

  explicit Workspace(ModelFiles files);

  const ModelFiles& files() const { return files_; }

  /// From now on the file has this text, whether or not it is on the disk.
  void replace(const std::filesystem::path& path, std::string text);
  /// From now on the file is as the disk has it.
  void revert(const std::filesystem::path& path);

  /// Throws InputError at `origin`.
  std::shared_ptr<const std::string> contentOf(const std::filesystem::path& path, Span origin, std::size_t limit,
                                               const Control& control) const;

  Shared<ProjectModel> model(const Control& control) const;
  /// These need a model without a fault, and point into it.
  Shared<ScriptState> state(std::span<const std::string> paths, const Control& control) const;
  Shared<std::vector<Term>> terms(const std::string& path, const Control& control) const;
  Shared<Bounds> bounds(const std::string& path, const std::optional<std::string>& section,
                        const Control& control) const;

  /// How often it, or a snapshot of it, has parsed a file.
  std::size_t parseCount() const { return *parseCount_; }

 private:
  class Cache;

  template <class T, class Parse>
  Shared<T> parsed(FileContents fetched, const Control& control, const Parse& parse) const;
  template <class T, class Parse>
  Shared<T> cached(std::vector<std::string> key, const Control& control, const Parse& parse) const;
  void beforeChange(const std::filesystem::path& path, const std::string* text);

  ModelFiles files_;
  FileContents texts_;            ///< Those that stand in for the disk, by their normal path.
  std::shared_ptr<Cache> cache_;  ///< Shared by the snapshots that have the same model.
  std::shared_ptr<std::atomic<std::size_t>> parseCount_ = std::make_shared<std::atomic<std::size_t>>();
};

}  // namespace specimen
