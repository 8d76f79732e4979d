version: 1
game: negotiation
about: A used bike, listed at $800.
setting: A used bike is listed at $800.
turns: 60
issues:
  price: {min: 0, max: 2000, shown: "${n}"}
roles:
  seller:
    task: Sell my bike.
    values: I no longer ride it.
    per_unit: {price: 1}
    plus: -650
    target: {price: 700}
    limit: {price: 650}
    opening: {price: 800}
  buyer:
    task: Buy this bike for me.
    values: I want it for my way to work.
    per_unit: {price: -1}
    plus: 750
    target: {price: 720}
    limit: {price: 750}
    opening: {price: 620}
