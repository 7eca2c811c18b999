#pragma once

#include <regex>

#include "../cli/run.hpp"
#include "base/system/files.hpp"
#include "support/ecore_text.hpp"

/// Two metamodels of trees whose nodes also refer to each other: P for sources, and Q for targets.
namespace specimen::graphs {

inline std::string metamodel(std::string_view name) {
  using namespace ecore;
  const std::string many = R"(upperBound="-1" )";
  const std::string features = attribute("name", "EString") + attribute("size", "EInt") +
                               attribute("weight", "EDouble") + attribute("tags", "EString", many) +
                               reference("parts", "#//Node", many + R"(containment="true" eOpposite="#//Node/whole")") +
                               reference("whole", "#//Node", R"(eOpposite="#//Node/parts")") +
                               reference("next", "#//Node") +
                               reference("uses", "#//Node", many + R"(eOpposite="#//Node/users")") +
                               reference("users", "#//Node", many + R"(eOpposite="#//Node/uses")");
  return package(name, cls("Node", features) +
                           cls("Leaf", attribute("label", "EString", R"(lowerBound="1")"), R"(eSuperTypes="#//Node")"));
}

inline const std::string comments = "-- @path P=p.ecore\n-- @nsURI Q=urn:q\n";
/// What follows begins on line 4.
inline const std::string heading = comments + "module M; create OUT : Q from IN : P;\n";
inline const std::string tree =
    R"(<p:Node name="a" size="1"><parts name="b" size="2" next="/0/@parts.1"/><parts xsi:type="p:Leaf" name="c" label="x"/></p:Node>)";

inline Files filesWith(const std::string& atl, const std::string& source = tree) {
  return {{"p.ecore", metamodel("p")}, {"q.ecore", metamodel("q")}, {"m.atl", atl}, {"in.xmi", ecore::xmi(source)}};
}

/// The elements of an XMI file on one line, without declarations and with single quotes.
inline std::string elementsIn(const std::string& path) {
  if (!std::filesystem::exists(path)) return "no file";
  const std::regex noise(R"re(<\?.*\?>| xmlns:\w+="[^"]*"| xmi:version="2.0"|</?xmi:XMI[^>]*>|\n *)re");
  std::string text = std::regex_replace(readFile(path), noise, "");
  std::ranges::replace(text, '"', '\'');
  return text;
}

struct Transformed : Printed {
  std::string target;
};

inline Transformed transformWith(const std::string& atl, const std::string& source = tree,
                                 const std::string& options = "") {
  const Scratch scratch(filesWith(atl, source));
  const Printed answer = run("transform m.atl --input in.xmi --output out.xmi " + options);
  return {answer, elementsIn("out.xmi")};
}

/// What the rules make, which must be without an error or a warning.
inline std::string targetOf(const std::string& rules, const std::string& source = tree) {
  const Transformed done = transformWith(heading + rules, source);
  CHECK(done.err == "");
  CHECK(done.code == 0);
  return done.target;
}

/// The value of a query, or the message of its error.
inline std::string valueOf(const std::string& expression, const std::string& helpers = "",
                           const std::string& source = tree) {
  const Scratch scratch(
      filesWith(comments + "query V = " + expression + ";\nhelper def : node : OclAny = P!Node;\n" + helpers, source));
  const nlohmann::json json = run("transform m.atl --input P=in.xmi --json").json();
  return json["fault"].is_null() ? json["value"].get<std::string>()
                                 : "error: " + json["fault"]["message"].get<std::string>();
}

}  // namespace specimen::graphs
