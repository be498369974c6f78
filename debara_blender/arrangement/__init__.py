"""All the rules at work on whole layouts: checking, settling, groups and habits."""
