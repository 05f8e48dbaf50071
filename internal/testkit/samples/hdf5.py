"""Writes the synthetic NetCDF-4 and HDF5 files that the manual's commands use.

    python internal/testkit/samples/hdf5.py testdata

It needs netCDF4 and h5py, and the sst.nc that the Go program beside it writes.
"""
import sys
from pathlib import Path

import h5py
import netCDF4
import numpy as np


def write_sst4(folder):
    """The values and attributes of sst.nc, in shuffled and deflated chunks."""
    with netCDF4.Dataset(folder / "sst.nc") as old, netCDF4.Dataset(folder / "sst4.nc", "w") as new:
        old.set_auto_maskandscale(False)
        new.setncatts(old.__dict__)
        for name, dim in old.dimensions.items():
            new.createDimension(name, None if dim.isunlimited() else len(dim))
        for name, source in old.variables.items():
            attrs = source.__dict__
            storage = dict(chunksizes=(1, 45, 90), compression="zlib", shuffle=True) if name == "sst" else {}
            if name == "time":
                storage = dict(chunksizes=(16,))
            copy = new.createVariable(name, source.dtype, source.dimensions, fill_value=attrs.pop("_FillValue", None), **storage)
            copy.set_auto_maskandscale(False)
            copy.setncatts(attrs)
            copy[:] = source[:]


def write_survey(folder):
    """Two beams of a laser altimeter, in groups, and a table of events."""
    with h5py.File(folder / "survey.h5", "w", track_order=True) as f:
        f.attrs["title"] = "Synthetic laser altimetry"
        for beam, n, level in ("left", 1200, 210.0), ("right", 900, 215.0):
            group = f.create_group(f"beams/{beam}", track_order=True)
            step = np.arange(n)
            time = group.create_dataset("time", data=step * 0.25, chunks=(400,), compression="gzip", shuffle=True)
            time.attrs["units"] = "seconds since 2021-03-05 12:00:00"
            time.make_scale()
            height = np.round(level + 30 * np.sin(step / 90) + 4 * np.sin(step / 7), 1).astype("f4")
            height[step % 97 == 3] = -9999
            heights = group.create_dataset("height", data=height, chunks=(400,), compression="gzip", shuffle=True)
            heights.attrs.update(units="m", _FillValue=np.float32(-9999))
            surface = h5py.enum_dtype({"land": 0, "water": 1, "ice": 2}, basetype="u1")
            surfaces = group.create_dataset("surface", data=(step // 2 % 3).astype(surface), chunks=(400,), compression="gzip")
            for values in heights, surfaces:
                values.dims[0].attach_scale(time)
        event = np.dtype([("second", "i4"), ("power", "f4"), ("remark", h5py.string_dtype())])
        f["events"] = np.array([(0, 4.5, "laser on"), (112, 4.25, "cloud"), (300, 0, "laser off")], event)
        f["latest"] = h5py.SoftLink("/beams/right")


if __name__ == "__main__":
    write_sst4(Path(sys.argv[1]))
    write_survey(Path(sys.argv[1]))
