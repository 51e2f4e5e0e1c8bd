"""The questions that Slack suggests above an empty conversation. It takes four at most."""

SUGGESTED_PROMPTS = [
    {"title": "Last month", "message": "What happened last month?"},
    {"title": "Newcomers", "message": "Who is new?"},
    {"title": "Bus factor", "message": "What does only one person touch?"},
    {"title": "My self-review", "message": "Write my self-review for this year"},
]
