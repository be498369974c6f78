"""What a rule is, and what it is given to work on."""
