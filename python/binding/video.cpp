#include "python/binding/video.hpp"

#include "python/binding/names.hpp"

namespace felzen::python {
namespace {

bool is_byte_plane(const InputArray& array) {
  return array.dtype() == nb::dtype<std::uint8_t>() && array.ndim() == 2 &&
         (array.stride(1) == 1 || array.shape(1) == 1);
}

}  // namespace

Video::State& Video::state() {
  if (state_.get_deleter().forked())
    throw Error("a running VideoSegmenter does not survive a fork: make one in this process");
  return *state_;
}

void Video::submit(const Images& frame, std::uintptr_t stream) {
  const std::scoped_lock lock(state().submitting);
  segmenter().submit(frame.single(), as_stream(stream));
}

void Video::submit_nv12(const InputArray& luma, const InputArray& chroma, const std::string& matrix,
                        bool full_range, std::uintptr_t stream) {
  if (!is_byte_plane(luma) || !is_byte_plane(chroma) || memory_of(luma) != memory_of(chroma) ||
      chroma.shape(0) != (luma.shape(0) + 1) / 2 || chroma.shape(1) != (luma.shape(1) + 1) / 2 * 2)
    throw InvalidInput(
        "NV12 needs two uint8 planes with packed rows on one device: luma of shape (H, W), and "
        "chroma of shape (H / 2, W), with H and W rounded up to even");
  const auto pitch = [](const InputArray& plane) {
    return plane.shape(0) > 1 ? plane.stride(0) : std::ptrdiff_t(plane.shape(1));
  };
  const std::scoped_lock lock(state().submitting);
  segmenter().submit(Nv12View{.luma = static_cast<const std::uint8_t*>(luma.data()),
                              .chroma = static_cast<const std::uint8_t*>(chroma.data()),
                              .luma_pitch = pitch(luma),
                              .chroma_pitch = pitch(chroma),
                              .width = checked_length(luma.shape(1)),
                              .height = checked_length(luma.shape(0)),
                              .memory = memory_of(luma),
                              .matrix = parse_name<Nv12View::Matrix>("matrix", kMatrices, matrix),
                              .full_range = full_range},
                     as_stream(stream));
}

Frame Video::collect() {
  const std::scoped_lock lock(state().collecting);
  return segmenter().collect();
}

void Video::copy_out(const Frame& frame, const LabelArray& labels,
                     const std::optional<PictureArray>& picture, std::uintptr_t stream) {
  const std::scoped_lock lock(state().collecting);
  DeviceQueue& copier = state().copier;
  check_output_size(labels.size(), frame.labels.pixels());
  copier.copy(labels.data(), frame.labels.data, labels.nbytes(), as_stream(stream));
  if (picture) {
    check_output_size(picture->size(), frame.picture.data ? 3 * frame.labels.pixels() : 0);
    copier.copy(picture->data(), frame.picture.data, picture->nbytes(), as_stream(stream));
  }
}

}  // namespace felzen::python
