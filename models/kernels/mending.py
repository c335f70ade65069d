"""Makes numba compile again where a file of its cache is damaged. Left alone, it fails or runs the damaged code."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from numba.core import caching

from .sealing import has_broken_seal, sealed


class _CheckedFiles(caching.IndexDataCacheFile):
    """Unpickling reports damage through many kinds of error, and the remedy for each is to find nothing."""

    def _load_index(self) -> dict[Any, str]:
        with suppress(Exception):
            if not has_broken_seal(Path(self._index_path).read_bytes()):
                return super()._load_index()
        return {}

    def _load_data(self, name: str) -> Any:
        with suppress(Exception):
            if not has_broken_seal(Path(self._data_path(name)).read_bytes()):
                return super()._load_data(name)
        return None

    @contextmanager
    def _open_for_write(self, filepath: str) -> Iterator[io.BytesIO]:
        content = io.BytesIO()
        yield content
        with super()._open_for_write(filepath) as file:
            file.write(sealed(content.getvalue()))


def mend_damaged_caches() -> None:
    """This holds for the whole process, because PyTensor keeps its compiled code through numba too."""
    caching.IndexDataCacheFile = _CheckedFiles
