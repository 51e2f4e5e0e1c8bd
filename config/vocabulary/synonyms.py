"""Words that commits and questions use for the same thing. A phrase has its words joined by underscores."""

_GROUPS = """
    docs documentation readme
    k8s kubernetes
    auth authentication authenticate login
    authz authorization permissions
    db database
    config configuration settings
    i18n internationalization internationalisation localization localisation l10n translation
    perf performance
    deps dependency
    ci workflows github_actions
    quant quantization quantisation
    optimize optimise optimization optimisation faster speed_up speedup
    memory allocation alloc ram
    crash panic segfault
    hang freeze deadlock stuck
    remove delete drop
    secret credential sensitive password redact
    security vulnerability cve ghsa exploit
    log logging logger
    env environment
    arg argument
    param parameter
    dir directory folder
    repo repository
    cert certificate
    tls ssl
    conn connection
    msg message
    cmd command
    cli command_line
    ui user_interface
    util utility
    err error exception
    async asynchronous
    sync synchronous synchronize
    regex regexp regular_expression
    js javascript
    ts typescript
    postgres postgresql
    color colour
    behavior behaviour
    gray grey
    dark_mode dark_theme
    shortcut keybinding hotkey
    image picture
    blurry fuzzy blur
    macos osx mac darwin
    windows win32
    cjk chinese japanese korean
    otel opentelemetry
    ws websocket
    sse server_sent
    lb load_balancing load_balancer
    rate_limit throttle
    timeout deadline
    race data_race
    completion autocomplete
    suggest did_you_mean
    typing type_hint type_annotation
    http2 h2 http_2
    http3 h3 http_3
    compression gzip
    oom out_of_memory
    ipc inter_process
"""
SYNONYMS = [[phrase.replace("_", " ") for phrase in line.split()] for line in _GROUPS.strip().splitlines()]


# A change is about security if its title has one of the first, or any of its text one of the second.
SECURITY_WORDS = ["security", "harden", "sanitize"]
ATTACKS = [
    *("vulnerability", "cve", "ghsa", "exploit", "attack", "attacker", "xss", "csrf", "ssrf", "path traversal"),
    *("command injection", "sql injection", "header injection", "denial of service", "open redirect", "smuggling"),
]
