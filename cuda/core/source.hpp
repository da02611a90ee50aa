// An input image as the blur reads it: levels in 0..255 units, and NaN where it is masked.
#pragma once

#include <felzen/image.hpp>

#include "host/base/numbers.hpp"

namespace felzen {

FELZEN_HD float masked_level() { return bit_cast<float>(u32{0x7fc00000}); }
FELZEN_HD bool is_masked(float level) { return level != level; }

struct Source {
  const u8* data;
  const u8* mask;
  Strides strides;
  Strides mask_strides;
  double low;    ///< The sample value of level 0.
  double scale;  ///< Levels per unit of sample value.
  int width;
  int height;
  int colours;
  SampleType type;
  bool bgr;
  bool alpha;
  // What the survey is asked to find.
  bool automatic_range;
  bool depth_in_doubt;    ///< 16-bit samples, of which fewer bits may be in use.
  double percentiles[2];  ///< The ends of the range, if they differ.

  FELZEN_HD u32 pixels() const { return u32(width) * u32(height); }
  FELZEN_HD bool may_be_masked() const { return mask || alpha; }
  FELZEN_HD bool range_follows_samples() const {
    return automatic_range || percentiles[0] != percentiles[1];
  }

  /// The place in memory of a channel, where channels count R, G, B.
  FELZEN_HD int stored_channel(int channel) const {
    return bgr && channel < 3 && colours >= 3 ? 2 - channel : channel;
  }

  template <class T>
  FELZEN_HD const T* address(int x, int y, int stored) const {
    return reinterpret_cast<const T*>(data + y * strides.row + x * strides.pixel +
                                      stored * strides.channel);
  }

  template <class T>
  FELZEN_HD bool masked(int x, int y) const {
    if (mask && !mask[y * mask_strides.row + x * mask_strides.pixel]) return true;
    return alpha && *address<T>(x, y, colours) == 0;
  }

  /// Double precision makes a 16-bit copy of an 8-bit picture (times 257) land on the same levels.
  template <class T>
  FELZEN_HD float to_level(T sample) const {
    return float((double(sample) - low) * scale);
  }
  FELZEN_HD bool samples_are_levels() const { return low == 0 && scale == 1; }

  template <class T>
  FELZEN_HD float level(int x, int y, int channel) const {
    if (masked<T>(x, y)) return masked_level();
    const T sample = *address<T>(x, y, stored_channel(channel));
    return sizeof(T) == 1 && samples_are_levels() ? float(sample) : to_level(sample);
  }

  FELZEN_HD void set_range(double from, double to) {
    low = from;
    scale = to > from ? 255 / (to - from) : 1;
  }
};

/// One level of any sample type. Loops over many samples should pick the type outside.
FELZEN_HD float level_at(const Source& source, int x, int y, int channel) {
  return visit_sample_type(source.type,
                           [&](auto zero) { return source.level<decltype(zero)>(x, y, channel); });
}

}  // namespace felzen
