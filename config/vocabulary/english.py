"""The English that commit subjects are written in."""

from config.vocabulary import words_in

# Almost never nouns, so they are read as verbs wherever a clause could begin.
PLAIN_VERBS = words_in("""
    accelerate accept achieve activate adapt add adjust adopt align allocate allow alter amend annotate append apply
    assign attach augment automate avoid backport bring broaden bump calculate capitalize centralize choose clarify
    clean collapse collect combine complement compute condense configure connect consider consolidate constrain
    construct convert correct create declare decouple decrease dedupe deduplicate defer define delete deliver demote
    deprecate derive describe deselect destroy detach detect determine disable disallow disambiguate discard discover
    distinguish downgrade drop eliminate embed emit emphasize employ enable encapsulate encode enforce enhance enlarge
    enrich ensure establish evaluate exclude execute expand expect explain expose extend extract fix flatten fold
    follow forbid fulfill generate get give harden hide hoist honor honour identify ignore illustrate implement
    improve include incorporate increase indicate infer inform inherit inject insert inspect instantiate integrate
    introduce invalidate invert invoke isolate keep leave let leverage loosen maintain make manage mention migrate
    mitigate modify move mute nominate obey obtain omit overcome overhaul perform persist polish populate precompute
    prefer prepare prepend preserve pretend prevent proceed promote propagate protect provide prune publish put quiet
    raise reapply rearrange rebuild recommend recompute recover recreate redefine redesign redo reduce reenable
    refactor refine reformat refresh regenerate reimplement reinstate reintroduce reject relax relocate rely remember
    remind remove rename reopen reorder repair rephrase replace require reserve resolve respect restore restrict
    restructure retain retire retrieve retune reuse revamp revert revise reword rework rewrite satisfy send shorten
    show shrink shuffle silence skip slim solve specify split streamline strengthen strip substitute suggest
    supplement suppress suspend swap sweep take teach tear tell tidy tighten tolerate translate transmit treat trim
    try tune tweak unblock uncomment undo unify unpin unskip untangle unwrap update upgrade use validate vary verify
    widen
""")

# Verbs at the start of a subject, and as likely nouns anywhere else.
NOUNLIKE_VERBS = words_in("""
    abort abstract access account address adhere advance aggregate alias animate archive ask assert assume attempt
    audit authenticate await balance batch begin benchmark bind block boost bound break build bundle bypass cache call
    cancel cap capture carry cast catch center change check cherry-pick clamp clear clip clone close comment commit
    compare compile complete compress conform consume continue control copy count cover cut debounce debug decode
    default delay delegate deny depend deploy destructure diagnose dispatch display distribute divide document download
    drain draw drive dump duplicate edit emulate end enter escape evict exercise exit export factor fail fall feed
    fetch fill filter find finish fire fit flag flicker flip flush focus force format forward free freeze fuse gate
    gather go grant group guarantee guard handle hardcode highlight hold hook import init inline install instrument
    iterate join kill label launch lazy-load lift limit link lint list listen load locate lock log look lower map mark
    mask match measure merge mirror mock mount name narrow nest note notify offer offload open order output overlap
    overload override overwrite pack package pad parse partition pass patch pause permit pick pin place play plumb
    point poll port position prefetch prefix preload print probe process produce profile prompt pull push query queue
    quote read rebase receive reconcile reconnect record redirect refer reference reflect refuse register release
    reload render repeat report request rerun reset reshape resize restart resume retry return reverse review roll
    rotate round route run sample save scale scan schedule scope scroll search seed select separate serve set share
    shift ship shut sign simulate snap sort speed squash start stay stop store stream stub style submit subset support
    surface switch sync tag target terminate test throttle throw toggle touch trace track transfer transform transpose
    trigger truncate turn type uninstall unlock unpack unregister unset upload wait walk warm warn watch wire work wrap
    write yield zoom
""")

IRREGULAR_PAST = dict(
    pair.split(":")
    for pair in words_in("""
    begin:began bind:bound break:broke bring:brought build:built cast:cast catch:caught choose:chose cut:cut draw:drew
    drive:drove fall:fell feed:fed find:found fit:fitted forbid:forbade freeze:froze get:got give:gave go:went hide:hid
    hold:held init:initialized keep:kept leave:left let:let make:made output:output overcome:overcame override:overrode
    overwrite:overwrote put:put read:read rebuild:rebuilt redo:redid rerun:reran reset:reset rewrite:rewrote run:ran
    send:sent set:set show:showed shrink:shrank shut:shut speed:sped split:split subset:subset sweep:swept take:took
    teach:taught tear:tore tell:told throw:threw undo:undid unset:unset write:wrote
    """)
)

# Verbs of several syllables that double their last letter; those of one syllable follow a rule.
DOUBLING_VERBS = words_in("""
    begin commit control debug defer embed emit forbid format infer omit overlap permit prefer refer reformat rerun
    reset submit transfer transmit unpin unset unskip unwrap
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
    "del": "delete",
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

# Chinese subjects as often end in their verb: 日志清理逻辑优化.
CHINESE_CLOSING_VERBS = {verb: CHINESE_VERBS[verb] for verb in ("修复", "优化", "升级", "更新", "重构")}

PARTICLES = words_in("away back down off out up")

FIRST_PERSON = words_in("i i'd i'll i'm i've let's me my")

DETERMINERS = words_in("""
    a all an another any both each every few its many more multiple my no one our several some that the their these
    this those three two various
""")

PREPOSITIONS = words_in("""
    about across after against as at because before between by caused due during for from if in inside instead into of
    on onto over since so than that through to under until using via when where which while with within without
""")

AUXILIARIES = words_in("""
    are aren't can can't cannot could did didn't do does doesn't don't has have is isn't it may must needs not now
    should shouldn't was we were will won't would
""")

PROBLEMS = words_in("""
    bug crash deadlock error exception failure flake hang issue leak mismatch mistake overflow panic problem race
    regression segfault typo warning
""")

# A fix whose subject opens with one of these describes what was wrong.
SYMPTOMS = words_in("""
    bad broken duplicate duplicated excessive flaky inaccurate inconsistent incorrect infinite invalid missing
    possible potential redundant slow spurious stale unexpected wrong
""")

# A project has one in mind when it names one of these, so they take "the".
PARTS = words_in("""
    allocator button changelog class connector dialog directory dockerfile editor endpoint example file folder
    function guide handler image interface kernel library makefile manager menu module page panel parser pipeline
    plugin podspec protocol readme registry scheduler script section sidebar suite template toolbar tutorial workflow
""")

# Subjects drop the article before these, and sentences need it back.
COUNT_NOUNS = (
    PROBLEMS
    | PARTS
    | words_in("""
    api arg argument assertion backend benchmark case check command comment condition dataset dependency enum feature
    field flag framework helper hook job link method mode note op operator option param parameter property recipe
    setting test timeout tool variable
    """)
)

# A subject that ends in one of these names the work instead of saying it: "Parser cleanup".
ACTS = words_in("""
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
    | words_in("""
    again also and app arg argument automated back bad base basic be better branch breaking broken but case change
    cherry-pick code coding common config core correctly data default deps-dev dev down draft extra false feature file
    final first fixme flag for func function general helper i incorrect index info init initial internal invalid js
    just latest lib logic main maint maintenance master method minor misc miscellaneous missing mnt mode module name
    new next nfc nit none null off old only op option or other out package param parameter part path pkg pr properly py
    redundant related rfc same small source src still test testing then todo nightly weekly trivial true ts type
    unnecessary unused up usage useless util v value version way wip work wrong
    """)
)
