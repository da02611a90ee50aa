#include "host/methods/registry.hpp"

#include "host/base/text.hpp"

namespace felzen {
namespace {

template <class... Kinds>
std::vector<MethodEntry> entries_of(const std::variant<Kinds...>& /*any*/) {
  return {entry_of(Kinds{})...};
}

/// In the order of `AnyMethod`.
const std::vector<MethodEntry>& entries() {
  static const std::vector<MethodEntry> kEntries = entries_of(AnyMethod{});
  return kEntries;
}

}  // namespace

std::span<const MethodInfo> methods() {
  static const std::vector<MethodInfo> kBuilt = [] {
    std::vector<MethodInfo> built;
    for (const MethodEntry& entry : entries())
      if (!entry.lack) built.push_back(entry.info);
    return built;
  }();
  return kBuilt;
}

const MethodInfo& method_info(const AnyMethod& method) {
  const MethodEntry& entry = entries()[method.index()];
  if (entry.lack) throw InvalidInput(entry.lack);
  return entry.info;
}

const MethodInfo& method_info(std::string_view name) {
  for (const MethodEntry& entry : entries())
    if (entry.info.name == name) return method_info(entry.info.defaults);
  return methods()[place_of("method", methods(), name, &MethodInfo::name)];
}

std::unique_ptr<Method> make_method(const AnyMethod& method, MethodContext context) {
  return entries()[method.index()].make(context);
}

}  // namespace felzen
