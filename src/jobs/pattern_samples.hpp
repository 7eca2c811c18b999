#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace specimen {

/// Up to `count` texts that the regular expression matches, in which each repeated part occurs up to `extra` times
/// more often than it must. They differ while they can. They are guesses, which may all fail, as with a look-ahead.
std::vector<std::string> samplesMatching(std::string_view pattern, std::size_t extra, std::size_t count);

}  // namespace specimen
