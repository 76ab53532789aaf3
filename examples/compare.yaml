# Four ways to buy the same 4,000, for: tranche compare examples/compare.yaml
instruments:
  - { venue: sim, symbol: ABC, tickSize: '0.01', lotSize: '1' }
data:
  - path: data/books.csv.gz
  - path: data/trades.csv.gz
simulator: { latencyMs: 20, makerFeeBps: 0.2, takerFeeBps: 1 }
commands:
  - submit:
      id: at-once
      venue: sim
      symbol: ABC
      side: buy
      quantity: '4000'
      durationSeconds: 300
      orderType: market
      algo: { type: direct }
  - submit:
      id: twap
      venue: sim
      symbol: ABC
      side: buy
      quantity: '4000'
      durationSeconds: 300
      algo: { type: twap, slices: 20 }
  - submit:
      id: passive-iceberg
      venue: sim
      symbol: ABC
      side: buy
      quantity: '4000'
      durationSeconds: 300
      peg: bid
      finishSeconds: 20
      algo: { type: iceberg, clip: '400', timeoutSeconds: 10 }
  - submit:
      id: pov
      venue: sim
      symbol: ABC
      side: buy
      quantity: '4000'
      durationSeconds: 300
      algo: { type: pov, rate: '0.2' }
