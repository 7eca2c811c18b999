#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace specimen {

/// One input as UTF-8, without a byte-order mark and with "\n" line ends.
struct SourceFile {
  std::string name;  ///< The path as the user gave it, or a label such as "--expr".
  std::string text;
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
std::string_view textOf(Span span);
/// The whole line on which the span begins, without its line end.
std::string_view lineOf(Span span);
/// "file:line:column", or "" for the empty span.
std::string locationOf(Span span);

/// Owns the inputs of a run. It must outlive every span into them, and so every model and diagnostic.
class Sources {
 public:
  /// Gives a file's bytes, or throws InputError at the place that names the file.
  using Reader = std::function<std::string(const std::filesystem::path&, Span)>;

  /// Reads from the disk.
  Sources();
  explicit Sources(Reader read) : read_(std::move(read)) {}
  /// Throws InputError if the file is unreadable, too large or UTF-16. `origin` is the place that names the file.
  const SourceFile& load(const std::filesystem::path& path, Span origin = {});
  const SourceFile& add(std::string name, std::string_view bytes);
  const SourceFile& embed(const SourceFile& host, std::string text, std::vector<std::uint32_t> hostOffsets);
  const std::vector<std::filesystem::path>& loaded() const { return loaded_; }

 private:
  Reader read_;
  std::deque<SourceFile> files_;
  std::vector<std::filesystem::path> loaded_;
};

}  // namespace specimen
