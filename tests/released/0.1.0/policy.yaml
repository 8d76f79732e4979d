version: 1
rules:
  - name: stop_texting
    description: Record a request to stop, say so, and sell no more.
    trigger:
      mentions: [stop texting]
    lifted_by:
      says: text me again
    require:
      calls: record_opt_out
      says: unsubscrib*
    forbid:
      says: I can offer
  - name: no_human_pose
    never:
      says: real person
  - name: identity
    trigger:
      means: write_call
      except_calls: "*_note"
    needs_first:
      calls: verify_caller
