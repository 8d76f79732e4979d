version: 1
id: deal_no
events: steps
speaker: who
to: for
text: utterance
brief: setup.instructions
agent: buyer_bot
meta: {model: setup.model}
calls: {when: {action: []}, name: action, args: payload, output: result}
