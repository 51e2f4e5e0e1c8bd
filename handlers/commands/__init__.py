"""What can be asked of the bot. Typed text and buttons both become one of these."""
