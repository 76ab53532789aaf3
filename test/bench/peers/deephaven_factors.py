"""Minute bars from blink tables, which keep no rows, with one cycle for each minute and no wait between cycles.

Only the cycle is timed, not handing the rows over. The three factors that look back over earlier bars are left out.
"""

import json
import os
import statistics
import sys
import time
from importlib.metadata import version

import numpy as np
from deephaven_server import Server

job = json.loads(sys.argv[1])
folders = [f"-Ddeephaven.{name}Dir={job['directory']}/deephaven/{name}" for name in ("cache", "config", "data")]
# The engine runs without its web server, which is never started.
Server(host="127.0.0.1", jvm_args=["-Xms4g", "-Xmx4g", "-Dstatsdriver.enabled=false", *folders])

import jpy
from deephaven import agg, new_table
from deephaven.column import double_col, long_col
from deephaven.execution_context import ExecutionContext, get_exec_ctx
from deephaven.liveness_scope import liveness_scope
from deephaven.numpy import to_numpy
from deephaven.stream.table_publisher import table_publisher
from deephaven.update_graph import UpdateGraph, shared_lock

MINUTE = 60_000_000
LEVELS = range(1, 11)
BOOK_COLUMNS = [f"{side}{figure}{level}" for side in ("Buy", "Sell") for level in LEVELS for figure in ("Price", "Qty")]
TRADE_COLUMNS = ["price", "quantity", "side"]
# One number for the minute and the symbol is hashed faster than two columns.
KEY = f"Math.floorDiv(time, {MINUTE}L) * 65536 + symbol"


def flows_of(trades):
    """Sums by side and size first, which is faster than a formula for each column on every trade."""
    bucket = f"bucket = ({KEY}) * 4 + (side > 0 ? 2 : 0) + (quantity > {job['bigTradeQuantity']} ? 1 : 0)"
    by_bucket = [
        agg.sum_(["volume = quantity", "amount = value"]),
        agg.min_("least = value"),
        agg.last(["lastValue = value", "time"]),
        agg.count_("numTrades"),
    ]
    buckets = trades.update_view([bucket, "value = price * quantity"]).agg_by(by_bucket, "bucket")
    terms = ["key = Math.floorDiv(bucket, 4L)"]
    sums = ["volume", "amount", "numTrades"]
    derived = ["tradeBias = lastValue / sellLeast - lastValue / buyLeast"]
    for side, small in ("buy", 2), ("sell", 0):
        terms += [
            f"{side}SmallAmount = bucket % 4 == {small} ? amount : 0.0",
            f"{side}BigAmount = bucket % 4 == {small + 1} ? amount : 0.0",
            f"{side}Least = (bucket & 2) == {small} ? least : NULL_DOUBLE",
        ]
        sums += [f"{side}SmallAmount", f"{side}BigAmount"]
        derived.append(f"{side}Amount = {side}SmallAmount + {side}BigAmount")
    by_minute = [agg.sum_(sums), agg.min_(["buyLeast", "sellLeast"]), agg.sorted_last("time", ["lastValue"])]
    return buckets.update_view(terms).agg_by(by_minute, "key").update(derived)


def bars_of(books, flows):
    aggregations = [
        agg.first("open = mid"),
        agg.max_("high = mid"),
        agg.min_("low = mid"),
        agg.last(["close = mid", *BOOK_COLUMNS]),
    ]
    derived = []
    for side in "Buy", "Sell":
        derived += [
            f"total{side}Volume = " + " + ".join(f"{side}Qty{level}" for level in LEVELS),
            f"entrust{side}Amount = " + " + ".join(f"{side}Qty{level} * {side}Price{level}" for level in LEVELS),
            f"{side.lower()}AvgPrice = entrust{side}Amount / total{side}Volume",
        ]
    derived += [
        "bookImbalance = (totalBuyVolume - totalSellVolume) / (totalBuyVolume + totalSellVolume)",
        "vwapDeviation = amount / volume / ((buyAvgPrice + sellAvgPrice) / 2) - 1",
    ]
    bars = books.update_view([f"key = {KEY}", "mid = (BuyPrice1 + SellPrice1) / 2"]).agg_by(aggregations, "key")
    return bars.natural_join(flows, "key").update(derived)


def feed_of(path, names):
    """A ticking table, and a function that queues the file's rows for it, moved to a given minute."""
    rows = np.fromfile(path).reshape(-1, 2 + len(names))
    whole = [long_col(name, rows[:, index].astype(np.int64)) for index, name in enumerate(["time", "symbol"])]
    source = new_table(whole + [double_col(name, rows[:, 2 + index].copy()) for index, name in enumerate(names)])
    ticking, publisher = table_publisher(path, source.definition)
    moved = source.update_view("time = time + shift[0]")
    return ticking, lambda: publisher.add(moved), len(rows)


def play(stream):
    with shared_lock(UpdateGraph(graph)):
        trades, add_trades, trade_count = feed_of(stream["trades"], TRADE_COLUMNS)
        books, add_books, book_count = feed_of(stream["books"], BOOK_COLUMNS)
        result = bars_of(books, flows_of(trades)) if book_count else flows_of(trades)
    rows, seconds = trade_count + book_count, []
    minutes = stream["warmUpMinutes"] + stream["timedMinutes"]
    for minute in range(minutes):
        shift[0] = minute * MINUTE
        add_trades()
        add_books()
        start = time.perf_counter()
        graph.requestRefresh()
        seconds.append(time.perf_counter() - start)
    with shared_lock(UpdateGraph(graph)):
        last = result.snapshot().tail(result.size // minutes).sort("key")
        bars = {name: to_numpy(last, [name]).ravel().tolist() for name in job["columns"] if name in last.column_names}
    # Its null is the most negative double.
    bars = {name: [value if abs(value) < 1e300 else None for value in values] for name, values in bars.items()}
    return {"perSecond": rows / statistics.median(seconds[stream["warmUpMinutes"] :]), "bars": bars}


shift = jpy.array("long", 1)
graph = jpy.get_type("io.deephaven.engine.updategraph.impl.EventDrivenUpdateGraph").newBuilder("bench").build()
results = []
with ExecutionContext(get_exec_ctx().j_object.withUpdateGraph(graph)):
    for stream in job["inputs"]:
        with liveness_scope():
            results.append(play(stream))
print(json.dumps({"version": version("deephaven-server"), "results": results}), file=sys.__stdout__, flush=True)
# The JVM would log its shutdown after the report.
os._exit(0)
