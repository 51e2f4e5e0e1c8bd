"""Everyday English, in plain forms. A large history holds most of these words, yet few are ever a topic."""

from config.vocabulary import words_in

_WORDS = """
    able absolute accord achieve act active add admit advice afraid afternoon agenda agree ahead aim alive allow alone
    also amaze amount announce annoy answer anymore anytime anywhere apart apparent appear appraisal appreciate area
    argue arrive arrived aside ask assume attention author available avoid aware awful bad ballpark bear beat became
    become began begin begun believe belong below beside best bet better beyond big blame board bore borrow boss bother
    bottom bought break brief briefing briefly bright bring broad broadly broke broken brought buddy bulk bullet bunch
    burn busy buy call calm care carry case catch caught cause celebrate certain chance chap checkin chief chip choose
    chose claim clear clever close clue colleague comfortable common company complete concern concrete confirm confuse
    consider contain continue cook correct cost couple course cover crazy cross current customer cut daily damn dare
    dead dear decent decide deck deep definite degree demo depend describe detail die difficult dig direct dirty discuss
    dive doubt dream drew drill drive driven drop drove due dug duty eager early earth ease easy eat effort else end
    endeavor endeavour engage enough enter especial essential estimate evening eventual evident exactly excellent excite
    excuse exec exist expect explore extent extra eye face fact fair fall famous fancy favor favour fell fellow felt
    figure final finance fine finger fire firm fit folks follow forget former forth forward found frank free fresh
    friend front fun funny further future gather gave general gentle gimme given glad glance grab grand great grew
    ground grow guess guy habit half hand handiwork handy hang happen hard hate head headline hear heard heavy heck held
    hell hey high highlight historic history hit hold home honest honestly hope hot hr huge hung hurry idea ideally
    imagine immediate impact important impress include indeed inform insight instance instead intend interest intern
    involve issue joke judge just keen keep kept key kick kid kinda knew known kudos lack lady laid land large late
    lately lay lead leadership learn least leave led left lend less lie life likely listen literal lose lost loud luck
    mad main major man manager manner marketing mass matter meaningful meanwhile measure meet meeting memo mention mere
    mess met middle mind minor minute miss mistake moment morning mostly move name narrow natural near neat necessary
    news newsletter nobody noise none normal notably note nothing notice nowhere obvious occasion occur odd offer
    official old onboarding one-liner one-pager open opinion opposite ordinary original otherwise ought outcome outside
    pace paid pair particular pass past pay peek perfect perhaps person personal pester pick piece pitch place plain
    plan plate play plenty point poke poor popular portion precise prefer prep presence present presentation press
    pretend prior probable probably problem produce progress promise proper proud provide pull purpose push quarter
    question quickly quiet raise ran rare rather reach read ready real reason recall recap receive recent reckon record
    refer reflect regard regular relevant rely remain remark remember reminder repeat report resident respect respond
    result retro rich ride ring rise room rose roughly run rundown rush sad said sake sales sat saw score scratch second
    seek seem sense sent sentence separate serious set settle several shake shine shoot shortly shot shout shown shut
    significant silly similar simple single sir sit situation skip slight smart smell soft solid somehow sometime
    somewhat somewhere soon sorta speak special specific spend spent spit spoke spot spree stakeholder stand standup
    stay step stick stint stood stop straight strange streak strike strong stupid subject substantial succeed sudden
    suggest suit summary super suppose surprise sweet swing taken talk tally taste taught teach teammate tend terrible
    thank think thought threw throw thrown thus tie tight tinker tiny tip tire today together tomorrow tonight took
    topic tough track treat trouble true truth try turn tweak twice typical ultimate understood unless unusual update
    useful user users usual utter various visit voice wake walk warm waste wear weird welcome went whip win wish woman
    won wondering word workload world worry worth writeup wrong wrote yesterday young
"""
EVERYDAY = words_in(_WORDS)
