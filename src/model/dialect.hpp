#pragma once

#include <cstdint>

namespace specimen {

/// What OCL means. USE has one undefined value; OMG OCL 2.4 tells `invalid`, the result of an error, from `null`.
/// The reader of a model chooses, and everything else asks the model.
enum class Dialect : std::uint8_t { Use, Omg };

}  // namespace specimen
