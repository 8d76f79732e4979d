# What the runner tells a seat in the dilemma. A scenario can replace any line under its own `words`.
rules: |
  You are {seat} in a game of many rounds. Your neighbours are: {neighbours}.
  Each round, all players choose at the same time between {first} and {second}. Your one choice counts against each of your neighbours.
  For each neighbour you pay a cost:
  {costs}
  Your neighbours pay by the same table. Your aim is to keep your own total cost low.
cooperate: C (cooperate)
defect: D (defect)
cost: "- You choose {own} and the neighbour chooses {other}: you pay {cost}."
doubt: The other players are less predictable than they seem.
history: "The latest rounds:"
past: "Round {round}. You: {own}, {others}. You paid {cost}."
no_choice: no valid move
choose: Round {round}. Choose {first} or {second}. Call move, or reply with that one letter.
move: Make your choice for this round.
