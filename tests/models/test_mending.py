import numba
import pytest

from numerosity.models.kernels import compiling


def halved(value):
    return value / 2


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize(
    "damage",
    [lambda file: b"", lambda file: file[: len(file) // 2], lambda file: file[:300] + bytes(64) + file[364:]],
    ids=["empty", "truncated", "zeroed"],
)
def test_a_damaged_cache_is_compiled_again_and_then_used(tmp_path, monkeypatch, pattern, damage):
    def hits():
        # PyTensor compiles through numba's own decorator, as this does.
        function = numba.njit(halved, cache=True)
        assert function(3.0) == 1.5
        return len(function.stats.cache_hits)

    monkeypatch.setenv("NUMEROSITY_CACHE", str(tmp_path))
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(compiling.cache_folder()))
    assert (hits(), hits()) == (0, 1)
    (file,) = tmp_path.rglob(pattern)
    file.write_bytes(damage(file.read_bytes()))
    assert (hits(), hits()) == (0, 1)
