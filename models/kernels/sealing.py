"""A checksum at the end of a file, where pickle and HDF5 do not look. It shows damage before anything parses it."""

import zlib

_MARK = b"\nnumerosity crc32 "
_DIGITS = 8


def seal_of(content: bytes | memoryview) -> bytes:
    return b"%b%08x" % (_MARK, zlib.crc32(content))


def sealed(content: bytes) -> bytes:
    return content + seal_of(content)


def unsealed(file: bytes) -> bytes | None:
    """The content of a file, or None unless it has a seal that matches."""
    content = file[: -len(_MARK) - _DIGITS]
    return content if file.endswith(seal_of(content)) else None


def has_broken_seal(file: bytes) -> bool:
    """False for a file with no seal, which another program may have written."""
    return file[:-_DIGITS].endswith(_MARK) and unsealed(file) is None
