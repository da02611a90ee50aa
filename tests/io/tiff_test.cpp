#include <cmath>
#include <map>

#include "host/io/formats/tiff_file.hpp"
#include "host/io/formats/tiff_geo.hpp"
#include "tests/io/support.hpp"

namespace felzen::io {
namespace {

using Tiff = FileTest;

struct Directory {
  int width;
  int height;
  std::vector<std::string> blocks;  ///< An empty one is left out of the file.
  std::map<std::uint32_t, int> tags{};
  std::function<void(TIFF*)> more{};
};

void write_directory(TIFF* tiff, Directory directory) {
  directory.tags.insert({{TIFFTAG_IMAGEWIDTH, directory.width},
                         {TIFFTAG_IMAGELENGTH, directory.height},
                         {TIFFTAG_BITSPERSAMPLE, 8},
                         {TIFFTAG_SAMPLESPERPIXEL, 1},
                         {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
                         {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK}});
  for (const auto& [tag, value] : directory.tags) ASSERT_TRUE(TIFFSetField(tiff, tag, value));
  if (directory.more) directory.more(tiff);
  const auto write = TIFFIsTiled(tiff) ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
  for (std::size_t i = 0; i < directory.blocks.size(); ++i) {
    std::string& block = directory.blocks[i];
    ASSERT_TRUE(block.empty() || write(tiff, i, block.data(), block.size()) > 0);
  }
  ASSERT_TRUE(TIFFWriteDirectory(tiff));
}

std::string tiff(const std::vector<Directory>& directories) {
  std::string bytes;
  const TiffFile file(bytes, false);
  for (const Directory& directory : directories) write_directory(file.get(), directory);
  return {bytes.data(), bytes.size()};
}

std::function<void(TIFF*)> nodata(const char* text) {
  return [text](TIFF* file) {
    static char name[] = "nodata";
    const TIFFFieldInfo info{42113, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, name};
    TIFFMergeFieldInfo(file, &info, 1);
    TIFFSetField(file, 42113, text);
  };
}

constexpr int kWidth = 37;
constexpr int kHeight = 21;
constexpr int kBands = 7;

// Seven 16-bit bands, in blocks of 16 rows.
Directory cut_into_blocks(const Values& values, bool tiled, bool planar, int compression) {
  Directory directory{kWidth, kHeight, {}};
  directory.tags = {{TIFFTAG_BITSPERSAMPLE, 16},
                    {TIFFTAG_SAMPLESPERPIXEL, kBands},
                    {TIFFTAG_COMPRESSION, compression},
                    {TIFFTAG_PLANARCONFIG, planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG},
                    {tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, 16}};
  if (tiled) directory.tags[TIFFTAG_TILEWIDTH] = 16;
  const int width = tiled ? 16 : kWidth;
  const int bands = planar ? 1 : kBands;
  std::map<std::tuple<int, int, int>, Values> blocks;
  for (int i = 0; i < kWidth * kHeight * kBands; ++i) {
    const int band = i % kBands;
    const int x = i / kBands % kWidth;
    const int y = i / kBands / kWidth;
    Values& block = blocks[{band / bands, y / 16, x / width}];
    block.resize((tiled || y < 16 ? 16 : kHeight - 16) * width * bands);
    block[(y % 16 * width + x % width) * bands + band % bands] = values[i];
  }
  for (const auto& block : blocks) {
    directory.blocks.push_back(bytes_of<std::uint16_t>(block.second));
  }
  return directory;
}

TEST_F(Tiff, EveryLayoutGivesTheSameBands) {
  const Values values = noise(kWidth * kHeight * kBands, 65535);
  const fs::path path = folder / "a.tif";
  for (const char* mode : {"wl", "wb", "w8"}) {
    for (const int compression : {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ZSTD}) {
      for (int layout = 0; layout < 4; ++layout) {
        TIFF* file = TIFFOpen(path.c_str(), mode);
        write_directory(file, cut_into_blocks(values, layout & 1, layout & 2, compression));
        TIFFClose(file);
        const Image image = read_image(path);
        EXPECT_EQ(image.view.colour_channels(), kBands);
        EXPECT_TRUE(values_of(image) == values) << mode << ' ' << compression << ' ' << layout;
      }
    }
  }
}

TEST_F(Tiff, OddDepthsSpanTheirRange) {
  const Image twelve = read(tiff({{3, 1, {"\xff\xf0\x01\x80\0"s}, {{TIFFTAG_BITSPERSAMPLE, 12}}}}));
  EXPECT_EQ(values_of(twelve), (Values{4095, 1, 2048}));
  EXPECT_EQ(twelve.view.range, ValueRange::between(0, 4095));
  EXPECT_EQ(values_of(read(tiff({{1, 2, {"\x10\xf0"}, {{TIFFTAG_BITSPERSAMPLE, 4}}}}))),
            (Values{17, 255}));
}

TEST_F(Tiff, ColourModelsBecomeLight) {
  Directory bilevel{2, 1, {"\x80"}, {{TIFFTAG_BITSPERSAMPLE, 1}, {TIFFTAG_PHOTOMETRIC, 0}}};
  EXPECT_EQ(values_of(read(tiff({bilevel}))), (Values{0, 255}));
  bilevel.more = [](TIFF* file) {
    TIFFSetField(file, TIFFTAG_IMAGEDESCRIPTION, R"({"shape": [1, 2]})");
  };
  EXPECT_EQ(values_of(read(tiff({bilevel}))), (Values{255, 0}));

  bilevel.tags[TIFFTAG_PHOTOMETRIC] = PHOTOMETRIC_PALETTE;
  for (const int scale : {1, 256, 257}) {
    bilevel.more = [scale](TIFF* file) {
      std::uint16_t ramps[] = {1, 2, 3, 4, 5, 6};
      for (std::uint16_t& entry : ramps) entry *= scale;
      TIFFSetField(file, TIFFTAG_COLORMAP, ramps, ramps + 2, ramps + 4);
    };
    EXPECT_EQ(values_of(read(tiff({bilevel}))), (Values{2, 4, 6, 1, 3, 5}));
  }

  Directory inks{2, 1, {"\0\x80\0\0\0\0\0\xff"s}};
  inks.tags = {{TIFFTAG_SAMPLESPERPIXEL, 4}, {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_SEPARATED}};
  EXPECT_EQ(values_of(read(tiff({inks}))), (Values{255, 128, 255, 0, 0, 0}));

  Directory luma{2, 2, {"\1\2\3\4\x80\x80"}};
  luma.tags = {{TIFFTAG_SAMPLESPERPIXEL, 3}, {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_YCBCR}};
  EXPECT_EQ(values_of(read(tiff({luma}))), (Values{1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4}));
}

TEST_F(Tiff, AlphaComesLast) {
  const auto kinds = [](TIFF* file) {
    const std::uint16_t extras[] = {EXTRASAMPLE_UNASSALPHA, EXTRASAMPLE_UNSPECIFIED};
    TIFFSetField(file, TIFFTAG_EXTRASAMPLES, 2, extras);
  };
  const Image image = read(tiff({{1, 1, {"\1\2\3"}, {{TIFFTAG_SAMPLESPERPIXEL, 3}}, kinds}}));
  EXPECT_TRUE(image.view.alpha);
  EXPECT_EQ(values_of(image), (Values{1, 3, 2}));
}

TEST_F(Tiff, NodataIsMasked) {
  const auto kept = [&](const char* text, const Values& values) {
    Directory directory{2, 1, {bytes_of<float>(values)}, {}, nodata(text)};
    directory.tags = {{TIFFTAG_BITSPERSAMPLE, 32},
                      {TIFFTAG_SAMPLESPERPIXEL, 2},
                      {TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP}};
    return kept_pixels(read(tiff({directory})));
  };
  EXPECT_EQ(kept("-9999.9", {-9999.9, 1, 2, 1}), (Values{0, 1}));
  EXPECT_EQ(kept("nan", {1, 2, 3, NAN}), (Values{1, 0}));
  const double lowest = std::numeric_limits<float>::lowest();
  EXPECT_EQ(kept("-3.40282e+38", {lowest, lowest, 0, 0}), (Values{0, 1}));

  Directory sparse{1, 2, {"\1", ""}, {{TIFFTAG_ROWSPERSTRIP, 1}, {TIFFTAG_COMPRESSION, 5}}};
  EXPECT_TRUE(refuses(tiff({sparse}), "truncated"));
  sparse.more = nodata("255");
  EXPECT_EQ(kept_pixels(read(tiff({sparse}))), (Values{1, 0}));
}

TEST_F(Tiff, MasksCombineAndTurnWithThePixels) {
  const Directory pixels{4, 1, {"\1\2\3\4"}, {{TIFFTAG_ORIENTATION, 8}}, nodata("1")};
  Directory internal{4, 1, {"\xb0"}};
  internal.tags = {{TIFFTAG_SUBFILETYPE, FILETYPE_MASK},
                   {TIFFTAG_BITSPERSAMPLE, 1},
                   {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MASK}};
  const Image image =
      read_image(save(tiff({pixels, internal})), {.mask = save("P2 1 4 1 0 1 1 1", "mask")});
  EXPECT_EQ(values_of(image), (Values{4, 3, 2, 1}));
  EXPECT_EQ(kept_pixels(image), (Values{0, 1, 0, 0}));
}

TEST_F(Tiff, OverviewsAreNotPages) {
  const Directory first{2, 1, {"\1\2"}};
  const Directory overview{1, 1, {"\7"}, {{TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE}}};
  EXPECT_EQ(values_of(read(tiff({overview, first}))), (Values{1, 2}));
  const std::string stack = tiff({first, overview, {1, 2, {"\3\4"}}});
  EXPECT_TRUE(refuses(stack, "2 pages; choose one with --page N"));
  EXPECT_EQ(values_of(read(stack, 1)), (Values{3, 4}));
  EXPECT_TRUE(refuses(stack, "no page -1", -1));
  EXPECT_TRUE(refuses(stack.substr(0, stack.size() - 60), "truncated"));
}

TEST_F(Tiff, DamageIsRefused) {
  EXPECT_TRUE(refuses(tiff({{100000, 100000, {"\1"}, {{TIFFTAG_COMPRESSION, 5}}}}), "the limit"));
  EXPECT_TRUE(refuses(tiff({{30000, 30000, {"\1"}, {{TIFFTAG_COMPRESSION, 5}}}}), "too short"));
  const std::string pixels = bytes_of<std::uint8_t>(noise(64 * 64, 255));
  for (const int compression : {COMPRESSION_ADOBE_DEFLATE, COMPRESSION_JPEG}) {
    std::string file = tiff({{64, 64, {pixels}, {{TIFFTAG_COMPRESSION, compression}}}});
    EXPECT_EQ(read(file).view.width, 64);
    EXPECT_TRUE(refuses(file.replace(500, 2, "\xff\xd9"), "corrupt")) << compression;
  }
}

TEST_F(Tiff, JpegDataLeftOverIsDamageUnlessItIsPadding) {
  const std::string pixels = bytes_of<std::uint8_t>(noise(64 * 64, 255));
  const std::string file = tiff({{64, 64, {pixels}, {{TIFFTAG_COMPRESSION, COMPRESSION_JPEG}}}});
  // With fewer rows in the header and the tags, the picture ends before the data.
  const std::string rows = "\1\1\3\0\1\0\0\0"s;
  std::string shorter = file;
  shorter[shorter.find("\xff\xc0") + 6] = shorter[shorter.rfind(rows) + rows.size()] = 32;
  EXPECT_TRUE(refuses(shorter, "damaged"));

  const std::size_t end = shorter.find("\xff\xd9");
  std::size_t data_end = end;
  const auto is_accepted = [&] { return !refuses(shorter, ""); };
  while (data_end > end / 3 && !is_accepted()) shorter[--data_end] = 0;
  ASSERT_GT(end - data_end, 500U);
  Values upper_half = values_of(read(file));
  upper_half.resize(upper_half.size() / 2);
  EXPECT_EQ(values_of(read(shorter)), upper_half);
}

}  // namespace
}  // namespace felzen::io
