// Ranges that follow the samples, and those that cannot be told from them.
#include <algorithm>
#include <cmath>
#include <tuple>

#include <felzen/segmenter.hpp>

#include "host/api/value_range.hpp"
#include "tests/support/device.hpp"
#include "tests/support/oracle.hpp"

namespace felzen::test {
namespace {

class Ranges : public OnDevice {
 public:
  static Segmentation segment(Picture picture, ValueRange range = {}) {
    picture.shape.range = range;
    return Segmenter({}, placement()).segment(picture.view());
  }
  static std::string refusal_of(const Picture& picture, ValueRange range = {}) {
    return refusal([&] { segment(picture, range); });
  }
  /// 10,000 samples from 0 to `white`, of which the first `hot` are 65535.
  static Picture ramp(int white, int hot = 0) {
    return paint<std::uint16_t>(
        100, 100, 1, [=](int x, int y, int) { return y * 100 + x < hot ? 65535 : x * white / 99; });
  }
};

ValueRange sorted_percentiles(const ImageView& image) {
  std::vector<double> samples;
  for (int p = 0; p < image.pixels(); ++p)
    for (int c = 0; c < image.colour_channels(); ++c)
      if (!reference::is_masked(image, p % image.width, p / image.width))
        samples.push_back(sample_at(image, p % image.width, p / image.width, c));
  if (samples.empty()) return ValueRange::between(0, 0);
  std::ranges::sort(samples);
  const auto at = [&](double percent) {
    const double place = double(samples.size() - 1) * (percent / 100);
    return std::lerp(samples[std::size_t(place)], samples[std::size_t(std::ceil(place))],
                     place - std::floor(place));
  };
  const ValueRange range = ValueRange::between(at(image.range.low), at(image.range.high));
  return range.low < range.high ? range : ValueRange::between(samples.front(), samples.back());
}

Picture random_samples(Random& random, int longest) {
  const int width = random.between(1, longest);
  const int height = random.between(1, longest);
  const int channels = random.between(1, 4);
  const int values = random.pick({2, 9, 100, 1 << 30});
  Picture picture = visit_sample_type(SampleType(random.between(0, 8)), [&](auto zero) {
    using T = decltype(zero);
    return paint<T>(width, height, channels, [&](int, int, int) {
      const int whole = random.between(0, values) - values / 3;
      if constexpr (std::is_integral_v<T>)
        return T(whole);
      else
        return T(whole * random.pick({1., -1., 1e-3}));
    });
  });
  picture.shape.alpha = channels > 1 && random.between(0, 3) == 0;
  if (random.between(0, 2) == 0)
    for (int i = 0; i < width * height; ++i) picture.mask.push_back(random.between(0, 2));
  const double low = random.pick({0., 0.1, 1., 25., 49.9});
  picture.shape.range = ValueRange::percentiles(low, random.pick({50., 75., 99., 99.9, 100.}));
  return random.between(0, 1) ? rearranged(picture, random) : picture;
}

TEST_F(Ranges, PercentilesAreThoseOfTheSortedSamples) {
  Executor executor(placement());
  ImageStaging staging(executor);
  Survey survey(executor);
  Random random(5);
  // The second batch is longer than a group, and the first has images of several blocks.
  for (const auto& [count, longest] : {std::pair(effort(60, 8), 400), {effort(1100, 150), 9}}) {
    std::vector<Picture> pictures;
    std::vector<ImageView> images;
    pictures.reserve(count);
    images.reserve(count);
    for (int i = 0; i < count; ++i)
      images.push_back(pictures.emplace_back(random_samples(random, longest)).view());
    const Executor::Call call(executor, {});
    survey.images(with_presumed_ranges(staging.stage(images), images));
    executor.wait();
    for (int i = 0; i < count; ++i) {
      const ValueRange found = checked_range(images[i], survey[i]);
      const ValueRange expected = sorted_percentiles(images[i]);
      const double rounding = 1e-14 * (survey[i].greatest() - survey[i].least());
      ASSERT_NEAR(found.low, expected.low, rounding) << i;
      ASSERT_NEAR(found.high, expected.high, rounding) << i;
    }
  }
}

TEST_F(Ranges, PercentilesGiveTheLabelsOfTheirValues) {
  const Picture picture = photograph(61, 47, 9);
  const Segmentation found = segment(picture, ValueRange::percentiles(20, 80));
  EXPECT_EQ(found.labels, segment(picture, found.range).labels);
  EXPECT_NE(found.labels, segment(picture).labels);
  for (const ValueRange bad : {ValueRange::percentiles(-1, 99), ValueRange::percentiles(5, 5),
                               ValueRange::percentiles(1, 101), ValueRange::percentiles(NAN, 1)})
    EXPECT_TRUE(contains(refusal_of(picture, bad), "percentiles"));
}

TEST_F(Ranges, AutoLeavesOutStrayPixelsAndNoOthers) {
  const auto range_with = [](std::vector<float> odd) {
    const Picture picture = paint<float>(100, 100, 1, [&](int x, int y, int) {
      return y == 0 && x < std::ssize(odd) ? odd[x] : float(1000 + x);
    });
    return segment(picture, ValueRange::automatic()).range;
  };
  EXPECT_EQ(range_with({}), ValueRange::between(1000, 1099));
  EXPECT_EQ(range_with({65535, 0, 3000, -9999}), ValueRange::between(1000, 1099));
  EXPECT_EQ(range_with({65535, 1110, 990}), ValueRange::between(990, 1110));
  EXPECT_EQ(range_with(std::vector(10, 5000.f)), ValueRange::between(1000, 1099));
  EXPECT_EQ(range_with(std::vector(11, 5000.f)), ValueRange::between(1000, 5000));
}

TEST_F(Ranges, AutoDrawsItsLineAtAQuarterOfTheBulkInEveryType) {
  for (int type = 0; type <= int(SampleType::f64); ++type) {
    for (const auto& [odd, low, high] :
         {std::tuple(11, 11, 110), {10, 30, 110}, {127, 30, 127}, {70, 30, 110}}) {
      const Picture picture = visit_sample_type(SampleType(type), [first = odd](auto zero) {
        return paint<decltype(zero)>(81, 20, 1,
                                     [=](int x, int y, int) { return x + y ? 30 + x : first; });
      });
      EXPECT_EQ(segment(picture, ValueRange::automatic()).range, ValueRange::between(low, high))
          << type << ' ' << odd;
    }
  }
}

TEST_F(Ranges, AFewDotsOnBlackKeepTheirWholeRange) {
  for (const ValueRange range : {ValueRange::automatic(), ValueRange::percentiles(1, 99)})
    EXPECT_EQ(segment(ramp(0, 3), range).range, ValueRange::between(0, 65535));
}

TEST_F(Ranges, SixteenBitsAreJudgedByAllButAThousandth) {
  for (const auto& [white, flag] : {std::pair(200, "pass --range 0:255 "),
                                    {256, "pass --range 0:1023 "},
                                    {4095, "pass --range 0:4095 "},
                                    {16383, "pass --range 0:16383 "}})
    for (const int hot : {0, 10})
      EXPECT_TRUE(contains(refusal_of(ramp(white, hot)), flag)) << white << ' ' << hot;
  EXPECT_EQ(segment(ramp(16384)).range, ValueRange::between(0, 65535));
  EXPECT_EQ(refusal_of(ramp(4095, 11)), "(accepted)");
  EXPECT_EQ(segment(ramp(0)).segments, 1);

  Picture masked = ramp(4095, 500);
  for (int i = 0; i < 10000; ++i) masked.mask.push_back(i >= 500);
  EXPECT_TRUE(contains(refusal_of(masked), "0:4095"));
}

TEST_F(Ranges, ADeadPixelDoesNotHideANarrowBand) {
  const Picture thermal = paint<std::uint16_t>(
      100, 100, 1, [](int x, int y, int) { return x + y ? 29000 + 10 * x : 0; });
  EXPECT_TRUE(contains(segment(thermal).warning, "--range auto"));
  EXPECT_EQ(segment(ramp(65535)).warning, "");
}

TEST_F(Ranges, DarkFloatsAndBytesPassWithoutAWord) {
  EXPECT_EQ(segment(paint<float>(9, 9, 1, [](int x, int, int) { return x * 1e-3; })).warning, "");
  EXPECT_EQ(segment(paint(9, 9, 1, [](int x, int, int) { return x; })).warning, "");
}

TEST_F(Ranges, OneImagesFindingsAreNotTheNexts) {
  Segmenter segmenter({}, placement());
  const Picture bad = paint<float>(2, 2, 1, [](int, int, int) { return NAN; });
  EXPECT_THROW(segmenter.segment(bad.view()), InvalidInput);
  EXPECT_EQ(segmenter.segment(photograph(9, 9, 1).view()).range, ValueRange::between(0, 255));
  EXPECT_THROW(segmenter.segment(bad.view()), InvalidInput);
}

TEST_F(Ranges, EightBitsLeaveNothingToDownload) {
  Executor executor(placement());
  ImageStaging staging(executor);
  Survey survey(executor);
  const Picture pictures[] = {ramp(60000), photograph(9, 9, 1)};
  const Executor::Call call(executor, {});
  for (const Picture& picture : pictures) {
    executor.wait();
    const ImageView images[] = {picture.view()};
    survey.images(with_presumed_ranges(staging.stage(images), images));
  }
  // A download would not have arrived yet.
  EXPECT_FALSE(survey[0].has_samples());
  executor.wait();
}

TEST_F(Ranges, AClipIsJudgedByItsFirstFrameThatIsNotBlank) {
  const auto play = [](const std::vector<Picture>& frames) {
    Executor executor(placement());
    ClipRange clip(executor);
    for (const Picture& picture : frames) {
      ImageView frame = picture.view();
      {
        const Executor::Call call(executor, {});
        clip.apply(frame);
      }
      Segmenter({}, placement()).segment(frame);
    }
  };
  EXPECT_EQ(refusal([&] { play({ramp(0), ramp(60000), ramp(900), ramp(0)}); }), "(accepted)");
  EXPECT_TRUE(contains(refusal([&] { play({ramp(0), ramp(0), ramp(4000)}); }), "0:4095"));
}

TEST_F(Ranges, TextIsReadOrRefused) {
  EXPECT_EQ(ValueRange::parse("auto"), ValueRange::automatic());
  EXPECT_EQ(ValueRange::parse("-1e3:0.5"), ValueRange::between(-1000, 0.5));
  EXPECT_EQ(ValueRange::parse("0.5%:100%"), ValueRange::percentiles(0.5, 100));
  for (const char* bad :
       {"", ":", "3", "5:1", "0:inf", "1%:99", "1:99%", "9%:9%", "0%:101%", "%:%"})
    EXPECT_FALSE(ValueRange::parse(bad)) << bad;
}

}  // namespace
}  // namespace felzen::test
