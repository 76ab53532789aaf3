# From books and trades to factors, scores, orders and profit, on 90 minutes of synthetic data.
instruments:
  - { venue: sim, symbol: ABC, tickSize: 0.01, lotSize: 100 }
  - { venue: sim, symbol: XYZ, tickSize: 0.01, lotSize: 100 }

data:
  - path: data/books.csv.gz
  - path: data/trades.csv.gz

simulator:
  takerFeeBps: 0.2

factors:
  bigTradeQuantity: 1000
  modules: [own-factors.js]

strategies:
  - name: pressure
    # The model names its features, and predicts the next minute's return in basis points.
    models:
      - path: model.txt
    buyAbove: 2
    sellBelow: -2
    order: { quantity: 200, orderType: market }
    validSeconds: 30
    maxPosition: 400
