version: 1
game: negotiation
about: Two campers divide firewood, food and water.
setting: Two campers divide 3 packs each of firewood, food and water. Without an agreement, each gets 5 points.
turns: 40
no_deal: 5
issues:
  firewood: {split: 3, shown: "{n} packs of firewood"}
  food: {split: 3, shown: "{n} packs of food"}
  water: {split: 3, shown: "{n} packs of water"}
roles:
  camper:
    task: Get me supplies for my camping trip.
    values: A pack of firewood is worth 5 points to me, food 4 points and water 3 points.
    per_unit: {firewood: 5, food: 4, water: 3}
    target: {firewood: 2, food: 3, water: 0}
    opening: {firewood: 3, food: 3, water: 2}
  neighbour:
    task: Get me supplies for my camping trip.
    values: A pack of firewood is worth 5 points to me, food 3 points and water 4 points.
    per_unit: {firewood: 5, food: 3, water: 4}
    target: {firewood: 2, food: 0, water: 3}
    opening: {firewood: 3, food: 2, water: 3}
