// Results on the host as NumPy arrays.
#pragma once

#include <vector>

#include "python/binding/arrays.hpp"

namespace felzen::python {

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

template <class Work>
auto without_gil(const Work& work) {
  const nb::gil_scoped_release released;
  return work();
}

/// Takes the items over. Each is one `Number`, or a struct of them, which the shape accounts for.
template <class Number, class Item>
nb::object to_numpy(std::vector<Item> items, const Shape& shape) {
  auto* const held = new std::vector<Item>(std::move(items));
  const nb::capsule owner(held,
                          [](void* own) noexcept { delete static_cast<std::vector<Item>*>(own); });
  return nb::cast(nb::ndarray<nb::numpy, Number>(held->data(), shape.size(), shape.data(), owner));
}

template <class Number>
nb::object to_numpy(std::vector<Number> items) {
  const Shape shape{items.size()};
  return to_numpy<Number>(std::move(items), shape);
}

template <class Row, class Number>
nb::object column(const std::vector<Row>& rows, Number Row::* field) {
  std::vector<Number> items;
  items.reserve(rows.size());
  for (const Row& row : rows) items.push_back(row.*field);
  return to_numpy(std::move(items));
}

inline ConstLabelView view_of(const PackedInts& labels) {
  return {labels.data(), checked_length(labels.shape(1)), checked_length(labels.shape(0)),
          memory_of(labels)};
}

}  // namespace felzen::python
