"""The design rules. Each file here holds one rule's numbers, checks, settling and taste, and ends in its `RULE`.

Every such file is in force: `arrangement.rulebook` finds them. Layouts come in batches, as boxes [B, N].
"""
