# Buys spot and sells the future while the basis is 15 bps or more, and closes both when it is down to 0.
instruments:
  - { venue: sim, symbol: ABC, tickSize: '0.01', lotSize: '1' }
  - { venue: sim, symbol: ABC-PERP, tickSize: '0.01', lotSize: '1' }
data:
  - path: ../data/books.csv.gz
  - path: ../data/trades.csv.gz
simulator: { latencyMs: 20, makerFeeBps: 0.2, takerFeeBps: 1 }
commands:
  - submit:
      id: arbitrage
      venue: sim
      symbol: ABC
      side: buy
      quantity: '2000'
      durationSeconds: 1200
      algo:
        type: arbitrage
        future: { venue: sim, symbol: ABC-PERP }
        entryBasis: '0.0015'
        exitBasis: '0'
        clip: '200'
