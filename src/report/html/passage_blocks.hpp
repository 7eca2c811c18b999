#pragma once

#include "report/json_parts.hpp"
#include "report/wording/passage.hpp"

/// The blocks of a page for what the text of a result says.
namespace specimen {

class Page;
using Blocks = std::vector<Json>;

std::string_view nameOf(Tone tone);
void append(Blocks& blocks, Blocks more);

Json textBlock(std::string_view text);
Json listingBlock(std::string_view text);
Json tableBlock(const std::vector<Row>& rows);
Json findingBlock(const Passage::Title& title, Blocks blocks);

/// A passage that opens with a title gives one block, a finding.
Blocks blocksOf(const Passage& passage, Page& page);
Blocks blocksOf(const std::vector<Passage>& passages, Page& page);

}  // namespace specimen
