// Arrays from Python as felzen's views, and new arrays for Python.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <felzen/felzen.hpp>

namespace felzen::python {

namespace nb = nanobind;

using InputArray = nb::ndarray<nb::ro>;
using LabelArray = nb::ndarray<std::int32_t, nb::c_contig>;
using PackedInts = nb::ndarray<const std::int32_t, nb::ndim<2>, nb::c_contig>;
using PictureArray = nb::ndarray<std::uint8_t, nb::c_contig>;
using Shape = std::vector<std::size_t>;

/// A number, "auto" or None.
using ChannelAxis = std::optional<std::variant<int, std::string>>;
/// Two numbers, what `ValueRange::parse` reads, or None.
using Range = std::optional<std::variant<std::pair<double, double>, std::string>>;

ValueRange value_range(const Range::value_type& range);

/// How the caller wants an array's samples read.
struct Layout {
  ChannelAxis channel_axis;
  bool alpha = false;
  bool bgr = false;
  Range range;
};

/// One image, or a stack of them, with the arrays that go with it pixel by pixel.
class Images {
 public:
  Images(InputArray samples, const std::optional<InputArray>& mask,
         const std::optional<InputArray>& markers, const Layout& layout);

  const std::vector<ImageView>& views() const { return views_; }
  /// Throws `InvalidInput` for a stack.
  const ImageView& single() const;
  /// The shape of the labels: (H, W), or (N, H, W) for a stack.
  const Shape& shape() const { return shape_; }

 private:
  /// An array with one value per pixel, for each image or shared by all.
  struct Plane {
    const std::uint8_t* data;
    std::ptrdiff_t image_stride;
    Strides strides;
  };

  Plane hold_plane(const InputArray& array, const char* what);

  std::vector<InputArray> held_;
  Shape shape_;
  std::vector<ImageView> views_;
};

Memory memory_of_device_type(int dlpack_device_type);

template <class Array>
Memory memory_of(const Array& array) {
  return memory_of_device_type(array.device_type());
}

/// Throws `InvalidInput` unless the length fits an `int`.
int checked_length(std::size_t length);

template <class Array>
std::ptrdiff_t byte_stride(const Array& array, std::size_t axis) {
  return array.stride(axis) * std::ptrdiff_t(array.itemsize());
}

/// Throws `InvalidInput` unless an array that felzen is about to fill has `items` places.
void check_output_size(std::size_t size, std::int64_t items);

inline Stream as_stream(std::uintptr_t handle) {
  return {reinterpret_cast<void*>(handle)};  // NOLINT(performance-no-int-to-ptr)
}

/// Uninitialised GPU memory, for frameworks whose own arrays must not be written to.
nb::ndarray<nb::array_api> empty_on_gpu(const Shape& shape, bool labels, int index);

}  // namespace felzen::python
