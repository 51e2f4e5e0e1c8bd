"""The English that questions are asked in. A phrase may signal several things; the longest one that fits wins."""

from config.vocabulary import words_in


def _phrases(text: str) -> frozenset[str]:
    return frozenset(" ".join(phrase.split()) for phrase in text.replace("\n", ",").split(",") if phrase.strip())


_CUES = {
    # Who and what the question points at
    "who": """who else, anyone else
        who, whom, whose, anyone, anybody, someone, somebody, which person, which people, what people""",
    "they": "they, their, theirs, he, she, his, her, hers, him, this person, that person, same person, this guy",
    "me": "my, mine, myself, about me, for me, by me, with me, and me, only me",
    "group": """we, us, our, team, teams, everyone, everybody, whole team, company, org, happened, happening, happen
        going on, went on, digest, project, whole repo, entire repo, repo as a whole, all people, anyone else
        all contributors, all authors, who else, is new, was new, what went down, what is new, community""",
    "those": """those, these, them, ones, one, of that, was that, is that, that is, that was, does that, did that
        that number, that figure, same, same thing, which were, were they, are they, do the same""",
    "there": "it, there, that area, that folder, that file, that code, that topic, on that, that repo, this repo",
    "also": """and, what about, how about, only, just, now, also, but, ok, okay, same, instead, then, too, what of
        plus, make that, make it, i meant, how bout, do the same, now do""",
    "else": "else, who else, anyone else, other, others, apart from, besides",
    "rest": "rest, remainder, the others, other ones, everything else, remaining",
    "without": """without, excluding, except, exclude, not counting, other than, minus, non, ignoring, ignore, skip
        skipping, leave out, leaving out, apart from, aside from, besides, but not, no, drop, sans, not the""",
    "all_time": """ever, all time, all-time, alltime, overall, all history, whole history, entire history, lifetime
        so far, to date, career, since the beginning, since the start, of all time, all along, always, since joining
        of all, whole time, entire time, full history, all years, any time, anytime, in general, historically
        remove the date filter, drop the date filter, forget the date, forget the dates, any period, any date""",
    "total": "total, in total, altogether, in all, all together, all told",
    "everywhere": """everywhere, anywhere, all repos, all repositories, all the repos, all the repositories
        every repo, any repo, all projects, every repository, any repository, across repos, across the board""",
    "every_kind": "everything, all commits, all kinds, all of it, all changes, any kind, all the commits, all work",
    "recent": """recently, lately, recent, these days, nowadays, currently, right now, of late, at the moment
        what is new""",
    "habit": "do they, does, are, is, usually, normally, typically, mostly, mainly, has, have",
    # What is wanted
    "count": """how many, how much, number of, count, counts, num, no of, #, # of, tally, amount, total, in total
        stats, statistics, numbers, how often, figures, sum, totals, how big, how large, how active, how busy
        headcount, volume, quantity, hw many, metrics, quantify, grand total, what number, add up, how frequently""",
    "list": """which, list, show, enumerate, links, link, details, detail, what were, what are, name, see, any
        which were, names, name them, list them, itemize, itemise, hashes, shas, like what, such as, examples
        what exactly, which exactly, specifics, tell me more, more detail, more details, elaborate, expand, go on""",
    "work": """do, done, doing, work, worked, working, works, ship, shipped, shipping, ships, built, building, land
        landed, up to, summary, summarize, summarise, recap, overview, rundown, highlights, tell me about, happened
        happening, happen, going on, went on, contribute, contributed, contributing, contribution, contributions
        change, changed, accomplish, accomplished, accomplishments, achieve, achieved, achievements, deliver
        delivered, activity, busy with, catch me up, digest, tldr, tl dr, implement, implemented, touch, touched
        touches, touching, write, wrote, written, writes, make, made, committed, push, pushed, merge, merged
        profile, focus, focused, is new, was new, modify, modified, edit, edited, authored, created, create
        introduced, introduce, update, news, updated, describe, been doing, get done, got done, gist
        bring me up to speed, story, fill me in, brief me, lowdown, active, involved, went in, went into, spend
        spent, wrap up, what went down, what is new, themes, main themes, been cooking, cooking, monthly digest
        monthly summary, monthly recap, monthly report""",
    "first": """first, earliest, oldest, start, started, begin, began, join, joined, debut, since when, initial, 1st
        how long has, how long have, kicked off, kick off, founded, originally, came on board, come on board
        showed up first, break in, how long ago did, maiden, inaugural, arrived, been around, been here, tenure""",
    "latest": """last, latest, newest, most recent, most recently, last time, still active, still around, final
        still contributing, still committing, freshest, last seen, last active, still here, still working
        still commit, still contribute, heard from, hear from""",
    "biggest": """biggest, largest, most significant, most substantial, most important, major, hugest, heaviest, big
        most lines, chunkiest, most impactful, greatest, beefiest, longest, meatiest, bulkiest, heftiest, fattest
        most massive, most notable, highlight, proudest, huge, massive""",
    "smallest": "smallest, tiniest, fewest lines, shortest",
    "most": "most, more, top, highest, least, fewest, lowest, fewer, less, leading, main, primary, biggest, largest",
    "busiest": "busiest, most active, peak, most productive, best month, biggest month, top month, most prolific",
    "quietest": "quietest, least active, slowest month",
    "monthly": """per month, by month, each month, monthly, month by month, over time, trend, timeline, every month
        which months, what months, month to month""",
    "average": "average, avg, on average, mean commits",
    "breakdown": """breakdown, break down, by kind, by type, kinds, types, kind of work, type of work, split, mix
        break it down, break that down, broken down, composition, distribution, categories, by category, per type""",
    "languages": "language, languages, lang, langs",
    "skills": """skill, skills, skillset, skill set, good at, strengths, technologies, technology, tech, stack
        tech stack, specialty, speciality, specialize, specializes, specialise, specialises, strong in, domains
        tools, frameworks, known for, best at, strong suit, forte, specialties, specialities, strength, skilled
        specialization, specialisation, expertise in, talents, competencies, toolbox, toolkit, wheelhouse, abilities
        capabilities, bring to the table, bread and butter, strong at, strongest at""",
    "repositories": """repos, repositories, projects, codebases, where, which repo, what repo, which repository
        what repository, which project, what project""",
    "together": """tight with, chummy, work with, works with, worked with, working with, collaborate, collaborates
        collaborated, collab, collaborator, collaborators, collaboration, collaborating, collabs, teammates
        teammate, colleagues, coworkers, co-workers, pair, pairs, paired, pairing, partner, partners, together
        network, alongside, closest, closely, peers, team up, teams up, teamed up, buddies, overlap, overlaps
        interact, interacts, work closely, works closely, hang out, crew, circle, co-work, sidekick, teaming
        cross paths, crosses paths, same files, same code, close to, cooperate, cooperates, coworker, colleague
        partner in crime, partners in crime, orbit""",
    "knows": """know, knows, expert, experts, expertise, familiar, owns, own, owner, owners, ownership, maintains
        maintain, maintainer, maintainers, ask, talk to, ping, contact, go-to, go to, goto, understands, understand
        experience, experienced, knowledge, knowledgeable, responsible, in charge, can help, could help
        help me with, should review, can review, could review, to review, reviewer for, reviewers for, guru, sme
        specialist, handles, looks after, reach out, best person, right person, point person, authority, speak to
        turn to, bug about, wizard, whiz, ninja, context on, context in, pester, poke, nudge, bother, consult
        loop in, cc, tag, dm, point of contact, poc, best bet, well versed, versed, comfortable with, deepest
        lead on, in the know, keeper, steward, responsibility, assign, walk me through, get help, master, pro
        questions about, question about, qualified, i bug, groks, grok, nerd, most context, best placed, best suited""",
    "sole": """only one person, one person, single person, bus factor, bus-factor, truck factor, silo, silos, siloed
        nobody else, no one else, no-one else, noone else, sole, solely, alone, only person, only one, single owner
        single point of failure, single points of failure, one contributor, one author, single author, exclusively
        single contributor, one dev, one developer, one engineer, single maintainer, one maintainer, 1 person, solo
        one owner, single-owner, only they, only he, only she, only i, single developer, hit by a bus, key person
        key-person, one pair of hands, lone, knowledge risk, orphaned, unshared, by themselves, by himself
        by herself, on their own, on his own, on her own, one-person, one-man, one guy, spof, spofs, one human
        single committer, one committer, just one, single-author, single-person, at risk, one individual
        only contributor, one man show, one-man show, one man band, resignation away, no backup, without a backup
        single engineer, single dev""",
    "compare": """up on, down on, up from, down from, bigger, smaller, quieter, compare, compared, comparison
        compares, comparing, vs, versus, against, than, difference, differ, up or down, stack up, relative to
        increase, decrease, go up, go down, busier, measure up, stacks up, contrast, side by side, as opposed to
        trending, went up, went down, gone up, gone down, slow down, slowed down, pick up, picked up, ramp up
        ramped up, drop off, dropped off, delta, slowing down, speeding up, yoy, year over year, year on year
        year-over-year, year-on-year, month over month, month on month, month-over-month, qoq, quarter over quarter""",
    "difference": """how many more, how many fewer, how many less, how much more, how much less, difference
        by how much, by how many""",
    "new": """new, is new, was new, newcomer, newcomers, first-time, first time, first-timers, first timers, newbies
        joiners, new faces, onboarded, rookies, newbie, fresh faces, fresh blood, new blood, debuted, debuts
        debutants, came aboard, new arrivals, fresh""",
    "newcomers": """newcomer, newcomers, first-timers, first timers, newbies, joiners, new faces, rookies, newbie
        fresh faces, fresh blood, new blood, debutants, new arrivals, debuted, noobs""",
    "why": """why, how come, explain, calculated, computed, counted, come from, comes from, came from, justify
        evidence, how did you get, how do you get, how do you count, how did you count, how do you know, prove
        classified, based on, calculate, worked out, derived, counts as, count as, what is behind, arrive at
        arrived at, come up with, came up with, get that, get to that, reasoning, basis, source for, are you sure
        says who, show your work, methodology, makes up, make up, behind that, seems low, seems high, looks low
        looks high, so low, so high, seems wrong, looks wrong, derive, based off, accounts for, goes into
        determined, defined, seems off, looks off, sounds wrong, sounds off, doubt that, is excluded, was left out
        does that include, does that count, are you counting, is that including""",
    "self_review": """self-review, self review, selfreview, self-assessment, self assessment, self-evaluation
        self eval, self evaluation, self-eval, brag, brag doc, brag document, brag sheet, performance review
        perf review, annual review, promo packet, promotion packet, promo doc, first person, first-person, my review
        year-end review, self appraisal, self-appraisal, yearly review, year end review, self-reflection
        self reflection, hype doc, promo case, promotion case, appraisal, review for me, mid-year review
        midyear review, own review, as them, in their voice, own words""",
    "quality": """quality, correctness, maintainability, ai usage, use ai, uses ai, used ai, ai-assisted, using ai
        architecture score, performance score, score, scores""",
    "when": "when, what date, what day, since when",
    "help": "help, what can you do, what can i ask, who are you, what are you, how do you work, what do you do",
    "social": """thanks, thank you, thx, ty, cheers, hi, hello, hey, yo, nice, great, cool, awesome, congrats, wow
        lol, congratulations, kudos, well done, good job, amazing, impressive, haha, good morning, bye, agreed
        i think, love, sweet, perfect, got it, makes sense, interesting, neat""",
    "aside": """like to understand, want to understand, trying to understand, help me understand, like to know
        want to know, need to know, let me know, do you know, wanna know, love to know, quick question, quick q
        will you, would you, i think, i believe, do you think you""",
    "undated": """last sprint, this sprint, past sprint, previous sprint, current sprint, last cycle, this cycle
        last iteration, this iteration, last release, this release, last milestone, this milestone, last semester
        this semester, fiscal, review period, review cycle, last 1:1, last one-on-one, last standup, the holidays""",
    "yearly": "yoy, year over year, year on year, year-over-year, year-on-year",
    # What is counted
    "commits": "commit, commits, changes, patches, patch, contributions, diffs, diff, times, all commits, all changes",
    "lines": "lines, line, loc, sloc, lines of code, churn, much code, how big, how large, size, how much code",
    "added": "add, added, adds, additions, insertions, inserted, adding",
    "deleted": "delete, deleted, deletions, remove, removed, removals, removing",
    "files": """files, file, folders, folder, directories, dirs, areas, area, parts, modules, paths, components
        subsystems, part of the codebase, part of the code""",
    "months": """months, month, active months, how long, best month, biggest month, top month, slowest month
        what months, which months""",
    "people": """people, contributors, contributor, authors, developers, devs, engineers, folks, committers, persons
        engineer, developer, dev, person, members, programmer, programmers, coder, coders, employee, employees, ppl
        committer, author, headcount, hires, which people, what people, guys, performer, performers, humans""",
    "reviews": "reviews, review, reviewed, reviewing, code reviews, approvals, approved, approve",
    "pull_requests": "pr, prs, pull request, pull requests, pulls, merge requests, mrs",
    "co_authored": """co-authored, coauthored, co authored, co-author, coauthor, co author, co-wrote, cowrote
        co-write, co-authorships, co-authoring""",
    "share": "feature share, ratio, percentage, percent, proportion, share, %, fraction",
    # Kinds of commit
    "feature": """feature, features, feat, feats, new features, new feature, enhancements, enhancement
        functionality, new stuff, new things, new functionality, new capabilities""",
    "bug": """problems, solve, solved
        bug, bugs, fix, fixes, fixed, fixing, bugfix, bugfixes, bug fixes, bug fix, bug-fixes, hotfix
        hotfixes, defects, squash, squashed, repaired, repair, patched, regressions, resolved, debugged
        issues fixed, bugfixing, bug fixing, bug-fix, mend, mended, fixups, crashes, quash, quashed, stomp, stomped""",
    "performance": """performance, perf, optimizations, optimisations, optimization, speedups, speed up, sped up
        optimize, optimized, optimise, optimised""",
    "refactor": "refactor, refactors, refactoring, refactorings, refactored, cleanups, cleanup, clean up, cleaned up",
    "docs": "docs, doc, documentation, documented",
    "test": "tests, test, testing, unit tests",
    "ci": "ci, ci/cd",
    "build": "build changes, build commits, build work, build system",
    "style": "style, formatting, lint, linting",
    "chore": "chore, chores, maintenance, housekeeping",
    "revert": "revert, reverts, reverted, rollbacks, roll back, rolled back",
    # What is declined
    "ranking": """rank, ranking, rankings, ranked, leaderboard, stack rank, league table, mvp, scoreboard
        top performer, top performers, low performers, weakest link, 10x, rockstar, outperform, outperforms
        outperformed, carrying, carries, pulling the most, hall of fame, winner, wins, beats, beat, number one, no 1
        standout, stands out, best to worst, sort people, order people, tier list, outshine, outshines, lagging
        laggard, laggards, carried""",
    "verdict": """best, worst, better, worse, weakest, strongest, slowest, fastest, smartest, dumbest, good, bad
        hardest, productive, unproductive, valuable, useless, star, talented, sloppy, sloppiest, buggiest, harder
        faster, slower, efficient, smarter, stronger, weaker""",
    "judgement": """lazy, laziest, slacking, slacker, slackers, slack off, underperforming, underperform
        underperformer, underperformers, underperforms, incompetent, competent, dead weight, deadweight
        pulling their weight, coasting, pulling his weight, pulling her weight, pull their weight, any good
        good enough, hard enough, out of 10, out of ten, to blame, at fault, whose fault, sucks, suck, stupid
        doing enough, who broke, who messed, who screwed, falling behind, out of 5, out of five, on a scale
        scale of 1, dragging, holding us back""",
    "employment": """fire, fired, firing, sack, sacked, lay off, laid off, layoff, layoffs, let go, terminate
        salary, terminated, salaries, pay, paid, a raise, raises, bonus, bonuses, compensation, promote, promoted
        promotion, demote, demoted, get rid of, made redundant, underpaid, overpaid, earn, earns, deserve, deserves
        hire, wage, should we keep, should we cut, should i cut, should we let, should i let, worth keeping, dismiss
        money, a pip, pip them, pip him, pip her, pipped, improvement plan, managed out, manage out
        ready for senior, ready for staff, next level, would you cut, would you drop, would you keep""",
    "unknowable": """hours, meetings, vacation, holiday, holidays, sick, happy, unhappy, mood, morale, burnout
        burned out, burnt out, burning out, how old, age, married, gender, religion, nationality, birthday, email
        e-mail, address, phone, live, lives, weekend, weekends, night, nights, overtime, time of day, what time
        quit, quitting, resign, leaving, predict, forecast, going to, plans, planning to, revenue, business value
        roi, customers, will be, will do, jira, tickets, story points, slack messages, manager, boss, report to
        reports to, job title, feel, feels, feeling, favourite, favorite, weather, timezone, time zone, on call
        on-call, oncall, pto, motivated, open prs, open pull requests, open issues, stars, roadmap, deadline
        tomorrow, stressed, will, think, enjoy, how long did, how long does, personality, late at, password
        on leave, office, comments, how many days, what days, hobbies, hobby, kids, family, pet, dog, lunch, eat
        drink, university, degree, nice person, friendly, log off, located, location, country, born, seniority
        availability, available, out of office, ooo, attitude, politics, joke, overworked, next release, open bugs
        still open, outstanding bugs, backlog, how senior, what level, what company, which company, employer""",
}
CUES = {cue: _phrases(text) for cue, text in _CUES.items()}

# What no phrase can signal, because it depends on what stands around it. Capitals stand for a part that was read.
_SOMEONE = r"(?:PERSON(?: PERSON)*|they|he|she|i|them|him|her|me)"
_NOT_ABOUT_ME = (
    "need|want|wonder|wondering|like|mean|meant|think|ask|talk|ping|go|contact|see|curious|looking|trying|writing|"
    "preparing|prepping|am|have a|pester|bug|reach|know"
)
SHAPES = {
    "sole": rf"\b(?:only|just) {_SOMEONE} (?:\w+ )?(?:touch|know|work|own|edit|chang|maintain)|only by PERSON"
    rf"|\b(?:nobody|no one|noone) but {_SOMEONE}|\bif {_SOMEONE} (?:left|leaves|were gone|goes|went away)\b"
    r"|\bonly (?:\w+ ){0,2}(?:1|one) (?:author|person|dev|contributor|owner)\b",
    "together": rf"\bwhom?\b.* {_SOMEONE} .*with(?: the)?(?: most)?$|\bwhom? .*with {_SOMEONE}\b|^with whom",
    "languages": r"\b(?:code|codes|coding|write|writes|program|programs) in$",
    "judgement": rf"\b(?:rate|grade|score|judge|evaluate|assess) {_SOMEONE}\b"
    rf"|\b(?:bugs|regressions) (?:did|has|have) {_SOMEONE} (?:introduce|cause|create|write|written)",
    "employment": rf"\b(?:let|cut|keep|drop) {_SOMEONE}(?: go|$)|\bpip {_SOMEONE}|^how much does {_SOMEONE} make$",
    "unknowable": rf"\bwhy .*{_SOMEONE} .*\b(?:left|leave|stop|stopped|quiet|disappear|gone|absent)\b"
    r"|\bshould (?:PERSON|they|he|she)\b"
    r"|^how many TOPIC (?:does|do|are|is)\b|\bwho (?:has )?(?:left|stopped)\b|\b(?:bugs|prs) are (?:still )?open\b"
    r"|\bissues\b.*\b(?:open|opened|file|filed|raise|raised|report|reported)\b",
    "ranking": r"\b(?:sort|order|list|compare) (?:\w+ ){0,2}(?:everyone|everybody|people|contributors|devs|team) by\b"
    r"|\b(?:commits|lines|fixes|features) (?:per|by|for each) (?:person|author|contributor|developer|dev|engineer)\b",
    "why": r"^where .*\b(?:that|this|those|number|figure)\b.* from$",
    "share": r"\d%",
    "share_of_all": r"\bof (?:the |all )?(?:PLACE )*(?:commits|code|lines|work)\b.* PERSON",
    "baseline": r"\b(?:than|vs|versus|against|compared? (?:to|with)) (?:in )?TIME",
    "threshold": r"\b(?:over|under|above|below|than|least|most) \d+k? (?:lines|loc|files)\b",
    "nameless": r"\bthe (?:(?:new|other) (?:guy|girl|hire|person|dev|engineer)|(?:new )?intern)\b",
    "is_new": r"^is (?:PERSON )+(?:a )?new",
    "strange_repository": r"\bthe TOPIC (?:repo|repository)\b",
    "place_acts": r"\b(?:did|does|has|is|was) (?:the )?PLACE|^PLACE",
    "me": r"^(?:and |what about )?me\b|"
    rf"(?<!can )(?<!could )(?<!may )(?<!should )\bi\b(?! (?:\w+ )?(?:{_NOT_ABOUT_ME})\b)",
}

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
# Clipped forms that span words or hide in one, spelt out before the question is cut into words.
RESPELLINGS = (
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
    backend component engine implementation integration issue layer library logic module package plugin problem question
    service side subsystem support system
""")

# The same topic under another name.
SYNONYMS = (
    ("docs", "doc", "documentation", "readme"),
    ("k8s", "kubernetes"),
    ("auth", "authentication"),
    ("db", "database"),
    ("config", "configuration"),
    ("i18n", "internationalization", "localization", "l10n"),
    ("perf", "performance"),
    ("deps", "dependency", "dependencies"),
    ("ci", "workflows"),
    ("quant", "quantization", "quantisation"),
)
