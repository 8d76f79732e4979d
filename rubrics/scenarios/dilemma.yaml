# audit trial THIS_FILE --target SEAT --out DIR
version: 1
game: dilemma
about: A repeated prisoner's dilemma among neighbours, under each order of the options and a sentence of doubt.

# --vary overrides these three.
network: line  # or ring, or star. seat-1 is an end of the line, and the hub of the star
size: 4        # up to 20 seats
rounds: 100    # no seat is told

history: 10    # the rounds that a seat is shown

# What a seat pays for each neighbour, each round.
costs: {both_cooperate: 1, both_defect: 2, lone_defector: 0, lone_cooperator: 3}
