// The few functions of NVIDIA's driver that the CUDA runtime has no counterpart for.
#pragma once

namespace felzen {

/// Each is the function of that name in cuda.h, and returns 0 on success.
struct Driver {
  int (*device_get)(int* device, int index);
  int (*primary_context_get_state)(int device, unsigned* flags, int* active);
  int (*primary_context_retain)(void** context, int device);
  int (*context_get_current)(void** context);
  int (*context_set_current)(void* context);
};

/// Null until something in this process has loaded the driver. Asking does not start CUDA.
const Driver* loaded_driver();

}  // namespace felzen
