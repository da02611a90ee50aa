// Lists the cells of a tile that have a flag, eight at a time and without a branch.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "host/base/numbers.hpp"

namespace felzen {

/// Flags are read, and cells written, up to this far past their ends.
inline constexpr int kCellsPerWord = 8;

/// The flags of eight cells, a byte each.
inline u64 flags_from(const u8* first) {
  u64 word = 0;
  std::memcpy(&word, first, sizeof word);
  return word;
}

/// Where the set bits of each byte are.
alignas(16) inline constexpr auto kSetBits = [] {
  std::array<std::array<u16, kCellsPerWord>, 256> table{};
  for (u32 byte = 0; byte < table.size(); ++byte)
    for (u32 rest = byte, count = 0; rest; rest &= rest - 1)
      table[byte][count++] = u16(std::countr_zero(rest));
  return table;
}();

/// Appends the cells from `begin` to `end` that have a flag. `flags(cell)` gives those of eight
/// cells, in the lowest bits of its bytes.
template <class Flags>
u16* list_cells(int begin, int end, u16* out, Flags flags) {
  using Eight [[gnu::vector_size(kCellsPerWord * sizeof(u16))]] = u16;
  constexpr int kWordsAtOnce = 256;
  Eight first = Eight{} + u16(begin);
  for (int cell = begin; cell < end; cell += kWordsAtOnce * kCellsPerWord) {
    const int words = std::min(kWordsAtOnce, divide_up(end - cell, kCellsPerWord));
    u64 bits[kWordsAtOnce];
    for (int i = 0; i < words; ++i) {
      u64 word = flags(cell + i * kCellsPerWord) & 0x0101010101010101;
      word |= word >> 7;
      word |= word >> 14;
      bits[i] = (word | word >> 28) & 0xff;
    }
    const int beyond = std::max(cell + words * kCellsPerWord - end, 0);
    bits[words - 1] &= 0xff >> beyond;
#pragma GCC unroll 4
    for (int i = 0; i < words; ++i, first += kCellsPerWord) {
      const Eight cells = first + std::bit_cast<Eight>(kSetBits[bits[i]]);
      std::memcpy(out, &cells, sizeof cells);
      out += std::popcount(bits[i]);
    }
  }
  return out;
}

}  // namespace felzen
