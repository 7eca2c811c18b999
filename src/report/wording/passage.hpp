#pragma once

#include <string>
#include <variant>
#include <vector>

#include "eval/blame.hpp"
#include "report/wording/text_parts.hpp"

namespace specimen {

struct Trace;

enum class Tone { Good, Bad, Open, Neutral };

/// Text that knows what its pieces stand for. A terminal gets the text; a page shares the sentences, and shows the
/// other pieces as marked source, tables and diagrams.
class Passage {
 public:
  /// Opens a finding.
  struct Title {
    Tone tone = Tone::Bad;
    std::string label;  ///< The kind of finding.
    std::string text;
    Span place;
  };
  /// Rows of a name and its meaning.
  struct Definitions {
    std::vector<Row> rows;
  };
  /// Lines whose layout matters.
  struct Listing {};
  /// What a diagram next to it makes needless.
  struct TextOnly {};
  /// Two object models in which an id stands for the same object.
  struct Contrast {
    ObjectModel one;
    ObjectModel other;
    std::string oneTitle = "one";
    std::string otherTitle = "another";
  };
  using Subject =
      std::variant<std::monostate, Title, Definitions, Listing, TextOnly, std::vector<Span>, std::vector<Cause>,
                   std::vector<Blame>, std::vector<Row>, ObjectModel, Contrast, const Trace*, std::vector<Passage>>;
  struct Piece {
    std::string text;
    Subject subject;  ///< Without one, each line is a sentence or, if it is indented by four or more, a listing.
  };

  Passage() = default;
  Passage(std::string text, Subject subject = {});
  Passage(const char* text) : Passage(std::string(text)) {}

  Passage& operator+=(Passage more);
  const std::vector<Piece>& pieces() const { return pieces_; }
  std::string text() const;

 private:
  std::vector<Piece> pieces_;
};

Passage operator+(Passage first, Passage second);
std::string textOf(const std::vector<Passage>& passages);

Passage excerpts(std::vector<Span> places);
Passage shown(const std::vector<Row>& rows);
/// With a sentence that says whether it is minimal.
Passage shown(const Conflict& conflict);
/// The causes, without a heading.
Passage shown(const Reason& reason);
/// Each as a finding of its own.
std::vector<Passage> findingsOf(const std::vector<Conflict>& conflicts);

}  // namespace specimen
