#include <felzen/device.hpp>

#include <charconv>

#include <felzen/error.hpp>

namespace felzen {

Device Device::parse(std::string_view name) {
  if (name == "auto") return {};
  if (name == "cpu") return cpu();
  if (name == "cuda") return cuda();
  if (constexpr std::string_view kPrefix = "cuda:"; name.starts_with(kPrefix)) {
    int index = -1;
    const char* const end = name.data() + name.size();
    const auto parsed = std::from_chars(name.data() + kPrefix.size(), end, index);
    if (parsed.ptr == end && index >= 0) return cuda(index);
  }
  throw InvalidInput("device must be auto, cpu, cuda or cuda:N, not '" + std::string(name) + "'");
}

std::string Device::name() const {
  if (kind == Kind::cuda) return "cuda:" + std::to_string(index);
  return kind == Kind::cpu ? "cpu" : "auto";
}

int Placement::cpu_threads() const { return threads > 0 ? threads : available_cores(); }

std::string_view version() { return FELZEN_VERSION; }

}  // namespace felzen
