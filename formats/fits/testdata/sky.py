"""astropy's side of the interop tests of tiles and world coordinates. Each command prints JSON.

tiles DIR    writes compressed images and a table, each beside its plain twin
images DIR   writes images with many forms of world coordinates, and says where some places lie
world FILE...  gives the world coordinates of every pixel
"""

import json
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
from astropy.coordinates import SkyCoord
from astropy.io import fits
from astropy import units
from astropy.wcs import WCS, FITSFixedWarning

rng = np.random.default_rng(2)
warnings.simplefilter("ignore", FITSFixedWarning)


def compressed_images():
    field = 1000 + 300 * np.sin(np.arange(45) / 7) + 20 * rng.standard_normal((3, 37, 45))
    for codec, types in [("RICE_1", "u1 i2 u2 i4 f4 f8"), ("GZIP_2", "i2 i8 f4"), ("HCOMPRESS_1", "i2 i4 f4"), ("PLIO_1", "i2 i4")]:
        for code in types.split():
            for tile in [(1, 37, 45), (1, 16, 20)] if codec == "HCOMPRESS_1" else [(1, 1, 45), (2, 16, 20)]:
                pixels = (field / 8 if code == "u1" else field).astype(code)
                if code[0] == "f" and codec != "HCOMPRESS_1":
                    pixels[rng.random(field.shape) < 0.02], pixels[rng.random(field.shape) < 0.02] = np.nan, 0
                method = int(rng.choice([-1, 1] if codec == "HCOMPRESS_1" else [-1, 1, 2]))
                yield fits.CompImageHDU(pixels, compression_type=codec, tile_shape=tile, quantize_method=method, dither_seed=int(rng.integers(1, 10001)))
    # One tile of these runs past the end of the dither's table.
    yield fits.CompImageHDU(rng.standard_normal((110, 110)).astype("f4"), tile_shape=(110, 110), quantize_method=1, dither_seed=10000)


def table():
    rows, codes = 250, dict(zip("BIJKEDCM", "u1 i2 i4 i8 f4 f8 c8 c16".split()))
    columns = []
    for form, code in codes.items():
        lists = np.empty(rows, object)
        lists[:] = [(np.arange(n) // 9 + 1).astype(code) for n in rng.integers(0, 60, rows)]
        columns += [
            fits.Column("one" + form, form, array=rng.integers(0, 99, rows).astype(code)),
            fits.Column("grid" + form, "6" + form, dim="(3,2)", array=rng.integers(0, 9, (rows, 2, 3)).astype(code)),
            fits.Column("list" + form, "PQ"[form in "JD"] + form + "()", array=lists),
        ]
    columns.append(fits.Column("text", "PA()", array=np.array(["ab" * (i % 40) + "c" for i in range(rows)], object)))
    return fits.BinTableHDU.from_columns(columns, fits.Header({"FZTILELN": 100}))


def tiles(folder):
    fits.HDUList([fits.PrimaryHDU(), *compressed_images()]).writeto(folder / "images.fits.fz")
    with fits.open(folder / "images.fits.fz") as hdus:
        fits.HDUList([fits.PrimaryHDU(), *(fits.ImageHDU(h.data) for h in hdus[1:])]).writeto(folder / "images.fits")
    table().writeto(folder / "table.fits")
    subprocess.run(["fpack", "-table", folder / "table.fits"], check=True, capture_output=True)
    return [str(folder / name) for name in ("images.fits", "table.fits")]


def headers():
    for code in "TAN TAN-SIP TPV SIN CAR ZEA AIT".split():
        for form in ("CD", "PC") if code == "TPV" else ("CD", "PC", "CROTA"):
            step, angle = (0.002 if code in ("TAN-SIP", "TPV") else rng.choice([0.002, 0.4])), rng.uniform(0, 2 * np.pi)
            h = dict(CTYPE1="RA---" + code, CTYPE2="DEC--" + code, CRVAL1=rng.uniform(0, 360), CRVAL2=rng.uniform(-89, 89))
            h |= dict(CRPIX1=rng.uniform(0, 40), CRPIX2=rng.uniform(0, 30), CTYPE3="FREQ", CUNIT3="Hz", CRVAL3=1e9, CRPIX3=2.0)
            turn = {"1_1": np.cos(angle), "1_2": -np.sin(angle), "2_1": np.sin(angle), "2_2": np.cos(angle)}
            if form == "CD" or code == "TPV":  # with which WCSLIB needs CDELT to be 1
                h |= {form + key: step * x for key, x in turn.items()} | {"CD3_3": 1e6}
            else:
                h |= dict(CDELT1=-step, CDELT2=1.2 * step, CDELT3=1e6)
                h |= {"PC" + key: x for key, x in turn.items()} if form == "PC" else {"CROTA2": np.degrees(angle)}
            if code in ("TAN-SIP", "TPV"):  # which astropy does not take beside a third axis
                h = {key: x for key, x in h.items() if not key.endswith("3")}
            if code == "TAN-SIP":
                h |= dict(A_ORDER=3, B_ORDER=2, A_2_0=1e-3, A_1_2=-2e-5, B_1_1=2e-3)
            elif code == "TPV":
                h |= dict(PV1_0=1e-3, PV1_1=1.01, PV1_4=0.2, PV1_11=0.9, PV2_1=0.99, PV2_2=0.01, PV2_9=-1.0)
            elif code == "SIN" and form == "PC":
                h |= dict(PV2_1=0.1, PV2_2=-0.3)
            elif form == "CD":
                h |= dict(LONPOLE=170.0 if h["CRVAL2"] < 0 else 10.0) if code not in ("CAR", "AIT") or abs(h["CRVAL2"]) < 70 else {}
            yield fits.Header(h), step


def images(folder):
    cases = []
    for i, (header, step) in enumerate(headers()):
        path, sky = folder / f"{i}.fits", WCS(header, naxis=2 if "CTYPE3" in header else None)
        fits.writeto(path, np.zeros((3, 30, 40) if "CTYPE3" in header else (30, 40), "i2"), header)
        ra, dec = sky.all_pix2world(rng.uniform(0, 39), rng.uniform(0, 29), 0)
        radius = step * rng.uniform(1, 12)
        border = SkyCoord(ra, dec, unit="deg").directional_offset_by(np.linspace(0, 360, 2000) * units.deg, radius * units.deg)
        x, y = np.floor(0.5 + np.array(sky.all_world2pix(border.ra.deg, border.dec.deg, 0, tolerance=1e-7)))
        box = [max(y.min(), 0), min(y.max(), 29), max(x.min(), 0), min(x.max(), 39)]
        cases.append(dict(Path=str(path), RA=float(ra), Dec=float(dec), Radius=radius, Box=box))
    return cases


def world(path):
    header = fits.getheader(path)
    system, shape = WCS(header), [header[f"NAXIS{i}"] for i in range(header["NAXIS"], 0, -1)]
    pixels = list(np.indices(shape).reshape(len(shape), -1)[::-1])
    pixels += [0 * pixels[0]] * (system.naxis - len(shape))
    values = system.all_pix2world(np.transpose(pixels), 0).T
    return {kind.split("-")[0].lower(): v.tolist() for kind, v in zip(system.wcs.ctype, values) if kind}


command, arguments = sys.argv[1], sys.argv[2:]
print(json.dumps([world(path) for path in arguments] if command == "world" else {"tiles": tiles, "images": images}[command](Path(arguments[0]))))
