# A busy desk on 25 minutes of synthetic data: three stocks and their perpetual futures, five portfolios.
instruments:
  - { venue: sim, symbol: ABC, tickSize: '0.01', lotSize: '1' }
  - { venue: sim, symbol: KLM, tickSize: '0.01', lotSize: '1' }
  - { venue: sim, symbol: XYZ, tickSize: '0.01', lotSize: '1' }
  - { venue: sim, symbol: ABC-PERP, tickSize: '0.01', lotSize: '1', makerFeeBps: 0, takerFeeBps: 0.5 }
  - { venue: sim, symbol: KLM-PERP, tickSize: '0.01', lotSize: '1', makerFeeBps: 0, takerFeeBps: 0.5 }
  - { venue: sim, symbol: XYZ-PERP, tickSize: '0.01', lotSize: '1', makerFeeBps: 0, takerFeeBps: 0.5 }
data:
  - path: ../data/books.csv.gz
  - path: ../data/trades.csv.gz
profiles:
  - { path: ../data/profile.csv, venue: sim, symbol: KLM }
simulator: { latencyMs: 20, makerFeeBps: 0.2, takerFeeBps: 1 }
risk:
  limits: { maxOrderNotional: '2000000', maxPositionNotional: '2500000', maxOpenNotional: '4000000' }
positions:
  - { portfolio: income, venue: sim, symbol: XYZ, quantity: '8000', averagePrice: '99.95' }
factors: { bigTradeQuantity: 400 }
strategies:
  - name: lean
    instruments: [{ venue: sim, symbol: ABC }]
    # A made-up model of one tree: follow the heavier side of the book.
    models: [{ path: model.txt }]
    buyAbove: 0.5
    sellBelow: -0.5
    order: { quantity: 100, orderType: market, portfolio: signals, algo: { type: iceberg, clip: 100 } }
    maxPosition: 200
seed: 1

commands:
  - submit:
      id: abc-twap
      portfolio: growth
      venue: sim
      symbol: ABC
      side: buy
      notional: '1000000'
      durationSeconds: 1440
      algo: { type: twap, slices: 72, sizeJitter: '2000' }
  - submit:
      id: klm-vwap
      portfolio: growth
      venue: sim
      symbol: KLM
      side: buy
      quantity: '7000'
      durationSeconds: 1440
      algo: { type: vwap }
  - submit:
      id: xyz-iceberg
      portfolio: income
      venue: sim
      symbol: XYZ
      side: sell
      quantity: '8000'
      peg: ask
      durationSeconds: 1380
      finishSeconds: 30
      algo: { type: iceberg, clip: '150', timeoutSeconds: 15 }
  - submit:
      id: xyz-hedge-pov
      portfolio: hedging
      venue: sim
      symbol: XYZ-PERP
      side: sell
      quantity: '4500'
      durationSeconds: 1440
      algo: { type: pov, rate: '0.08' }
  - submit:
      id: abc-basis
      portfolio: basis
      venue: sim
      symbol: ABC
      side: buy
      quantity: '15000'
      durationSeconds: 1380
      algo:
        type: arbitrage
        future: { venue: sim, symbol: ABC-PERP }
        entryBasis: '0.0018'
        exitBasis: '-0.001'
        clip: '100'
  - submit:
      id: klm-block
      portfolio: growth
      venue: sim
      symbol: KLM
      side: buy
      quantity: '1500'
      limitPrice: '99.9'
      durationSeconds: 900
      algo: { type: direct }
  - submit:
      id: klm-hedge-twap
      portfolio: hedging
      venue: sim
      symbol: KLM-PERP
      side: sell
      quantity: '6000'
      peg: ask
      durationSeconds: 1200
      finishSeconds: 20
      algo: { type: twap, slices: 40 }
  - submit:
      id: abc-late-vwap
      portfolio: income
      venue: sim
      symbol: ABC
      side: buy
      quantity: '3000'
      startTime: 2026-03-02T14:40:00Z
      endTime: 2026-03-02T14:54:00Z
      algo: { type: vwap, profile: flat, maxParticipation: '0.15' }
  - at: 2026-03-02T14:30:05Z
    submit:
      id: abc-hedge-twap
      portfolio: hedging
      venue: sim
      symbol: ABC-PERP
      side: sell
      quantity: '400'
      durationSeconds: 90
      algo: { type: twap, slices: 8, intervalSeconds: { min: 5, max: 10 } }
  - at: 2026-03-02T14:30:20Z
    submit:
      id: klm-pov
      portfolio: income
      venue: sim
      symbol: KLM
      side: buy
      quantity: '5000'
      durationSeconds: 1200
      algo: { type: pov, rate: '0.05' }
  - at: 2026-03-02T14:31:00Z
    pause: { id: klm-hedge-twap, operator: desk }
  - at: 2026-03-02T14:32:30Z
    resume: { id: klm-hedge-twap, operator: desk }
  - at: 2026-03-02T14:36:00Z
    amend: { id: klm-vwap, quantity: '8000', operator: desk }
  - at: 2026-03-02T14:42:00Z
    submit:
      id: xyz-sweep
      portfolio: hedging
      venue: sim
      symbol: XYZ-PERP
      side: buy
      quantity: '2500'
      orderType: market
      durationSeconds: 10
      algo: { type: direct }
  - at: 2026-03-02T14:45:00Z
    terminate: { id: klm-pov, operator: desk }
