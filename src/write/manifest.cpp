#include "write/manifest.hpp"

#include <fmt/core.h>

#include <boost/crc.hpp>
#include <nlohmann/json.hpp>

#include "write/words.hpp"

namespace specimen {
namespace {

using Json = nlohmann::ordered_json;

constexpr int manifestVersion = 1;

/// Closes a JSON object with a last field that holds the digest of all before it.
std::string sealOf(std::string_view body) {
  return fmt::format(",\n  \"digest\": \"{}\"\n}}\n", digestOf(body));
}

Json describe(const std::vector<Manifest::File>& files) {
  Json array = Json::array();
  for (const Manifest::File& file : files) {
    array.push_back({{"file", file.name}, {"values", file.values}, {"objects", file.objects}, {"digest", file.digest}});
  }
  return array;
}

}  // namespace

std::string digestOf(std::string_view content) {
  boost::crc_optimal<64, 0x42F0E1EBA9EA3693, ~std::uint64_t{0}, ~std::uint64_t{0}, true, true> crc64Xz;
  crc64Xz.process_bytes(content.data(), content.size());
  return fmt::format("{:016x}", crc64Xz.checksum());
}

std::string toText(const Manifest& manifest) {
  Json terms = Json::array();
  for (const auto& [name, expression] : manifest.terms) terms.push_back({{"name", name}, {"expression", expression}});
  Json json{{"format", "specimen-manifest"}, {"version", manifestVersion},        {"command", manifest.command},
            {"model", manifest.model},       {"status", nameOf(manifest.status)}, {"exhaustive", manifest.exhaustive},
            {"terms", std::move(terms)},     {"files", describe(manifest.files)}};
  if (!manifest.superseded.empty()) json["superseded"] = describe(manifest.superseded);
  std::string body = json.dump(2);
  body.erase(body.rfind('\n'));
  return body + sealOf(body);
}

std::optional<std::vector<Manifest::File>> filesListedIn(std::string_view text) {
  const std::size_t sealSize = sealOf("").size();
  if (text.size() < sealSize || !text.ends_with(sealOf(text.substr(0, text.size() - sealSize)))) return std::nullopt;
  try {
    const Json json = Json::parse(text);
    if (json.at("version") != manifestVersion) return std::nullopt;
    std::vector<Manifest::File> files;
    for (const char* list : {"files", "superseded"}) {
      for (const Json& file : json.value(list, Json::array())) {
        files.push_back({.name = file.at("file").get<std::string>(), .digest = file.at("digest").get<std::string>()});
      }
    }
    return files;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace specimen
