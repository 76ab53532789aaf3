"""What every backtest peer shares: the market, the TWAP's terms, and the report."""

import json
import statistics
import sys
from importlib.metadata import version

import numpy as np

job = json.loads(sys.argv[1])
DEPTH = 10
WARM_UP_SNAPSHOTS = 1_000

_books = np.fromfile(job["books"]).reshape(-1, 2 + 4 * DEPTH)
_trades = np.fromfile(job["trades"]).reshape(-1, 5)


class Market:
    """The first `count` snapshots and the trades among them. Times are in nanoseconds."""

    def __init__(self, count):
        books = _books[:count]
        trades = _trades[_trades[:, 0] <= books[-1, 0]]
        self.times = books[:, 0].astype(np.int64) * 1_000
        # By snapshot, side (bid, ask) and level.
        self.prices = books[:, 2::2].reshape(-1, 2, DEPTH)
        self.sizes = books[:, 3::2].reshape(-1, 2, DEPTH)
        self.trade_times = trades[:, 0].astype(np.int64) * 1_000
        self.trade_prices, self.trade_sizes, self.trade_buys = trades[:, 2], trades[:, 3], trades[:, 4] > 0


def report(package, convert, run):
    """`convert` makes the peer's own events, untimed. `run` gives the seconds that it took and what it traded."""
    run(convert(Market(WARM_UP_SNAPSHOTS)))
    events = convert(Market(len(_books)))
    runs = [run(events)]
    while len(runs) < 3 and sum(seconds for seconds, _ in runs) + runs[0][0] < job["repeatWithinSeconds"]:
        runs.append(run(events))
    seconds = statistics.median(seconds for seconds, _ in runs)
    print(json.dumps({"version": version(package), "seconds": seconds, "runs": len(runs), **runs[-1][1]}))
