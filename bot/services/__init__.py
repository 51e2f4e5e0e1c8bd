"""One module for each use of the bot. Handlers reach the store and the sources only through these."""
