#pragma once

#include <functional>

namespace felzen::io {

/// Runs `work` on a thread that the kernel allows no sockets, and rethrows what it throws.
///
/// A VRT or a sidecar may name a URL or a database, in more ways than can be checked for.
void run_offline(const std::function<void()>& work);

}  // namespace felzen::io
