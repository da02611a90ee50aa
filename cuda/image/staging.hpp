// Brings what callers' views point at into an executor's memory and back.
#pragma once

#include <span>
#include <vector>

#include <felzen/image.hpp>

#include "cuda/core/source.hpp"
#include "cuda/runtime/executor.hpp"

namespace felzen {

class ImageStaging {
 public:
  explicit ImageStaging(Executor& executor)
      : executor_(executor), resident_(executor.space()), packed_(executor.result_space()) {}

  /// The images as stages read them, with samples for levels. Valid until the next call.
  std::vector<Source>& stage(std::span<const ImageView> images);
  const Source& stage(const ImageView& image) { return stage(std::span(&image, 1)).front(); }
  std::size_t bytes() const { return resident_.bytes(); }

 private:
  void upload(std::span<const ImageView> images);

  Executor& executor_;
  std::vector<Source> sources_;
  Buffer<u8> resident_;
  Buffer<u8> packed_;
};

/// A packed array that a stage reads or writes, wherever its owner keeps it.
template <class T>
class ArrayStaging {
 public:
  explicit ArrayStaging(Executor& executor) : executor_(executor), resident_(executor.space()) {}

  const T* input(const T* data, std::size_t count, Memory memory, const char* what) {
    if (!needs_copy(data, memory, what)) return data;
    executor_.copy(resident_.reserve(count), data, count);
    return resident_.data();
  }

  /// Where to write. `deliver` then brings it to `data`.
  T* output(T* data, std::size_t count, Memory memory, const char* what) {
    return needs_copy(data, memory, what) ? resident_.reserve(count) : data;
  }
  void deliver(T* data, std::size_t count, Memory memory) {
    if (memory != executor_.memory()) executor_.copy(data, resident_.data(), count);
  }

 private:
  bool needs_copy(const T* data, Memory memory, const char* what) {
    executor_.check_address(data, memory, what);
    return memory != executor_.memory();
  }

  Executor& executor_;
  Buffer<T> resident_;
};

/// The label arrays of a batch.
class LabelStaging {
 public:
  explicit LabelStaging(Executor& executor) : executor_(executor), resident_(executor.space()) {}

  /// Where to write each. `deliver` then brings them to their owners.
  std::span<i32* const> stage(std::span<const LabelView> labels);
  void deliver(std::span<const LabelView> labels);
  std::size_t bytes() const { return resident_.bytes(); }

 private:
  Executor& executor_;
  std::vector<i32*> targets_;
  Buffer<i32> resident_;
};

}  // namespace felzen
