#include "cuda/runtime/driver.hpp"

#include <dlfcn.h>

#include <atomic>

namespace felzen {
namespace {

Driver find_functions(void* library) {
  Driver driver{};
  const auto find = [&]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(library, name));
  };
  find(driver.device_get, "cuDeviceGet");
  find(driver.primary_context_get_state, "cuDevicePrimaryCtxGetState");
  find(driver.primary_context_retain, "cuDevicePrimaryCtxRetain");
  find(driver.context_get_current, "cuCtxGetCurrent");
  find(driver.context_set_current, "cuCtxSetCurrent");
  return driver;
}

}  // namespace

const Driver* loaded_driver() {
  static std::atomic<void*> library = nullptr;
  if (!library) library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  if (!library) return nullptr;
  static const Driver driver = find_functions(library);
  return &driver;
}

}  // namespace felzen
