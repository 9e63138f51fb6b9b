"""A Word file as it reads with changes accepted. `walk` finds its `content`, and `text` words that."""
