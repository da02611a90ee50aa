"""Segments image files on a Ray cluster. It needs the package's extra `ray`."""

from felzen.ray._driver import FilesFailed, Report, segment_files

__all__ = ["FilesFailed", "Report", "segment_files"]
