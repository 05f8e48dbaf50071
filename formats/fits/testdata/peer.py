"""astropy's side of the interop tests: `make DIR` writes files, `show FILE...` verifies and reads some.

Both print the files' contents as JSON, spelled as package formattest spells them.
"""

import json
import sys
import warnings
from pathlib import Path

import numpy as np
from astropy.io import fits
from astropy.table import MaskedColumn, Table
from astropy.utils.exceptions import AstropyUserWarning
from astropy.wcs import WCS

rng = np.random.default_rng(1)
NUMBERS = "u1 i1 i2 u2 i4 u4 i8 u8 f4 f8".split()


def spell(x, null=None):
    if isinstance(x, (str, bytes)):
        return "'%s'" % (x.decode() if isinstance(x, bytes) else x).rstrip()
    if isinstance(x, np.ndarray):
        return spell("".join(c or " " for c in x)) if x.dtype.kind in "SU" else "[%s]" % " ".join(spell(y, null) for y in x)
    if x.dtype.kind == "c":
        return "%.17g,%.17g" % (x.real, x.imag)
    if x.dtype.kind == "f":
        return "%.17g" % x
    return "null" if null is not None and int(x) == null else str(x).lower()


def sight(a, null=None):
    return {"Shape": a.shape, "Values": [spell(x, null) for x in a.flat]}


def show(path):
    sights = {}
    with fits.open(path, checksum=True) as hdus:
        hdus.verify("exception")
        for i, hdu in enumerate(hdus):
            if not hdu.is_image:
                sights |= {f"{i}/{c.name}": sight(hdu.data[c.name], c.null) for c in hdu.columns}
            elif "BLANK" in hdu.header:
                sights[str(i)] = sight(fits.getdata(path, i, do_not_scale_image_data=True), hdu.header["BLANK"])
            elif hdu.header["NAXIS"]:
                sights[str(i)] = sight(hdu.data)
    return sights


def sky(path):
    """Gives the sky position of the first pixel, and some cards."""
    header = fits.getheader(path)
    corner = WCS(header).all_pix2world([[float(sys.argv[3]), float(sys.argv[4]), float(sys.argv[5])]], 0)[0]
    cards = [repr(header[key]) for key in ("OBJECT", "ESO DET CHIP NAME", "NOTE", "EXPTIME", "BUNIT")] + list(header["HISTORY"])
    return {"sky": {"Values": ["%.12g" % x for x in corner] + cards}}


def random(code, *shape):
    if code == "b1":
        return rng.random(shape) < 0.5
    return np.frombuffer(rng.bytes(int(np.prod(shape)) * np.dtype(code).itemsize), code).reshape(shape).copy()


def ragged(code):
    lists = np.empty(5, object)
    lists[:] = [random(code, n) for n in (2, 0, 7, 1, 3)]
    return lists


def images():
    for code in NUMBERS:
        yield from (fits.ImageHDU(random(code, *shape), name="SCI") for shape in [(7,), (2, 3, 1, 4)])
    scaled = fits.ImageHDU(random("i4", 3, 5))
    scaled.header.update(BSCALE=0.25, BZERO=-100.5)
    yield scaled
    yield fits.ImageHDU(np.array([[1, -99], [-32768, 32767]], "i2"), fits.Header({"BLANK": -99}))
    yield fits.ImageHDU()


def tables():
    codes = [c for c in NUMBERS if c != "i1"] + ["c8", "c16", "b1"]
    for shape in [(5,), (5, 3), (4, 2, 3), (2, 1)]:
        yield fits.table_to_hdu(Table({code: random(code, *shape) for code in codes}))
    words = np.array(["", "a", " b", "it's"] * 3)
    yield fits.table_to_hdu(Table({"text": words[:2], "grid": words.reshape(2, 2, 3), "gap": MaskedColumn([1, 2], mask=[1, 0])}))
    yield fits.BinTableHDU.from_columns([fits.Column(f"x{n}", f"{n}X", array=random("b1", 3, n)) for n in (1, 8, 19)])
    lists = [fits.Column(p + c, f"{p}{c}()", array=ragged(code)) for p in "PQ" for c, code in zip("BIJKEDCM", "u1 i2 i4 i8 f4 f8 c8 c16".split())]
    yield fits.BinTableHDU.from_columns(lists + [fits.Column("s", "PA()", array=np.array(["a", "bcd", "e f", "g", "hi"], object))])
    yield fits.BinTableHDU.from_columns([fits.Column("none", "2D"), fits.Column("t", "3A")])
    yield fits.TableHDU.from_columns([
        fits.Column("s", "A5", array=["ab", " cde"]), fits.Column("i", "I19", array=[-(2**53) - 1, 7]),
        fits.Column("f", "F8.3", array=[1.5, -20.125]), fits.Column("d", "D25.17", array=[1e-300, -np.pi]),
    ])


def make(folder):
    fits.HDUList([fits.PrimaryHDU(random("u2", 3, 4)), *images()]).writeto(folder / "images.fits", checksum=True)
    fits.HDUList([fits.PrimaryHDU(), *tables()]).writeto(folder / "tables.fits")
    header = fits.Header(dict(
        OBJECT="M 31's core", NOTE="a long, 'quoted' & continued text " * 6 + "ends", EXPTIME=1e-7, BUNIT="Jy/beam",
        CTYPE1="RA---TAN", CTYPE2="DEC--TAN", CTYPE3="FREQ", CRPIX1=3.5, CRPIX2=-2, CRPIX3=1.0,
        CRVAL1=10.5, CRVAL2=41.25, CRVAL3=1.4e9, CDELT1=-0.01, CDELT2=0.01, CDELT3=1e5,
    ))
    header["HIERARCH ESO DET CHIP NAME"] = "CCD-44"
    header.add_history("first")
    header.add_history("second")
    fits.writeto(folder / "cube.fits", random("i2", 4, 6, 8), header)
    return sorted(folder.iterdir())


if sys.argv[1] == "sky":
    print(json.dumps({"": sky(sys.argv[2])}))
else:
    paths = make(Path(sys.argv[2])) if sys.argv[1] == "make" else sys.argv[2:]
    warnings.simplefilter("error", AstropyUserWarning)
    print(json.dumps({str(path): show(path) for path in paths}))
