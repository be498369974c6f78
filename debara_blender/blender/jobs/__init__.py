"""Work that outlasts a click, and the helper processes that do it."""
