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

TEST_F(Npy, VolumesAreNotTakenForChannels) {
  const std::string zeros(2 << 20, '\0');
  for (const char* shape : {"3, 48, 64", "3, 64, 48", "20, 64, 64", "90, 64, 64", "90, 48, 64",
                            "8, 8, 8", "2, 48, 64, 3"}) {
    EXPECT_TRUE(refuses(npy("|u1", shape, zeros), "--page N")) << shape;
  }
  for (const char* shape : {"30, 30, 100", "120, 110, 100", "1, 200, 50, 100"}) {
    EXPECT_EQ(read(npy("|u1", shape, zeros)).view.channels, 100) << shape;
  }
  EXPECT_TRUE(refuses(npy("|u1", "2, 3, 48, 64", zeros), "NxHxWxC", 0));
  Values values(24);
  std::iota(values.begin(), values.end(), 0);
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

TEST_F(Npy, LargeFileIsMapped) {
  const fs::path path = save(npy("|u1", "20000, 25000", "\7"));
  fs::resize_file(path, 128 + 500'000'000);
  const Image image = read_image(path);
  ASSERT_EQ(image.view.pixels(), 500'000'000);
  const auto* data = static_cast<const std::uint8_t*>(image.view.data);
  EXPECT_EQ(data[0], 7);
  EXPECT_EQ(data[499'999'999], 0);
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
