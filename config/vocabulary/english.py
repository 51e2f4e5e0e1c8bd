"""The English that commit subjects are written in."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Almost never nouns, so they are read as verbs wherever a clause could begin.
PLAIN_VERBS = _words("""
    accelerate accept achieve activate adapt add adjust adopt align allocate allow alter amend annotate append apply
    assign attach augment automate avoid backport bring broaden bump calculate capitalize centralize choose clarify
    clean collapse collect combine compute configure connect consider consolidate constrain construct convert correct
    create declare decouple decrease dedupe deduplicate defer define delete deliver demote deprecate derive describe
    deselect destroy detach detect determine disable disallow discard discover distinguish downgrade drop eliminate
    embed emit employ enable encapsulate encode enforce enhance enlarge enrich ensure establish evaluate exclude
    execute expand expect explain expose extend extract fix flatten fold follow forbid generate get give harden hide
    hoist honor honour identify ignore implement improve include incorporate increase indicate infer inherit inject
    insert inspect instantiate integrate introduce invalidate invert invoke isolate keep leave let leverage loosen
    maintain make manage mention migrate mitigate modify move mute obtain omit overhaul perform persist polish
    populate precompute prefer prepare prepend preserve prevent promote propagate protect provide prune publish put
    quiet raise reapply rearrange rebuild recompute recover recreate redesign redo reduce reenable refactor refine
    reformat refresh regenerate reimplement reintroduce reject relax relocate rely remember remove rename reopen
    reorder repair rephrase replace require reserve resolve respect restore restrict restructure retain retire
    retrieve reuse revamp revert revise reword rework rewrite satisfy send shorten show shrink silence skip solve
    specify split streamline strengthen strip substitute supplement suppress swap take teach tell tidy tighten
    tolerate translate treat trim try tune tweak uncomment undo unblock unpin unskip unwrap update upgrade use
    validate verify widen
""")

# Verbs at the start of a subject, and as likely nouns anywhere else.
NOUNLIKE_VERBS = _words("""
    abort abstract access account address adhere advance aggregate alias animate archive ask assert assume attempt
    audit authenticate await balance batch begin benchmark bind block boost bound break build bundle bypass cache call
    cancel cap capture carry cast catch center change check clamp clear clip clone close comment commit compare
    compile complete compress conform consume continue control copy count cover cut debounce debug decode default
    delay delegate deny depend deploy destructure diagnose dispatch display distribute divide document download drain
    draw drive dump duplicate edit emulate end enter escape evict exercise exit export factor fail fall feed fetch
    fill filter find finish fire fit flag flip flush focus force format forward free freeze fuse gate gather go grant
    group guarantee guard handle hardcode highlight hold hook import init inline install instrument iterate join kill
    label launch lift limit link lint list listen load locate lock log look lower map mark mask match measure merge
    mirror mock mount name narrow nest note notify offer offload open order output overlap overload override overwrite
    pack package pad parse pass patch pause permit pick pin place play plumb point poll port position prefetch prefix
    preload print probe process produce profile prompt pull push query queue quote read rebase receive reconcile
    reconnect record redirect refer reference reflect refuse register release reload render repeat report request
    rerun reset reshape resize restart resume retry return reverse review roll rotate round route run sample save
    scale scan schedule scope scroll search seed select separate serve set share shift ship shut sign simulate sort
    speed squash start stay stop store stream stub style submit support surface switch sync tag target terminate test
    throttle throw toggle touch trace track transfer transform transpose trigger truncate turn type uninstall unlock
    unpack unregister unset upload wait walk warm warn watch wire work wrap write yield
""")

IRREGULAR_PAST = dict(
    pair.split(":")
    for pair in _words("""
    begin:began bind:bound break:broke bring:brought build:built cast:cast catch:caught choose:chose cut:cut draw:drew
    drive:drove fall:fell feed:fed find:found fit:fitted forbid:forbade freeze:froze get:got give:gave go:went
    hide:hid hold:held init:initialized keep:kept leave:left let:let make:made output:output override:overrode
    overwrite:overwrote put:put read:read rebuild:rebuilt redo:redid rerun:reran reset:reset rewrite:rewrote run:ran
    send:sent set:set show:showed shrink:shrank shut:shut speed:sped split:split take:took teach:taught tell:told
    throw:threw undo:undid unset:unset write:wrote
    """)
)

# Verbs of several syllables that double their last letter; those of one syllable follow a rule.
DOUBLING_VERBS = _words("""
    begin commit control debug defer embed emit forbid infer omit overlap permit prefer refer reformat format rerun
    reset submit transfer unpin unset unskip unwrap
""")

# Typed as one word, conjugated as two.
PHRASAL_VERBS = {
    "cleanup": "clean up",
    "clean-up": "clean up",
    "fallback": "fall back",
    "fixup": "fix up",
    "rollback": "roll back",
    "setup": "set up",
    "speedup": "speed up",
    "workaround": "work around",
    "bugfix": "fix",
    "hotfix": "fix",
    "impl": "implement",
    "refact": "refactor",
    "rm": "remove",
}

CHINESE_VERBS = {
    **dict.fromkeys(("修复", "修正", "解决"), "fixed"),
    **dict.fromkeys(("新增", "增加", "添加"), "added"),
    **dict.fromkeys(("删除", "移除"), "removed"),
    "支持": "added support for",
    "优化": "improved",
    "升级": "upgraded",
    "更新": "updated",
    "重构": "refactored",
}

DETERMINERS = _words("""
    a all an another any both each every few its many more multiple my no one our several some that the their these
    this those three two various
""")

PREPOSITIONS = _words("""
    about across after against as at because before between by caused due during for from if in inside instead into of
    on onto over since so than that through to under until using via when where which while with within without
""")

AUXILIARIES = _words("""
    are aren't can can't cannot could did didn't do does doesn't don't has have is isn't it may must needs not now
    should shouldn't was we were will won't would
""")

PROBLEMS = _words("""
    bug crash deadlock error exception failure flake hang issue leak mismatch mistake overflow panic problem race
    regression segfault typo warning
""")

# Subjects drop the article before these, and sentences need it back.
COUNT_NOUNS = PROBLEMS | _words("""
    api arg argument backend benchmark button case check class command comment condition dependency endpoint example
    feature field flag framework function guide helper hook interface job kernel link method mode module note op
    operator option page param parameter pipeline plugin script section setting suite template test tool tutorial
    variable workflow
""")

# A subject that ends in one of these names the work instead of saying it: "Parser cleanup".
ACTS = _words("""
    adaptation adjustments changes cleanup cleanups enhancement enhancements fix fixes implementation improvement
    improvements integration migration optimisation optimization optimizations refactor refactoring support tweaks
    update updates upgrade
""")

# Too general to be what a month was about.
NOT_A_THEME = (
    DETERMINERS
    | PREPOSITIONS
    | AUXILIARIES
    | PROBLEMS
    | ACTS
    | _words("""
    again also and app arg argument back bad base basic be better branch broken but case change cherry-pick code
    common config core correctly data default dev down extra feature file final first fixme flag for func function
    general helper i incorrect index info init initial internal invalid js just latest lib logic main master method
    minor misc missing mode module name new next off old only op option or other out package param parameter part path
    pkg pr properly py redundant related rfc same small source src still test testing then todo ts type unnecessary
    unused up usage useless util v value version way wip work wrong
    """)
)
