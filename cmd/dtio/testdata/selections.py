"""Seeded selections, and what xarray and cftime make of them.

"make DIR" writes the inputs and prints dtio's arguments for each case, as JSON.
"check DIR" compares the outputs of those commands.
"""
import csv
import json
import os
import sys
import warnings

import cftime
import numpy as np
import xarray as xr

warnings.simplefilter("ignore")
mode, folder = sys.argv[1:]
os.chdir(folder)
rng = np.random.default_rng(17)
cftimes = xr.coders.CFDatetimeCoder(use_cftime=True)


def saved(name, ds):
    if mode == "make":
        ds.to_netcdf(name, format="NETCDF3_64BIT")
    return xr.load_dataset(name, decode_times=cftimes)


def numbered(*shape):
    return np.arange(np.prod(shape), dtype="i4").reshape(shape)


def columns(**want):
    def check(path):
        with open(path, newline="") as f:
            rows = list(csv.DictReader(f))
        for name, values in want.items():
            got = [row[name] for row in rows]
            assert got == [str(x) for x in np.ravel(values)], (name, got, values)

    return ".csv", check


def calendars():
    forms = ["%Y-%m", "%Y-%m-%d", "%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S"]
    for calendar in ["360_day", "noleap", "all_leap", "julian", "standard", "proleptic_gregorian"]:
        for unit, dtype, step in [("days", "f8", 0.25), ("hours", "i4", 6), ("days", "f4", 0.5)]:
            year = rng.choice([1580, 1899, 1999])
            units = f"{unit} since {year - 30}-01-01"
            start = cftime.date2num(cftime.datetime(year, 12, 1, calendar=calendar), units, calendar)
            numbers = (start + step * np.cumsum(rng.integers(1, 20, 400))).astype(dtype)
            name = f"{calendar}_{dtype}.nc"
            ds = saved(name, xr.Dataset({"v": ("t", numbered(400))}, {"t": ("t", numbers, {"units": units, "calendar": calendar})}))
            for _ in range(6):
                first, last = np.sort(rng.integers(400, size=2))
                ends = [ds.t.values[i].strftime(rng.choice(forms)) for i in (first, last)]
                for text, want in [(":".join(ends), ds.sel(t=slice(*ends))), (ends[0] + ":", ds.sel(t=slice(ends[0], None)))]:
                    yield [name, "--times", "text", "--sel", "time=" + text], columns(v=want.v, t=[t.isoformat() for t in want.t.values])
                # A third of a step off, no two times are equally near.
                moment = cftime.num2date(rng.uniform(numbers[0], numbers[-1]) // step * step + step / 3, units, calendar)
                want = ds.sel(t=moment, method="nearest")
                yield [name, "--times", "text", "--sel", moment.strftime("t=%Y-%m-%dT%H:%M:%S")], columns(v=want.v)


def regions():
    lon, lat = np.arange(0, 360, 7.5), np.arange(87.5, -90, -5)
    ds = saved("globe.nc", xr.Dataset(
        {"v": (("t", "y", "x"), numbered(3, 36, 48)), "zonal": (("t", "y"), numbered(3, 36)), "edges": (("x", "two"), np.c_[lon - 3.75, lon + 3.75])},
        {"x": ("x", lon, {"units": "degrees_east", "bounds": "edges"}), "y": ("y", lat, {"units": "degrees_north"})},
    ))
    centred = ds.assign_coords(x=(ds.x + 180) % 360 - 180)
    centred = centred.assign(edges=centred.edges - 360 * (centred.x < 0)).sortby("x")
    for _ in range(20):
        west, east, south, north = rng.integers([-170, 1, -80, 5], [-8, 170, -5, 80])
        want = centred.sel(x=slice(west, east), y=slice(north, south))
        check = lambda path, want=want: xr.testing.assert_equal(xr.load_dataset(path), want)
        yield ["globe.nc", "--var", "*", "--sel", f"lon={west}:{east},lat={south}:{north}"], (".nc", check)


def unit_vectors(lat, lon):
    lat, lon = np.radians(lat), np.radians(lon)
    return np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], axis=-1)


def curvilinear():
    y, x = np.mgrid[-20:20, -25:25] + 0.3  # a grid around the pole
    lat, lon = 90 - np.hypot(x, y), np.degrees(np.arctan2(y, x)) % 360
    ds = saved("polar.nc", xr.Dataset({"v": (("y", "x"), numbered(40, 50))}, {
        "nav_lat": (("y", "x"), lat, {"units": "degrees_north"}), "nav_lon": (("y", "x"), lon, {"units": "degrees_east"}),
    }))
    for _ in range(30):
        north, east = rng.uniform([72, -180], [90, 180]).round(3)
        nearest = np.argmax(unit_vectors(lat, lon) @ unit_vectors(north, east))
        yield ["polar.nc", "--sel", f"lat={north},lon={east}"], columns(v=nearest)
        south, width = rng.uniform([65, 20], [80, 170]).round(3)
        rows, cols = np.nonzero((lat >= south) & (lat <= south + 4) & ((lon - east) % 360 <= width))
        box = ds.isel(y=slice(rows.min(), rows.max() + 1), x=slice(cols.min(), cols.max() + 1))
        yield ["polar.nc", "--sel", f"lat={south}:{south + 4},lon={east}:{east + width}"], columns(v=box.v)


commands = []
for cases in (calendars, regions, curvilinear):
    for (source, *flags), (extension, check) in cases():
        output = f"out{len(commands)}{extension}"
        commands.append([os.path.abspath(source), os.path.abspath(output), *flags])
        if mode == "check":
            try:
                check(output)
            except AssertionError as failure:
                sys.exit(f"{source} {flags}: {failure}")
print(json.dumps(commands))
