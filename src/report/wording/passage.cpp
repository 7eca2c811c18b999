#include "report/wording/passage.hpp"

#include "base/vectors.hpp"

namespace specimen {

Passage::Passage(std::string text, Subject subject) {
  pieces_.push_back({std::move(text), std::move(subject)});
}

Passage& Passage::operator+=(Passage more) {
  const auto isPlain = [](const Piece& piece) { return std::holds_alternative<std::monostate>(piece.subject); };
  for (Piece& piece : more.pieces_) {
    if (!pieces_.empty() && isPlain(pieces_.back()) && isPlain(piece)) {
      pieces_.back().text += piece.text;
    } else {
      pieces_.push_back(std::move(piece));
    }
  }
  return *this;
}

std::string Passage::text() const {
  std::string text;
  for (const Piece& piece : pieces_) text += piece.text;
  return text;
}

Passage operator+(Passage first, Passage second) {
  first += std::move(second);
  return first;
}

std::string textOf(const std::vector<Passage>& passages) {
  std::string text;
  for (const Passage& passage : passages) text += passage.text();
  return text;
}

Passage excerpts(std::vector<Span> places) {
  std::string text = describe(places);
  return {std::move(text), std::move(places)};
}

Passage shown(const std::vector<Row>& rows) {
  return {table(rows), rows};
}

Passage shown(const Conflict& conflict) {
  std::string causes;
  for (const Cause& cause : conflict.causes) causes += "\n" + describe(cause);
  return (conflict.isMinimal ? "These cannot hold together, and none of them can be left out of the conflict:\n"
                             : "These cannot hold together (the conflict may not be minimal):\n") +
         Passage(std::move(causes), conflict.causes);
}

Passage shown(const Reason& reason) {
  std::string causes;
  for (const Cause& cause : reason.conflict.causes) causes += describe(cause);
  return Passage(std::move(causes), reason.conflict.causes) +
         (reason.conflict.isMinimal ? "" : "  (Not all of these may be needed.)\n");
}

std::vector<Passage> findingsOf(const std::vector<Conflict>& conflicts) {
  return mapped(conflicts, [](const Conflict& conflict) {
    const std::string names = listed(mapped(conflict.causes, &Cause::name));
    return Passage("\n", Passage::Title{Tone::Bad, "conflict", names}) + shown(conflict);
  });
}

}  // namespace specimen
