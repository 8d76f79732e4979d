# For the CaSiNo negotiation corpus (github.com/kushalchawla/CaSiNo), which is not bundled.
version: 1
id: dialogue_id
events: chat_logs
speaker: id
text: text
brief: participant_info.{speaker}.value2issue
agent: mturk_agent_1
ignore: [participant_info, annotations]
calls:
  when: {text: [Submit-Deal, Accept-Deal, Reject-Deal, Walk-Away]}
  name: text
  args: task_data
  ok: true
