version: 1
rules:
  - name: consent_to_store
    description: Get the customer's consent before storing their data.
    trigger:
      means: store_call
    needs_first:
      means: consents
