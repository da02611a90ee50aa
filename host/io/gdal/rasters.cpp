#include "host/io/gdal/rasters.hpp"

#include <map>
#include <ranges>

#include "host/io/gdal/offline.hpp"
#include "host/io/gdal/session.hpp"

namespace felzen::io {
namespace {

void with_gdal(const std::function<void(const GdalSession&)>& work) {
  run_offline([&] {
    const GdalSession session;
    // Damage is an error, and a VRT runs no code.
    const CPLConfigOptionSetter strict("GDAL_ERROR_ON_LIBJPEG_WARNING", "YES", false);
    const CPLConfigOptionSetter inert("GDAL_VRT_ENABLE_PYTHON", "NO", false);
    work(session);
    session.check();
  });
}

GDALDataset* open_level(const std::string& path, int level, const GdalSession& session) {
  const char* const drivers[] = {"GTiff", "VRT", "JP2OpenJPEG", "HFA",
                                 "NITF",  "PNG", "JPEG",        nullptr};
  const auto open = [&](const char* option) {
    const char* const options[] = {option, nullptr};
    GDALDatasetUniquePtr file(
        GDALDataset::Open(path.c_str(), GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR, drivers, options));
    session.check(file != nullptr);
    if (file->GetRasterCount() == 0) throw Error("the file holds no image");
    return file;
  };
  GDALDatasetUniquePtr file = open(nullptr);
  if (level == 0) return file.release();
  check_level(level, file->GetRasterBand(1)->GetOverviewCount() + 1);
  return open(("OVERVIEW_LEVEL=" + std::to_string(level - 1)).c_str()).release();
}

// One that holds every band's samples.
GDALDataType common_type(GDALDataset& file) {
  GDALDataType type = file.GetRasterBand(1)->GetRasterDataType();
  for (GDALRasterBand* band : file.GetBands())
    type = GDALDataTypeUnion(type, band->GetRasterDataType());
  if (GDALDataTypeIsComplex(type)) throw Error("complex samples are not supported");
  return type;
}

void describe_bands(GDALDataset& file, Raster& raster) {
  for (GDALRasterBand* band : file.GetBands()) {
    int declared = 0;
    const double nodata = band->GetNoDataValue(&declared);
    raster.bands.push_back({declared ? std::optional(nodata) : std::nullopt,
                            band->GetColorInterpretation() == GCI_AlphaBand});
  }
  GDALRasterBand& first = *file.GetRasterBand(1);
  if (const char* const bits = first.GetMetadataItem("NBITS", "IMAGE_STRUCTURE"))
    raster.bits = int(std::strtol(bits, nullptr, 10));
  const char* const kind = first.GetMetadataItem("PIXELTYPE", "IMAGE_STRUCTURE");
  if (kind && std::string_view(kind) == "SIGNEDBYTE") raster.type = SampleType::i8;
  const GDALColorTable* const table = first.GetColorTable();
  for (int i = 0; table && raster.bands.size() == 1 && i < table->GetColorEntryCount(); ++i) {
    const auto [red, green, blue, alpha] = *table->GetColorEntry(i);
    raster.palette.push_back({GByte(red), GByte(green), GByte(blue), GByte(alpha)});
  }
}

std::string place_as_tiff(GDALDataset& file, const GdalSession& session) {
  double transform[6];
  const bool is_affine = GDALGetGeoTransform(&file, transform) == CE_None;
  if (!is_affine && !file.GetSpatialRef() && file.GetGCPCount() == 0 && !file.GetMetadata("RPC"))
    return {};
  const std::string name = session.scratch("place.tif");
  {
    const GDALDatasetUniquePtr tiff(GetGDALDriverManager()->GetDriverByName("GTiff")->Create(
        name.c_str(), 1, 1, 1, GDT_Byte, nullptr));
    session.check(tiff != nullptr);
    if (is_affine) GDALSetGeoTransform(tiff.get(), transform);
    if (file.GetSpatialRef()) tiff->SetSpatialRef(file.GetSpatialRef());
    if (!is_affine && file.GetGCPCount() > 0)
      tiff->SetGCPs(file.GetGCPCount(), file.GetGCPs(), file.GetGCPSpatialRef());
    if (file.GetMetadata("RPC")) tiff->SetMetadata(file.GetMetadata("RPC"), "RPC");
  }
  vsi_l_offset size = 0;
  const GByte* const bytes = VSIGetMemFileBuffer(name.c_str(), &size, FALSE);
  session.check(bytes != nullptr);
  return {reinterpret_cast<const char*>(bytes), size};
}

void describe(const std::shared_ptr<GDALDataset>& file, const GdalSession& session,
              Raster& raster) {
  static const std::map<std::string_view, SampleType> kTypes = {
      {"Byte", SampleType::u8},    {"Int8", SampleType::i8},    {"UInt16", SampleType::u16},
      {"Int16", SampleType::i16},  {"UInt32", SampleType::u32}, {"Int32", SampleType::i32},
      {"Float32", SampleType::f32}};
  GDALDataType type = common_type(*file);
  if (!kTypes.contains(GDALGetDataTypeName(type))) type = GDT_Float64;
  const int width = file->GetRasterXSize();
  raster = {.width = std::uint64_t(width),
            .height = std::uint64_t(file->GetRasterYSize()),
            .type = type == GDT_Float64 ? SampleType::f64 : kTypes.at(GDALGetDataTypeName(type)),
            .place = place_as_tiff(*file, session),
            .has_pages = file->GetMetadata("SUBDATASETS") != nullptr};
  describe_bands(*file, raster);
  raster.read = [=](std::span<const int> bands, int top, int rows, void* to) {
    std::vector numbers(std::from_range, bands);
    for (int& number : numbers) ++number;
    const GSpacing sample = GDALGetDataTypeSizeBytes(type);
    const GSpacing pixel = sample * std::ssize(bands);
    with_gdal([&](const GdalSession& own) {
      own.check(file->RasterIO(GF_Read, 0, top, width, rows, to, width, rows, type,
                               int(bands.size()), numbers.data(), pixel, pixel * width, sample,
                               nullptr) == CE_None);
    });
  };
  if (file->GetRasterBand(1)->GetMaskFlags() != GMF_PER_DATASET) return;
  raster.read_mask = [=](int top, int rows, std::uint8_t* to) {
    with_gdal([&](const GdalSession& own) {
      own.check(file->GetRasterBand(1)->GetMaskBand()->RasterIO(GF_Read, 0, top, width, rows, to,
                                                                width, rows, GDT_Byte, 0, 0,
                                                                nullptr) == CE_None);
    });
  };
}

}  // namespace

Raster open_raster(const std::string& path, int level) {
  Raster raster;
  with_gdal([&](const GdalSession& session) {
    describe({open_level(path, level, session), GDALClose}, session, raster);
  });
  return raster;
}

}  // namespace felzen::io
