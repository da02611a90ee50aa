#include "host/io/formats/npy_axes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace felzen::io {
namespace {

using Shape = std::span<const std::uint64_t>;

constexpr std::uint64_t kMostEvidentChannels = 4;

std::size_t given_axis(Shape shape, int axis) {
  const int rank = int(shape.size());
  if (axis < -rank || axis >= rank) {
    throw Error(fmt::format("an array of shape {} has no axis {}; --channel-axis takes {} to {}",
                            shape_text(shape), axis, -rank, rank - 1));
  }
  return (axis + rank) % rank;
}

[[noreturn]] void ask_for_axes(Shape shape, std::string_view remedy) {
  throw Error(fmt::format("an array of shape {} does not show which axis holds channels; {}",
                          shape_text(shape), remedy));
}

// --page says that the first axis counts pages, unless it would cut slivers out of one image.
bool is_grey_stack(Shape shape, const Request& request) {
  constexpr std::uint64_t kWidestSliver = 16;
  if (request.purpose == Purpose::labels) return true;
  const bool slivers = shape[2] <= kWidestSliver && shape[2] != shape[1] &&
                       (shape[0] > kMostEvidentChannels || shape[0] == shape[1]);
  return !slivers && (request.page || shape[0] == 1);
}

// 1xHxWxC is the way to save a cube so that it needs no option.
bool is_one_cube(Shape shape) {
  return shape[0] == 1 && shape[1] > kMostEvidentChannels && shape[2] != shape[3];
}

}  // namespace

std::string shape_text(Shape shape) { return fmt::format("({})", fmt::join(shape, ", ")); }

std::optional<std::size_t> find_channel_axis(Shape shape, const Request& request) {
  const std::size_t rank = shape.size();
  if (rank < 2 || rank > 4) {
    throw Error(fmt::format("an array of shape {} is no image; save it as HxW or HxWxC",
                            shape_text(shape)));
  }
  if (rank == 2) return std::nullopt;
  // The option describes the picture. It serves a mask or markers only where nothing else does.
  if (request.channel_axis && request.purpose == Purpose::picture)
    return given_axis(shape, *request.channel_axis);
  if (evidently_channels_last(shape[rank - 3], shape[rank - 2], shape.back()) ||
      (rank == 4 && is_one_cube(shape)))
    return rank - 1;
  if (rank == 3 && is_grey_stack(shape, request)) return std::nullopt;
  if (request.channel_axis) return given_axis(shape, *request.channel_axis);
  if (rank == 4) ask_for_axes(shape, "pass --channel-axis 1 for NxCxHxW or -1 for NxHxWxC");
  ask_for_axes(
      shape, fmt::format("pass --channel-axis 0 for CxHxW or -1 for HxWxC, or {}",
                         request.page
                             ? "save a stack of grey images as NxHxWx1"
                             : "--page N for a stack of grey images, or --axes zyx for a volume"));
}

}  // namespace felzen::io
