"""Names that many people have, or that nobody has. All are in lower case and without accents."""

from config.vocabulary import words_in

# Spelt without spaces or punctuation.
PLACEHOLDER_NAMES = words_in("""
    admin administrator anon anonymous author clouduser codespace contributor debian default defaultuser deleteduser
    dev developer ec2defaultuser ec2user email firstlast firstnamelastname foobar fullname ghost git githubuser gituser
    guest janedoe johndoe jovyan localuser maintainer myname na name noauthor nobody noname none noreply null owner root
    superuser system systemadministrator test tester testuser ubuntu undefined unknown unknownauthor unknownuser user
    username vagrant yourfullname yourname yourusername
    """)

# Neither a given name nor a family name.
TITLES = words_in("dr ii iii jr mr mrs ms phd prof sr")

# Short forms that do not simply begin the long one.
NICKNAMES = {
    "andy": "andrew",
    "bill": "william",
    "bob": "robert",
    "charlie": "charles",
    "dave": "david",
    "jake": "jacob",
    "jim": "james",
    "joe": "joseph",
    "kate": "katherine",
    "liz": "elizabeth",
    "mike": "michael",
    "nate": "nathan",
    "nick": "nicholas",
    "steve": "steven",
    "tom": "thomas",
    "tony": "anthony",
}

GIVEN_NAMES = words_in("""
    aaron abhishek adam aditya adrian ahmed alan albert alberto alejandro alessandro alex alexander alexandre alexey ali
    alice allen amit amy ana anderson andre andrea andreas andrei andrew andrey andy ankit anna anthony antoine anton
    antonio arthur ben benjamin bill bob brandon brian bruce bruno carlos charles charlie chris christian christoph
    christophe christopher dan daniel dave david denis dennis diego dmitry dominik eduardo edward elizabeth emily
    emmanuel eric erik ethan eugene evan fabian felix fernando florian francesco francisco francois frank frederic
    gabriel gary george giovanni giuseppe greg gregory guillaume harry henry ian igor ivan jack jacob james jan jason
    javier jean jeff jeffrey jennifer jeremy jerry jessica jim joao joe johannes john jon jonas jonathan jordan jorge
    jose joseph josh joshua juan julia julian julien justin ken kenneth kevin kyle laura leo leonardo lorenzo lucas luis
    lukas luke manuel marc marco marcus maria mark markus martin mary mathieu matt matteo matthew matthias max maxim
    maximilian michael michal miguel mike mikhail mohamed mohammad mohammed muhammad nathan nicholas nick nicolas nikita
    oliver olivier pablo patrick paul pavel pedro peter philip philipp philippe pierre rafael rahul raymond ricardo
    richard robert roberto robin rohit roman ryan sam samuel sarah scott sean sebastian sebastien sergey sergio simon
    stefan stefano stephan stephane stephen steve steven thomas tim timothy tobias tom tomas tony tyler valentin victor
    vincent vladimir will william zachary
    """)

FAMILY_NAMES = words_in("""
    adams agarwal ahmed ali allen anderson baker brown campbell chan chang chen cheng cho choi clark costa das davis
    evans fernandez ferreira fischer gao garcia gomez gonzalez green guo gupta hall han hansen harris he hernandez hill
    ho hu huang ito ivanov jackson jain jensen jiang johnson jones jung kang khan kim king kumar lam le lee lewis li
    liang lim lin liu lopez lu luo ma martin martinez meyer miller moore muller nelson ng nguyen nielsen oliveira park
    patel pereira perez pham reddy roberts robinson rodriguez rossi sanchez santos sato schmidt schneider scott shah
    sharma silva singh smith song souza sun suzuki takahashi tan tanaka tang taylor thomas thompson tran walker wang
    watanabe weber white williams wilson wong wright wu xie xu yang young yu zhang zhao zheng zhou zhu
    """)

CHINESE_FAMILY_NAMES = words_in("""
    an bai bao bi cai cao chai chang chen cheng chu cui dai deng ding dong du duan fan fang feng fu gan gao ge geng gong
    gu guan guo han hao he hong hou hu hua huang ji jia jiang jiao jin kang ke kong lai lan lei li lian liang liao lin
    ling liu long lou lu luo lv lyu ma mao mei meng miao mo mu ni nie ning niu ou pan pang pei peng qi qian qiao qin qiu
    qu ran rao ren ruan shan shang shao shen sheng shi shu song su sun tan tang tao tian tong tu wan wang wei wen weng
    wu xia xiang xiao xie xin xing xiong xu xue yan yang yao ye yi yin you yu yuan yue zeng zhai zhan zhang zhao zhen
    zheng zhong zhou zhu zhuang zou zuo
    """)

# The pairs of consonants that begin names and words, in several languages. Any other pair shows an initial: `fperez`.
OPENING_CONSONANTS = words_in("""
    bh bj bl br ch cl cr cs cz dh dj dm dr dv dw dz fl fr gh gl gn gr gw hj hr jh kh kj kl kn kr ks kw ll mb mc mr mw nd
    ng nh nk ph pl pr ps rh sc sh sj sk sl sm sn sp sq sr st sv sw sz th tj tr ts tw tz vl vr vs wh wl wr zb zd zh zl zs
    """)

# A pattern for one syllable of romanised Mandarin.
PINYIN_SYLLABLE = (
    r"(?:(?:[zcs]h|[bpmfdtnlgkhrzcsyw])?(?:[aeo]ng|[ae][in]|ao|ou|[aeo])"
    r"|(?:[zcs]h|[dtnlgkhrzcs])u(?:ang|a[in]|[aino])?"
    r"|[bpmdtnljqx]i(?:[ao]?ng|a[no]|[aenu])?"
    r"|[jqxy]u(?:an|[en])?"
    r"|(?:[zcs]h|[rzcs])i|yi(?:ng?)?|[bpmfw]u|[ln]ve?|er)"
)
