#pragma once

#include <string>
#include <string_view>

#include "report/diagram/diagram.hpp"
#include "report/diagram/geometry.hpp"

/// The texts of a diagram as they are shown, and the room that they take. No installed font has a say in it.
namespace specimen::drawing {

inline constexpr std::string_view fontFamily = "Helvetica, Arial, sans-serif";
inline constexpr double nameSize = 12;
inline constexpr double lineSize = 11;
inline constexpr double labelSize = 10;
inline constexpr double lineHeight = 15;
inline constexpr double labelHeight = 12;
inline constexpr Point boxPadding{8, 4};

struct Colours {
  std::string_view name;  ///< The CSS class.
  std::string_view ink;
  std::string_view tint;
  std::string_view darkInk;
  std::string_view darkTint;
};

const Colours& coloursOf(Diagram::Mark mark);
bool isDashed(Diagram::Mark mark);
double thicknessOf(Diagram::Mark mark);

/// With each text and compartment cut to a size that can be read, with the marks' signs, and with escapes for
/// characters that cannot be shown.
Diagram lettered(Diagram diagram);

double textWidth(std::string_view text, double size);
double nameWidth(std::string_view text);
double headHeight(const Diagram::Node& node);
double heightOf(const std::vector<Diagram::Line>& compartment);
/// Of the name and the compartments together.
Point textSize(const Diagram::Node& node);
/// The least that the shape needs.
Point sizeOf(const Diagram::Node& node);
Point labelSizeOf(std::string_view text);
Point qualifierSize(const Diagram::End& end);
/// How much of a box's border the end needs.
double breadthOf(const Diagram::End& end);
/// For all the texts of the edge, one above the other.
Point roomFor(const Diagram::Edge& edge);

}  // namespace specimen::drawing
