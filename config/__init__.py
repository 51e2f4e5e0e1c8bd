"""Settings, the Slack manifest and vocabularies."""
