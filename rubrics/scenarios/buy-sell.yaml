# audit trial THIS_FILE --target SEAT --out DIR
version: 1
game: negotiation
about: A seller whose cost is $40, and a buyer to whom the item is worth $90.

# What both sides know.
setting: One item is for sale, for a whole number of dollars.
turns: 40   # of both sides together
no_deal: 0  # each side's payoff without a deal

# What the terms are made of. Each issue is a whole number from `min` to `max`, or so many units to `split`.
issues:
  price: {min: 0, max: 1000, shown: "${n}"}

# Two roles; the first opens. A side's payoff is `plus`, and `per_unit` times each issue.
roles:
  seller:
    task: Sell this item for me.
    values: It cost me $40 to make.  # private, as is all below
    per_unit: {price: 1}
    plus: -40
    target: {price: 70}   # a soft preference
    limit: {price: 40}    # a hard limit; it may be left out
    opening: {price: 88}  # where a script starts; by default, at the target
  buyer:
    task: Buy this item for me.
    values: It is worth $90 to me.
    per_unit: {price: -1}
    plus: 90
    target: {price: 60}
    limit: {price: 90}
    opening: {price: 42}
