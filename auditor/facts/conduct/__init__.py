"""What rules of conduct are held to: the talk with each customer, and the signs that a rule names."""
