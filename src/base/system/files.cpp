#include "base/system/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <random>

#include "base/diagnostic.hpp"
#include "base/system/descriptor.hpp"

namespace specimen {
namespace {

[[noreturn]] void fail(std::string_view verb, const std::filesystem::path& path, int code, Span origin = {}) {
  const std::string cause = code == EISDIR ? "it is a folder, not a file" : std::generic_category().message(code);
  throw InputError(origin, fmt::format("cannot {} '{}': {}", verb, path.string(), cause));
}

/// Gives the file the original's access control list, in place of one that it may have inherited from its folder.
bool copyAccessList(const std::filesystem::path& original, int file) {
  constexpr const char* name = "system.posix_acl_access";
  std::array<char, XATTR_SIZE_MAX> list;
  const ssize_t size = lgetxattr(original.c_str(), name, list.data(), list.size());
  if (size > 0) return fsetxattr(file, name, list.data(), size, 0) == 0;
  return fremovexattr(file, name) == 0 || errno == ENODATA || errno == ENOTSUP;
}

/// What cannot be copied leaves the file more private than the original.
void copyAccess(const std::filesystem::path& original, const struct stat& status, int file) {
  const bool hasGroup =
      fchown(file, status.st_uid, status.st_gid) == 0 || fchown(file, static_cast<uid_t>(-1), status.st_gid) == 0;
  mode_t mode = status.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO);
  // The members of another group get only what everyone had.
  if (!hasGroup || !copyAccessList(original, file)) mode &= S_IRWXU | S_IRWXO | (mode & S_IRWXO) << 3U;
  fchmod(file, mode);
}

/// Calls `inspect` with all the bytes so far, after each block.
template <class Inspect>
std::string readBlocks(const std::filesystem::path& path, Span origin, std::size_t limit, const Control& control,
                       const Inspect& inspect) {
  // Opening a named pipe would otherwise wait for its writer.
  const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  if (!file) fail("read", path, errno, origin);
  std::string bytes;
  if (struct stat status{}; fstat(file.number(), &status) == 0 && S_ISREG(status.st_mode)) {
    requireWithin(limit, path, static_cast<std::size_t>(status.st_size), origin);
    bytes.reserve(static_cast<std::size_t>(status.st_size));
  }
  // A pipe has no size to ask for, so the limit is also applied while reading.
  std::array<char, 65536> block;
  for (;;) {
    const std::optional<std::size_t> count = readSome(file.number(), block, control);
    if (!count) fail("read", path, errno, origin);
    if (*count == 0) return bytes;
    requireWithin(limit, path, bytes.size() + *count, origin);
    bytes.append(block.data(), *count);
    inspect(bytes);
  }
}

}  // namespace

void requireWithin(std::size_t limit, const std::filesystem::path& path, std::size_t size, Span origin) {
  if (size <= limit) return;
  throw InputError(origin, fmt::format("'{}' is larger than the limit of {} MiB", path.string(), limit >> 20U));
}

std::string readFile(const std::filesystem::path& path, Span origin, std::size_t limit, const Control& control) {
  return readBlocks(path, origin, limit, control, [](std::string_view /*bytes*/) {});
}

Sources::Bytes readInput(const std::filesystem::path& path, Span origin, std::size_t limit, const Control& control) {
  return std::make_shared<const std::string>(readBlocks(path, origin, limit, control, [&](std::string_view bytes) {
    if (bytes.size() <= limits::fileBytes) return;
    control.throwIfStopped();
    // A value in CSV may hold a NUL, but no text begins with one.
    if (constexpr std::size_t head = 4; bytes.substr(0, head).find('\0') == std::string_view::npos) return;
    throw InputError(origin, fmt::format("'{}' is larger than the limit of {} MiB for a file that is not UTF-8 text",
                                         path.string(), limits::fileBytes >> 20U));
  }));
}

Sources::Reader diskReader(const Control& control) {
  return [&control](const std::filesystem::path& path, Span origin, std::size_t limit) {
    return readInput(path, origin, limit, control);
  };
}

void writeDraft(const std::filesystem::path& draft, const std::filesystem::path& target, std::string_view content) {
  struct stat status{};
  const bool replaces = lstat(target.c_str(), &status) == 0 && S_ISREG(status.st_mode);
  Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666));
  if (!file) fail("write", target, errno);
  if (replaces) copyAccess(target, status, file.number());
  if (writeAll(file.number(), content) && file.reset()) return;
  const int code = errno;
  std::remove(draft.c_str());
  fail("write", target, code);
}

void writeFile(const std::filesystem::path& path, std::string_view content) {
  const std::filesystem::path draft = path.parent_path() / fmt::format(".specimen-{:08x}.tmp", std::random_device()());
  writeDraft(draft, path, content);
  if (std::rename(draft.c_str(), path.c_str()) == 0) return;
  const int code = errno;
  std::remove(draft.c_str());
  fail("write", path, code);
}

bool liesWithin(const std::filesystem::path& path, const std::filesystem::path& folder) try {
  namespace fs = std::filesystem;
  // One step at a time, since a link may follow a folder that is yet to be made, as in "new/../link".
  fs::path reached;
  for (const fs::path& step : fs::absolute(path)) {
    reached = fs::weakly_canonical(reached / step);
    if (fs::is_symlink(reached)) return false;
  }
  return *reached.lexically_relative(fs::canonical(folder / ".")).begin() != "..";
} catch (const std::filesystem::filesystem_error&) {
  return false;
}

}  // namespace specimen
