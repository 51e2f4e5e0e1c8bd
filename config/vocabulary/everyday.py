"""Everyday English, in plain forms. A large history holds most of these words, yet few are ever a topic."""

from config.vocabulary import words_in

_WORDS = """
    able absolute accord achieve act active add admit advice afraid afternoon agree ahead aim alive allow alone also
    amaze amount angle annoy answer anymore anytime apart apparent appear appreciate area argue arrive arrived aside ask
    assume attention author available avoid aware awful background bad ballpark bear beat became become began begin
    begun believe belong below beside best bet better beyond big blame bore borrow boss bother bottom bought break brief
    bright bring broad broke broken brought buddy bulk bunch burn busy buy calendar call calm care carry case catch
    caught cause certain chance chap chat chief choose chose chunk claim clear clever close clue colleague comfortable
    common company complete concern concrete confirm confuse consider contain context continue cook correct cost couple
    course cover crazy cross current cut daily damn dare dead dear decent decide deep definite degree depend describe
    detail die difficult dig direct dirty discuss dive doubt drag draw drawn dream drew drill drive driven drop drove
    due dug dump duty eager early earth ease easy eat effort else end endeavor endeavour engage enough enter especial
    essential estimate evening event eventual evident example excellent excite excuse exist expect explore extent extra
    eye face fact fair fall famous fancy fast favor favour fell fellow felt figure fill final fine finger fire firm fit
    flip focus follow forget former forth forward found frank free frequent fresh friend front fun funny further future
    gather general gentle glad glance grab grand great grew ground grow guess guide guy habit half hand handiwork handy
    hang happen hard hate head hear heard heavy heck held hell hey high hint historic history hit hold home honest hope
    hot huge hung hurry idea imagine immediate impact important impress include indeed inform insight instance instead
    intend interest involve issue job joke judge jump just keen keep kept key kick kid knew known lack lady laid land
    large late lay lead learn least leave led left lend length less lie life lift light likely limit listen literal log
    lose lost loud luck mad main major man manner mass matter meaningful meanwhile measure meet mention mere mess met
    middle mind minor minute miss mistake moment morning move name narrow natural near neat necessary news nobody noise
    none normal note nothing notice nowhere obvious occasion occur odd offer official old open opinion opposite order
    ordinary original otherwise ought outcome outside pace paid pair particular pass past pay peek perfect perhaps
    person personal pester pick piece place plain plan plate play plenty point poke poor pop popular portion post
    precise prefer prep presence present press pretend prior probable problem produce progress promise proper proud
    provide pull purpose push quarter question quiet raise ran rare rather reach read ready real reason recall receive
    recent reckon record refer reflect regard regular relevant rely remain remark remember repeat reply report resident
    respect respond result return rich ride ring rise rock role roll room rose round row rule run rundown rush sad said
    sake sat save saw scene score scratch second secret seek seem sense separate serious serve set settle several shake
    shape shine shoot shot shout shown shut sight sign significant silly similar simple single sir sit situation skip
    slice slight slow smart smell soft solid somehow sometime somewhat somewhere soon sound speak special specific spell
    spend spent spit spoke spot spread spree stand state stay step stick stint stood stop straight strange streak strike
    strong stuck stupid subject substantial succeed sudden suggest suit super suppose surprise swap sweet swing switch
    tab taken talk tally taste taught teach tend terrible thank think thought threw throw thrown thus tie tight tinker
    tiny tip tire today together tonight topic tough track treat trouble true trust truth try turn twice typical
    ultimate understood unless unusual useful usual utter value various view visit voice wake walk warm waste watch wear
    weird welcome wide wild win wish woman won word workload world worry worth wrong young zoom
"""
EVERYDAY = words_in(_WORDS)
