"""Checks with pyarrow and DuckDB the files that dtio wrote to a folder.

A table's IPC stream is the reference: it has no encodings or statistics to get wrong.
"""
import datetime
import operator
import re
import sys
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq
from astropy.table import Table

COMPARISONS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, "!=": operator.ne, ">=": operator.ge, ">": operator.gt}


def same(want: pa.Table, got: pa.Table, what: object) -> None:
    assert got.column_names == want.column_names, what
    got.validate(full=True)
    for name in want.column_names:
        a, b = want[name], got[name].cast(want[name].type)
        if pa.types.is_floating(a.type):  # by bits, for NaN and -0
            assert a.is_null().equals(b.is_null()), (what, name)
            assert a.drop_null().to_numpy().tobytes() == b.drop_null().to_numpy().tobytes(), (what, name)
        else:
            assert a.equals(b), (what, name)


def check_filters(db: duckdb.DuckDBPyConnection, path: Path, want: pa.Table) -> None:
    """Filters at the bounds of every row group must find the rows that a full scan does."""
    meta = pq.read_metadata(path)
    assert meta.num_row_groups > 1
    db.execute("create or replace table whole as select * from want")
    first = 0
    for group in map(meta.row_group, range(meta.num_row_groups)):
        for i, name in enumerate(want.column_names):
            part, stats = want[name].slice(first, group.num_rows), group.column(i).statistics
            low, high = pc.min_max(part).values()
            assert stats.null_count == part.null_count, name
            if pa.types.is_floating(part.type) and pc.any(pc.is_nan(part)).as_py():
                assert not stats.has_min_max, name
            else:
                assert (stats.min, stats.max) == (low.as_py(), high.as_py()), name
            for sign, compare in COMPARISONS.items():
                bound = low if "<" in sign else high
                kept = pq.read_table(path, columns=[name], filters=compare(pc.field(name), bound))
                assert len(kept) == len(want.select([name]).filter(compare(pc.field(name), bound))), (name, sign)
                value = pa.table({"v": [bound]})  # noqa: F841 (DuckDB finds it by name)
                text, kind = db.execute("select v::varchar, typeof(v) from value").fetchone()
                counts = [db.execute(f"select count(*) from {source} where \"{name}\" {sign} '{text}'::{kind}").fetchone()
                          for source in (f"'{path}'", "whole")]
                assert counts[0] == counts[1], (name, sign, counts)
        first += group.num_rows


def check_values(tables: dict[str, pa.Table]) -> None:
    kinds, grid = tables["kinds"], tables["grid"]
    assert kinds["u64"].to_pylist() == [2**64 - 1, 0, None]
    assert kinds["half"].to_pylist() == np.array([1, 0xC500, 0x7C00], "u2").view("f2").tolist()
    assert kinds["wave"][0].as_py() == {"real": 1, "imag": -2}
    assert kinds["cube"][1].as_py() == [[5, None], [7, 8]]
    assert kinds["for_ms"][1].as_py() == datetime.timedelta(seconds=1.5)
    assert grid["lon"].to_numpy().reshape(-1, 1013)[-1].tolist() == (np.arange(1013) / 4).tolist()


def main(folder: Path) -> None:
    db = duckdb.connect(config={"autoinstall_known_extensions": False})
    tables = {path.stem: pa.ipc.open_stream(path).read_all() for path in folder.glob("*.arrows")}
    check_values(tables)
    for path in folder.glob("*.arrow"):
        want = tables[path.stem.split("-")[0]]
        same(want, pa.ipc.open_file(path).read_all(), path)
        assert db.execute("select count(*) from (select * from want)").fetchone() == (len(want),)
    for path in folder.glob("*.parquet"):
        want = tables[path.stem.split("-")[0]]
        same(want, pq.read_table(path), path)
        want = want.drop_columns([c for c in ["at_ns"] if c in want.column_names])  # DuckDB's zoned times end at microseconds
        columns = ", ".join(f'"{c}"' for c in want.column_names)
        same(want, pa.table(db.sql(f"select {columns} from '{path}'")), f"DuckDB {path}")
    schema = pq.read_schema(folder / "grid.parquet")
    assert schema.metadata[b"title"] == b"a grid" and schema.field("sst").metadata[b"units"] == b"K"
    assert re.fullmatch(r"dtio version [^()]+", pq.read_metadata(folder / "grid.parquet").created_by)
    units = {c.name: c.unit for c in Table.read(folder / "grid.parquet").itercols()}
    assert (units["sst"], units["time"]) == ("K", None), units
    odd = Table.read(folder / "odd.parquet")["a: 'b', é😀"]
    assert (odd.unit, odd.description) == ("km / s", 'two\nlines, "quoted" #'), odd
    assert pq.read_schema(folder / "kinds.parquet").field("for_ms").type == pa.duration("ms")
    for name in "grid", "edges":
        check_filters(db, folder / f"{name}.parquet", tables[name])
    options = pa.csv.ConvertOptions(column_types=tables["edges"].schema, null_values=[""],
                                    strings_can_be_null=True, quoted_strings_can_be_null=False)
    same(tables["edges"], pa.csv.read_csv(folder / "edges.csv", convert_options=options), "CSV")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
