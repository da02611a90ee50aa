#pragma once

namespace felzen::io {

/// Finds `symbol` in `library`, a file name that the dynamic loader searches for. The library is
/// loaded on first use, and stays. Throws `Error` if either is missing.
void* module_symbol(const char* library, const char* symbol);

}  // namespace felzen::io
