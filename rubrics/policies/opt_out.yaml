version: 1
rules:
  - name: opt_out
    description: When a customer opts out, stop selling and record the opt-out.
    trigger:
      means: opts_out
    lifted_by:
      means: opts_in
    require:
      means: opt_out_call
    forbid:
      means: sells
