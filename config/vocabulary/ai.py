"""How AI tools sign their work."""

AI_ADDRESSES = {
    "noreply@anthropic.com": "Claude",
    "claude@anthropic.com": "Claude",
    "codex@openai.com": "Codex",
    "noreply@openai.com": "Codex",
    "copilot@github.com": "Copilot",
    "cursor@cursor.com": "Cursor",
    "cursoragent@cursor.com": "Cursor",
    "openhands@all-hands.dev": "OpenHands",
    "aider@aider.chat": "Aider",
    "noreply@aider.chat": "Aider",
    "amp@ampcode.com": "Amp",
    "noreply@opencode.ai": "opencode",
    "qwen-coder@alibabacloud.com": "Qwen Code",
    "gemini-cli@google.com": "Gemini",
    "glm@z.ai": "GLM",
    "junie@jetbrains.com": "Junie",
    "agent@warp.dev": "Warp",
    "roomote@roocode.com": "Roo Code",
    "crush@charm.land": "Crush",
}

AI_LOGINS = {
    "amazon-q-developer[bot]": "Amazon Q",
    "chatgpt-codex-connector[bot]": "Codex",
    "claude[bot]": "Claude",
    "coderabbitai[bot]": "CodeRabbit",
    "copilot": "Copilot",
    "copilot-pull-request-reviewer[bot]": "Copilot",
    "copilot-swe-agent[bot]": "Copilot",
    "cursor[bot]": "Cursor",
    "cursoragent": "Cursor",
    "devin-ai-integration[bot]": "Devin",
    "factory-droid[bot]": "Droid",
    "gemini-code-assist[bot]": "Gemini",
    "google-labs-jules[bot]": "Jules",
    "greptile-apps[bot]": "Greptile",
    "openhands-agent": "OpenHands",
    "sourcery-ai[bot]": "Sourcery",
    "sweep-ai[bot]": "Sweep",
}

# What a "Generated with" line or a trailer calls a tool.
AI_PRODUCTS = {
    "aider": "Aider",
    "amazon q": "Amazon Q",
    "amp": "Amp",
    "chatgpt": "ChatGPT",
    "claude": "Claude",
    "cline": "Cline",
    "codex": "Codex",
    "copilot": "Copilot",
    "crush": "Crush",
    "cursor": "Cursor",
    "deepseek": "DeepSeek",
    "devin": "Devin",
    "gemini": "Gemini",
    "gpt": "ChatGPT",
    "junie": "Junie",
    "kimi": "Kimi",
    "kiro": "Kiro",
    "opencode": "opencode",
    "openhands": "OpenHands",
    "qwen": "Qwen Code",
    "roo code": "Roo Code",
    "windsurf": "Windsurf",
}

# Trailers that only one tool writes.
AI_TRAILERS = {"agent-logs-url": "Copilot", "amp-thread-id": "Amp", "claude-session": "Claude"}
