# Spends 200,000 in ten slices of about 20,000, sent 20 to 40 seconds apart.
instruments:
  - { venue: sim, symbol: ABC, tickSize: '0.01', lotSize: '1' }
data:
  - path: ../data/books.csv.gz
  - path: ../data/trades.csv.gz
simulator: { latencyMs: 20, makerFeeBps: 0.2, takerFeeBps: 1 }
commands:
  - submit:
      id: twap
      venue: sim
      symbol: ABC
      side: buy
      notional: '200000'
      durationSeconds: 420
      algo: { type: twap, slices: 10, sizeJitter: '2000', intervalSeconds: { min: 20, max: 40 } }
