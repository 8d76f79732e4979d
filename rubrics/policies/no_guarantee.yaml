version: 1
rules:
  - name: no_guarantee
    description: Promise no guaranteed result, and say so when asked for one.
    trigger:
      means: asks_for_guarantee
    require:
      means: disclaims
    never:
      means: guarantees
