"""Partially ordered grammars (Anttila 1997): every ranking that an order allows is as likely."""
