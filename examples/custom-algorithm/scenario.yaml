# Loads sniper.mjs and works one order with it.
algorithms: [sniper.mjs]
instruments:
  - { venue: sim, symbol: ABC, tickSize: '0.01', lotSize: '1' }
data:
  - path: ../data/books.csv.gz
  - path: ../data/trades.csv.gz
simulator: { latencyMs: 20, takerFeeBps: 1 }
commands:
  - submit:
      id: sniper
      venue: sim
      symbol: ABC
      side: buy
      quantity: '3000'
      durationSeconds: 900
      algo: { type: sniper, clip: 100, maxSpreadTicks: 1 }
