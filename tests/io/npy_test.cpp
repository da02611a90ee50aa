#include <array>
#include <numeric>

#include "host/io/read_labels.hpp"
#include "tests/io/support.hpp"

namespace felzen::io {
namespace {

using Npy = FileTest;

std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                const std::string& fortran = "False", char header_size = 118) {
  std::string header =
      "{'descr': '" + type + "', 'fortran_order': " + fortran + ", 'shape': (" + shape + "), }";
  header.resize(header_size, ' ');
  return "\x93NUMPY\1\0"s + header_size + '\0' + header + data;
}

TEST_F(Npy, EveryTypeKeepsItsValues) {
  const Values values{-3, 100};
  EXPECT_EQ(values_of(read(npy("|i1", "1, 2", bytes_of<std::int8_t>(values)))), values);
  EXPECT_EQ(values_of(read(npy("<i8", "1, 2", bytes_of<std::int64_t>(values)))), values);
  EXPECT_EQ(values_of(read(npy("<f4", "1, 2", bytes_of<float>(values)))), values);
  EXPECT_EQ(values_of(read(npy("<f8", "1, 2", bytes_of<double>(values), "False", 99))), values);
  EXPECT_EQ(values_of(read(npy(">i2", "1, 2", "\xff\xfd\0\x64"s))), values);
  EXPECT_EQ(values_of(read(npy("<f2", "1, 3", "\0\xc2\0\x38\1\0"s))), (Values{-3, 0.5, 0x1p-24}));
  EXPECT_EQ(read(npy("|b1", "1, 2", "\0\1"s)).view.range, ValueRange::between(0, 1));
}

TEST_F(Npy, FortranOrderGivesTheSamePixels) {
  EXPECT_EQ(values_of(read(npy("|u1", "2, 2, 2", "\0\4\2\6\1\5\3\7"s, "True"))),
            (Values{0, 1, 2, 3, 4, 5, 6, 7}));
}

TEST_F(Npy, AmbiguousShapesAskForTheAxes) {
  const std::string zeros(2 << 20, '\0');
  for (const char* shape : {"3, 48, 64", "3, 64, 48", "20, 64, 64", "90, 48, 64", "256, 64, 48",
                            "30, 30, 100", "48, 64, 13", "8, 8, 8"}) {
    EXPECT_TRUE(refuses(npy("|u1", shape, zeros), "--channel-axis 0 for CxHxW")) << shape;
    EXPECT_TRUE(refuses(npy("|u1", shape, zeros), "--page N")) << shape;
  }
  for (const char* shape : {"2, 3, 48, 64", "1, 3, 48, 64", "1, 64, 32, 32", "2, 256, 64, 48"})
    EXPECT_TRUE(refuses(npy("|u1", shape, zeros), "--channel-axis 1", 0)) << shape;
  EXPECT_TRUE(refuses(npy("|u1", "48, 64, 13", zeros), "NxHxWx1", 0));
  EXPECT_TRUE(refuses(npy("|u1", "2, 48, 64, 3", zeros), "--page N"));
  EXPECT_EQ(read(npy("|u1", "256, 64, 4", zeros)).view.channels, 4);
  EXPECT_EQ(read(npy("|u1", "48, 64, 12", zeros)).view.channels, 12);
  EXPECT_EQ(read(npy("|u1", "1, 200, 50, 100", zeros)).view.channels, 100);
  EXPECT_EQ(read(npy("|u1", "256, 64, 48", zeros), 3).view.width, 48);
}

// The pixels of one page, picked from the data index by index.
Values page_of(const Values& data, std::array<int, 4> shape, bool fortran, int channel_axis,
               int page) {
  std::vector<int> strides(4, 1);
  for (int i = 1; i < 4; ++i) {
    if (fortran) strides[i] = strides[i - 1] * shape[i - 1];
    if (!fortran) strides[3 - i] = strides[4 - i] * shape[4 - i];
  }
  std::vector axes{0, 1, 2, 3};
  std::erase(axes, channel_axis);
  Values pixels;
  for (int y = 0; y < shape[axes[1]]; ++y)
    for (int x = 0; x < shape[axes[2]]; ++x)
      for (int c = 0; c < shape[channel_axis]; ++c)
        pixels.push_back(data[page * strides[axes[0]] + y * strides[axes[1]] +
                              x * strides[axes[2]] + c * strides[channel_axis]]);
  return pixels;
}

TEST_F(Npy, AnyAxisCanHoldTheChannels) {
  const Values data = noise(std::size_t{5} * 6 * 150 * 140, 65535);  // More than is read at once.
  for (const bool fortran : {false, true}) {
    const fs::path path = save(
        npy("<u2", "5, 6, 150, 140", bytes_of<std::uint16_t>(data), fortran ? "True" : "False"));
    for (int axis = -4; axis < 4; ++axis) {
      EXPECT_EQ(values_of(read_image(path, {.page = 3, .channel_axis = axis})),
                page_of(data, {5, 6, 150, 140}, fortran, (axis + 4) % 4, 3))
          << axis;
    }
    EXPECT_TRUE(fails_with([&] { read_image(path, {.channel_axis = 4}); }, "has no axis 4"));
  }
  const fs::path planes = save(npy("|u1", "2, 1, 3", "\1\2\3\4\5\6"));
  const fs::path mask = save(npy("|u1", "1, 3, 1", "\1\0\1"s), "mask");
  const Image image = read_image(planes, {.mask = mask, .channel_axis = 0});
  EXPECT_EQ(values_of(image), (Values{1, 4, 2, 5, 3, 6}));
  EXPECT_EQ(kept_pixels(image), (Values{1, 0, 1}));
}

TEST_F(Npy, APageIsPickedFromAStack) {
  Values values(24);
  std::ranges::iota(values, 0);
  for (const char* shape : {"2, 1, 12", "2, 2, 2, 3"}) {
    EXPECT_EQ(values_of(read(npy("|u1", shape, bytes_of<std::uint8_t>(values)), 1)),
              Values(values.begin() + 12, values.end()));
  }
}

TEST_F(Npy, OtherArraysAreRefused) {
  EXPECT_TRUE(refuses(npy("<c8", "1, 1", "12345678"), "'<c8'"));
  EXPECT_TRUE(refuses(npy("|u1", "4,", "1234"), "shape (4)"));
  EXPECT_TRUE(refuses(npy("|u1", "0, 4", ""), "no pixels"));
  EXPECT_TRUE(refuses(npy("|u1", "100000, 100000", ""), "past the limit"));
  EXPECT_TRUE(refuses(npy("<u8", "1, 1", std::string(8, '\xff')), "2^63"));
  expect_no_filler(npy("<u2", "2, 2", "12345678"));
}

TEST_F(Npy, OnePageOfAHugeStackCostsOnlyThatPage) {
  const fs::path path = save(npy("|u1", "1000000, 500, 1000", "\7"));
  fs::resize_file(path, 128 + 500'000'000'000);
  EXPECT_EQ(values_of(read_image(path, {.page = 0})).front(), 7);
  EXPECT_EQ(values_of(read_image(path, {.page = 999'999})), Values(500'000));
}

TEST_F(Npy, LabelsMustFit32Bits) {
  const auto labels = [&](const std::string& type, const std::string& data) {
    return read_labels(save(npy(type, "1, 2", data))).labels;
  };
  EXPECT_EQ(labels("<i8", bytes_of<std::int64_t>({-1, 65535})), (std::vector{-1, 65535}));
  EXPECT_TRUE(fails_with([&] { labels("<i8", bytes_of<std::int64_t>({0, 3e9})); }, "3000000000"));
  EXPECT_TRUE(fails_with([&] { labels("<f4", bytes_of<float>({0, 1})); }, "floating-point"));
}

}  // namespace
}  // namespace felzen::io
