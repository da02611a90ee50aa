#include "host/io/module.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <felzen/error.hpp>

namespace felzen::io {

void* module_symbol(const char* library, const char* symbol) {
  void* handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
  void* address = handle ? dlsym(handle, symbol) : nullptr;
  if (!address) throw Error(fmt::format("cannot load {}: {}", library, dlerror()));
  return address;
}

}  // namespace felzen::io
