#include <felzen/memory.hpp>

#include "cuda/runtime/executor.hpp"

namespace felzen {

class DeviceQueue::Impl : public Executor {
  using Executor::Executor;
};

DeviceQueue::DeviceQueue(Device device) : impl_(std::make_unique<Impl>(Placement{device, 1})) {}
DeviceQueue::DeviceQueue(DeviceQueue&&) noexcept = default;
DeviceQueue& DeviceQueue::operator=(DeviceQueue&&) noexcept = default;
DeviceQueue::~DeviceQueue() = default;

Stream DeviceQueue::stream() { return impl_->own_stream(); }

std::shared_ptr<void> DeviceQueue::allocate(std::size_t bytes) {
  const Executor::Call call(*impl_, {});
  return felzen::allocate(impl_->space(), bytes);
}

void DeviceQueue::copy(void* to, const void* from, std::size_t bytes, Stream stream) {
  const Executor::Call call(*impl_, stream);
  impl_->copy(static_cast<u8*>(to), static_cast<const u8*>(from), bytes);
  impl_->wait();
}

}  // namespace felzen
