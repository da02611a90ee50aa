#pragma once

#include <felzen/image.hpp>

namespace felzen::io {

/// Where a format's specification puts the significant bits of a 16-bit sample.
enum class SignificantBits { low, high };

/// The range of 16-bit samples of which a file declares only `bits` to be significant. Writers do
/// not all keep to their format, so the samples decide whether they were scaled up to 16 bits.
/// Where they leave that open or contradict `bits`, the range stays undeclared.
ValueRange declared_range(const ImageView& image, int bits, SignificantBits specified);

}  // namespace felzen::io
