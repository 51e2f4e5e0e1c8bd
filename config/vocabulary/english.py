"""The English that commit subjects are written in."""

from config.vocabulary import words_in

# Almost never nouns, so every form of them is read as a verb.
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

# Each with its plain form: irregular past tenses, then shorthand.
IRREGULAR_FORMS = dict(
    pair.split(":")
    for pair in words_in("""
    began:begin bound:bind broke:break brought:bring built:build caught:catch chose:choose drew:draw drove:drive
    fell:fall fed:feed found:find forbade:forbid froze:freeze got:get gave:give went:go hid:hide held:hold kept:keep
    left:leave made:make overcame:overcome overrode:override overwrote:overwrite rebuilt:rebuild redid:redo
    reran:rerun rewrote:rewrite ran:run sent:send shrank:shrink sped:speed swept:sweep took:take taught:teach
    tore:tear told:tell threw:throw undid:undo wrote:write cleanup:clean clean-up:clean fallback:fall fixup:fix
    rollback:roll setup:set speedup:speed workaround:work bugfix:fix hotfix:fix impl:implement refact:refactor
    del:delete rm:remove
    """)
)

# Too general to say what a change is about.
GENERAL_WORDS = words_in("""
    a about across adaptation adjustments after again against all also an and another any app are aren't arg argument
    as at automated back bad base basic be because before better between both branch breaking broken bug but by can
    can't cannot case caused change changes cherry-pick cleanup cleanups code coding common config core correctly
    could crash data deadlock default deps-dev dev did didn't do does doesn't don't down draft due during each
    enhancement enhancements error every exception extra failure false feature few file final first fix fixes fixme
    flag flake for from func function general hang has have helper i if implementation improvement improvements in
    incorrect index info init initial inside instead integration internal into invalid is isn't issue it its js just
    latest leak lib logic main maint maintenance many master may method migration minor misc miscellaneous mismatch
    missing mistake mnt mode module more multiple must my name needs new next nfc nightly nit no none not now null of
    off old on one only onto op optimisation optimization optimizations option or other our out over overflow package
    panic param parameter part path pkg pr problem properly py race redundant refactor refactoring regression related
    rfc same segfault several should shouldn't since small so some source src still support test testing than that the
    their then these this those three through to todo trivial true ts tweaks two type typo under unnecessary until
    unused up update updates upgrade usage useless using util v value various version via warning was way we weekly
    were when where which while will wip with within without won't work would wrong
""")
