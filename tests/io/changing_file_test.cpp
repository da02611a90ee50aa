// Files that another program rewrites while they are in use.
#include <chrono>
#include <opencv2/imgcodecs.hpp>

#include "host/io/decode.hpp"
#include "host/io/tiff_stack.hpp"
#include "host/io/write_labels.hpp"
#include "tests/io/support.hpp"

namespace felzen::io {
namespace {

using ChangingFile = FileTest;

constexpr int kSide = 4200;

cv::Mat grey(int side, int level) { return {side, side, CV_8UC1, cv::Scalar(level)}; }

TEST_F(ChangingFile, PixelsOutliveTheirLargeFile) {
  std::vector<std::int32_t> values(std::size_t{kSide} * kSide, 7);
  write_labels(folder / "a.npy", {values.data(), kSide, kSide});
  const Image image = read_image(folder / "a.npy");
  fs::resize_file(folder / "a.npy", 0);
  EXPECT_EQ(static_cast<const std::int32_t*>(image.view.data)[values.size() - 1], 7);
}

TEST_F(ChangingFile, AChangeWhileReadingIsNamed) {
  for (const std::string& content :
       {encode(".pgm", grey(1200, 9)), encode(".pgm", grey(9, 9)),
        encode(".tif", grey(1200, 9), {cv::IMWRITE_TIFF_COMPRESSION, 1})}) {
    for (const bool shortened : {true, false}) {
      const fs::path path = save(content);
      fs::last_write_time(path, fs::last_write_time(path) - std::chrono::seconds(1));
      const auto change_and_decode = [&](const FileReader& file) {
        fs::resize_file(path, 20);
        if (!shortened) fs::resize_file(path, content.size());
        return decode(file, {});
      };
      EXPECT_TRUE(fails_with([&] { read_file(path, change_and_decode); }, "changed while"));
    }
  }
}

TEST_F(ChangingFile, AStackGivesItsPagesUntilItChanges) {
  const fs::path path = folder / "stack.tif";
  ASSERT_TRUE(cv::imwrite(path, std::vector{grey(700, 1), grey(700, 2), grey(700, 3)},
                          {cv::IMWRITE_TIFF_COMPRESSION, 1}));
  const ImageStack stack = open_tiff_stack(path);
  ASSERT_EQ(stack.size, 3U);
  for (const int page : {2, 0, 1})
    EXPECT_EQ(values_of(stack.read(page)), values_of(grey(700, page + 1)));
  fs::resize_file(path, 1000);
  EXPECT_TRUE(fails_with([&] { stack.read(2); }, "stack.tif: the file changed while"));
}

}  // namespace
}  // namespace felzen::io
