find_package(PkgConfig REQUIRED)
pkg_check_modules(FELZEN_FFMPEG REQUIRED IMPORTED_TARGET
  libavcodec>=59 libavdevice libavformat libavutil libswscale)
felzen_add_module(felzen_video SOURCES encoder.cpp source.cpp video_module.cpp
                  LIBRARIES PkgConfig::FELZEN_FFMPEG)
felzen_add_module(felzen_window SOURCES window_module.cpp OPENCV core highgui imgproc)
