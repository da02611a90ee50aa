#pragma once

#include "cuda/core/label_map.hpp"
#include "cuda/image/pixel_reader.hpp"
#include "host/methods/method.hpp"

namespace felzen {

/// A method without k, which takes the images of a batch one after another.
class PerImageMethod : public Method {
 public:
  void run(const ImageJob& job, const Options& options) final {
    for (std::size_t i = 0; i < job.sources.size(); ++i)
      segment({job.sources[i], job.calibrated + i}, options,
              {job.labels[i], job.counts + i, options.start_label});
  }

 private:
  virtual void segment(const MethodImage& image, const Options& options,
                       const LabelTarget& target) = 0;
};

/// A variant of FH, which prepares an image once for all its values of k.
class PerScaleMethod : public Method {
 public:
  void run(const ImageJob& job, const Options& options) final {
    std::size_t output = 0;
    for (std::size_t i = 0; i < job.sources.size(); ++i) {
      const MethodImage image{job.sources[i], job.calibrated + i};
      prepare(image, options);
      for (const float k : job.scales) {
        segment(image, options, k, {job.labels[output], job.counts + output, options.start_label});
        ++output;
      }
    }
  }

 private:
  virtual void prepare(const MethodImage& image, const Options& options) = 0;
  virtual void segment(const MethodImage& image, const Options& options, float k,
                       const LabelTarget& target) = 0;
};

}  // namespace felzen
