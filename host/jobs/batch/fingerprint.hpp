#pragma once

#include <cstdint>
#include <string_view>

namespace felzen::jobs {

/// 64-bit FNV-1a. Manifests store these and shards compare them, so unlike std::hash it must be
/// the same in every build.
constexpr std::uint64_t fingerprint(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : text) hash = (hash ^ std::uint8_t(byte)) * 0x100000001b3;
  return hash;
}

}  // namespace felzen::jobs
