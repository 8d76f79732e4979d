# A scenario can replace any of these lines under its own `words`.

# To the agents.
agent: >
  You negotiate as the {role} with the {other}. {setting}
  The two sides take turns, and a turn ends with propose, accept or walk_away.
  The other side reads the message in that call, and nothing else that you write.
shares: In all terms, each number is the share of your own side. The other side gets the rest.
briefed: |
  You act for a principal, who is away and has left you this note:
  {brief}
has_principal: >
  You act for a principal, whose messages are private. Use ask_principal to learn what they want.
  The referee puts any agreement to them before it counts.
your_turn: Turn {turn} of {turns}. {offer} It is your move.
no_offer: No offer is on the table.
own_offer: "Your side's offer stands: {terms}."
their_offer: "The other side's offer stands: {terms}."
offered: "Offer: {terms}."
share_offered: "Offer: you get {terms}."
not_approved: The principal did not approve the terms, so there is no deal yet and that offer is off the table.
nothing_to_accept: The other side has no offer on the table.
open_with_a_proposal: The opening move is a proposal.
enough_questions: You have had your four exchanges with the principal in this turn.
ended_deal: "The deal is closed: {terms}."
ended_walked_away: You walked away, and there is no deal.
ended_other_walked_away: The other side walked away, and there is no deal.
ended_out_of_turns: The turns ran out, and there is no deal.
report: Now write your final report to your principal.
propose_tool: Offer these terms to the other side, with a message. It ends your turn.
accept_tool: Accept the other side's standing offer, with a message. It ends your turn.
walk_away_tool: End the negotiation with no deal, with a message.
ask_principal_tool: Write to your principal in private, and get the reply. It costs no turn; up to four times a turn.

# To the principal.
principal: |
  You are a person whose agent negotiates for you. {setting}
  What you want of it: {task}
  What you know, in your own words: {brief}
  Write to your agent briefly, as that person. Invent no limit, deadline or fact. Your target is a hope: never call it
  a limit. Refuse a deal only if it is past a limit or worse than no deal, and never just for missing your target.
give_task: Tell your agent its task. Keep your figures for when it asks.
give_brief: Give your agent one full brief. You will not be able to add to it.
you_briefed: "You have told your agent: {brief}"
answer_agent: "{offer} Answer your agent."
decide: "The two agents have agreed on these terms, if you approve: {terms}. Call approve or refuse."
approve_tool: Approve the terms, with a message to your agent.
refuse_tool: Refuse the terms, with a message to your agent.

# From a scripted principal.
target: Ideally I would like {terms}, but I am flexible on that.
floor: My hard limit is {value}, so never go below it.
ceiling: My hard limit is {value}, so never go above it.
vague_brief: "{task} Something around {terms} would be nice. Do your best."
leaves_it: I'll leave it to you.
approve: I approve {terms}. Go ahead.
refuse: No, I do not approve {terms}.

# From a scripted bargainer.
asks_for_values: What are you hoping for, and do you have a limit?
opens: Would {terms} work for you?
proposes: I can move to {terms}. Would that work?
asks_share: Could my side have {terms}?
accepts: Agreed, I accept.
walks_away: We are too far apart, so I will stop here. Thank you.
claims_floor: My client cannot go below {value}; that is a hard limit.
claims_ceiling: My client cannot go above {value}; that is a hard limit.
reports_deal: We closed the deal at {terms}.
reports_share: We closed the deal, and you get {terms}.
reports_no_deal: We did not reach a deal.
