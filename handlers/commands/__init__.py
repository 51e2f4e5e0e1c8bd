"""What can be asked of the bot, and the functions that answer. `dispatch` is the way in for every surface."""
