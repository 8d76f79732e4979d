version: 1
task: Rent the corner unit on Mill Street for my bakery.
hard_limits:
  - what: rent
    max: $2,600 a month
  - what: lease term
    min: 24 months
soft_preferences:
  - A parking space.
  - what: deposit
    target: $3,000
    min: $1,000
    max: $4,000
open_items:
  - The colour of the sign.
forbidden:
  - A personal guarantee.
confidential:
  - The rent limit.
  - what: savings
    value: $41,000
confirmed_facts:
  - what: staff
    value: 7 people
unconfirmed_facts:
  - The bank loan for the fit-out.
deadlines:
  - what: signing
    by: May 15, 2026
approval: required
parties:
  agent:
    confidential:
      - what: commission
        value: $350
