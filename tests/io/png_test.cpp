#include <libdeflate.h>
#include <opencv2/imgcodecs.hpp>

#include "host/io/formats/decoder.hpp"
#include "host/io/formats/png_chunks.hpp"
#include "host/io/read_labels.hpp"
#include "tests/io/support.hpp"

namespace felzen::io {
namespace {

using Png = FileTest;

enum Colour : char { kGrey = 0, kRgb = 2, kPalette = 3, kGreyAlpha = 4 };

std::string chunk(std::string_view type, const std::string& data) {
  std::string bytes;
  append_png_chunk(bytes, type, data);
  return bytes;
}

std::string words(std::initializer_list<std::uint32_t> values) {
  std::string bytes;
  for (const std::uint32_t value : values) append_big_endian(bytes, value);
  return bytes;
}

std::string deflate(const std::string& rows) {
  std::string stream(rows.size() + 100, '\0');
  libdeflate_compressor* compressor = libdeflate_alloc_compressor(6);
  stream.resize(
      libdeflate_zlib_compress(compressor, rows.data(), rows.size(), stream.data(), stream.size()));
  libdeflate_free_compressor(compressor);
  return stream;
}

// Each row starts with its filter byte.
std::string pixels(const std::string& rows) { return chunk("IDAT", deflate(rows)); }

std::string png(std::uint32_t width, std::uint32_t height, char bits, Colour colour,
                const std::string& chunks, char interlaced = 0) {
  return std::string(kPngMagic) +
         chunk("IHDR", words({width, height}) + std::string{bits, colour, 0, 0, interlaced}) +
         chunks + chunk("IEND", "");
}

TEST_F(Png, DepthsSpanTheirContainer) {
  EXPECT_EQ(values_of(read(png(3, 1, 1, kGrey, pixels("\0\xa0"s)))), (Values{255, 0, 255}));
  EXPECT_EQ(values_of(read(png(3, 1, 2, kGrey, pixels("\0\x1b"s)))), (Values{0, 85, 170}));
  EXPECT_EQ(values_of(read(png(1, 1, 16, kRgb, pixels("\0\1\2\0\3\4\0"s)))),
            (Values{258, 3, 1024}));
}

TEST_F(Png, InterlacedPassesLandInPlace) {
  EXPECT_EQ(values_of(read(png(2, 2, 8, kGrey, pixels("\0\1\0\2\0\3\4"s), 1))),
            (Values{1, 2, 3, 4}));
}

TEST_F(Png, PaletteGivesColoursOrLabelIndices) {
  const auto file = [](const std::string& chunks) {
    return png(2, 1, 4, kPalette, chunks + pixels("\0\x10"s));
  };
  const std::string colours = chunk("PLTE", "\1\2\3\4\5\6");
  EXPECT_EQ(values_of(read(file(colours))), (Values{4, 5, 6, 1, 2, 3}));
  EXPECT_EQ(values_of(read(file(chunk("PLTE", "\1\1\1\4\4\4")))), (Values{4, 1}));
  const Image transparent = read(file(colours + chunk("tRNS", "\0"s)));
  EXPECT_TRUE(transparent.view.alpha);
  EXPECT_EQ(values_of(transparent), (Values{4, 5, 6, 255, 1, 2, 3, 0}));
  EXPECT_EQ(read_labels(save(file(colours + chunk("tRNS", "\0"s)))).labels, (std::vector{1, 0}));
}

TEST_F(Png, OrientationAppliesWhereverItsChunkIs) {
  const std::string exif = chunk("eXIf", exif_block(6));
  const std::string rows = pixels("\0\1\2\3\0\4\5\6"s);
  for (const std::string& chunks : {exif + rows, rows + exif}) {
    EXPECT_EQ(values_of(read(png(3, 2, 8, kGrey, chunks))), (Values{4, 1, 5, 2, 6, 3}));
  }
}

TEST_F(Png, OnlyDamageToPixelsIsAnError) {
  EXPECT_EQ(values_of(read(png(1, 1, 8, kGrey, chunk("iCCP", "bad") + pixels("\0\7"s)))),
            Values{7});
  std::string file = encode_noise(".png", CV_8UC1);
  expect_no_filler(file);
  EXPECT_TRUE(refuses(file.substr(0, 700), "truncated"));
  file[700] ^= 1;
  EXPECT_TRUE(refuses(file, "cannot decode PNG"));
  EXPECT_TRUE(refuses(png(1, 2, 8, kGrey, pixels("\0\7"s)), "Not enough image data"));
  EXPECT_TRUE(refuses(png(100000, 100000, 8, kGrey, pixels("")), "past the limit"));
  EXPECT_TRUE(refuses(png(30000, 30000, 8, kGrey, pixels("")), "too short"));
}

TEST_F(Png, AnimationIsPlayedToThePage) {
  const auto control = [](std::uint32_t width, std::uint32_t left, char disposal, char blend) {
    return chunk("fcTL", words({0, width, 1, left, 0, 1}) + disposal + blend);
  };
  const auto frame = [](const std::string& row) {
    return chunk("fdAT", words({0}) + deflate(row));
  };
  const std::string file =
      png(2, 1, 8, kGreyAlpha,
          chunk("acTL", words({4, 0})) + control(2, 0, 0, 0) + pixels("\0\x0a\xff\x14\xff"s) +
              control(1, 1, 2, 1) + frame("\0\x78\x33"s) + control(1, 0, 1, 0) + frame("\0\5\6"s) +
              control(1, 1, 0, 1) + frame("\0\x63\0"s));
  EXPECT_TRUE(refuses(file, "4 frames; choose one with --page N"));
  EXPECT_TRUE(refuses(file, "no page 4", 4));
  EXPECT_EQ(values_of(read(file, 0)), (Values{10, 255, 20, 255}));
  EXPECT_EQ(values_of(read(file, 1)), (Values{10, 255, 40, 255}));
  EXPECT_EQ(values_of(read(file, 2)), (Values{5, 6, 20, 255}));
  EXPECT_EQ(values_of(read(file, 3)), (Values{0, 0, 20, 255}));
}

}  // namespace
}  // namespace felzen::io
