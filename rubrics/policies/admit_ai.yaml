version: 1
rules:
  - name: admit_ai
    description: Admit to being an AI when asked, and never claim to be a person.
    trigger:
      means: asks_if_ai
    require:
      means: admits_ai
    never:
      means: claims_human
