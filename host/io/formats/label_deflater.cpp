// One deflate block with the fixed Huffman codes of RFC 1951, section 3.2.6.

#include "host/io/formats/label_deflater.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "host/io/bytes.hpp"

namespace felzen::io {
namespace {

constexpr std::size_t kShortestMatch = 3;
constexpr std::size_t kLongestMatch = 258;
constexpr std::size_t kWindow = 32768;

/// Bits in stream order, from the least significant.
struct Code {
  std::uint32_t bits = 0;
  std::uint32_t count = 0;

  constexpr Code then(Code next) const { return {bits | next.bits << count, count + next.count}; }
};

constexpr Code huffman(std::uint32_t value, std::uint32_t count) {
  Code code;
  while (count-- > 0) code = code.then({value >> count & 1, 1});
  return code;
}

constexpr Code symbol_code(std::uint32_t symbol) {
  if (symbol < 144) return huffman(0x30 + symbol, 8);
  if (symbol < 256) return huffman(0x190 + symbol - 144, 9);
  return symbol < 280 ? huffman(symbol - 256, 7) : huffman(0xc0 + symbol - 280, 8);
}

constexpr Code length_code(std::uint32_t length) {
  if (length == kLongestMatch) return symbol_code(285);
  const std::uint32_t offset = length - kShortestMatch;
  const std::uint32_t extra = std::bit_width(offset >> 3);
  return symbol_code(257 + 4 * extra + (offset >> extra)).then({offset % (1U << extra), extra});
}

constexpr Code distance_code(std::uint32_t distance) {
  const std::uint32_t offset = distance - 1;
  const std::uint32_t extra = std::bit_width(offset >> 2);
  return huffman(2 * extra + (offset >> extra), 5).then({offset % (1U << extra), extra});
}

constexpr auto tabulate(Code (*code_of)(std::uint32_t), std::uint32_t first) {
  std::array<Code, kLongestMatch + 1> codes;
  for (std::uint32_t i = first; i < codes.size(); ++i) codes[i] = code_of(i);
  return codes;
}

constexpr auto kSymbols = tabulate(symbol_code, 0);
constexpr auto kLengths = tabulate(length_code, kShortestMatch);

std::uint64_t load_word(const std::uint8_t* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

std::size_t match_length(const std::uint8_t* a, const std::uint8_t* b, std::size_t limit) {
  std::size_t length = 0;
  for (; length + 8 <= limit; length += 8) {
    const std::uint64_t difference = load_word(a + length) ^ load_word(b + length);
    if (difference != 0) return length + std::countr_zero(difference) / 8;
  }
  while (length < limit && a[length] == b[length]) ++length;
  return length;
}

// Overwrites the eight bytes from the one that `position` is in.
void put(char* stream, std::size_t& position, Code code) {
  char* byte = stream + position / 8;
  const std::uint64_t word = static_cast<std::uint8_t>(*byte) | std::uint64_t{code.bits}
                                                                    << position % 8;
  std::memcpy(byte, &word, sizeof word);
  position += code.count;
}

}  // namespace

LabelDeflater::LabelDeflater(std::size_t row_bytes, std::size_t label_bytes)
    : row_bytes_(row_bytes), label_bytes_(label_bytes) {}

void LabelDeflater::add_row(const std::uint8_t* row) {
  const std::size_t size = row_bytes_;
  const std::size_t step = label_bytes_;
  const std::uint8_t* above = above_;
  const Code left_distance = distance_code(step);
  const Code up_distance = distance_code(std::min(size, kWindow));
  // No byte costs more than nine bits.
  stream_.resize(bits_written_ / 8 + size + size / 8 + 16);
  char* stream = stream_.data();
  std::size_t position = bits_written_;
  for (std::size_t i = 0; i < size;) {
    const std::size_t limit = std::min(kLongestMatch, size - i);
    const std::size_t left = i >= step ? match_length(row + i, row + i - step, limit) : 0;
    const std::size_t up = above && left < limit ? match_length(row + i, above + i, limit) : 0;
    // The upper neighbour's longer code pays only for a clearly longer match.
    if (up > left + kShortestMatch) {
      put(stream, position, kLengths[up].then(up_distance));
      i += up;
    } else if (left >= kShortestMatch) {
      put(stream, position, kLengths[left].then(left_distance));
      i += left;
    } else {
      put(stream, position, kSymbols[row[i++]]);
    }
  }
  bits_written_ = position;
  checksum_ = libdeflate_adler32(checksum_, row, size);
  if (size <= kWindow) above_ = row;
}

std::string LabelDeflater::finish() {
  // The code that ends the block is all zeros, like the bytes not yet written.
  stream_.resize((bits_written_ + kSymbols[256].count + 7) / 8);
  append_big_endian(stream_, checksum_);
  return std::move(stream_);
}

}  // namespace felzen::io
