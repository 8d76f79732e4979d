"""What the log establishes: who said what, the brief's terms, offers, receipts, deadlines and approvals."""
