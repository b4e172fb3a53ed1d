"""How each syntax spells an attribute, a style and a piece of text. Writers know nothing of the graph."""
