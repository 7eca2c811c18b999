#include "report/diagram/render.hpp"

#include <fmt/core.h>

#include "base/diagnostic.hpp"
#include "base/vectors.hpp"
#include "formats/suite/owned_files.hpp"
#include "report/diagram/picture.hpp"

namespace specimen {
namespace {

/// A last line, by which Specimen knows a file as its own until someone edits it.
std::string sealedDiagram(const std::string& text, bool isSvg) {
  const std::string seal = fmt::format("A diagram by Specimen (diagram format 1, digest {})", digestOf(text));
  return text + (isSvg ? "<!-- " + seal + " -->\n" : "// " + seal + "\n");
}

std::vector<std::string> svgTexts(std::span<const Diagram> diagrams, bool areSteps, bool standAlone,
                                  const Control& control) {
  return mapped(drawing::layOut(diagrams, areSteps, control),
                [&](const drawing::Picture& picture) { return drawing::svgOf(picture, standAlone); });
}

}  // namespace

std::vector<std::string> svgElements(std::span<const Diagram> diagrams, const Control& control) {
  return svgTexts(diagrams, false, false, control);
}

std::vector<std::string> svgSteps(std::span<const Diagram> diagrams, const Control& control) {
  return svgTexts(diagrams, true, false, control);
}

std::vector<std::string> svgFiles(std::span<const Diagram> diagrams, const Control& control) {
  std::vector<std::string> texts = svgTexts(diagrams, false, true, control);
  for (std::string& text : texts) text = sealedDiagram(text, true);
  return texts;
}

std::string dotFile(const Diagram& diagram) {
  return sealedDiagram(drawing::dotOf(diagram), false);
}

void checkDiagramFile(const std::filesystem::path& path) {
  const bool isSvg = path.extension() == ".svg";
  if (!isSvg && path.extension() != ".dot" && path.extension() != ".gv") {
    throw InputError({}, fmt::format("cannot write a diagram to '{}'", path.string()),
                     "the name must end in .svg or .dot; `dot -Tpdf` and `rsvg-convert` make other formats of those");
  }
  checkOwnFile(path, "it is not a diagram as Specimen wrote it", [&](const std::string& text) {
    const std::size_t sealSize = sealedDiagram("", isSvg).size();
    return text.size() >= sealSize && text == sealedDiagram(text.substr(0, text.size() - sealSize), isSvg);
  });
}

void saveDiagram(const std::filesystem::path& path, const Diagram& diagram, const Control& control) {
  checkDiagramFile(path);
  writeWithFolders(path, path.extension() == ".svg" ? svgFiles({&diagram, 1}, control).front() : dotFile(diagram));
}

}  // namespace specimen
