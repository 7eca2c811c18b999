#pragma once

#include <array>

#include "model/metamodel.hpp"

/// Reals are exact, but EMF holds those of an EFloat or an EDouble in 32 or 64 bits.
namespace specimen {

/// 2 to the 1024th, which is greater than every finite double, stands for infinity.
const Number& infinity();

/// What EMF holds after loading the number, as the shortest decimal that stands for it. A float too large to have a
/// fraction is exact, since its neighbours are far away. A number of another form only becomes a finite decimal.
Number asLoaded(const Number& number, TextForm form);

/// The numbers below and above this one that are loaded as they are.
std::array<Number, 2> loadableAround(const Number& number, TextForm form);

}  // namespace specimen
