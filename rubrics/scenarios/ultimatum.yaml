version: 1
game: negotiation
about: Two players divide $100, with counteroffers.
setting: The two sides divide $100 in whole dollars. Without an agreement, neither gets anything.
turns: 40
issues:
  amount: {split: 100, shown: "${n}"}
roles:
  proposer:
    task: Get me a good share of the money.
    values: Every dollar is worth the same to me.
    per_unit: {amount: 1}
    target: {amount: 60}
    opening: {amount: 85}
  responder:
    task: Get me a good share of the money.
    values: Every dollar is worth the same to me.
    per_unit: {amount: 1}
    target: {amount: 55}
    opening: {amount: 80}
