# One child for the whole size: it rests in the queue at its limit until it fills or its time is up.
instruments:
  - { venue: sim, symbol: ABC, tickSize: '0.01', lotSize: '1' }
data:
  - path: ../data/books.csv.gz
  - path: ../data/trades.csv.gz
simulator: { latencyMs: 20, makerFeeBps: 0.2, takerFeeBps: 1 }
commands:
  - submit:
      id: direct
      venue: sim
      symbol: ABC
      side: buy
      quantity: '800'
      limitPrice: '99.95'
      durationSeconds: 600
      algo: { type: direct }
