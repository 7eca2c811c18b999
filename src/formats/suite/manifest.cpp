#include "formats/suite/manifest.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/diagnostic.hpp"
#include "base/vectors.hpp"

namespace specimen {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view manifestFormat = "specimen-manifest";

constexpr int manifestVersion = 1;

/// Closes a JSON object with a last field that holds the digest of all before it.
std::string sealOf(std::string_view body) {
  return fmt::format(",\n  \"digest\": \"{}\"\n}}\n", digestOf(body));
}

Json manifestEntry(const Manifest::File& file) {
  Json json{{"file", file.name}, {"values", file.values}, {"objects", file.objects}, {"digest", file.digest}};
  if (file.isSource) json["sourceOnly"] = true;
  if (!file.source.empty()) json["source"] = file.source;
  if (file.isAdded) json["added"] = true;
  if (file.isAttachment) json["attachment"] = true;
  if (!file.script.empty()) json["script"] = file.script;
  if (!file.parts.empty()) json["parts"] = file.parts;
  Json& verdicts = json["verdicts"] = Json::object();
  for (const ConstraintVerdict& verdict : file.verdicts)
    verdicts[verdict.constraint] = verdict.holds ? Json(*verdict.holds) : Json();
  return json;
}

Manifest::File fileIn(const Json& json) {
  Manifest::File file{json.at("file").get<std::string>(), json.at("digest").get<std::string>(),
                      json.at("objects").get<std::size_t>(), json.at("values").get<std::vector<std::string>>()};
  file.isSource = json.value("sourceOnly", false);
  file.source = json.value("source", "");
  file.isAdded = json.value("added", false);
  file.isAttachment = json.value("attachment", false);
  file.script = json.value("script", "");
  file.parts = json.value("parts", std::vector<std::string>());
  const Json verdicts = json.value("verdicts", Json::object());
  for (const auto& [name, holds] : verdicts.items()) {
    file.verdicts.push_back({name, holds.is_null() ? std::nullopt : std::optional(holds.get<bool>())});
  }
  return file;
}

Manifest manifestIn(const Json& json) {
  Manifest manifest{json.at("command").get<std::string>(), json.at("model").get<std::string>()};
  manifest.status = json.at("status").get<std::string>();
  manifest.exhaustive = json.at("exhaustive").get<bool>();
  for (const Json& term : json.at("terms")) {
    manifest.terms.push_back({term.at("name").get<std::string>(), term.at("expression").get<std::string>()});
  }
  manifest.question = json.value("question", "");
  manifest.tableVersion = json.value("tableVersion", 0);
  manifest.files = mapped(json.at("files"), fileIn);
  manifest.superseded = mapped(json.value("superseded", Json::array()), fileIn);
  return manifest;
}

}  // namespace

std::string toText(const Manifest& manifest) {
  Json terms = Json::array();
  for (const auto& [name, expression] : manifest.terms) terms.push_back({{"name", name}, {"expression", expression}});
  Json json{{"format", manifestFormat},    {"version", manifestVersion},
            {"command", manifest.command}, {"model", manifest.model},
            {"status", manifest.status},   {"exhaustive", manifest.exhaustive},
            {"terms", std::move(terms)},   {"files", mapped(manifest.files, manifestEntry)}};
  if (!manifest.question.empty()) json["question"] = manifest.question;
  if (manifest.tableVersion != 0) json["tableVersion"] = manifest.tableVersion;
  if (!manifest.superseded.empty()) json["superseded"] = mapped(manifest.superseded, manifestEntry);
  std::string body = json.dump(2);
  body.erase(body.rfind('\n'));
  return body + sealOf(body);
}

bool isSealed(std::string_view text) {
  const std::size_t sealSize = sealOf("").size();
  return text.size() >= sealSize && text.ends_with(sealOf(text.substr(0, text.size() - sealSize)));
}

bool isManifest(std::string_view text) {
  return text.find(manifestFormat) != std::string_view::npos;
}

Manifest readManifest(std::string_view text, const std::string& path) {
  const auto refusal = [&](std::string_view cause) {
    return InputError({}, fmt::format("cannot read the manifest '{}': {}", path, cause));
  };
  try {
    const Json json = Json::parse(text);
    if (json.at("version") != manifestVersion) throw refusal("another version of Specimen wrote it");
    Manifest manifest = manifestIn(json);
    for (const Manifest::File& file : manifest.files) {
      if (!file.values.empty() && file.values.size() != manifest.terms.size()) {
        throw refusal(fmt::format("'{}' does not have one value a term", file.name));
      }
    }
    return manifest;
  } catch (const Json::exception& error) {
    throw refusal(error.what());
  }
}

}  // namespace specimen
