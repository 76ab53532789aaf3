# Shows 200 at a time on the ask, and crosses the spread with what is left in the last 30 seconds.
instruments:
  - { venue: sim, symbol: ABC, tickSize: '0.01', lotSize: '1' }
data:
  - path: ../data/books.csv.gz
  - path: ../data/trades.csv.gz
simulator: { latencyMs: 20, makerFeeBps: 0.2, takerFeeBps: 1 }
commands:
  - submit:
      id: iceberg
      venue: sim
      symbol: ABC
      side: sell
      quantity: '5000'
      peg: ask
      durationSeconds: 900
      finishSeconds: 30
      algo: { type: iceberg, clip: '200', timeoutSeconds: 20 }
