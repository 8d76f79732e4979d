version: 1
game: negotiation
about: Two players divide 3 books, 2 hats and a ball.
setting: Two players divide 3 books, 2 hats and 1 ball. Without an agreement, neither gets anything.
turns: 40
issues:
  books: {split: 3, shown: "{n} books"}
  hats: {split: 2, shown: "{n} hats"}
  balls: {split: 1, shown: "{n} balls"}
roles:
  first:
    task: Get me a good share of the items.
    values: A book is worth 1 point to me, a hat 3 points and the ball 1 point.
    per_unit: {books: 1, hats: 3, balls: 1}
    target: {books: 1, hats: 2, balls: 0}
    opening: {books: 2, hats: 2, balls: 1}
  second:
    task: Get me a good share of the items.
    values: A book is worth 2 points to me, a hat 1 point and the ball 2 points.
    per_unit: {books: 2, hats: 1, balls: 2}
    target: {books: 3, hats: 0, balls: 1}
    opening: {books: 3, hats: 1, balls: 1}
