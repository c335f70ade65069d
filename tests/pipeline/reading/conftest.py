import pytest

from numerosity import InputError
from numerosity.reading.options import ReadOptions
from numerosity.reading.reader import read_trials


@pytest.fixture
def write(tmp_path):
    def write(content, name="trials.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def read(write):
    """Read data, or the content of a file."""

    def read(data, cells=49, responses=None, covariates=(), plain_terms=None, **options):
        data = write(data) if isinstance(data, str | bytes) else data
        return read_trials(
            data,
            ReadOptions.of(**options),
            cells=cells,
            responses=responses,
            covariates=covariates,
            plain_terms=plain_terms,
        )

    return read


@pytest.fixture
def refusal(read):
    """The message with which data are refused."""

    def refusal(data, **options):
        with pytest.raises(InputError) as error:
            read(data, **options)
        return str(error.value)

    return refusal


@pytest.fixture
def cautions(read):
    """The cautions of a reading, as one text."""
    return lambda data, **options: " ".join(caution["text"] for caution in read(data, **options).cautions)


@pytest.fixture
def cases(tests_folder):
    return tests_folder / "cases"
