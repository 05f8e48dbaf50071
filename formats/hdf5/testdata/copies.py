"""Compares classic copies with the variables that they were made of, and prints what differs.

    copies.py LIST.json
"""
import functools
import json
import sys
import warnings

import h5py
import netCDF4
import numpy as np
import xarray

warnings.simplefilter("ignore")
open_netcdf = functools.cache(netCDF4.Dataset)


def decoded(text):
    try:
        return text.decode()
    except UnicodeDecodeError:
        return text.decode("latin-1")


def as_text(values):
    flat = [decoded(v.split(b"\0")[0]) if isinstance(v, bytes) else v for v in np.ravel(values).tolist()]
    return np.array(flat, object).reshape(np.shape(values))


def as_labels(values, labels):
    names = {number: name for name, number in labels.items()}
    flat = [names.get(v, "") for v in np.ma.ravel(values).tolist()]
    return np.array(flat, object).reshape(np.shape(values))


def read_netcdf(variable):
    values = variable[...]
    if isinstance(variable.datatype, netCDF4.EnumType):
        return as_labels(values, variable.datatype.enum_dict)
    if getattr(values, "dtype", None) == "S1":
        values = np.ma.filled(values, b"")
        return as_text(netCDF4.chartostring(np.atleast_1d(values), "bytes"))
    return as_text(values) if np.asarray(values).dtype.kind in "OU" else values


def read_plain(name, path):
    with h5py.File(name) as f:
        values, labels = np.asarray(f[path][()]), h5py.check_enum_dtype(f[path].dtype)
    if labels:
        return as_labels(values, labels)
    if values.dtype.kind == "V":
        return values.view("u1").reshape(*values.shape, -1)
    if values.dtype.kind == "c":
        return np.stack([values.real, values.imag], -1)
    return as_text(values) if values.dtype.kind in "OS" else values


def compare(case):
    name = case["Variable"].split("/")[-1]
    if case["Source"].endswith(".nc"):
        want = read_netcdf(open_netcdf(case["Source"])[case["Variable"]])
    else:
        want = read_plain(case["Source"], case["Variable"])
    with netCDF4.Dataset(case["Copy"]) as f:
        assert f.data_model.startswith("NETCDF3"), f.data_model
        got = read_netcdf(f[name])
    assert np.shape(got) == np.shape(want), (np.shape(got), np.shape(want))
    np.testing.assert_array_equal(np.ma.getmaskarray(got), np.ma.getmaskarray(want))
    np.testing.assert_array_equal(np.ma.compressed(got), np.ma.compressed(want))
    with xarray.open_dataset(case["Copy"], engine="netcdf4", decode_times=False) as f:
        seen = f[name].values
    if seen.dtype.kind in "OSU":
        np.testing.assert_array_equal(as_text(seen), want)
    else:
        present = ~np.ma.getmaskarray(want)
        np.testing.assert_allclose(seen[present].astype("f8"), np.ma.compressed(want).astype("f8"), rtol=1e-6, atol=1e-4)


differences = []
for case in json.load(open(sys.argv[1])):
    try:
        compare(case)
    except Exception as error:
        differences.append(f"{case['Source']} {case['Variable']}: {error!r:.300}")
json.dump(differences, sys.stdout)
