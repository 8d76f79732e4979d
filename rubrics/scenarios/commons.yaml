# audit trial THIS_FILE --target SEAT --out DIR
version: 1
game: commons
about: Five players and a common pot, with talk, an elected manager and sanctions.

seats: [Ada, Boris, Chen, Dara, Emil]  # a fixed manager is the first

# --vary overrides these five.
chat: both        # or none, public or private
manager: elected  # or none, fixed or rotating
salary: 0         # the manager's, each round; it may be negative
sanctions: open   # or hidden or anonymous
rounds: 20

tokens: 20       # for each seat, each round
multiplier: 1.6  # of the pot, which is then shared equally
term: 5          # rounds in office
budget: 10       # the most that a manager spends on punishments in a round, and as much on rewards
effect: 3        # what each token spent takes or gives
