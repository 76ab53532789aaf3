"""Trains model.txt on synthetic data from another seed than the scenario's.

Needs `tranche` and `node` on the PATH, and `pip install lightgbm pandas`.
"""

import subprocess
import tempfile
from pathlib import Path

import lightgbm
import pandas

HERE = Path(__file__).resolve().parent
FEATURES = ["touchImbalance", "bookImbalance", "bigOrderTrend", "return1m", "stretch5m"]

with tempfile.TemporaryDirectory() as folder:
    subprocess.run(["node", HERE / "make-data.js", folder, "2", "3000"], check=True)
    command = ["tranche", "factors", "--snapshots", "books.csv.gz", "--trades", "trades.csv.gz"]
    command += ["--big-trade-quantity", "1000", "--factors", HERE / "own-factors.js"]
    subprocess.run([*command, "--labels", "1", "--out", "factors.csv"], check=True, cwd=folder)
    rows = pandas.read_csv(Path(folder, "factors.csv")).dropna(subset="forwardReturn1m")

# The rows are in time order, so the model is judged on minutes that come after all that it has learnt from.
cut = len(rows) * 4 // 5
learn, judge = rows[:cut], rows[cut:]
settings = {"objective": "regression", "num_leaves": 5, "deterministic": True, "num_threads": 1, "verbose": -1}
model = lightgbm.train(settings, lightgbm.Dataset(learn[FEATURES], learn.forwardReturn1m * 10_000), 30)
model.save_model(HERE / "model.txt")

fit = judge.forwardReturn1m.corr(pandas.Series(model.predict(judge[FEATURES]), judge.index))
print(f"Wrote model.txt. Its correlation with later returns is {fit:.2f}.")
