#include "host/io/module.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <felzen/error.hpp>

namespace felzen::io {

void* module_symbol(const char* library, const char* symbol) {
  void* handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
  void* address = handle ? dlsym(handle, symbol) : nullptr;
  if (address) return address;
  const std::string message = fmt::format("cannot load {}: {}", library, dlerror());
  rlimit space{};
  getrlimit(RLIMIT_AS, &space);
  // The loader sets no errno. It "failed to map" a segment, or "cannot map" pages.
  if (space.rlim_cur != RLIM_INFINITY && message.contains(" map "))
    throw OutOfMemory(message + "; raise `ulimit -v`", 0);
  throw Error(message);
}

}  // namespace felzen::io
