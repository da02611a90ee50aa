#include "host/methods/registry.hpp"

#include "host/base/text.hpp"
#include "host/methods/merge_settings.hpp"

// One line per method. `X(name)` refers to `MethodEntry name_method()` in the method's folder.
// clang-format off
#define FELZEN_METHODS(X) \
  X(fh) \
  X(fh_knn) \
  X(fh_channels) \
  X(slic) \
  X(ncut) \
  X(ants) \
  X(fcm) \
  X(nlfcm) \
  X(ers)
// clang-format on

namespace felzen {

#define FELZEN_DECLARE(name) MethodEntry name##_method();
FELZEN_METHODS(FELZEN_DECLARE)

namespace {

struct Registry {
  std::vector<MethodInfo> infos;
  std::vector<decltype(MethodEntry::make)> makers;

  Registry() {
#define FELZEN_ADD(name) add(name##_method());
    FELZEN_METHODS(FELZEN_ADD)
  }

  void add(MethodEntry entry) {
    for (ParameterInfo& parameter : merging::parameters())
      entry.info.parameters.push_back(std::move(parameter));
    infos.push_back(std::move(entry.info));
    makers.push_back(entry.make);
  }
};

const Registry& registry() {
  static const Registry instance;
  return instance;
}

}  // namespace

std::span<const MethodInfo> methods() { return registry().infos; }

const MethodInfo& method_info(std::string_view name) {
  return methods()[place_of("method", methods(), name, &MethodInfo::name)];
}

std::unique_ptr<Method> make_method(std::string_view name, MethodContext context) {
  return registry().makers[&method_info(name) - methods().data()](context);
}

}  // namespace felzen
