"""Mail hosts and mailboxes that say nothing about who someone is, or whom they work for."""

from config.vocabulary import words_in

PUBLIC_HOSTS = words_in("""
    gmail.com googlemail.com ymail.com rocketmail.com msn.com passport.com icloud.com me.com mac.com aim.com mail.com
    email.com usa.com pm.me proton.me tuta.io tuta.com hey.com duck.com mailbox.org mailfence.com hushmail.com
    runbox.com riseup.net disroot.org autistici.org cock.li pobox.com inbox.com lavabit.com zoho.com zoho.eu zoho.in
    mozmail.com simplelogin.com slmail.me aleeas.com anonaddy.com anonaddy.me addy.io passmail.net passinbox.com
    privaterelay.appleid.com mailinator.com sent.com startmail.com skiff.com
    comcast.net verizon.net att.net sbcglobal.net bellsouth.net cox.net charter.net earthlink.net shaw.ca rogers.com
    sympatico.ca telus.net bigpond.com bigpond.net.au optusnet.com.au xtra.co.nz
    qq.com foxmail.com 163.com 126.com 139.com 188.com 189.cn yeah.net sina.com sina.cn sina.com.cn sohu.com tom.com
    aliyun.com 21cn.com 263.net 88.com wo.cn petalmail.com
    naver.com daum.net hanmail.net kakao.com nate.com docomo.ne.jp ezweb.ne.jp biglobe.ne.jp nifty.com rediffmail.com
    mail.ru inbox.ru list.ru bk.ru internet.ru ya.ru rambler.ru narod.ru ukr.net i.ua meta.ua tut.by
    web.de t-online.de freenet.de arcor.de mail.de online.de bluewin.ch aon.at
    free.fr orange.fr wanadoo.fr laposte.net sfr.fr neuf.fr skynet.be telenet.be xs4all.nl ziggo.nl planet.nl
    libero.it virgilio.it alice.it tin.it email.it telefonica.net sapo.pt btinternet.com virginmedia.com ntlworld.com
    sky.com blueyonder.co.uk wp.pl o2.pl op.pl onet.pl onet.eu interia.pl gazeta.pl poczta.fm seznam.cz centrum.cz
    email.cz volny.cz azet.sk freemail.hu abv.bg mail.bg inbox.lv iki.fi telia.com online.no
    uol.com.br bol.com.br terra.com.br ig.com.br walla.co.il
    sourceforge.net sf.net ieee.org acm.org m4x.org
    """)

GMAIL_HOSTS = frozenset({"gmail.com", "googlemail.com"})

# Public under every country's ending: yahoo.com, yahoo.co.jp, yahoo.fr.
PUBLIC_BRANDS = words_in(
    "aol fastmail gmx hotmail live lycos outlook posteo protonmail tiscali tutanota yahoo yandex zohomail"
)

# Employers to a few, and to many more a host typed in for want of an address: git@github.com.
FORGES = words_in("bitbucket.org gitee.com github.com gitlab.com")

# What git makes up from the machine's name when no address is set.
MACHINE_ENDINGS = words_in("(none) home internal intranet lan local localdomain localhost none pxe")

# From tutorials and templates.
SAMPLE_DOMAINS = words_in("""
    example.com example.org example.net domain.com yourdomain.com mydomain.com company.com yourcompany.com
    address.com none.com nowhere.com noemail.com unknown.com test.com xxx.com xx.com foo.com bar.com
    """)

# Nobody's own mailbox, on any host. Spelt without punctuation.
PLACEHOLDER_MAILBOXES = words_in("""
    noreply donotreply devnull null none nobody noemail nomail unknown anonymous anon invalid fake empty ghost
    root ubuntu ec2user vagrant administrator user username you your youremail yourname yourmail youremailaddress
    myemail myname johndoe janedoe email example someone somebody xx xxx xxxx
    """)

# Usual on a domain of one's own, and so no clue to anyone beyond it.
PERSONAL_MAILBOXES = words_in("code coding contact git github gitlab hello hi mail me name personal public spam work")

# Named for a job, and so likely to be shared.
TEAM_MAILBOXES = words_in("""
    admin bugs build ci commits community contributor dev devel developer developers development devops engineering foo
    help info maintainer maintainers office opensource ops oss patches release security service software support svn
    team tech test webmaster
    """)
