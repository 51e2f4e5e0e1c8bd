"""Patterns that tell a sentence worth quoting from the rest of a commit's body."""

from config.vocabulary import pattern, words_in

FILLER = words_in("a an and are as be by change commit for from in is it of on patch pr the this to we when with")

# Headings in a pull request's template under which nobody says what was done, or why.
OTHER_SECTION = pattern(r"""
    test | check | usage | example | screenshot | user.facing | reviewer | reproduc | todo | future | follow.up
    | related | reference | conflicts | \blogs?\b | type\ of | kind\ of | which\ issue | disclos | assistance
    | licen[sc]e | validation | verif | environment | before\ (?:submit|start|merg) | 测试 | 检查
""")

REASON = pattern(r"""
    \b (?: because | so\ that | otherwise | caus(?:e[sd]?|ing) | result(?:s|ed|ing)?\ in | le(?:ads?|d|ading)\ to
         | due\ to | prevent\w* | avoid\w* | in\ order\ to | previously | used\ to | instead\ of | without\ this
         | fix\w*\ (?:\w+\ ){1,3}by | allow(?:s|ing) | enabl(?:es|ing) | ensur(?:es|ing) | no\ longer ) \b
    | ,\ (?:so|which|making)\  | 因为 | 由于 | 导致 | 避免 | 为了 | 以便 | 防止 | 解决
""")
QUANTITY = pattern(r"\d\ ?(?:%|[x×](?!\w)|(?:[mµun]s|[KMG]i?B|seconds|minutes|times)\b|倍) | [\d.]\ds\b")
GAIN = pattern(r"""
    \b (?: faster | speed(?:s\ |\ |-)?up | reduc | improv | sav(?:e|ing) | decreas | drop(?:s|ped) | cuts?\b | gain )
    | 提升 | 降低 | 减少
""")
HOPE = pattern(r"\b(?: not | no | may | might | could | should | would | will | expect\w* | aim\w* | goal | if )\b")

# A sentence that opens so cannot be understood without the one before it.
CONNECTIVE = pattern(r"""
    (?: however | but | and | or | also | so | then | therefore | thus | hence | instead(?!\ of) | otherwise | though
      | additionally | moreover | furthermore | besides | meanwhile | finally | second(?:ly)? | note | see | e\.g | i\.e
      | as\ a\ result | for\ (?:example|instance|this\ reason) | in\ (?:addition|particular|(?:this|that)\ case) | such
      | to\ (?:address|fix|solve|resolve|avoid|do|achieve|prevent)\ (?:this|that|it)\b,
    ) \b | 但是 | 另外 | 因此 | 所以
""")
PRONOUN = pattern(
    r"(?: its? | their | they | that | those | these | both | this(?!\ (?:pr|pull|commit|change|patch)\b) ) \b"
)

# Under the title of the change that ended it, "today it fails" reads as if it still did.
STATE_BEFORE = pattern(
    r"\b(?: today | currently | presently | right\ now | at\ (?:present|the\ moment) )\b | 目前 | 当前"
)

# Links, addresses, markup, logs, tables, questions, and lines that only introduce something.
NOT_PROSE = pattern(r"""
    https?: | www\. | @\w | [|{}\[\]] | [<>](?!=?\ ) | [\w=]> | [:：?？,]$ | \ =\  | \.\.\. | ;$
    | ^\W*(?:\$|at\ \S+\() | \b[0-9a-f]{12,}\b | traceback | \w+(?:error|exception): | \d\d:\d\d:\d\d
    | (?:^|\ )/\w+/\w+/\w+/ | \ {3}
    | ^ (?:[*†]|\(\d\)) | ^ (?:[\w.-]+\ ){0,2} [\w.-]+ : \ * \S+ $ | \w:\ \#\d+ $
""")
# Words to a reviewer or from a template, doubts, and bookkeeping.
ASIDE = pattern(r"""
    \b (?: you | your | please | thanks? | sorry | i | i'm | i've | my | maybe | hopefully | not\ sure | todo | wip
         | lgtm | cherry.?pick\w* | backport\w* | rebas\w+ | reverts? | generated\ (?:with|by) | signed.off
         | co.?authored | (?:reported|suggested|reviewed|written|authored)\ by | ci\ pass\w* | tested
         | as\ (?:the\ )?title | above | below | following | as\ follows | n/a | follow.?up | supersedes?
         | (?:depends\ on|follows)\ \#\d+ | issue\ number | github\ issues | if\ (?:any|applicable) | for\ now
         | however | make\ sure | since\ then | merge\ (?:pull\ request|branch) ) \b
    | ^ (?:this\ \w+\ )? (?:also\ )? (?:add|update)\w*\ (?:\w+\ ){0,2} (?:tests?|coverage|docs?|documentation) \b
    | ^ (?: (?:this\ )?(?:pr\ )?(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|address(?:es)?|refs?|part\ of|relate[sd]\ to) )
        :?\ (?:issue\ )?(?:[\w/-]*\#\d+)
""")

TAGGED = pattern(r"\[ | (?:feat|fix|chore|refactor|perf)(?:\([^)]*\))?!?:")
UPKEEP_TAG = pattern(r"(?:chore|refactor) [(:] | \w+ \( (?:tests?|docs?|ci|examples?) \)")
NEW_WORK = pattern(r"(?: add | implement | introduc | support | enabl | allow | expos | export | 新增 | 支持 | 添加 )")
# What the later commits of a branch are mostly about.
HOUSEKEEPING = pattern(r"""
    (?<![\w-])
    (?: readme | docs? | documentation | comments? | changelog | changeset | copyright | licen[sc]e | typos? | nits?
      | (?:unit\ ?)?tests? | testing | ut | ci | lint\w* | format\w* | fmt | style | whitespaces? | clean\ ?up | tidy
      | review\w* | feedback | suggestions? | unused | redundant | commit | merge | conflicts? | bump | renam\w+
      | imports? | build | install | dependenc\w+ | compil\w+ | debug | oops | forgot | minor | small | more | again
      | some | missing | back | pre-commit | pragma | noqa | coverage )
    (?![\w-])
    | ^ (?: update | fix )\w* \ \S+ (?:\ \S+)? $
""")
