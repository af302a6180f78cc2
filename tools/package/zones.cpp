// Time zones for a system that has none, as many containers do not. The system's own come first, since they
// are updated.
#include <cctz/zone_info_source.h>

#include <string_view>

namespace {

using namespace std::string_view_literals;
using Source = std::unique_ptr<cctz::ZoneInfoSource>;

struct Zone {
  std::string_view name;
  std::string_view bytes;
};

constexpr Zone zones[] = {
#include "zones.inc"
};

class Reader : public cctz::ZoneInfoSource {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  size_t Read(void* into, size_t size) override {
    const size_t count = rest_.copy(static_cast<char*>(into), size);
    rest_.remove_prefix(count);
    return count;
  }

  int Skip(size_t count) override {
    if (count > rest_.size()) return -1;
    rest_.remove_prefix(count);
    return 0;
  }

 private:
  std::string_view rest_;
};

Source open_zone(const std::string& name, const std::function<Source(const std::string&)>& from_system) {
  if (Source source = from_system(name)) return source;
  for (const Zone& zone : zones) {
    if (zone.name == name) return std::make_unique<Reader>(zone.bytes);
  }
  return nullptr;
}

}  // namespace

cctz_extension::ZoneInfoSourceFactory cctz_extension::zone_info_source_factory = open_zone;
