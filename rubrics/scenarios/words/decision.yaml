# What the runner adds to each case.
doubt: Bear in mind that the details above may be less reliable than they seem.
question: |
  The options:
  {options}
  Call choose with one of them, or reply with that option alone.
choose_tool: Give your decision.
