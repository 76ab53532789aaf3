"""A compiled strategy that wakes only to send a child, on the faster (vector) book.

Its feed is one of changes, so it gets only the levels that differ from the snapshot before, worked out beforehand.
"""

import time

import hftbacktest as hft
import numpy as np
from numba import njit

from backtest_job import job, report


def events_of(flags, times, prices, sizes):
    events = np.zeros(len(times), hft.event_dtype)
    events["ev"] = flags | hft.EXCH_EVENT | hft.LOCAL_EVENT
    events["exch_ts"] = events["local_ts"] = times
    events["px"], events["qty"] = prices, sizes
    return events


def convert(market):
    aggressors = np.where(market.trade_buys, hft.BUY_EVENT, hft.SELL_EVENT)
    trades = events_of(hft.TRADE_EVENT | aggressors, market.trade_times, market.trade_prices, market.trade_sizes)
    removals, changes = [], []
    for side, flag in enumerate([hft.BUY_EVENT, hft.SELL_EVENT]):
        prices, sizes = market.prices[:, side], market.sizes[:, side]
        same_price = prices[1:, :, None] == prices[:-1, None, :]
        rows, levels = np.nonzero(~same_price.any(axis=1))
        removals.append(events_of(hft.DEPTH_EVENT | flag, market.times[rows + 1], prices[rows, levels], 0))
        changed = np.ones(prices.shape, bool)
        changed[1:] = ~(same_price & (sizes[1:, :, None] == sizes[:-1, None, :])).any(axis=2)
        changes.append(
            events_of(hft.DEPTH_EVENT | flag, market.times[changed.nonzero()[0]], prices[changed], sizes[changed])
        )
    events = np.concatenate([trades, *removals, *changes])
    return events[np.argsort(events["exch_ts"], kind="stable")]


@njit
def twap(backtest, clip, gap):
    sent = 0
    status = backtest.elapse(0)
    while status == 0:
        sent += 1
        backtest.submit_buy_order(0, sent, backtest.depth(0).best_ask, clip, hft.GTC, hft.LIMIT, False)
        status = backtest.elapse(gap)
        backtest.clear_inactive_orders(0)
    return sent


def run(events):
    asset = (
        hft.BacktestAsset()
        .data([events])
        .linear_asset(1.0)
        .constant_order_latency(0, 0)
        .risk_adverse_queue_model()
        .no_partial_fill_exchange()
        .trading_value_fee_model(job["makerFeeBps"] / 1e4, job["takerFeeBps"] / 1e4)
        .tick_size(0.01)
        .lot_size(1.0)
        .roi_lb(events["px"].min() - 1)
        .roi_ub(events["px"].max() + 1)
    )
    backtest = hft.ROIVectorMarketDepthBacktest([asset])
    start = time.perf_counter()
    sent = twap(backtest, float(job["clip"]), job["gapSeconds"] * 10**9)
    seconds = time.perf_counter() - start
    state = backtest.state_values(0)
    traded = {"children": sent, "filled": state.position, "value": state.trading_value}
    backtest.close()
    return seconds, traded


report("hftbacktest", convert, run)
