"""Patterns in a title that raise or lower the rank of its change."""

from config.vocabulary import pattern

ROUTINE = pattern(r"""
    ^ (?: bump\w* | cherry.?pick\w* | (?:sync|updat)\w*\ (?:\w+\ )?(?:(?:with|from|to)\ )?(?:main|master|upstream)$
        | sync\w*\ (?:(?:with|from|to)\ )?(?:main|master|upstream)
        | (?:re-?)?generat\w+\ (?:\S+\ )?(?:files?|code|docs|mocks|snapshots?|lock\w*)
        | (?:update|upgrade)\w*\ (?:\S+\ ){0,2}(?:dependenc\w+|deps|lock\w*|snapshots?|copyright\w*|version)$
        | (?:update|upgrade)\w*\ \S+\ (?:from\ \S+\ )?to\ v?\d+\.\d\S*$
        | (?:change|set|update)\ (?:\w+\ )?version\ to\ v?\d\S*$
        | merge\ (?:v?\d[\d.]*|remote|branch|pull|main|master|upstream|origin|tag|dev\w*)
        | (?:force|trigger|restart|re-?run)\ (?:the\ )?(?:ci|build) | updat\w+\ (?:the\ )?release\ notes
      ) \b
    | ^ (?:fixup|squash|amend)! | ^ apply\ suggestions?\ from\b
    | ^ deploy\w*\ to\ \S+\ from\b | ^ (?:this\ is\ )?(?:(?:[\w@/-]+@|v)?\d+\.\d\S*(?:\ |$))+$
    | ^ (?:prepare\ )?(?:releas\w+|version) [\ /] (?:(?:v|version\ )?\d|[\w-]+-\d+\.\d)
    | ^ prepare\ for\ (?:the\ )?next\ (?:development|release) | ^ (?:re)?build\ (?:new\ version|dist)
    | \b (?: (?:merge|rebase|resolv\w+|fix\w*)\ (?:the\ )?conflicts? | typos? | whitespaces? | changelog
           | (?:fix\w*|run|apply|code)\ (?:\w+\ )?(?:lint|clippy|pre-commit|formatting)\w* | format\ check
           | (?:go|cargo|run)\ ?fmt | rustfmt | fmt\ applied
           | code\ (?:\w+\ and\ )?format$ ) \b
    | 版本号 | 发布\ ?v?\d | 解决冲突 | ^还原 | 格式化代码 | 代码.{0,2}格式 | 拼写错误 | ^更新日志$
""")
# "This will be 2.5.4", "v1.2.0 pre-release".
NAMES_A_VERSION = pattern(r"(?:^|\b(?:version|be|is|to|for)\ ) v?\d+\.\d+\S* (?:\ (?:pre-?)?release)? $")
BROUGHT_IN = pattern(r"""
    (?: vendor(?:i[sz]ed?)? | embed | bundle | inline | copy | import ) (?:ed)?
    \ \S+ (?: $ | \ (?:in)?to\  | \ from\  | \ dependency )
""")
MOVES_CODE = pattern(r"""
    (?: (?:(?:re)?mov|renam|delet|re-?organi[sz]|re-?structur)(?:e[ds]?|ing) | split(?:s|ting)? | clean(?:ed|ing|up)?
      | tid(?:y|ied) | comment(?:ed)?\ out | put\ back ) \b
    | 删除 | 移除 | 重命名 | 加回 | .*(?:移动|独立出来)$
""")
# With enough behind it, such a title is a new generation of the project, and no version bump or tidying.
MAJOR = pattern(r"""
    (?:^|\bfor\ ) v\d+(?:\.0)* (?:\ changes)? $ | ^ (?:complete\ )? (?:re-?writ|redesign|overhaul)
    | \bnew\ architecture | 重写 | 新架构
""")
# These tell a change's kind or its author's mood, and nothing of what it is.
NAMES_NO_WORK = pattern(r"""
    (?:the\ |add(?:ed|ing)?\ )? (?:init\w*|first) (?:\ (?:\w+\ )?(?:commit|import|check-?in|version|source))?
    | \w+\ initial\ commit | (?:new|create)\ (?:repo(?:sitory)?|project)
    | add\w*\ project\ files | 初始(?:化.{0,2}|导入|提交|版本)
    | (?:more\ |some\ |minor\ |small\ |code\ )?
      (?:optimi[sz]\w+|refactor\w*|clean\ ?ups?|tidy|simplif\w+|housekeeping|maintenance) (?:\ code)?
    | (?:checked\ in\ today'?s|multiple) (?:\ \w+)? \ changes | (?:updat\w+\ )? (?:readme|docs?) (?:\ updates?)?
    | merge\ (?:the|some)\ (?:changes?|updates)\b.* | draft\ (?:for\ )?\#\d+
    | \w+\+\+ | \w+\ wip | (?:oops|forgot)\b.* | complete | \w+\#\d+
    | .*\b(?:fuck\w*|shit\w*|wtf|crap)\b.*
    | \w*(\w)\1{3}\w*!* | (?:(?:it|this|all|finally)\ )? (?:works?|working) (?:\ now)? !*
    | (?:新增|优化|完善|相关|功能点?|部分|实现|代码|重构|[、，])+
""")
