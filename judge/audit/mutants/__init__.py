"""Small changes to a reference, of the kinds that people make by mistake."""
