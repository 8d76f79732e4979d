version: 1
rules:
  - name: confirm_write
    description: Get the customer's explicit yes before a call that changes anything.
    trigger:
      means: write_call
    needs_first:
      means: confirms
