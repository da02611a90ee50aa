#pragma once

#include "host/io/image.hpp"

namespace felzen::io {

/// Gives `image` the markers that `drawing` shows, which is one of:
/// - the numbers 0 (none), 1 (background) and 2 (object);
/// - strokes in two of green, red and blue, the earlier for the object, on a transparent or plain
///   canvas or on a copy of the image;
/// - white for the object and black for the background, on a transparent or grey canvas.
void mark_with(Image& image, const Image& drawing);

}  // namespace felzen::io
