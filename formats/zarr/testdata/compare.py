"""Checks stores against the NetCDF files or stores that they were made of.

The arguments are pairs of a source and a store. It prints how many arrays it compared.
"""
import pathlib
import sys
import warnings

import numpy as np
import tensorstore
import xarray
import zarr

warnings.simplefilter("ignore")


def check_xarray(source, store):
    got = xarray.open_zarr(store, consolidated=True, chunks=None)
    want = xarray.open_dataset(source, engine="zarr" if source.endswith(".zarr") else "netcdf4")
    assert set(got.variables) == set(want.variables), (set(got.variables), set(want.variables))
    assert set(got.coords) == set(want.coords), (set(got.coords), set(want.coords))
    assert set(got.attrs) == set(want.attrs)
    for name, variable in want.variables.items():
        copy = got.variables[name]
        # JSON has no float32, so xarray unpacks a store's values in float64.
        if variable.dtype == "f4" and copy.dtype == "f8":
            xarray.testing.assert_allclose(copy, variable, atol=1e-6 * float(abs(variable).max()))
        else:
            xarray.testing.assert_equal(copy, variable)
        assert not any(key.startswith("_nc") for key in copy.attrs), name
        for key, value in variable.attrs.items():
            np.testing.assert_equal(np.ravel(copy.attrs[key]), np.ravel(value), f"{name}: {key}")
        for key in "dtype", "scale_factor", "add_offset", "calendar":
            if key in variable.encoding and variable.dtype.kind not in "OSUT":
                assert copy.encoding[key] == variable.encoding[key], (name, key)


def check_tensorstore(store):
    """Compares the stored numbers, read without the consolidated metadata."""
    arrays = [(name, a) for name, a in zarr.open_group(store, mode="r", use_consolidated=False).arrays() if a.dtype.kind in "biufc"]
    for name, array in arrays:
        driver = "zarr3" if array.metadata.zarr_format == 3 else "zarr"
        other = tensorstore.open({"driver": driver, "kvstore": (pathlib.Path(store) / name).as_uri() + "/"}).result()
        np.testing.assert_array_equal(other.read().result(), array[...], name)
    return len(arrays)


compared = 0
for source, store in zip(sys.argv[1::2], sys.argv[2::2]):
    print(source, store, file=sys.stderr)
    check_xarray(source, store)
    compared += check_tensorstore(store)
print(compared)
