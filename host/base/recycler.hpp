#pragma once

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace felzen {

/// Lends objects that are costly to make, such as pinned buffers. One returns when its last
/// borrower lets go, from any thread, and may outlive the recycler.
template <class T>
class Recycler {
 public:
  /// The arguments construct a new object if none is idle.
  template <class... Arguments>
  std::shared_ptr<T> borrow(const Arguments&... arguments) {
    std::unique_ptr<T> item = shelf_->take();
    if (!item) item = std::make_unique<T>(arguments...);
    return {item.release(), [shelf = shelf_](T* returned) { shelf->put(returned); }};
  }

 private:
  struct Shelf {
    std::mutex mutex;
    std::vector<std::unique_ptr<T>> idle;

    std::unique_ptr<T> take() {
      const std::scoped_lock lock(mutex);
      if (idle.empty()) return nullptr;
      std::unique_ptr<T> item = std::move(idle.back());
      idle.pop_back();
      return item;
    }
    void put(T* item) {
      const std::scoped_lock lock(mutex);
      idle.emplace_back(item);
    }
  };

  std::shared_ptr<Shelf> shelf_ = std::make_shared<Shelf>();
};

}  // namespace felzen
