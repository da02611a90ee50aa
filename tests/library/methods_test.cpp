// What every method promises, checked for each one in the registry.
#include <cmath>
#include <limits>

#include <felzen/methods.hpp>
#include <felzen/segmenter.hpp>

#include "tests/support/device.hpp"
#include "tests/support/partitions.hpp"

namespace felzen::test {
namespace {

class EveryMethod : public OnDevice {
 public:
  /// Options that suit a small image, for each method that this build has.
  static std::vector<Options> all() {
    std::vector<Options> list;
    for (const MethodInfo& info : methods()) {
      list.push_back({.method = info.defaults});
      if (info.takes("segments")) info.find("segments")->store(list.back(), 30.);
    }
    return list;
  }

  static Segmentation segment(const Picture& picture, const Options& options) {
    return Segmenter(options, placement()).segment(picture.view());
  }

  static Picture grey_or_rgb(Random& random, int longest) {
    for (;;) {
      Picture picture = random_picture(random, longest);
      const int colours = picture.shape.colour_channels();
      if (colours == 1 || colours == 3) return picture;
    }
  }

  /// 0 where a pixel is masked, and 1 elsewhere.
  static Labels unmasked(const Picture& picture) {
    const ImageView image = picture.view();
    return label_image(image.width, image.height, [&](int x, int y) {
      const Strides strides = image.mask_strides();
      return (!image.mask.data || image.mask.data[y * strides.row + x * strides.pixel]) &&
             (!image.alpha || sample_at(image, x, y, image.channels - 1) != 0);
    });
  }
};

TEST_F(EveryMethod, NumbersExactlyTheUnmaskedPixelsAsOneCpuThreadDoes) {
  for (Options options : all()) {
    Random random(11);
    Segmenter reused(options, placement(3));
    for (int trial = 0; trial < effort(60, 12); ++trial) {
      const Picture picture = grey_or_rgb(random, 44);
      options.sigma = random.pick({0.f, 0.8f, 5.f});
      options.start_label = random.between(0, 1);
      reused.set_options(options);
      const Segmentation result = reused.segment(picture.view());
      const Labels& labels = result.labels;
      ASSERT_EQ(labels, Segmenter(options, {Device::cpu(), 1}).segment(picture.view()).labels)
          << name_of(options.method) << ' ' << trial;
      ASSERT_EQ(labels, renumbered(labels, options.start_label))
          << name_of(options.method) << ' ' << trial;
      EXPECT_EQ(result.segments, std::max(0, std::ranges::max(labels) + 1 - options.start_label));
      EXPECT_TRUE(std::ranges::equal(labels, unmasked(picture),
                                     [](int label, int kept) { return (label >= 0) == kept; }))
          << name_of(options.method) << ' ' << trial;
    }
  }
}

TEST_F(EveryMethod, GivesTheSameLabelsOnAnyNumberOfThreads) {
  if (on_gpu()) GTEST_SKIP() << "threads are the CPU's";
  const Picture picture = photograph(530, 270, 4);
  for (const Options& options : all())
    EXPECT_TRUE(Segmenter(options, placement(1)).segment(picture.view()).labels ==
                Segmenter(options, placement(5)).segment(picture.view()).labels)
        << name_of(options.method);
}

TEST_F(EveryMethod, TakesOnePixelAndAWhollyMaskedImage) {
  Picture hidden = photograph(9, 7, 2);
  hidden.mask.assign(63, 0);
  for (const Options& options : all()) {
    EXPECT_EQ(segment(photograph(1, 1, 2), options).labels, Labels{0}) << name_of(options.method);
    const Segmentation nothing = segment(hidden, options);
    EXPECT_EQ(nothing.labels, Labels(63, kMaskedLabel)) << name_of(options.method);
    EXPECT_EQ(nothing.segments, 0) << name_of(options.method);
  }
}

TEST_F(EveryMethod, GivesSixteenBitsTheLabelsOfEight) {
  const Picture bytes = photograph(41, 33, 6);
  const Picture words = convert<std::uint16_t>(bytes, [](double v) { return v * 257; });
  for (const Options& options : all())
    EXPECT_EQ(segment(words, options).labels, segment(bytes, options).labels)
        << name_of(options.method);
}

TEST_F(EveryMethod, IgnoresWhatLiesUnderTheMask) {
  const auto hidden = [](int x, int y) { return (x - 20) * (x - 20) + (y - 9) * (y - 9) < 90; };
  Picture plain = photograph(41, 33, 7);
  Picture changed = paint(41, 33, 3, [&](int x, int y, int c) {
    return hidden(x, y) ? x % 2 * 255 : sample_at(plain.view(), x, y, c);
  });
  for (int i = 0; i < 41 * 33; ++i) plain.mask.push_back(!hidden(i % 41, i / 41));
  changed.mask = plain.mask;
  for (const Options& options : all())
    EXPECT_EQ(segment(changed, options).labels, segment(plain, options).labels)
        << name_of(options.method);
}

TEST_F(EveryMethod, GivesABatchTheLabelsOfSingleImages) {
  const Picture pictures[] = {photograph(20, 31, 1), photograph(45, 26, 2, 1), photograph(7, 1, 3)};
  for (const Options& options : all()) {
    std::vector<ImageView> images;
    std::vector<LabelView> views;
    Labels labels[3];
    for (int i = 0; i < 3; ++i) {
      images.push_back(pictures[i].view());
      labels[i].resize(images[i].pixels());
      views.push_back({labels[i].data(), images[i].width, images[i].height});
    }
    Segmenter segmenter(options, placement());
    const std::span<const Result> results = segmenter.segment(images, views);
    for (int i = 0; i < 3; ++i) {
      const Segmentation single = segment(pictures[i], options);
      EXPECT_EQ(labels[i], single.labels) << name_of(options.method);
      EXPECT_EQ(results[i].segments, single.segments) << name_of(options.method);
    }
  }
}

TEST_F(EveryMethod, RefusesSamplesThatAreNoNumbers) {
  for (const float bad : {std::numeric_limits<float>::quiet_NaN(), HUGE_VALF}) {
    const Picture picture = paint<float>(20, 20, 3, [&](int x, int y, int c) {
      return x == 3 && y == 5 && c == 1 ? bad : float(x * y % 7) / 7;
    });
    for (const Options& options : all())
      EXPECT_TRUE(contains(refusal([&] { segment(picture, options); }), "x = 3, y = 5"))
          << name_of(options.method);
  }
}

}  // namespace
}  // namespace felzen::test
