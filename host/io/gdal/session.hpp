#pragma once

#include <gdal_priv.h>

#include <string>

namespace felzen::io {

/// Brackets a use of GDAL on one thread, whose messages become exceptions instead of being printed.
class GdalSession {
 public:
  GdalSession();
  GdalSession(const GdalSession&) = delete;
  GdalSession& operator=(const GdalSession&) = delete;
  ~GdalSession();

  /// A name in memory, for a file that lasts as long as the session.
  std::string scratch(const std::string& name) const { return folder_ + '/' + name; }
  /// Throws `Error` with GDAL's first complaint, if there was one or a call has not `succeeded`.
  void check(bool succeeded = true) const;

 private:
  std::string folder_;
  std::string complaint_;
};

}  // namespace felzen::io
