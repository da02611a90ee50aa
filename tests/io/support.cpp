#include "tests/io/support.hpp"

#include <opencv2/imgcodecs.hpp>

#include <cstdlib>
#include <fstream>
#include <random>

#include "host/io/bytes.hpp"
#include "host/io/file_error.hpp"
#include "host/io/pixels.hpp"

namespace felzen::io {

Values values_of(const ImageView& view) {
  Values values;
  for_each_pixel(view, [&](std::size_t, auto sample) {
    for (int c = 0; c < view.channels; ++c) {
      values.push_back(sample(view.order == ChannelOrder::bgr && c < 3 ? 2 - c : c));
    }
  });
  return values;
}

Values values_of(const Image& image) { return values_of(image.view); }

Values values_of(const cv::Mat& mat) {
  cv::Mat wide;
  mat.convertTo(wide, CV_64F);
  return values_of(ImageView{.data = wide.data,
                             .width = mat.cols,
                             .height = mat.rows,
                             .channels = mat.channels(),
                             .type = SampleType::f64,
                             .order = mat.channels() < 3 ? ChannelOrder::rgb : ChannelOrder::bgr});
}

Values kept_pixels(const Image& image) {
  Values kept(image.view.pixels(), 1);
  const std::uint8_t* mask = image.view.mask.data;
  for (std::size_t i = 0; mask && i < kept.size(); ++i) kept[i] = mask[i] != 0;
  return kept;
}

Values noise(std::size_t count, unsigned greatest) {
  std::mt19937 random(count);
  Values values(count);
  for (double& value : values) value = random() % (greatest + 1ULL);
  return values;
}

std::string encode(const char* extension, const cv::Mat& mat, const std::vector<int>& options) {
  std::vector<std::uint8_t> bytes;
  cv::imencode(extension, mat, bytes, options);
  return {bytes.begin(), bytes.end()};
}

std::string encode_noise(const char* extension, int type, const std::vector<int>& options) {
  cv::Mat mat(35, 41, type);
  cv::RNG(1).fill(mat, cv::RNG::UNIFORM, 0, mat.depth() == CV_16U ? 65536 : 256);
  return encode(extension, mat, options);
}

std::string content_of(const fs::path& path) { return std::string(read_bytes(path).text()); }

std::string exif_block(int orientation) {
  return "MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s + static_cast<char>(orientation) +
         std::string(6, '\0');
}

testing::AssertionResult fails_with(const std::function<void()>& action, const std::string& cause) {
  try {
    action();
  } catch (const FileError& error) {
    const std::string message = error.what();
    const bool right = message.contains(cause) && !message.contains('\n');
    return testing::AssertionResult(right) << "the message is: " << message;
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

void FileTest::SetUp() {
  std::string name = fs::temp_directory_path() / "felzen-io-XXXXXX";
  ASSERT_NE(mkdtemp(name.data()), nullptr);
  folder = name;
  testing::internal::CaptureStderr();
}

void FileTest::TearDown() {
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  fs::remove_all(folder);
}

std::string FileTest::take_standard_error() {
  std::string text = testing::internal::GetCapturedStderr();
  testing::internal::CaptureStderr();
  return text;
}

fs::path FileTest::save(const std::string& content, const std::string& name) const {
  fs::remove(folder / name);
  std::ofstream(folder / name, std::ios::binary) << content;
  return folder / name;
}

Image FileTest::read(const std::string& content, std::optional<int> page) const {
  return read_image(save(content), {.page = page});
}

testing::AssertionResult FileTest::refuses(const std::string& content, const std::string& cause,
                                           std::optional<int> page) const {
  return fails_with([&] { read(content, page); }, cause);
}

void FileTest::expect_no_filler(const std::string& content, std::size_t step) const {
  const Values whole = values_of(read(content));
  for (std::size_t size = 0; size < content.size(); size += step) {
    const auto read_part = [&] {
      ASSERT_TRUE(values_of(read(content.substr(0, size))) == whole) << size << " bytes";
    };
    const bool refused = fails_with(read_part, "file: ");
    ASSERT_TRUE(refused || size > content.size() / 2) << size << " bytes";
  }
}

std::ptrdiff_t FileTest::file_count() const {
  return std::distance(fs::directory_iterator(folder), fs::directory_iterator());
}

}  // namespace felzen::io
