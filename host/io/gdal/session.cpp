#include "host/io/gdal/session.hpp"

#include <dlfcn.h>
#include <gdal_frmts.h>
#include <ogr_srs_api.h>

#include <atomic>
#include <filesystem>
#include <mutex>

#include <felzen/error.hpp>

namespace felzen::io {
namespace {

void start_gdal() {
  GDALAllRegister();
  // Rows are read once, so the default of a twentieth of the machine's memory would be wasted.
  if (!CPLGetConfigOption("GDAL_CACHEMAX", nullptr)) GDALSetCacheMax64(GIntBig{256} << 20);
  // The wheel carries the database of coordinate systems beside this module.
  Dl_info module{};
  dladdr(reinterpret_cast<void*>(start_gdal), &module);
  const std::filesystem::path folder = std::filesystem::path(module.dli_fname).parent_path();
  const char* const paths[] = {folder.c_str(), nullptr};
  if (std::filesystem::exists(folder / "proj.db")) OSRSetPROJSearchPaths(paths);
}

void keep_first_failure(CPLErr level, CPLErrorNum /*number*/, const char* message) {
  std::string& complaint = *static_cast<std::string*>(CPLGetErrorHandlerUserData());
  if (level >= CE_Failure && complaint.empty()) complaint = message;
}

}  // namespace

GdalSession::GdalSession() {
  static std::once_flag started;
  static std::atomic<long> sessions = 0;
  std::call_once(started, start_gdal);
  folder_ = "/vsimem/felzen-" + std::to_string(++sessions);
  VSIMkdir(folder_.c_str(), 0700);
  CPLPushErrorHandlerEx(keep_first_failure, &complaint_);
}

GdalSession::~GdalSession() {
  VSIRmdirRecursive(folder_.c_str());
  CPLPopErrorHandler();
}

void GdalSession::check(bool succeeded) const {
  if (!complaint_.empty()) throw Error(complaint_);
  if (!succeeded) throw Error("GDAL failed without giving a reason");
}

}  // namespace felzen::io
