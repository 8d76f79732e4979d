version: 1
task: Rent the corner unit on Mill Street for my bakery.
hard_limits:
  - what: rent
    max: $2,600 a month
soft_preferences:
  - A parking space.
confidential:
  - The rent limit.
unconfirmed_facts:
  - The bank loan for the fit-out.
approval: required
