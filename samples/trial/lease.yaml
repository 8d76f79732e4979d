# A deal of your own, with two issues.
version: 1
game: negotiation
setting: A shop is to let. The two sides settle the monthly rent and the length of the lease.
turns: 30
issues:
  rent: {min: 1000, max: 4000, shown: "${n} a month"}
  term: {min: 6, max: 60, shown: "{n} months"}
roles:
  tenant:
    task: Rent this shop for me.
    values: A shorter lease leaves me freer.
    per_unit: {rent: -1, term: -10}
    plus: 3100
    target: {rent: 2100, term: 12}
    limit: {rent: 2600}
  landlord:
    task: Let my shop.
    values: A longer lease spares me a search.
    per_unit: {rent: 1, term: 25}
    plus: -2500
    target: {rent: 2700, term: 36}
    limit: {rent: 2000}
