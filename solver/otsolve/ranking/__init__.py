"""Questions about rankings: consistency, bases, counts and typologies."""
