"""varve.h, for ctypes, which lets other threads run during each call."""

import ctypes
from ctypes import CFUNCTYPE, Structure, c_char, c_char_p, c_int, c_int64, c_size_t, c_void_p
from pathlib import Path

VARVE_UUID = 9


class CError(Structure):
    _fields_ = [("status", c_int), ("message", c_char * 4096), ("hint", c_char * 1024)]


OnNotice = CFUNCTYPE(None, c_void_p, c_int, c_char_p, c_char_p)
OnProgress = CFUNCTYPE(None, c_void_p, c_char_p, c_int64, c_int64)


class Listener(Structure):
    _fields_ = [("notice", OnNotice), ("progress", OnProgress), ("context", c_void_p)]


def _load(name: str) -> ctypes.CDLL:
    try:
        return ctypes.CDLL(str(Path(__file__).parent / "lib" / name))
    except OSError as cause:
        raise ImportError(f"cannot load varve's library: {cause}\nhint: install the system libraries that "
                          "docs/how-to/install.md lists, or build the wheel on this machine") from None


# No argument types are declared, so a pointer must be passed as one of ctypes' own, never as an int.
library = _load("libvarve.so.0")
library.varve_version.restype = c_char_p
library.varve_rows_width.restype = c_size_t
library.varve_frame_length.restype = c_int64
capsule_destructor = ctypes.cast(_load("libvarve_capsule.so").varve_capsule_free, c_void_p)
libc = ctypes.CDLL(None)
libc.calloc.restype = c_void_p
