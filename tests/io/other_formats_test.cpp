#include <gif_lib.h>
#include <webp/encode.h>
#include <webp/mux.h>
#include <opencv2/imgcodecs.hpp>

#include <future>

#include "tests/io/support.hpp"

namespace felzen::io {
namespace {

using Formats = FileTest;

std::string lossless_webp(const Values& rgba, int width, int height) {
  const std::vector<std::uint8_t> pixels(rgba.begin(), rgba.end());
  std::uint8_t* data = nullptr;
  const std::size_t size = WebPEncodeLosslessRGBA(pixels.data(), width, height, 4 * width, &data);
  std::string file(reinterpret_cast<char*>(data), size);
  WebPFree(data);
  return file;
}

WebPData webp_data(const std::string& bytes) {
  return {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
}

std::string mux_webp(const std::vector<std::string>& frames, int orientation) {
  WebPMux* mux = WebPMuxNew();
  for (const std::string& frame : frames) {
    WebPMuxFrameInfo info{};
    info.bitstream = webp_data(frame);
    info.id = WEBP_CHUNK_ANMF;
    WebPMuxPushFrame(mux, &info, 0);
  }
  const WebPMuxAnimParams animation{};
  WebPMuxSetAnimationParams(mux, &animation);
  const std::string exif = exif_block(orientation);
  const WebPData exif_data = webp_data(exif);
  WebPMuxSetChunk(mux, "EXIF", &exif_data, 0);
  WebPData data{};
  WebPMuxAssemble(mux, &data);
  std::string file(reinterpret_cast<const char*>(data.bytes), data.size);
  WebPDataClear(&data);
  WebPMuxDelete(mux);
  return file;
}

// Interlaced frames one pixel wide. Index i is grey 10 i, and 0 is transparent.
std::string gif(std::vector<std::vector<GifByteType>> frames) {
  std::string file;
  const auto append = [](GifFileType* writer, const GifByteType* data, int size) {
    static_cast<std::string*>(writer->UserData)->append(data, data + size);
    return size;
  };
  GifFileType* writer = EGifOpen(&file, append, nullptr);
  GifColorType colours[8];
  for (int i = 0; i < 8; ++i) colours[i].Red = colours[i].Green = colours[i].Blue = 10 * i;
  const ColorMapObject palette{8, 3, false, colours};
  EGifPutScreenDesc(writer, 1, 5, 8, 0, &palette);
  for (auto& frame : frames) {
    EGifPutExtension(writer, GRAPHICS_EXT_FUNC_CODE, 4, "\1\0\0\0");
    EGifPutImageDesc(writer, 0, 0, 1, 5, true, nullptr);
    for (const int row : {0, 4, 2, 1, 3}) EGifPutLine(writer, &frame[row], 1);
  }
  EGifCloseFile(writer, nullptr);
  return file;
}

TEST_F(Formats, LosslessFormatsGiveTheSamePixels) {
  for (const int type : {CV_8UC1, CV_8UC3, CV_8UC4, CV_16UC1, CV_16UC3}) {
    const std::string png = encode_noise(".png", type);
    const Values expected = values_of(cv::imread(save(png), cv::IMREAD_UNCHANGED));
    std::vector<const char*> extensions{".png", ".tif"};
    if (type != CV_8UC4) extensions.push_back(".pnm");
    if (type == CV_8UC3) extensions.insert(extensions.end(), {".bmp", ".webp", ".ras"});
    for (const char* extension : extensions) {
      const std::string file = encode_noise(extension, type);
      const Image image = read(file);
      EXPECT_EQ(values_of(image), expected) << extension << type;
      EXPECT_EQ(image.view.alpha, type == CV_8UC4) << extension;
      expect_no_filler(file, 97);
    }
  }
}

TEST_F(Formats, OpenCvReadsTheRest) {
  for (const auto& [extension, type] :
       {std::pair{".pfm", CV_32FC3}, {".hdr", CV_32FC3}, {".exr", CV_32FC3}, {".jp2", CV_16UC3}}) {
    // An OpenCV that reads JPEG 2000 through JasPer has that format switched off.
    if (type == CV_16UC3 && cv::getBuildInformation().contains("libjasper")) continue;
    const std::string file = encode_noise(extension, type);
    EXPECT_EQ(values_of(read(file)), values_of(cv::imread(save(file), cv::IMREAD_UNCHANGED)));
    // The OpenEXR of OpenCV 5 prints its own complaints about cut files.
    const bool complains = CV_VERSION_MAJOR >= 5 && extension == ".exr"s;
    EXPECT_EQ(take_standard_error(), "");
    expect_no_filler(file, 397);
    if (complains) take_standard_error();
  }
  std::string bmp = encode_noise(".bmp", CV_8UC3);
  EXPECT_TRUE(refuses(bmp.replace(18, 8, bytes_of<int>({100000, 100000})), "past the limit"));
  EXPECT_TRUE(refuses(bmp.replace(18, 8, bytes_of<int>({30000, -30000})), "too short"));
}

TEST_F(Formats, ThreadsReadAtOnce) {
  const Values expected = values_of(read(encode_noise(".png", CV_8UC3)));
  std::vector<std::future<bool>> readers;
  for (const char* name : {"a.bmp", "b.bmp", "a.tif", "b.tif", "a.png", "a.webp"}) {
    const fs::path path = save(encode_noise(name + 1, CV_8UC3), name);
    readers.push_back(std::async(std::launch::async, [&expected, path] {
      bool right = true;
      for (int i = 0; i < 50; ++i) right = right && values_of(read_image(path)) == expected;
      return right;
    }));
  }
  for (auto& reader : readers) EXPECT_TRUE(reader.get());
}

TEST_F(Formats, PnmKeepsItsWhiteLevel) {
  const Image ten_bit = read("P5 # comment\n2 1\n1023\n\3\xff\0\1"s);
  EXPECT_EQ(values_of(ten_bit), (Values{1023, 1}));
  EXPECT_EQ(ten_bit.view.range, ValueRange::between(0, 1023));
  EXPECT_EQ(values_of(read("P2 2 1 15 15 1")), (Values{255, 17}));
  EXPECT_EQ(values_of(read("P4 2 2\n\x80\x7f")), (Values{0, 255, 255, 0}));
  EXPECT_EQ(values_of(read("P5\r\n2 1\r\n255\r\n\1\2")), (Values{1, 2}));
  EXPECT_TRUE(refuses("P2 2 1 15 16 1", "above maxval"));
  EXPECT_TRUE(refuses("P2 2 2 255 100 100 100", "truncated"));
  EXPECT_TRUE(refuses("P5 100000 100000 255\n", "past the limit"));
}

TEST_F(Formats, PnmSequenceNeedsAPage) {
  const std::string file = "P5 1 1 255\n\1P5 2 1 255\n\2\3";
  EXPECT_TRUE(refuses(file, "--page N"));
  EXPECT_EQ(values_of(read(file, 1)), (Values{2, 3}));
}

TEST_F(Formats, WebpHasAlphaFramesAndOrientation) {
  const Values first{1, 2, 3, 255, 4, 5, 6, 128};
  const Values second{7, 8, 9, 255, 10, 11, 12, 255};
  const Image mirrored = read(mux_webp({lossless_webp(first, 2, 1)}, 2));
  EXPECT_TRUE(mirrored.view.alpha);
  EXPECT_EQ(values_of(mirrored), (Values{4, 5, 6, 128, 1, 2, 3, 255}));
  const std::string file = mux_webp({lossless_webp(first, 2, 1), lossless_webp(second, 2, 1)}, 1);
  EXPECT_TRUE(refuses(file, "--page N"));
  EXPECT_EQ(values_of(read(file, 1)), second);
}

TEST_F(Formats, GifIsPlayedToThePage) {
  const std::string still = gif({{1, 2, 3, 4, 0}});
  EXPECT_EQ(values_of(read(still)), (Values{10, 255, 20, 255, 30, 255, 40, 255, 0, 0}));
  expect_no_filler(still);
  const std::string file = gif({{1, 2, 3, 4, 0}, {0, 7, 0, 0, 5}});
  EXPECT_TRUE(refuses(file, "--page N"));
  EXPECT_EQ(values_of(read(file, 1)), (Values{10, 255, 70, 255, 30, 255, 40, 255, 50, 255}));
}

}  // namespace
}  // namespace felzen::io
