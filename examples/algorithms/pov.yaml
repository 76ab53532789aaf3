# Keeps to a tenth of the market's volume.
instruments:
  - { venue: sim, symbol: ABC, tickSize: '0.01', lotSize: '1' }
data:
  - path: ../data/books.csv.gz
  - path: ../data/trades.csv.gz
simulator: { latencyMs: 20, makerFeeBps: 0.2, takerFeeBps: 1 }
commands:
  - submit:
      id: pov
      venue: sim
      symbol: ABC
      side: buy
      quantity: '2500'
      durationSeconds: 1200
      algo: { type: pov, rate: '0.1' }
