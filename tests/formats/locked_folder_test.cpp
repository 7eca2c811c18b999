#include "formats/suite/locked_folder.hpp"

#include <doctest/doctest.h>

#include "base/diagnostic.hpp"
#include "base/system/files.hpp"
#include "formats/suite/suite_folder.hpp"
#include "support/scratch.hpp"

namespace specimen {
namespace {

/// A suite of a.soil and b.soil, which a run is to replace by one of a.soil and c.soil.
struct Replacement {
  using Access = LockedFolder::Access;

  Files oldScripts{{"a.soil", "old a"}, {"b.soil", "old b"}};
  Files newScripts{{"a.soil", "new a"}, {"c.soil", "new c"}};
  Scratch scratch{Files{{"out/notes.txt", "mine"}}};
  std::filesystem::path staging = std::filesystem::path("out") / stagingName;
  std::atomic<bool> interrupted = true;
  Control stopped{.interrupted = &interrupted};

  Replacement() { LockedFolder("out", Access::Write, {}).replace(manifestOf(oldScripts), oldScripts, {}); }

  static Manifest manifestOf(const Files& scripts, const Files& superseded = {}) {
    Manifest manifest{"find"};
    for (const auto& [name, text] : scripts) manifest.files.push_back({name, digestOf(text)});
    for (const auto& [name, text] : superseded) manifest.superseded.push_back({name, digestOf(text)});
    return manifest;
  }
  static Files folderWith(Files scripts) {
    const std::string manifest = toText(manifestOf(scripts));
    scripts.insert({{"manifest.json", manifest}, {"notes.txt", "mine"}});
    return scripts;
  }
  static Files scriptsRead() {
    Sources sources;
    Files scripts;
    for (const TestCase& test : readSuite("out", sources, {})) scripts[test.name] = test.script->text;
    return scripts;
  }
  void stage() const {
    std::filesystem::create_directory(staging);
    for (const auto& [name, text] : newScripts) writeFile(staging / name, text);
    writeFile(staging / manifestName, toText(manifestOf(newScripts)));
  }
  void commit() const { writeFile("out/manifest.json", toText(manifestOf(newScripts, oldScripts))); }
};

TEST_CASE_FIXTURE(Replacement, "a replacement that fails or is stopped leaves the old files") {
  const LockedFolder locked("out", Access::Write, {});
  CHECK_THROWS_AS(locked.replace(manifestOf(newScripts, oldScripts), newScripts, stopped), Stopped);
  newScripts[std::string(300, 'z')] = "no folder takes this name";
  CHECK_THROWS_AS(locked.replace(manifestOf(newScripts, oldScripts), newScripts, {}), InputError);
  CHECK(filesIn("out") == folderWith(oldScripts));
  CHECK_FALSE(std::filesystem::exists(staging));
}

TEST_CASE_FIXTURE(Replacement, "a run that was killed before its commit has changed nothing") {
  stage();
  CHECK(scriptsRead() == oldScripts);
  LockedFolder("out", Access::Write, {}).replace(manifestOf(newScripts, oldScripts), newScripts, {});
  CHECK(filesIn("out") == folderWith(newScripts));
  CHECK_FALSE(std::filesystem::exists(staging));
}

TEST_CASE_FIXTURE(Replacement, "the next reader completes what a killed run has committed") {
  stage();
  commit();
  SUBCASE("nothing was moved") {}
  SUBCASE("a part was moved") {
    std::filesystem::rename(staging / "a.soil", "out/a.soil");
  }
  CHECK(scriptsRead() == newScripts);
  CHECK(filesIn("out") == folderWith(newScripts));
  CHECK_FALSE(std::filesystem::exists(staging));
}

TEST_CASE_FIXTURE(Replacement, "completing a replacement loses nothing that the user has written since") {
  stage();
  commit();
  writeFile("out/a.soil", "edited");
  writeFile("out/b.soil", "edited too");
  CHECK_THROWS_WITH_AS(scriptsRead(), doctest::Contains("will not replace 'out/a.soil'"), InputError);
  std::filesystem::rename("out/a.soil", "kept");
  CHECK(scriptsRead() == Files{{"a.soil", "new a"}, {"b.soil", "edited too"}, {"c.soil", "new c"}});
}

TEST_CASE_FIXTURE(Replacement, "a half-replaced suite whose staged files are gone is refused") {
  commit();
  CHECK_THROWS_WITH_AS(scriptsRead(), doctest::Contains("did not finish"), InputError);
}

TEST_CASE_FIXTURE(Replacement, "readers share a folder, and a writer has it alone") {
  {
    const LockedFolder reader("out", Access::Read, {});
    CHECK_NOTHROW(LockedFolder("out", Access::Read, stopped));
    CHECK_THROWS_AS(LockedFolder("out", Access::Write, stopped), Stopped);
  }
  const LockedFolder writer("out", Access::Write, stopped);
  CHECK_THROWS_AS(LockedFolder("out", Access::Read, stopped), Stopped);
  CHECK_THROWS_AS(LockedFolder("out", Access::Write, stopped), Stopped);
}

}  // namespace
}  // namespace specimen
