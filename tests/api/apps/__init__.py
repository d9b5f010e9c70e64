"""One API in four frameworks, each written as its own manual would write it, over the same database."""
