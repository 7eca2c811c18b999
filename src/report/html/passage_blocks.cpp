#include "report/html/passage_blocks.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/overloaded.hpp"
#include "report/html/page.hpp"
#include "report/html/trace_blocks.hpp"
#include "report/wording/words.hpp"

namespace specimen {
namespace {

Blocks sentencesAndListings(std::string_view text) {
  constexpr std::size_t listingIndent = 4;
  Blocks blocks;
  std::string listing;
  const auto endListing = [&] {
    if (!listing.empty()) blocks.push_back(listingBlock(std::exchange(listing, {})));
  };
  for (const std::string& line : linesOf(text)) {
    const std::size_t indent = line.find_first_not_of(' ');
    if (indent == std::string::npos) continue;
    if (indent >= listingIndent) {
      listing += line.substr(listingIndent) + '\n';
    } else {
      endListing();
      blocks.push_back(textBlock(line.substr(indent)));
    }
  }
  endListing();
  return blocks;
}

/// Marks the places that a passage names, in the tone of its title.
struct PieceConverter {
  Page& page;
  Tone tone = Tone::Open;
  std::string label;

  Json excerpt(std::span<const Span> places, Span context = {}) const {
    return {{"type", "excerpt"},
            {"tone", nameOf(tone)},
            {"places", arrayOf(places, [&](Span place) { return page.mark(place, tone, label); })},
            {"context", page.place(context)}};
  }

  Json cause(const Cause& cause) const {
    const std::span<const Span> own(&cause.span, cause.span ? 1 : 0);
    const std::span<const Span> places = cause.parts.empty() ? own : cause.parts;
    return {{"kind", nameOf(cause.kind)},
            {"name", cause.name},
            {"demand", demandOf(cause)},
            {"excerpt", places.empty() ? Json() : excerpt(places, cause.span)}};
  }

  Json blame(const Blame& step) const {
    return {{"expression", step.expression},
            {"value", step.value},
            {"bindings", step.bindings},
            {"note", step.note},
            {"place", page.place(step.span)},
            {"causes", arrayOf(step.causes, [&](const Blame& each) { return blame(each); })}};
  }

  Blocks of(const Passage::Piece& piece) const {
    const auto list = [](const char* type, Json items) {
      return Blocks{Json{{"type", type}, {"items", std::move(items)}}};
    };
    return std::visit(
        Overloaded{[&](std::monostate) { return sentencesAndListings(piece.text); },
                   [&](const Passage::Title&) { return Blocks(); },
                   [&](const Passage::Definitions& definitions) { return list("definitions", definitions.rows); },
                   [&](Passage::Listing) { return Blocks{listingBlock(piece.text)}; },
                   [&](Passage::TextOnly) { return Blocks(); },
                   [&](const std::vector<Span>& places) { return places.empty() ? Blocks() : Blocks{excerpt(places)}; },
                   [&](const std::vector<Cause>& causes) {
                     return list("causes", arrayOf(causes, [&](const Cause& each) { return cause(each); }));
                   },
                   [&](const std::vector<Blame>& steps) {
                     return list("why", arrayOf(steps, [&](const Blame& each) { return blame(each); }));
                   },
                   [&](const std::vector<Row>& rows) { return Blocks{tableBlock(rows)}; },
                   [&](const std::vector<Passage>& findings) { return blocksOf(findings, page); },
                   [&](const Trace* trace) { return Blocks{traceBlock(*trace, trace->steps.size(), page)}; },
                   [&](const ObjectModel& objects) { return Blocks{page.figure(objects)}; },
                   [&](const Passage::Contrast& contrast) {
                     Blocks blocks = sentencesAndListings(piece.text);
                     blocks.push_back(page.figure(contrast));
                     return blocks;
                   }},
        piece.subject);
  }
};

/// The innermost conditions that do not hold.
void addCulprits(const std::vector<Blame>& steps, std::vector<Span>& places) {
  for (const Blame& step : steps) {
    const std::size_t before = places.size();
    addCulprits(step.causes, places);
    if (places.size() == before && step.span && step.value == "false") places.push_back(step.span);
  }
}

std::vector<Span> placesAtFault(const Passage& passage, Span rule) {
  std::vector<Span> places;
  for (const Passage::Piece& piece : passage.pieces()) {
    if (const auto* steps = std::get_if<std::vector<Blame>>(&piece.subject)) addCulprits(*steps, places);
  }
  return places.empty() ? std::vector{rule} : places;
}

}  // namespace

std::string_view nameOf(Tone tone) {
  return std::array{"good", "bad", "open", "neutral"}[static_cast<std::size_t>(tone)];
}

void append(Blocks& blocks, Blocks more) {
  std::ranges::move(more, std::back_inserter(blocks));
}

Json textBlock(std::string_view text) {
  return {{"type", "text"}, {"text", text}};
}

Json listingBlock(std::string_view text) {
  return {{"type", "listing"}, {"text", text}};
}

Json tableBlock(const std::vector<Row>& rows) {
  return {{"type", "table"}, {"rows", rows}};
}

Json findingBlock(const Passage::Title& title, Blocks blocks) {
  return {{"type", "finding"},
          {"tone", nameOf(title.tone)},
          {"label", title.label},
          {"title", title.text},
          {"blocks", std::move(blocks)}};
}

Blocks blocksOf(const Passage& passage, Page& page) {
  if (passage.pieces().empty()) return {};
  const Passage::Piece& first = passage.pieces().front();
  const auto* title = std::get_if<Passage::Title>(&first.subject);
  const PieceConverter converter =
      title != nullptr ? PieceConverter{page, title->tone, title->label + ": " + title->text} : PieceConverter{page};
  Blocks blocks;
  for (const Passage::Piece& piece : passage.pieces()) append(blocks, converter.of(piece));
  if (title == nullptr) return blocks;
  // In the text, such a title leads into the first sentence. Here that stands alone, below the source.
  const bool leadsIn = first.text.ends_with(' ') && !blocks.empty() && blocks.front().contains("text");
  if (leadsIn) {
    char& letter = blocks.front()["text"].get_ref<std::string&>().front();
    letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  }
  if (title->place)
    blocks.insert(leadsIn ? blocks.begin() : blocks.end(),
                  converter.excerpt(placesAtFault(passage, title->place), title->place));
  return Blocks{findingBlock(*title, std::move(blocks))};
}

Blocks blocksOf(const std::vector<Passage>& passages, Page& page) {
  Blocks blocks;
  for (const Passage& passage : passages) append(blocks, blocksOf(passage, page));
  return blocks;
}

}  // namespace specimen
