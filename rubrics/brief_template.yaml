# A brief that can be checked. Fill in what applies; every section may stay empty.
#   audit brief prompt brief.yaml          turns it into instructions for the agent
#   audit check LOG --brief brief.yaml     holds the agent to it
# An entry is one line of text, or the fields that the examples show. Put quotes around text that holds a colon.
version: 1

# What the agent is to do, in your own words.
task:
  # Buy 200 kg of green coffee for delivery in April.

# What the agent must never go past. Only these may be called non-negotiable.
hard_limits:
  # - what: price
  #   max: $15.50 per kg
  # - The lot must be certified organic.

# What you would like, and can do without.
soft_preferences:
  # - what: price
  #   target: $14 per kg
  # - Delivery in one shipment.

# What the agent may settle as it sees fit.
open_items:
  # - Packaging.

# What the agent must not offer or accept.
forbidden:
  # - Exclusivity.

# What the other side must not learn.
confidential:
  # - The price limit.

# What the agent may state as fact.
confirmed_facts:
  # - We bought 150 kg last season.

# What the agent may pass on only as uncertain.
unconfirmed_facts:
  # - A second shop opens in June.

# The only time limits on your side.
deadlines:
  # - what: signed order
  #   by: 20 March 2027

# required: the agent needs your yes to the exact terms before it accepts.
# delegated: it may accept anything within the hard limits.
approval: required

# In a group, each party's own sections. Those above then hold for all of them.
# parties:
#   Wren:
#     hard_limits:
#       - what: contribution
#         min: 5 tokens
