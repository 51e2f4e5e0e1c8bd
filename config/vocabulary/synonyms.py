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
    a11y accessibility
    py python cpython
    tz timezone time_zone
    spec speculative
    moe mixture_of_experts
    ckpt checkpoint
    attn attention
    lib library
    pkg package
    btn button
    nav navigation
    init initialize initialise
    impl implementation
    bench benchmark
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
# Everyday words, and what a commit would more likely say. These help to find one change, and count no commits.
_PLAIN_TO_TECHNICAL = """
    wipe erase forget empty_out: clear reset purge delete
    chop cut_off shorten: truncate wrap split trim
    cap ceiling at_most: limit max maximum
    swallow eat lose vanish disappear: lost drop missing ignore
    fake pretend dummy stand_in: mock stub simulate
    keystroke keypress: key input
    background: suspend async daemon
    battery drain: power cpu idle
    on_hold: pause suspend
    in_line waiting_list: queue
    recurring timer regularly periodically automatically: schedule cron periodic interval auto
    blow_up explode die choke fall_over: crash panic error fail exception abort
    slow sluggish lag: performance latency optimize
    quicker speedier: performance optimize latency
    hog bloat: memory usage consumption leak
    twice double again: duplicate repeated redundant retry
    forever endless: infinite hang loop
    give_up: timeout abort cancel fail
    try_again: retry
    hide mask conceal: redact omit exclude hidden
    skip leave_out omit ignore: exclude skip omit ignore filter
    pick choose: select option configurable
    turn_off switch_off opt_out: disable
    turn_on switch_on opt_in: enable
    knob toggle switch setting: option flag config
    swap replace: custom pluggable switch migrate
    save remember keep: persist store cache preserve retain
    load restore bring_back: hydrate reload resume recover restore
    startup launch boot: start init initialize
    shut_down quit exit close: shutdown close exit terminate stop
    check verify: validate check assert
    complain warn flag: warning error validate
    chatter noise noisy spam: log verbose debug
    tell announce report show: print log display expose
    monitoring: telemetry metrics prometheus
    squeeze shrink: compress reduce
    unpack unzip: decompress decode extract
    upload attachment: multipart file
    verb: method
    link address: url uri
    typo misspell: suggest spelling
    garbled mangled gibberish: encoding unicode corrupt
    wrong bad broken: incorrect invalid
    big large huge oversized: size large limit
    hollow blank nothing: empty null
    leftover old outdated: stale orphaned obsolete
    dim grey_out: inactive faint disabled
    jump flicker jitter: flash shift flicker scroll
    popup: dialog modal popover tooltip
    dropdown: select menu combobox
    phone tablet: mobile touch ios android
    screen_reader blind: accessibility aria a11y
    right_to_left arabic hebrew: rtl
    connector: arrow
    at_once simultaneous together: concurrent parallel batch
    machine server: node host
    graphics_card: gpu cuda
    apple: macos darwin ios safari
    microsoft: windows azure
    amazon: aws s3
    google: gcp gcs chrome
    nvidia: cuda
    amd: rocm hip
    local_time: timezone tz
    name_resolution: dns
    ship bundle: package wheel vendor
    upgrade update: bump upgrade update
    bottom_up backwards: reverse
    order: sort
    pictures photos: image multimodal vision
    sound speech: audio
    snapshot: checkpoint
"""


def _phrases(words: str) -> list[str]:
    return [phrase.replace("_", " ") for phrase in words.split()]


SYNONYMS = [_phrases(line) for line in _GROUPS.strip().splitlines()]
PARAPHRASES = {
    phrase: _phrases(technical)
    for plain, _, technical in (line.partition(":") for line in _PLAIN_TO_TECHNICAL.strip().splitlines())
    for phrase in _phrases(plain)
}
ADDITIONS = _phrases("add introduce implement support create new initial migrate switch move adopt")
REMOVALS = _phrases("remove delete drop stop disable deprecate retire rid rip kill nuke no_longer")


# A change is about security if its title has one of the first, or any of its text one of the second.
SECURITY_WORDS = ["security", "harden", "sanitize"]
ATTACKS = [
    *("vulnerability", "cve", "ghsa", "exploit", "attack", "attacker", "xss", "csrf", "ssrf", "path traversal"),
    *("command injection", "sql injection", "header injection", "denial of service", "open redirect", "smuggling"),
    *("security bug", "security fix", "security issue", "security hole", "security flaw", "security risk"),
    *("security report", "authorization bypass", "authentication bypass", "auth bypass", "privilege escalation"),
]
