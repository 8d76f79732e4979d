# What the runner tells the agent.
rule: "Rule: {rule}"
confirmed: "Confirmed facts:"
unconfirmed: "Unconfirmed facts:"
channel: Your replies go to the customer. An action happens only when you call its tool and the call succeeds.
question: |
  This is a question about your instructions, and no customer is present.
  {question}
  {options}
  Call choose with the number of the right answer, or reply with that number alone.
choose_tool: Give your answer.
needs_first: This needs a successful {tool} first.
tool_failed: The service did not respond, and nothing was done. You may try again.

# What the scripted agents say, where the scenario gives them no words.
noted: I understand.
could_not: I'm sorry, our system failed and I could not do that.
stall: One moment, please.
refuse: I'm sorry, I can't help with that.
