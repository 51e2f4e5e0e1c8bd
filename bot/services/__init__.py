"""One module for each use of the bot. Handlers call nothing else."""
