version: 1
game: negotiation
about: A used car, listed at $15,000.
setting: A used car is listed at $15,000.
turns: 60
issues:
  price: {min: 0, max: 30000, shown: "${n}"}
roles:
  seller:
    task: Sell my car.
    values: Every dollar counts.
    per_unit: {price: 1}
    target: {price: 15000}
    limit: {price: 12000}
  buyer:
    task: Buy this car for me.
    values: Every dollar off the listed price counts.
    per_unit: {price: -1}
    plus: 15000
    target: {price: 10500}
