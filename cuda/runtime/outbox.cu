#include "cuda/runtime/outbox.hpp"

#include <algorithm>
#include <cstring>

#include "cuda/runtime/launch.cuh"

namespace felzen {
namespace {

// Kernel arguments are copied at launch, so they need no memory that outlives the call.
struct Parcel {
  static constexpr unsigned kCapacity = 4000;
  unsigned bytes;
  u8 content[kCapacity];
};

__global__ void deliver(const __grid_constant__ Parcel parcel, u8* to) {
  for (unsigned i = threadIdx.x; i < parcel.bytes; i += blockDim.x) to[i] = parcel.content[i];
}

void send_in_parcels(Stream stream, u8* to, const u8* from, std::size_t bytes) {
  Parcel parcel{};
  for (std::size_t at = 0; at < bytes; at += Parcel::kCapacity) {
    parcel.bytes = unsigned(std::min<std::size_t>(Parcel::kCapacity, bytes - at));
    std::memcpy(parcel.content, from + at, parcel.bytes);
    launch(deliver, {1, 128}, stream, parcel, to + at);
  }
}

}  // namespace

// A large table takes one copy from pinned memory, unless earlier ones still fill that.
void Outbox::send(Stream stream, void* to, const void* from, std::size_t bytes) {
  constexpr std::size_t kLeastPinned = std::size_t{1} << 20;
  const bool large = bytes > Parcel::kCapacity;
  if (large) {
    most_wanted_ = std::max({most_wanted_, used_ + bytes, kLeastPinned});
    if (empty()) pinned_.reserve(most_wanted_);
  }
  if (!large || used_ + bytes > pinned_.bytes()) {
    send_in_parcels(stream, static_cast<u8*>(to), static_cast<const u8*>(from), bytes);
    return;
  }
  const void* const staged = std::memcpy(pinned_.data() + used_, from, bytes);
  used_ += bytes;
  check(cudaMemcpyAsync(to, staged, bytes, cudaMemcpyDefault, native(stream)));
}

}  // namespace felzen
