#pragma once

#include <memory>

#include <felzen/methods.hpp>

#include "host/methods/method.hpp"

namespace felzen {

struct MethodEntry {
  MethodInfo info;
  std::unique_ptr<Method> (*make)(MethodContext context);
  /// Why this build lacks the method, if it does.
  const char* lack = nullptr;
};

template <class Type>
std::unique_ptr<Method> make_instance(MethodContext context) {
  return std::make_unique<Type>(context);
}

/// Each is defined beside its method.
MethodEntry entry_of(Fh defaults);
MethodEntry entry_of(FhKnn defaults);
MethodEntry entry_of(FhChannels defaults);
MethodEntry entry_of(Slic defaults);
MethodEntry entry_of(Ncut defaults);
MethodEntry entry_of(Ants defaults);
MethodEntry entry_of(Fcm defaults);
MethodEntry entry_of(Nlfcm defaults);
MethodEntry entry_of(Ers defaults);

std::unique_ptr<Method> make_method(const AnyMethod& method, MethodContext context);

}  // namespace felzen
