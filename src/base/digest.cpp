#include "base/digest.hpp"

#include <fmt/core.h>

#include <boost/crc.hpp>

namespace specimen {

std::string digestOf(std::string_view content) {
  boost::crc_optimal<64, 0x42F0E1EBA9EA3693, ~std::uint64_t{0}, ~std::uint64_t{0}, true, true> crc64Xz;
  crc64Xz.process_bytes(content.data(), content.size());
  return fmt::format("{:016x}", crc64Xz.checksum());
}

}  // namespace specimen
