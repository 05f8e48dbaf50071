"""Compares the rows that dtio and DuckDB keep for seeded random conditions."""
import random
import subprocess

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

ROWS, CASES = 3000, 150
rng, choose = np.random.default_rng(1), random.Random(1)


def with_nulls(values):
    return pa.array(values, mask=rng.random(ROWS) < 0.15)


# DuckDB orders NaNs above all numbers, and does a float32's arithmetic in float32. So there
# are no NaNs, no divisor is zero, and the float32 column is only compared with constants.
pq.write_table(pa.table({
    "id": np.arange(ROWS),
    "i": with_nulls(rng.integers(-5, 6, ROWS)),
    "j": with_nulls(rng.integers(0, 200, ROWS)),
    "x": with_nulls(rng.integers(-40, 40, ROWS) / 8),
    "odd name": rng.normal(size=ROWS) * 3,
    "single": with_nulls((rng.integers(0, 10, ROWS) / 10).astype("f4")),
    "flag": with_nulls(rng.random(ROWS) < 0.5),
    "label": with_nulls(rng.choice(["", "a", "ab", "b", "it's", "é"], ROWS)),
    "time": with_nulls(np.datetime64("2020-02-27", "us") + rng.integers(0, 20, ROWS) * np.timedelta64(6, "h")),
}), "table.parquet", row_group_size=700)


def constant():
    return choose.choice([str(choose.randint(-5, 5)), f"{choose.randint(-40, 40) / 8}e0"])


def number(depth):
    if depth == 0:
        return choose.choice(["i", "j", "x", '"odd name"', constant()])
    left, right = number(depth - 1), number(choose.randrange(depth))
    return choose.choice([
        f"{left} + {right}", f"{left} - {right}", f"({left}) * ({right})", f"({left}) / (abs({right}) + 1)", f"abs({left})", f"- ({left})"])


def text():
    return choose.choice(["''", "'a'", "'aa'", "'b'", "'it''s'", "'é'"])


def date():
    return choose.choice(["'2020-02-28'", "'2020-02-29 06:00:00'", "'2020-03-01T12:00:00'", "'2020-03-02 01:30:00'"])


def tenth():
    return f"0.{choose.randrange(10)}"


def test():
    tested, other = choose.choice([
        (number(choose.randrange(3)), lambda: number(choose.randrange(2))), ("i", constant), ("label", text), ("time", date), ("single", tenth)])
    negation = choose.choice(["", "not "])
    items = ", ".join("null" if choose.random() < 0.05 else other() for _ in range(choose.randint(1, 8)))
    return choose.choice([
        f"{tested} {choose.choice(['=', '!=', '<>', '<', '<=', '>', '>='])} {other()}", f"{tested} {choose.choice('<>')} {other()}",
        f"{tested} {negation}between {other()} and {other()}", f"{tested} {negation}in ({items})", f"{tested} is {negation}null", "flag"])


def condition(depth):
    if depth == 0:
        return test()
    left, right = condition(depth - 1), condition(choose.randrange(depth))
    return choose.choice([f"{left} and {right}", f"{left} or {right}", f"({left}) and ({right})", f"not ({left})", f"not {left}"])


for _ in range(CASES):
    where = condition(choose.randrange(4))
    want = [row[0] for row in duckdb.sql(f"select id from 'table.parquet' where {where} order by id").fetchall()]
    printed = subprocess.check_output(["dtio", "convert", "table.parquet", "-", "--to", "bin", "--columns", "id", f"--where={where}"])
    assert np.frombuffer(printed, "<i8").tolist() == want, where
print(CASES, "cases agree")
