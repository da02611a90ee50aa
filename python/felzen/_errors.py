"""What felzen raises. The binding translates the C++ exceptions of the same names."""


class Error(Exception):
    """Base of felzen's errors. The object that raised one stays usable."""


class InvalidInput(Error, ValueError):
    """An option, array or sample value that felzen cannot work with."""


class FileError(Error, OSError):
    """A file that cannot be read or written. The message names it."""


class DeviceError(Error, RuntimeError):
    """A missing GPU, or a failed CUDA call."""


class OutOfMemory(Error, MemoryError):
    """Too little memory for the job, on the GPU or the host."""

    bytes_needed: int


class RangeWarning(UserWarning):
    """16-bit samples vary so little that the image counts as nearly flat.

    Also given when `merge_to` cannot be met.
    """
