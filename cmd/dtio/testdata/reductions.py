"""Compares dtio's joins, masks and reductions with xarray's, on seeded random files."""
import random
import subprocess

import cftime
import netCDF4
import numpy as np
import xarray as xr

rng, choose = np.random.default_rng(2), random.Random(2)
LAT, LON = np.linspace(-75, 75, 6), np.arange(0, 360, 45.0)
DATES = xr.coders.CFDatetimeCoder(use_cftime=True)


def write_files(calendar):
    """Writes a run as files that are named out of order, and returns their pattern."""
    alike, day = choose.random() < 0.5, 0
    for name in choose.sample("abcd", 4):
        steps = choose.randint(1, 25)
        days = day + 11.25 * np.arange(steps)
        day = days[-1] + 11.25
        epoch = "2000-01-01" if alike else f"{choose.randint(1990, 2005)}-03-01"
        with netCDF4.Dataset(f"{calendar}_{name}.nc", "w", format=choose.choice(["NETCDF4", "NETCDF3_CLASSIC"])) as f:
            for dim, n in ("time", None), ("lat", len(LAT)), ("lon", len(LON)), ("side", 2):
                f.createDimension(dim, n)
            units = f"days since {epoch}"
            count = lambda d: cftime.date2num(cftime.num2date(d, "days since 2000-01-01", calendar), units, calendar)
            f.createVariable("time", "f8", "time")[:] = count(days)
            f["time"].setncatts({"units": units, "calendar": calendar, "bounds": "time_bnds"})
            f.createVariable("time_bnds", "f8", ("time", "side"))[:] = count(np.stack([days, days + 11.25], 1))
            for axis, values, unit in ("lat", LAT, "degrees_north"), ("lon", LON, "degrees_east"):
                f.createVariable(axis, "f4", axis)[:] = values
                f[axis].units = unit
            f.createVariable("share", "f8", ("lat", "lon"))[:] = np.add.outer(np.arange(6.0), np.arange(1.0, 9))
            chunks = {"chunksizes": [choose.randint(1, n) for n in (9, 6, 8)], "zlib": True} if f.data_model == "NETCDF4" else {}
            v = f.createVariable("v", "i2", ("time", "lat", "lon"), fill_value=-999, **chunks)
            v.setncatts({"scale_factor": 0.25 if alike else choose.choice([0.5, 0.125]), "add_offset": 0.0, "units": "K"})
            v[:] = np.ma.masked_where(rng.random((steps, 6, 8)) < 0.3, rng.integers(-50, 50, (steps, 6, 8)) / 2)
    return f"{calendar}_?.nc"


def periods(time, by):
    if by in ("year", "month"):
        return getattr(time.dt, by)
    first = lambda t: t.replace(hour=0, minute=0, second=0, microsecond=0, day=t.day if by == "day" else 1)
    return xr.DataArray([first(t) for t in time.values], dims="time", name="period")


def reduction(whole, v):
    """Returns random flags, and what they should make of v."""
    method, dims = choose.choice(["mean", "sum", "min", "max"]), choose.sample(["time", "lat", "lon"], choose.randint(1, 3))
    flags, weights = [f"--{method}", ",".join(dims)], None
    if method in ("mean", "sum") and choose.random() < 0.5:
        name = choose.choice(["area", "share"])
        flags += ["--weight", name]
        weights = np.cos(np.deg2rad(v.lat.astype("f8"))) if name == "area" else whole.share.sel(lat=v.lat)

    def reduce(part):
        return getattr(part if weights is None else part.weighted(weights), method)(dims).where(part.count(dims) > 0)

    if "time" not in dims or choose.random() < 0.4:
        return flags, reduce(v)
    by = choose.choice(["year", "month", "year-month", "day"])
    grouped = v.groupby(periods(v.time, by)).map(reduce)
    return flags + ["--by", by], grouped.rename(period="time") if "period" in grouped.dims else grouped


def labels(coordinate):
    return [x.isoformat() if hasattr(x, "isoformat") else float(x) for x in coordinate.values.ravel()]


cases = 0
for calendar in "standard", "360_day", "noleap", "julian":
    pattern = write_files(calendar)
    parts = [xr.load_dataset(pattern.replace("?", name), decode_times=DATES) for name in "abcd"]
    whole = xr.concat(parts, "time", data_vars="minimal", coords="minimal", compat="override").sortby("time")
    for _ in range(15):
        flags, want = ["--var", "v"], whole.v
        if choose.random() < 0.5:
            flags, want = flags + ["--sel", "time=2000-02:2000-11,lat=-50:80"], want.sel(time=slice("2000-02", "2000-11"), lat=slice(-50, 80))
        if choose.random() < 0.4:
            late = want.time >= cftime.datetime(2000, 3, 5, calendar=calendar)
            flags += ["--where", "v > 3 or share < 5 and time >= '2000-03-05'"]
            want = want.where((want > 3) | (whole.share.sel(lat=want.lat) < 5) & late)
        if choose.random() < 0.75:
            more, want = reduction(whole, want)
            flags += more
        subprocess.check_call(["dtio", "-q", "convert", "--force", pattern, "out.nc", *flags])
        got = xr.load_dataset("out.nc", decode_times=DATES)
        np.testing.assert_allclose(got.v.values, want.transpose(*got.v.dims).values, rtol=1e-12, atol=1e-12, err_msg=str(flags))
        for dim in want.dims:
            assert labels(got[dim]) == labels(want[dim]), (calendar, flags, dim)
        if "cell_methods" not in got.v.attrs:
            assert labels(got.time_bnds) == labels(whole.time_bnds.sel(time=want.time)), (calendar, flags)
        cases += 1
print(cases, "cases agree")
