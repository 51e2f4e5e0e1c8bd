"""The plain words, shorthand and numbers of questions."""

from config.vocabulary import words_in

# Words that carry nothing that a query needs.
FILLER = words_in("""
    1:1 a about above across actual actually address after again ago all almost along already alright am among an
    another any anything anyway approx approximately are around as at away back bang banged basically be because been
    before behind being between big bit bot both bottom bring bro btw build by came can cannot catch check chip chipped
    churned clock clocked close closed code codebase combined come comes commitcard concerning cook cooked could crank
    cranked crush crushed curious deal did different distinct does down draft drop dropped dude during each earlier
    either end entire even every exact exactly exciting far few find finish finished footprint for forgot from full fyi
    generate get gets getting gist give given go goes going gone got gotten grand guess had handle handled happen has
    have having head here high history hit hmm how however i idea if important in individual info information inside
    interesting into involving is ish item items its itself key kill killed kind kindly knock knocked know later let
    lets level like line little logged long look looking looks lot lots low main man manage managed many markdown mate
    may maybe me mean meant meeting mention mentioning mentions might month much must nah nail nailed need needs never
    next nice no nope nor not notable notch notched noting number of off often oh okay on once one-on-one oops or out
    output outside over overall pal part per period picture please pls plz point possible prepare preparing pretty
    previous produce produced pull pump pumped put quick quickly quite rack racked range rather raw really record
    regarding regards related relating remember remind repo repository resident rest right rough roughly run say score
    see seen send sense sent separate shall short should side simply since small smash smashed so solve solved some
    something sorry sort span specifically start still stretch stuff submit submitted such sum summary sure tackle
    tackled take tell terms than that the theirs there thing things this though through throughout thru till time to
    told took top toward towards tracked trying two u uh um under unique until up upon use used uses using very via
    volume wait walk wanna want wanted was way well went were what whatever where whether while whip whipped whole
    window with within wonder wondering worth would wrap writing yeah year years yep yes yet you your
""")

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_RECENT = r"\b(last|past) (\d+) ?"
# Chinese has no spaces, so the words of its questions are cut out before the rest is searched.
_CHINESE = {
    r"\1-\2": r"(20\d\d) ?年 ?(1[0-2]) ?月份?",
    r"\1-0\2": r"(20\d\d) ?年 ?(\d) ?月份?",
    "how many": "多少[个次条]?|几[个次]",
    "why": "为什么|为啥",
    "when": "什么时候|何时",
    "who knows": "谁(?:最|比较)?(?:懂|熟悉|了解|熟)|(?:应该|该)?(?:找|问)谁",
    "who": "是?谁",
    "what did do": "(?:做|干)了(?:什么|哪些|啥)(?:工作)?",
    "which version": "哪个版本",
    "first": "最早|首先",
    "added": "添加|加入|引入|实现|[加写](?=的|了)",
    "removed": "删除|移除|删掉",
    "fixed": "修复",
    "commits": "提交",
    "": "[的了吗呢在里]|一共|总共|(?<=\\d)年|有(?= )",
}
# Clipped forms that span words or hide in one, spelt out before the question is cut into words.
RESPELLINGS = (
    (r"<?https?://[^/\s]+/([\w.-]+/[\w.-]+)/(?:pull|issues)/(\d+)[^\s?,]*", r"\1 #\2"),
    (r"<?https?://[^/\s]+/([\w.-]+/[\w.-]+)/commit/([0-9a-f]{7,40})[^\s?,]*", r"\1 \2"),
    (r"<?https?://[^/\s]+/([\w.-]+/[\w.-]+)/releases/tag/([^\s?,>|]+)\S*", r"\1 \2"),
    (r"(?<=\w)(#\d+)\b", r" \1"),
    (r"\b(?:pr|pull request|issue|ticket|bug|gh)[ -](?:number )?#?(\d{1,7})\b", r"#\1"),
    (r"\bv?\d+(?:\.\d+)?\.x\b", "version"),
    (r"\b(?:does|do|did)(?:n't| not) (?:have|support|ship|include|offer) (.{1,40}?) any ?more\b", r"removed \1"),
    (r"(?<=\w)'s (?=(?:out|away|off|ooo|on (?:leave|holiday|vacation|pto))\b)", " is "),
    *((chinese, f" {english} ") for english, chinese in _CHINESE.items()),
    (r"\bpor qu[eé]\b", "porque"),
    (r"^\s*¿y\b", "¿and"),
    (r"\btl;dr\b", "summarize"),
    (r"^\W*(?:\w+,? )?(?:my bad|sorry|oops|no wait|wait)[,.!]+ (?:the name is |it's |i meant )?", "and "),
    (r"\bgo back (?=\w+ (?:months?|years?|weeks?|quarters?))(\w+ \w+)", r"\1 earlier"),
    (r"^\s*(?:no+|nah|nope)(?:[,.!]+ | (?=i |sorry|wait))|^\s*(?:nah|nope) ", "and "),
    (rf"(?<!\S)({_MONTH}|q[1-4])/({_MONTH}|q[1-4])(?![\w/])", r"\1 and \2"),
    (r"(?<!\S)(commits|fixes|features|lines|loc|prs)/(?:month|mo)\b", r"\1 per month"),
    (r"(?<!\S)#(commits|fixes|bugs|features|lines|prs|contributors)\b", r"# \1"),
    (r"(?<!\S)non-(?=(?:fix|bug|feature|doc|test|ci|chore)(?:fix)?(?:e?s)?\b)", "non "),
    (r"(?<!\S)([1-4])([qh]) ?'?(?:20)?(\d\d)\b", r"\2\1 20\3"),
    (r"\b(in|for|since|during) '?(2\d)(?=[?.!\s]*$)|(?<=\bin) '(2\d)\b", r"\1 20\2\3"),
    (rf"{_RECENT}d\b", r"\1 \2 days"),
    (rf"{_RECENT}w(?:ks?)?\b", r"\1 \2 weeks"),
    (rf"{_RECENT}m(?:os?)?\b", r"\1 \2 months"),
    (rf"{_RECENT}y(?:rs?)?\b", r"\1 \2 years"),
    (r"\b(commits|fixes|features|lines|only|and) up to(?= \w)", r"\1 until"),
    (r"(?<=[a-z])—(?=[a-z])", " — "),
    (r"\b(over|in|during) the last year\b(?! of)", r"\1 the last 12 months"),
    (r"\blast day\b(?! of)", "last time"),
    (r"(?<!\S)\+(\d+) (months?|quarters?|years?)\b", r"\1 \2 later"),
    (r"(?<!\S)-(\d+) (months?|quarters?|years?)\b", r"\1 \2 earlier"),
    (r"(?<= )v\.?(?= )", "vs"),
    (r"\bcan'?t\b", "cann't"),
    (r"\bwon't\b", "wouldn't"),
    (r"\b(did|does|has|have|is|was|were|are)nt\b", r"\1n't"),
)

SHORTHAND = {
    "whats": "what is",
    "whos": "who is",
    "hows": "how is",
    "whens": "when is",
    "wheres": "where is",
    "whatd": "what did",
    "what'd": "what did",
    "who'd": "who did",
    "how'd": "how did",
    "when'd": "when did",
    "thats": "that is",
    "gimme": "give me",
    "howmany": "how many",
    "wat": "what",
    "wb": "what about",
    "hbu": "what about",
    "hm": "how many",
    "whatabout": "what about",
    "wats": "what is",
    "im": "i am",
    "r": "are",
    "ur": "your",
    "howd": "how did",
    "hes": "he is",
    "shes": "she is",
    "theyre": "they are",
    "nd": "and",
    "+": "and",
    "wut": "what",
    "wht": "what",
    "abt": "about",
    "bout": "about",
    "w/": "with",
    "w": "with",
    "&": "and",
    "n": "and",
    "b4": "before",
    "prev": "previous",
    "yr": "year",
    "mo": "month",
    "mth": "month",
    "mos": "months",
    "mths": "months",
    "yrs": "years",
    "wk": "week",
    "k": "ok",
    "wks": "weeks",
    "qtr": "quarter",
    "qtrs": "quarters",
    "cmts": "commits",
    "contribs": "contributions",
    "re": "about",
    "btwn": "between",
    "b/w": "between",
    "w/o": "without",
    "incl": "including",
    "excl": "excluding",
    "em": "them",
    "ive": "i have",
    "theyve": "they have",
    "y": "why",
}

_NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve"
NUMBERS = {word: number for number, word in enumerate(_NUMBER_WORDS.split(), 1)}
ORDINALS = {"first": 1, "1st": 1, "second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4}

# A name follows these, and a topic those.
BEFORE_A_NAME = words_in("did does has had by is was will should can")
BEFORE_A_TOPIC = words_in("""
    on about around regarding concerning involving mentioning mention mentions touch touched touches touching know knows
    owns own maintains understands under in involve involves involved
""")
OPENS_A_QUESTION = words_in("""
    who whom whose what which when where why how did does do is are was were has have can could should any anyone show
    list tell give compare summarize summarise write draft explain count
""")

# In "the UCX plugin", the commits need not say "plugin".
GENERIC_NOUNS = words_in("""
    area backend bits change code component engine feature flag handling implementation integration internals issue
    layer library logic module package part plugin problem question related service setup side subsystem support system
    tweak work
""")


# These only hold a sentence together, and are never searched for.
GRAMMAR = words_in("""
    a about again against all also am an and another any anybody anyone anything are as at be because been before being
    both but by can cannot could did do does doing done down during each either else ever for from get gets getting got
    had has have having he her here him his how i if in instead into is it its just let me might more most much must my
    no nor not now of off on once one ones only onto or other our out over per please pls really shall she should so
    some somebody someone something still such than that the their them then there these they thing things this those
    though through to too up upon us very via was we were what whatever when where whether which while who whom whose
    why will with within would yet you your actually exactly kind sort stuff bit bits anymore
""")

# Common words of questions in other languages. They are read so only in a question that has one of the markers.
FOREIGN_MARKERS = words_in("""
    quantos quantas cuantos cuantas quien quem combien quanti cosa wer wieviele viele welche fez hizo fatto gemacht
    qui quels quelles кто что сколько когда quando cuando wann pourquoi warum porque
""")
_FOREIGN = """
    how many: quantos quantas cuantos cuantas combien quanti wieviele viele сколько
    who: quien quem qui chi wer кто
    what: que cosa quoi was что quels quelles welche
    when: quando cuando quand wann когда
    why: porque pourquoi perche warum почему
    did: fez hizo fatto fait gemacht
    total: insgesamt totale всего
    most: mas mais plus piu meisten besten mejor melhor mieux
    people: personas pessoas personnes persone personen leute человек людей
    quarter: quartal trimestre квартале
    first: ersten primer primeiro premier primo первом
    second: zweiten segundo deuxieme secondo втором
    third: dritten tercer terceiro troisieme terzo третьем
    fourth: vierten cuarto quarto quatrieme четвертом
    removed: entfernt elimino quito removeu supprime rimosso удалил
    fixed: behoben arreglo corrigio corrigiu corrige corretto исправил
    did: hubo tiene tienen tem hay lleva contribuyeron contribuyo contribuiram hicieron
    did: beigetragen beigesteuert geliefert aporto contribuiu contribue contribuito сделал сделала feito hecho
    added: eingebaut hinzugefugt anadio agrego adicionou ajoute aggiunto добавил
    knows: sabe conoce conhece connait conosce kennt знает
    in: em en no na dans im nel в durante pendant wahrend zu zum pour para per fur
    commits: коммитов коммиты
    : o el la le les il lo de do da di du des der die das den ha hat a wie se sich
    : est-ce qu'est-ce qu'a t-il лучше всех
    : los las os
    : un une um uma ein eine del al au aux ao dos den dem von haben wurde wurden ont est es foi sono ci y il-y-a
    january: enero janeiro janvier gennaio januar январе
    february: febrero fevereiro fevrier febbraio februar феврале
    march: marzo marco mars marz марте
    april: abril avril aprile апреле
    may: mayo maio mai maggio мае
    june: junio junho juin giugno juni июне
    july: julio julho juillet luglio juli июле
    august: agosto aout августе
    september: septiembre setembro septembre settembre сентябре
    october: octubre outubro octobre ottobre oktober октябре
    november: noviembre novembro novembre ноябре
    december: diciembre dezembro decembre dicembre dezember декабре
"""
TRANSLATIONS = {
    word: english.strip()
    for english, _, words in (line.partition(":") for line in _FOREIGN.strip("\n").splitlines())
    for word in words.split()
}
