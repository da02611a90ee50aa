#include "host/media/ffmpeg.hpp"

extern "C" const felzen::media::VideoModule felzen_video_module = {
    felzen::media::open_source, felzen::media::check_output_name, felzen::media::open_encoder};
