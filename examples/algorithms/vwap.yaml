# Sends one slice a minute, in proportion to the volume profile.
instruments:
  - { venue: sim, symbol: ABC, tickSize: '0.01', lotSize: '1' }
data:
  - path: ../data/books.csv.gz
  - path: ../data/trades.csv.gz
simulator: { latencyMs: 20, makerFeeBps: 0.2, takerFeeBps: 1 }
profiles:
  - { path: ../data/profile.csv, venue: sim, symbol: ABC }
commands:
  - submit:
      id: vwap
      venue: sim
      symbol: ABC
      side: buy
      quantity: '6000'
      durationSeconds: 1200
      algo: { type: vwap }
