#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include <felzen/device.hpp>
#include <felzen/image.hpp>

namespace felzen {

enum class Style {
  boundaries,  ///< The image, with white outlines and their shadows.
  mean,        ///< Each segment in its mean colour.
  random,      ///< Each segment in a colour that depends on its label alone.
  overlay,     ///< The image, with each segment tinted in that colour.
};

/// A range in which an image of any depth and exposure is visible.
inline const ValueRange kPreviewRange = ValueRange::percentiles(0.5, 99.5);

/// Reads "boundaries", "mean", "random" or "overlay".
Style parse_style(std::string_view name);

/// Packed 8-bit RGB that the caller owns, of the labels' width and height.
struct PictureView {
  std::uint8_t* data = nullptr;
  Memory memory = Memory::host;
};

/// Draws labels, with the same result on every device. Masked pixels are black. An image of
/// fewer than three channels shows its first in grey, and one of more its first three.
class Renderer {
 public:
  explicit Renderer(const Placement& placement = {});
  Renderer(Renderer&&) noexcept;
  Renderer& operator=(Renderer&&) noexcept;
  ~Renderer();

  /// Waits for `stream`. Labels need not be consecutive.
  void render(const ImageView& image, const ConstLabelView& labels, Style style,
              const PictureView& picture, Stream stream = {});

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace felzen
