#include "support/scratch.hpp"

#include <cstdlib>

#include "base/system/files.hpp"

namespace specimen {

namespace fs = std::filesystem;

Scratch::Scratch(const Files& files) : before_(fs::current_path()) {
  std::string name = (fs::temp_directory_path() / "specimen-test-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  folder_ = name;
  fs::current_path(folder_);
  for (const auto& [path, content] : files) {
    fs::create_directories((folder_ / path).parent_path());
    writeFile(path, content);
  }
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::current_path(before_, ignored);
  fs::remove_all(folder_, ignored);
}

Files filesIn(const fs::path& folder) {
  Files files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.is_regular_file()) files[entry.path().filename().string()] = readFile(entry.path());
  }
  return files;
}

}  // namespace specimen
