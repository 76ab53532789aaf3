"""For NautilusTrader 1 and 2. Logging, risk checks and the closing analysis are off.

The strategy wakes only to send a child. It subscribes to nothing, so no snapshot reaches Python and only the venue
keeps a book: each child's price is looked up beforehand.
"""

import gc
import time
from datetime import timedelta
from decimal import Decimal

import nautilus_trader
import numpy as np
from nautilus_trader.model import BookOrder, Currency, InstrumentId, Money, Price, Quantity, TradeId, TradeTick
from nautilus_trader.trading import Strategy

from backtest_job import DEPTH, job, report

MAKER, TAKER = (Decimal(job[fee]) / 10_000 for fee in ("makerFeeBps", "takerFeeBps"))

if nautilus_trader.__version__.startswith("1."):
    from nautilus_trader.backtest.engine import BacktestEngine
    from nautilus_trader.config import BacktestEngineConfig, LoggingConfig, RiskEngineConfig
    from nautilus_trader.model import OrderBookDepth10 as OrderBookDepth
    from nautilus_trader.model.enums import AccountType, AggressorSide, BookType, OmsType, OrderSide
    from nautilus_trader.model.instruments import Equity

    AGGRESSORS = AggressorSide.SELLER, AggressorSide.BUYER
    QUIET = {"logging": LoggingConfig(bypass_logging=True)}
    INSTRUMENT_FEES, VENUE_FEES = {"maker_fee": MAKER, "taker_fee": TAKER}, {}
else:
    from nautilus_trader.backtest import BacktestEngine, BacktestEngineConfig
    from nautilus_trader.common import LoggerConfig, LogLevel
    from nautilus_trader.execution import MakerTakerFeeModel
    from nautilus_trader.model import AccountType, AggressorSide, BookType, Equity, OmsType, OrderBookDepth, OrderSide
    from nautilus_trader.risk import RiskEngineConfig

    AGGRESSORS = AggressorSide.SELL, AggressorSide.BUY
    QUIET = {"logging": LoggerConfig(stdout_level=LogLevel.OFF, bypass_logging=True)}
    INSTRUMENT_FEES, VENUE_FEES = {}, {"fee_model": MakerTakerFeeModel(MAKER, TAKER)}

ABC = InstrumentId.from_str("ABC.SIM")
USD = Currency.from_str("USD")
GAP = job["gapSeconds"] * 10**9


class Twap(Strategy):
    def on_start(self):
        self.clock.set_timer("slice", timedelta(seconds=job["gapSeconds"]), callback=self.send, fire_immediately=True)

    def send(self, _event):
        self.submit_order(self.order_factory.limit(ABC, OrderSide.BUY, Quantity(job["clip"], 0), next(self.asks)))


def levels_of(side, prices, sizes):
    distinct, where = np.unique(
        np.rint(prices * 100).astype(np.int64) << 32 | sizes.astype(np.int64), return_inverse=True
    )
    orders = np.empty(len(distinct), object)
    orders[:] = [BookOrder(side, Price((key >> 32) / 100, 2), Quantity(key % 2**32, 0), 0) for key in distinct.tolist()]
    return map(np.ndarray.tolist, orders[where.reshape(prices.shape)])


def convert(market):
    bids = levels_of(OrderSide.BUY, market.prices[:, 0], market.sizes[:, 0])
    asks = levels_of(OrderSide.SELL, market.prices[:, 1], market.sizes[:, 1])
    counts = [1] * DEPTH
    books = [
        OrderBookDepth(ABC, bid, ask, counts, counts, 0, number, at, at)
        for number, (at, bid, ask) in enumerate(zip(market.times.tolist(), bids, asks))
    ]
    columns = market.trade_times, market.trade_prices, market.trade_sizes, market.trade_buys
    trades = [
        TradeTick(ABC, Price(price, 2), Quantity(size, 0), AGGRESSORS[buys], TradeId(str(number)), at, at)
        for number, (at, price, size, buys) in enumerate(zip(*(column.tolist() for column in columns)))
    ]
    due = (market.times - market.times[0]) % GAP == 0
    return trades, books, [Price(ask, 2) for ask in market.prices[due, 1, 0]]


def run(events):
    trades, books, asks = events
    engine = BacktestEngine(
        BacktestEngineConfig(run_analysis=False, risk_engine=RiskEngineConfig(bypass=True), **QUIET)
    )
    cash = [Money(1e9, USD)]
    engine.add_venue(ABC.venue, OmsType.NETTING, AccountType.CASH, cash, USD, book_type=BookType.L2_MBP, **VENUE_FEES)
    grid = {"price_precision": 2, "price_increment": Price(0.01, 2), "lot_size": Quantity(1, 0)}
    engine.add_instrument(Equity(ABC, ABC.symbol, USD, **grid, ts_event=0, ts_init=0, **INSTRUMENT_FEES))
    engine.add_data(trades)
    engine.add_data(books)
    strategy = Twap()
    strategy.asks = iter(asks)
    engine.add_strategy(strategy)

    start = time.perf_counter()
    engine.run()
    seconds = time.perf_counter() - start

    if engine.iteration != len(trades) + len(books):
        raise RuntimeError(f"only {engine.iteration} events were played")
    orders = engine.cache.orders()
    filled = sum(float(order.filled_qty) for order in orders)
    value = sum(float(order.filled_qty) * float(order.avg_px or 0) for order in orders)
    engine.dispose()
    return seconds, {"children": len(orders), "filled": filled, "value": value}


# Python's collector would walk millions of events, again and again.
gc.disable()
report("nautilus_trader", convert, run)
