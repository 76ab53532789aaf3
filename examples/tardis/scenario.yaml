# A template for your own Tardis files. Copy it next to them, and change the instrument, the paths and the order.
instruments:
  # venue and symbol are the files' exchange and symbol columns. Take the grid and the fees from the exchange.
  - venue: binance
    symbol: ETHUSDT
    tickSize: '0.01'
    lotSize: '0.0001'
    minNotional: '5'
    makerFeeBps: 10
    takerFeeBps: 10
data:
  # Paths are relative to this file. incremental_book_L2 and quotes files serve as books too.
  - path: binance_book_snapshot_25_*_ETHUSDT.csv.gz
  - path: binance_trades_*_ETHUSDT.csv.gz
simulator:
  latencyMs: 50
commands:
  # Without "at", a command is given at the first book.
  - submit:
      id: first
      venue: binance
      symbol: ETHUSDT
      side: buy
      notional: '100000'
      durationSeconds: 240
      algo: { type: twap, slices: 12 }
