"""NetCDF files. They are made in memory, because HDF5 can crash the process when the disk fills under it."""

import io
from pathlib import Path

import h5py
import numpy as np
import xarray as xr


def as_netcdf(tree: xr.DataTree) -> memoryview:
    """What `to_netcdf` gives. That first loads Dask if it is installed, which takes longer than the writing."""
    content = io.BytesIO()
    with xr.backends.H5NetCDFStore.open(content, mode="w", lock=False) as root:
        for group in tree.subtree:
            store = root if group.is_root else root.get_child_store(group.path)
            group.to_dataset(inherit=False).dump_to_store(store)
    return content.getbuffer()


def load_mapped(path: Path, large: str, dims: tuple[str, ...]) -> xr.Dataset:
    """Load a file, but read one large variable where it lies. A copy would take ten times as long."""
    with path.open("rb") as file, h5py.File(file) as content:
        stored = content[large]
        values = np.memmap(file, stored.dtype, "r", stored.id.get_offset(), stored.shape)
    return xr.load_dataset(path, engine="h5netcdf", drop_variables=large).assign({large: (dims, np.asarray(values))})
