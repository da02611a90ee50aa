find_package(PkgConfig REQUIRED)
# 58.134 is FFmpeg 4.4.
pkg_check_modules(FELZEN_FFMPEG REQUIRED IMPORTED_TARGET
  libavcodec>=58.134 libavdevice libavformat libavutil libswscale)
felzen_add_module(felzen_video
  SOURCES byte_stream.cpp converter.cpp damage.cpp demuxer.cpp encoder.cpp frame_image.cpp
          muxer.cpp orientation.cpp sound.cpp source.cpp tone_map.cpp truncation.cpp video_module.cpp
  LIBRARIES PkgConfig::FELZEN_FFMPEG)
# A wheel has no window: the GUI toolkit's plug-ins would load a second copy of it from the host.
if(NOT SKBUILD)
  felzen_add_module(felzen_window SOURCES window_module.cpp OPENCV core highgui imgproc)
endif()
