"""Patterns in a title or a message that bear out a change's kind, or cast doubt on it."""

import re

from config.vocabulary import pattern

# What a title is about ends where it starts to say where, when or why.
END_OF_OBJECT = re.compile(
    r" (?:for|to|in|on|when|with|from|by|if|after|before|so|that|which|and|as|of|during|while|using) |[,;，；]"
)
# Work on these changes nothing for a user of the project.
UPKEEP_TERM = pattern(r"""
    \b (?: lint(?:s|ers?|ing)? | clippy | mypy | pyright | flake8 | pylint | eslint | golint | govet | staticcheck
         | (?:broken|dead)\ links? | goimports | gofu?mp?t | dead\ ?code | pre-commit
         | (?:compil\w+|build|deprecation|unused|vet)\ (?:\w+\ )?warnings? | type:?.ignores?
         | typ(?:e|ing)\ (?:annotation|hint)s? | docstrings? | doc\ strings?
         | deprecation\ (?:messages?|notices?) | code\ smells? | variable\ names?
         | javadocs? | godocs? | spelling | misspell\w* | styling | gramma(?:r|tical) | wording
         | licen[sc]e\ headers? | copyright
         | test\ ?cases? | (?:unit|integration|e2e|flaky|failing|broken)\ ?tests? ) \b
""")
# These say so only as what a title is about.
UPKEEP = pattern(
    UPKEEP_TERM.pattern
    + r"""
    | \b (?: tests? | docs? | documentation | comments? | readme | tutorials? | examples? | demos? | benchmarks?
           | (?:benchmark|release|build|test)\ (?:suite|scripts?)
           | licen[sc](?:e|ing) | ci | build | coverage | warnings | imports ) $
    | ^ deprecate\b
    | ^ optimi[sz]\w+ (?: \ (?:the\ )? (?:logs?|logging|code|ui|styles?|layout|structure|messages?) )? $
    | 单元测试 | 测试(?:案例|用例) | 注释 | 文档 | 示例$ | (?:修复|消除|去除).{0,2}警告$
"""
)
UPKEEP_OF_SOURCE = pattern(r"lint(?:ing)? | typos? | mypy | clippy | comments?")
# Anywhere in the title of a small change, these are more often what it edits than what the product does.
MAY_BE_UPKEEP = pattern(r"""
    \b (?: docs? | doc(?:string|test)s? | documentation | comments | links? | examples? | tests? | testing | test_\w+
         | warnings | unnecessary | needless | redundant | unused ) \b
""")

REWORKS = pattern(r"(?:code\ )? (?:updat|replac|chang|switch|vendor|optimi[sz]) | 更换 | 替换 | 优化")
UNFINISHED = pattern(r"^(?:wip|draft\ of)\b | \bwip$")
FIRST_VERSION = pattern(r"initial\ (?:.+\ )? (?:support|version\ of|implementation) \b | (?:\S+\ ){1,2} support$")
OPENS_NEW_WORK = pattern(r"(?:add|implement|introduce) (?:e?[ds])? \s")
# The place can come before the verb, as it does in Chinese.
ADDS_ANYWHERE = pattern(r"\b(?:add|to\ support)\b | 添加 | 新增 | 增加")
# Adding one of these is a fix.
GUARD = pattern(r"\b (?: (?:nil|null|none|bounds|sanity)\ ?checks? | missing ) \b | 丢失 | 缺失 | 遗漏 | 判空")
# What users of a project meet, as they do not meet a helper or a parameter's description.
CAPABILITY = pattern(r"""
    \b (?: support | option | flag | allow | enabl | setting | config | command | plugin | api\b | locale | translat )
    | (?<!\w) --\w | 支持 | 功能 | 参数
""")

SAYS_FIX = pattern(r"fix | bug | 修复 | 解决")
ENDS_IN_FIX = pattern(r"\b (?:bug\ ?)? fix(?:es|ed)? $")
AFTER_AN_ISSUE = pattern(r"fix(?:e[sd])?\ (?:issue\ )? \#\d+\ ? [,，:-]? \ * (.+)")
# These open a change of mind or a tidying as often as a fix.
MAY_OPEN_A_FIX = pattern(r"(?: do\ ?n[o']t | avoid | prevent | correct | ensure | make\ sure | stop ) \b")
FAULT = pattern(r"""
    \b (?: bug | crash | panic | erro | exception | fail | leak | race | deadlock | hang | regress | wrong | incorrect
         | segfault | not\ (?:\w+\ )?(?:work|properly|correctly)
         | broke | overflow | infinite | invalid | duplicate | issue | problem
         | (?:fix\w*|close[sd]?|resolve[sd]?) :?\ (?:\#|gh-|https:) )
    | 问题 | 错误 | 异常 | 报错 | 失败 | 导致
""")

OPTIMISES = pattern(r"^optimi[sz] | \bperf(?:ormance)?$ | 提升性能")
GAIN = pattern(r"""
    ^ (?:reduc|cut|lower|improv|halv)\w*\ .* \b(?:time|latency|memory|throughput|allocations)\b .* \d\ ?[%x×]
    | \d\ ?[%x×]\ (?:faster|speed-?up|less\ memory) | ^ add\w*\ (?:an?\ )? fast.?path
""")
SPEED = pattern(r"""
    \b (?: perf | fast | slow | speed | quick | optimi[sz] | efficien | latency | throughput | memory | alloc | cach
         | overhead | laz[yi] | reduc | reus | avoid | bench | cop(?:y|ies) | fus[ei] | parallel | overlap )
    | 性能 | 速度 | 效率 | 内存 | 缓存 | 耗时 | 提速
""")
