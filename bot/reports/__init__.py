"""What the bot reports, built purely from records: ready to cache and to draw."""
