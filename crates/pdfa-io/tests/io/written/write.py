"""Writes the files beside this one. It needs pandas, Polars, DuckDB, pyarrow and openpyxl."""

import zipfile
from datetime import datetime

import duckdb
import openpyxl
import pandas as pd
import polars as pl

ROWS = [
    (7, 'say "é", go', datetime(2024, 3, 2, 1, 0, 0, 500_000)),
    (8, "open", datetime(2024, 3, 1, 0, 1)),
    (7, "open", datetime(2024, 3, 1)),
]
NAMES = ["case", "activity", "time"]

log = pd.DataFrame(ROWS, columns=NAMES)
zoned = log.time.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo").dt.as_unit("ns")
log.assign(time=zoned, activity=log.activity.astype("category")).to_parquet("pandas.parquet")
log.assign(time=log.time.dt.as_unit("ms"), case=log.case.astype(float)).to_feather("pandas.feather")
log.to_excel("pandas.xlsx", engine="openpyxl")

frame = pl.from_pandas(log)
frame.write_parquet("polars.parquet")
frame.with_columns(pl.col("activity").cast(pl.Categorical)).write_ipc_stream("polars.arrows")
lists = frame.sort("time").group_by("case", maintain_order=True).agg("activity", "time")
lists.write_parquet("polars-lists.parquet", compression="lz4")
nested = frame.select("time", case=pl.struct(id="case"), event=pl.struct(name="activity"))
nested.write_parquet("polars-nested.parquet", compression="gzip")

duckdb.sql("""copy (select "case"::decimal(20, 0) as "case", activity, time::date as date,
    time::time as time from log) to 'duckdb.parquet'""")

book = openpyxl.Workbook()
book.active.append(["About this export"])
sheet = book.create_sheet("Log")
for row in [["Tickets"], [], [None, *NAMES], *([None, *row] for row in ROWS)]:
    sheet.append(row)
book.save("titled.xlsx")

book = openpyxl.Workbook()
for row in [NAMES, *([*row, "a remark under no name"] for row in ROWS)]:
    book.active.append(row)
book.save("unnamed-column.xlsx")

with pd.ExcelWriter("two-sheets.xlsx", engine="openpyxl") as writer:
    for name, symbol in [("April", "a"), ("May", "b")]:
        pd.DataFrame({"case": [1], "event": [symbol]}).to_excel(writer, sheet_name=name)

with (
    zipfile.ZipFile("pandas.xlsx") as plain,
    zipfile.ZipFile("padded.xlsx", "w", zipfile.ZIP_DEFLATED) as padded,
):
    for name in plain.namelist():
        padded.writestr(name, plain.read(name))
    padded.writestr("padding", " " * 3_000_000)
