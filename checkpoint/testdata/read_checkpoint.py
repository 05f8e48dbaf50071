"""Checks the values of the version 1 checkpoint with netCDF4 and xarray."""

import sys

import netCDF4
import numpy as np
import xarray

with netCDF4.Dataset(sys.argv[1], auto_complex=True) as nc:
    nc.set_auto_mask(False)
    assert nc.data_model == "NETCDF3_64BIT_DATA"
    assert (nc.model, nc.step, nc.time) == ("sampler", 200, 0.25)
    assert np.array_equal(nc["grid"][:], np.float32([[1, 2, 3], [-4, np.inf, 9.96921e36]]))
    assert nc["particles.Bonds.To"][:].tolist() == [[1, 65535], [2, 65535], [3, 65535]]
    assert nc["particles.spin.Phase"][:].tolist() == [1 - 1j, 2 - 1j, 3 - 1j]
    assert nc["nothing"][:].size == 0

with xarray.open_dataset(sys.argv[1]) as ds:
    ds.load()
    assert ds["grid"].dims == ("y", "x") and ds["grid"].attrs == {"units": "K"}
    assert ds["particles.ID"].values.tolist() == [-1, -2, -3]
    assert ds["particles.Alive"].values.tolist() == [0, 0, 1]
    assert ds["codes"].values.tolist() == [0, 255, 7]
    assert ds["wave"].values.tolist() == [1, -2]
print("ok")
