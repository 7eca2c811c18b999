#include "base/files.hpp"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>

#include "base/diagnostic.hpp"

namespace specimen {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

[[noreturn]] void fail(std::string_view verb, const std::filesystem::path& path, int code, Span origin = {}) {
  const std::string cause = code == EISDIR ? "it is a folder, not a file" : std::generic_category().message(code);
  throw InputError(origin, fmt::format("cannot {} '{}': {}", verb, path.string(), cause));
}

}  // namespace

std::string readFile(const std::filesystem::path& path, Span origin, std::size_t limit) {
  const std::unique_ptr<std::FILE, CloseFile> file(std::fopen(path.c_str(), "rb"));
  if (!file) fail("read", path, errno, origin);
  // A pipe has no size to ask for, so the limit is applied while reading.
  std::string bytes;
  std::array<char, 65536> block;
  while (std::feof(file.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (std::ferror(file.get()) != 0) fail("read", path, errno, origin);
    if (bytes.size() > limit) {
      throw InputError(origin, fmt::format("'{}' is larger than the limit of {} MiB", path.string(), limit >> 20U));
    }
  }
  return bytes;
}

void writeFile(const std::filesystem::path& path, std::string_view content) {
  const std::filesystem::path draft =
      path.parent_path() / fmt::format(".{}.{:08x}.tmp", path.filename().string(), std::random_device()());
  std::FILE* file = std::fopen(draft.c_str(), "wbx");
  if (file == nullptr) fail("write", path, errno);
  const bool written = std::fwrite(content.data(), 1, content.size(), file) == content.size();
  if (std::fclose(file) == 0 && written && std::rename(draft.c_str(), path.c_str()) == 0) return;
  const int code = errno;
  std::remove(draft.c_str());
  fail("write", path, code);
}

}  // namespace specimen
