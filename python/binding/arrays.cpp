#include "python/binding/arrays.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <memory>
#include <numeric>

#include <felzen/memory.hpp>

namespace felzen::python {
namespace {

constexpr int kNoAxis = -1;

Shape shape_of(const InputArray& array) {
  return {array.shape_ptr(), array.shape_ptr() + array.ndim()};
}

std::string to_text(const Shape& shape) {
  std::string text;
  for (const std::size_t length : shape)
    text += (text.empty() ? "" : ", ") + std::to_string(length);
  return "(" + text + ")";
}

SampleType sample_type(const InputArray& array) {
  if (array.dtype() == nb::dtype<bool>()) return SampleType::u8;
  using enum SampleType;
  for (const SampleType type : {u8, i8, u16, i16, u32, i32, i64, f32, f64})
    if (array.dtype() ==
        visit_sample_type(type, [](auto zero) { return nb::dtype<decltype(zero)>(); }))
      return type;
  throw InvalidInput("felzen cannot read samples of this type");
}

ValueRange default_range(const InputArray& array) {
  return array.dtype() == nb::dtype<bool>() ? ValueRange::between(0, 1) : ValueRange{};
}

int find_channel_axis(const InputArray& array, const ChannelAxis& given) {
  const int axes = int(array.ndim());
  const auto refuse = [&](const char* reason) {
    return InvalidInput("an array of shape " + to_text(shape_of(array)) + " " + reason);
  };
  if (axes < 2 || axes > 4) throw refuse("is no image: it must have 2 to 4 axes");
  if (given && given->index() == 1 && std::get<1>(*given) != "auto")
    throw InvalidInput("channel_axis must be a number, 'auto' or None");
  if (axes == 2) return kNoAxis;
  if (!given) {
    if (axes == 4) throw refuse("needs a channel axis: volumes are not supported");
    return kNoAxis;
  }
  if (const int* axis = std::get_if<0>(&*given)) {
    if (*axis < -axes || *axis >= axes) throw refuse("has no such channel_axis");
    return (*axis + axes) % axes;
  }
  if (evidently_channels_last(array.shape(axes - 3), array.shape(axes - 2), array.shape(axes - 1)))
    return axes - 1;
  throw refuse(axes == 3 ? "is ambiguous: pass channel_axis=-3 for channels first, -1 for channels "
                           "last, or None for a stack of grey images"
                         : "is ambiguous: pass channel_axis=-3 for channels first, or -1 for "
                           "channels last");
}

}  // namespace

ValueRange value_range(const Range::value_type& range) {
  if (const auto* ends = std::get_if<0>(&range))
    return ValueRange::between(ends->first, ends->second);
  if (const std::optional<ValueRange> parsed = ValueRange::parse(std::get<1>(range)))
    return *parsed;
  throw InvalidInput(
      "range must be (low, high), ascending percentiles such as ('1%', '99%'), 'auto' or None");
}

Images::Images(InputArray samples, const std::optional<InputArray>& mask,
               const std::optional<InputArray>& markers, const Layout& layout) {
  const int channel_axis = find_channel_axis(samples, layout.channel_axis);
  std::vector<std::ptrdiff_t> strides;
  for (std::size_t axis = 0; axis < samples.ndim(); ++axis) {
    if (int(axis) == channel_axis) continue;
    shape_.push_back(samples.shape(axis));
    strides.push_back(byte_stride(samples, axis));
  }
  const bool grey = channel_axis == kNoAxis;
  const std::size_t row_axis = shape_.size() - 2;
  ImageView view{.data = samples.data(),
                 .width = checked_length(shape_[row_axis + 1]),
                 .height = checked_length(shape_[row_axis]),
                 .channels = grey ? 1 : checked_length(samples.shape(channel_axis)),
                 .type = sample_type(samples),
                 .memory = memory_of(samples),
                 .order = layout.bgr ? ChannelOrder::bgr : ChannelOrder::rgb,
                 .strides = Strides{strides[row_axis], strides[row_axis + 1],
                                    grey ? std::ptrdiff_t(samples.itemsize())
                                         : byte_stride(samples, channel_axis)},
                 .alpha = layout.alpha,
                 .range = layout.range ? value_range(*layout.range) : default_range(samples)};
  validate(view);
  const std::size_t count = row_axis ? shape_[0] : 1;
  if (count > std::size_t(kMaxPixels / view.pixels()))
    throw InvalidInput("a batch must have at most " + std::to_string(kMaxPixels) + " pixels");
  held_.push_back(std::move(samples));

  if (mask && mask->itemsize() != 1) throw InvalidInput("a mask must have one byte per pixel");
  const std::optional<Plane> masks = mask ? hold_plane(*mask, "mask") : std::optional<Plane>();
  if (markers && markers->itemsize() != 1)
    throw InvalidInput("markers must have one byte per pixel");
  const std::optional<Plane> marks =
      markers ? hold_plane(*markers, "markers") : std::optional<Plane>();
  views_.reserve(count);
  for (std::ptrdiff_t i = 0; i < std::ptrdiff_t(count); ++i) {
    view.data = static_cast<const std::uint8_t*>(held_[0].data()) + i * strides[0];
    if (masks) view.mask = {masks->data + i * masks->image_stride, masks->strides};
    if (marks)
      view.markers = {reinterpret_cast<const Marker*>(marks->data + i * marks->image_stride),
                      marks->strides};
    views_.push_back(view);
  }
}

Images::Plane Images::hold_plane(const InputArray& array, const char* what) {
  const Shape given = shape_of(array);
  if (given != shape_ && given != Shape(shape_.end() - 2, shape_.end()))
    throw InvalidInput(std::string("the ") + what + " must have the shape " + to_text(shape_) +
                       ", not " + to_text(given));
  if (memory_of(array) != memory_of(held_[0]))
    throw InvalidInput(std::string("the ") + what + " must be on its image's device");
  held_.push_back(array);
  const std::size_t row_axis = given.size() - 2;
  return {static_cast<const std::uint8_t*>(array.data()),
          row_axis ? byte_stride(array, 0) : 0,
          {byte_stride(array, row_axis), byte_stride(array, row_axis + 1), 0}};
}

const ImageView& Images::single() const {
  if (shape_.size() != 2) throw InvalidInput("this takes one image, not a stack");
  return views_[0];
}

Memory memory_of_device_type(int dlpack_device_type) {
  switch (dlpack_device_type) {
    case nb::device::cpu::value:
    case nb::device::cuda_host::value:
      return Memory::host;
    case nb::device::cuda::value:
    case nb::device::cuda_managed::value:
      return Memory::device;
    default:
      throw InvalidInput("an array must be in host or CUDA memory");
  }
}

int checked_length(std::size_t length) {
  if (length > std::size_t{std::numeric_limits<int>::max()})
    throw InvalidInput("an axis of length " + std::to_string(length) + " is too long");
  return int(length);
}

void check_output_size(std::size_t size, std::int64_t items) {
  if (std::cmp_not_equal(size, items)) throw InvalidInput("an output array has the wrong size");
}

nb::ndarray<nb::array_api> empty_on_gpu(const Shape& shape, bool labels, int index) {
  const nb::dlpack::dtype type = labels ? nb::dtype<std::int32_t>() : nb::dtype<std::uint8_t>();
  const std::size_t bytes =
      std::reduce(shape.begin(), shape.end(), std::size_t{type.bits} / 8, std::multiplies());
  auto memory = std::make_unique<std::shared_ptr<void>>(
      DeviceQueue(Device::cuda(index)).allocate(std::max<std::size_t>(bytes, 1)));
  void* const data = memory->get();
  const nb::capsule owner(memory.release(), [](void* released) noexcept {
    delete static_cast<std::shared_ptr<void>*>(released);
  });
  return {data, shape.size(), shape.data(), owner, nullptr, type, nb::device::cuda::value, index};
}

}  // namespace felzen::python
