#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace specimen {

/// One input as UTF-8, without a byte-order mark and with "\n" line ends.
struct SourceFile {
  std::string name;  ///< The path as the user gave it, or a label such as "--expr".
  /// Owns the text, together with whoever has read the file if the bytes needed no change.
  std::shared_ptr<const std::string> storage;
  const std::string& text = *storage;
  std::vector<std::uint32_t> lineStarts;
  /// Set for a text that stands within another file, as OCL does in XML. Places are then reported in that file.
  const SourceFile* host = nullptr;
  std::vector<std::uint32_t> hostOffsets;  ///< For each byte, and for the end.
  bool hasUndecodedBytes = false;          ///< If not, each U+FFFD in the text is the user's own.
};

/// A stretch of an input, in bytes. What no file states (a default, an option) has the empty span.
struct Span {
  const SourceFile* file = nullptr;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  explicit operator bool() const { return file != nullptr; }
};

/// Counted from 1; columns count code points.
struct Position {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

/// `length` bytes, from `offset` bytes after the start of `whole`.
Span subspan(Span whole, std::size_t offset, std::size_t length);
/// The span itself, unless its text has a host.
Span inHost(Span span);
Position positionOf(Span span);
inline std::string_view textOf(Span span) {
  return span ? std::string_view(span.file->text).substr(span.begin, span.end - span.begin) : std::string_view();
}
/// The whole line on which the span begins, without its line end.
std::string_view lineOf(Span span);
/// "file:line:column", or "" for the empty span.
std::string locationOf(Span span);

/// Whether the name ends in ".csv", in either case. Such a file keeps its line ends, which may be part of a value.
bool isCsvName(std::string_view name);

/// Throws InputError if a file of an object model with so many bytes would be too large to read back.
void requireReadable(std::string_view what, std::size_t bytes);

/// Owns the inputs of a run. It must outlive every span into them, and so every model and diagnostic.
class Sources {
 public:
  using Bytes = std::shared_ptr<const std::string>;
  /// Gives a file's bytes, or throws InputError at the place that names the file, as it may past the limit.
  using Reader = std::function<Bytes(const std::filesystem::path&, Span, std::size_t limit)>;

  /// Reads from the disk.
  Sources();
  explicit Sources(Reader read) : read_(std::move(read)) {}
  /// Throws InputError if the file is unreadable, too large or UTF-16. `origin` is the place that names the file.
  const SourceFile& load(const std::filesystem::path& path, Span origin = {});
  /// The same for a file that holds an object model, and so may be far larger.
  const SourceFile& loadData(const std::filesystem::path& path, Span origin = {});
  const SourceFile& add(std::string name, std::string_view bytes);
  const SourceFile& embed(const SourceFile& host, std::string text, std::vector<std::uint32_t> hostOffsets);
  const std::vector<std::filesystem::path>& loaded() const { return loaded_; }

 private:
  const SourceFile& loadWithin(std::size_t limit, const std::filesystem::path& path, Span origin);
  const SourceFile& addBytes(std::string name, Bytes bytes);

  Reader read_;
  std::deque<SourceFile> files_;
  std::vector<std::filesystem::path> loaded_;
};

}  // namespace specimen
