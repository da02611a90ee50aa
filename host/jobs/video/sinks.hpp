// Where segmented frames go.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include <felzen/video.hpp>

#include "host/jobs/pipeline/status_line.hpp"
#include "host/media/media.hpp"

namespace felzen::jobs {

/// A source's frame, with the pixels that were segmented.
struct Origin : media::SourceFrame {
  ImageView image;
};

/// Making a sink checks its destination. Nothing there changes before `begin`.
class Sink {
 public:
  virtual ~Sink() = default;
  /// With the first frame, before any `take`.
  virtual void begin(const Frame& /*frame*/, const Origin& /*origin*/) {}
  /// Does what it can for several frames at once. The step that it returns, if any, is called in
  /// the frames' order.
  virtual std::function<void()> take(const Frame& frame, const Origin& origin) = 0;
  /// After at least one frame.
  virtual void finish() {}
};

/// The file plays from its first frames on. An earlier file of that name is replaced at `finish`,
/// and `status` is told where the frames go until then. `prompt` is as in `EncoderRequest`.
std::unique_ptr<Sink> video_file_sink(const std::filesystem::path& path,
                                      const media::Timing& timing,
                                      std::shared_ptr<media::Sound> sound, bool prompt,
                                      StatusLine& status);
/// One table, with a row for each frame and segment. It holds whole frames at all times.
std::unique_ptr<Sink> stats_sink(const std::filesystem::path& path, const media::Timing& timing);
/// Packed RGB on standard output.
std::unique_ptr<Sink> raw_frame_sink();
/// A label file per frame, named by the frame's number in the source. A folder that already has
/// such files is refused, unless `overwrite` allows deleting them.
std::unique_ptr<Sink> label_sink(const std::filesystem::path& folder, const std::string& format,
                                 bool overwrite);
/// Whether a label sink could have written a file of that name, in any format.
bool is_label_name(const std::filesystem::path& name);

}  // namespace felzen::jobs
