"""What the phrases of a question signal. A phrase may signal several things; the longest one that fits wins."""

from enum import StrEnum, auto


class Cue(StrEnum):
    """One that names a kind of commit or a measure has that one's value."""

    WHO = auto()
    THEY = auto()
    ME = auto()
    GROUP = auto()
    THOSE = auto()
    THERE = auto()
    ALSO = auto()
    ELSE = auto()
    REST = auto()
    WITHOUT = auto()
    ALL_TIME = auto()
    TOTAL = auto()
    EVERYWHERE = auto()
    EVERY_KIND = auto()
    RECENT = auto()
    HABIT = auto()
    COUNT = auto()
    LIST = auto()
    WORK = auto()
    FIRST = auto()
    LATEST = auto()
    BIGGEST = auto()
    SMALLEST = auto()
    MOST = auto()
    BUSIEST = auto()
    QUIETEST = auto()
    MONTHLY = auto()
    AVERAGE = auto()
    BREAKDOWN = auto()
    LANGUAGES = auto()
    SKILLS = auto()
    REPOSITORIES = auto()
    TOGETHER = auto()
    KNOWS = auto()
    SOLE = auto()
    COMPARE = auto()
    DIFFERENCE = auto()
    NEW = auto()
    NEWCOMERS = auto()
    WHY = auto()
    SELF_REVIEW = auto()
    QUALITY = auto()
    WHEN = auto()
    HELP = auto()
    SOCIAL = auto()
    ASIDE = auto()
    UNDATED = auto()
    YEARLY = auto()
    COMMITS = auto()
    LINES = auto()
    ADDED = auto()
    DELETED = auto()
    FILES = auto()
    MONTHS = auto()
    PEOPLE = auto()
    REVIEWS = auto()
    PULL_REQUESTS = auto()
    CO_AUTHORED = auto()
    SHARE = auto()
    FEATURE = auto()
    BUG = auto()
    PERFORMANCE = auto()
    REFACTOR = auto()
    DOCS = auto()
    TEST = auto()
    CI = auto()
    BUILD = auto()
    STYLE = auto()
    CHORE = auto()
    REVERT = auto()
    RANKING = auto()
    VERDICT = auto()
    JUDGEMENT = auto()
    EMPLOYMENT = auto()
    UNKNOWABLE = auto()
    SHARE_OF_ALL = auto()
    BASELINE = auto()
    THRESHOLD = auto()
    NAMELESS = auto()
    IS_NEW = auto()
    STRANGE_REPOSITORY = auto()
    PLACE_ACTS = auto()
    ORIGIN = auto()
    REMOVAL = auto()
    REASON = auto()
    CAUSE = auto()
    LATER = auto()
    RELEASE = auto()
    WHICH_RELEASE = auto()
    ISSUE = auto()
    SECURITY = auto()
    BREAKING = auto()
    UNRELEASED = auto()
    AWAY = auto()
    IN_PROGRESS = auto()
    ONGOING = auto()
    WAITING = auto()
    MERGE_TIME = auto()
    REVIEW_LOAD = auto()


def _phrases(text: str) -> frozenset[str]:
    return frozenset(" ".join(phrase.split()) for phrase in text.replace("\n", ",").split(",") if phrase.strip())


_CUES = {
    # Who and what the question points at
    Cue.WHO: """who else, anyone else, by whom, from whom, who, whom, whose, anyone, anybody, someone, somebody
        which person, which people, what people, whoever, anyone but, anybody else, someone else, somebody else
        someone other than, anyone other than, from who""",
    Cue.THEY: """they, their, theirs, he, she, his, her, hers, him, this person, that person, same person, this guy
        do they, its author, that author, same author, the same author, their author, their only one, his only one
        her only one""",
    Cue.ME: "my, mine, myself, about me, by me, with me, and me, only me",
    Cue.GROUP: """we, us, our, team, teams, everyone, everybody, whole team, company, org, happened, happening
        happen, going on, went on, digest, project, whole repo, entire repo, repo as a whole, all people
        anyone else, all contributors, all authors, who else, is new, was new, what went down, what is new
        community""",
    Cue.THOSE: """those, these, them, ones, one, of that, was that, is that, that is, that was, does that, did that
        that number, that figure, same, same thing, which were, were they, are they, do the same, same story""",
    Cue.THERE: "it, there, that area, that folder, that file, that code, that topic, on that, that repo, this repo",
    Cue.ALSO: """and, what about, how about, only, just, now, also, but, ok, okay, same, instead, then, too, what of
        plus, make that, make it, i meant, how bout, do the same, now do""",
    Cue.ELSE: """else, who else, anyone else, other, others, apart from, besides, anyone but, anybody else
        someone else, somebody else, someone other than, anyone other than, runner-up, runner up, next best
        second choice, fallback person""",
    Cue.REST: "rest, remainder, the others, other ones, everything else, remaining",
    Cue.WITHOUT: """without, excluding, except, exclude, not counting, other than, minus, non, ignoring, ignore
        skip, not including, omit, remove, take out, filter out, hide, someone other than, anyone but, skipping
        leave out, leaving out, apart from, aside from, besides, but not, no, drop, sans, not the""",
    Cue.ALL_TIME: """ever, all time, all-time, alltime, overall, all history, whole history, entire history
        lifetime, so far, to date, career, since the beginning, since the start, of all time, all along, always
        since joining, of all, whole time, entire time, full history, all years, any time, anytime, in general
        historically, remove the date filter, drop the date filter, forget the date, forget the dates, any period
        any date, any year""",
    Cue.TOTAL: "total, in total, altogether, in all, all together, all told",
    Cue.EVERYWHERE: """everywhere, anywhere, all repos, all repositories, all the repos, all the repositories
        every repo, any repo, all projects, every repository, any repository, across repos, across the board""",
    Cue.EVERY_KIND: "everything, all commits, all kinds, all of it, all changes, any kind, all the commits, all work",
    Cue.RECENT: """recently, lately, recent, these days, nowadays, currently, right now, of late, at the moment
        what is new""",
    Cue.HABIT: "do they, does, are, is, usually, normally, typically, mostly, mainly, has, have",
    # What is wanted
    Cue.COUNT: """how many, how much, number of, count, counts, num, no of, #, # of, tally, amount, total, in total
        stats, statistics, numbers, how often, figures, sum, totals, how big, how large, how active, how busy
        headcount, volume, quantity, hw many, metrics, quantify, grand total, what number, add up, how frequently
        their only one, his only one, her only one""",
    Cue.LIST: """which, list, show, enumerate, links, link, details, detail, what were, what are, name, see, any
        which were, names, name them, list them, itemize, itemise, hashes, shas, like what, such as, examples
        what exactly, which exactly, specifics, tell me more, more detail, more details, elaborate, expand, go on""",
    Cue.WORK: """do, done, doing, work, worked, working, works, ship, shipped, shipping, ships, built, building
        land, landed, up to, summary, summarize, summarise, recap, overview, rundown, highlights, tell me about
        happened, happening, happen, going on, went on, contribute, contributed, contributing, contribution
        contributions, change, changed, accomplish, accomplished, accomplishments, achieve, achieved, achievements
        deliver, delivered, activity, busy with, catch me up, digest, tldr, tl dr, implement, implemented, touch
        touched, touches, touching, write, wrote, written, writes, make, made, committed, push, pushed, merge
        merged, profile, focus, focused, is new, was new, modify, modified, edit, edited, authored, created, create
        introduced, introduce, update, news, updated, describe, been doing, get done, got done, gist
        bring me up to speed, story, fill me in, brief me, lowdown, active, involved, went in, went into, spend
        spent, wrap up, what went down, what is new, themes, main themes, been cooking, cooking, monthly digest
        monthly summary, monthly recap, monthly report, background, background on, changelog, release notes, sent us
        what is in, what was in, what do we get, pull up, point to, shout-out, shoutout, theme, been up to, more on
        more about, tl;dr, about it, got into, got in, what came with, a line on, one line on, sum up, sum it up
        run me through, run down""",
    Cue.FIRST: """first, earliest, oldest, start, started, begin, began, join, joined, debut, since when, initial
        1st, how long has, how long have, kicked off, kick off, founded, originally, came on board, come on board
        showed up first, break in, how long ago did, maiden, inaugural, arrived, been around, been here, tenure
        how far back, how old is, earlier one, older one, the earlier, the older""",
    Cue.LATEST: """last touched, last changed, last modified, last edited, last, latest, newest, most recent
        most recently, last time, still active, still around, final, still contributing, still committing, freshest
        last seen, last active, still here, still working, still commit, still contribute, heard from, hear from
        later one, newer one, the later, the newer""",
    Cue.BIGGEST: """bigger of, larger of, bigger one, larger one, biggest, largest, most significant
        most substantial, most important, major, hugest, heaviest, big, most lines, chunkiest, most impactful
        greatest, beefiest, longest, meatiest, bulkiest, heftiest, fattest, most massive, most notable, highlight
        proudest, huge, massive""",
    Cue.SMALLEST: "smaller of, smaller one, smallest, tiniest, fewest lines, shortest",
    Cue.MOST: "most, more, top, highest, least, fewest, lowest, fewer, less, leading, main, primary, biggest, largest",
    Cue.BUSIEST: "busiest, most active, peak, most productive, best month, biggest month, top month, most prolific",
    Cue.QUIETEST: "quietest, least active, slowest month",
    Cue.MONTHLY: """per month, by month, each month, monthly, month by month, over time, trend, timeline
        every month, which months, what months, month to month""",
    Cue.AVERAGE: "average, avg, on average, mean commits",
    Cue.BREAKDOWN: """breakdown, break down, by kind, by type, kinds, types, kind of work, type of work, split, mix
        break it down, break that down, broken down, composition, distribution, categories, by category, per type""",
    Cue.LANGUAGES: "language, languages, lang, langs",
    Cue.SKILLS: """skill, skills, skillset, skill set, good at, strengths, technologies, technology, tech, stack
        tech stack, specialty, speciality, specialize, specializes, specialise, specialises, strong in, domains
        tools, frameworks, known for, best at, strong suit, forte, specialties, specialities, strength, skilled
        specialization, specialisation, expertise in, talents, competencies, toolbox, toolkit, wheelhouse, abilities
        capabilities, bring to the table, bread and butter, strong at, strongest at""",
    Cue.REPOSITORIES: """repos, repositories, projects, codebases, where, which repo, what repo, which repository
        what repository, which project, what project""",
    Cue.TOGETHER: """tight with, chummy, work with, works with, worked with, working with, collaborate, collaborates
        collaborated, collab, collaborator, collaborators, collaboration, collaborating, collabs, teammates
        teammate, colleagues, coworkers, co-workers, pair, pairs, paired, pairing, partner, partners, together
        network, alongside, closest, closely, peers, team up, teams up, teamed up, buddies, overlap, overlaps
        interact, interacts, work closely, works closely, hang out, crew, circle, co-work, sidekick, teaming
        cross paths, crosses paths, same files, same code, close to, cooperate, cooperates, coworker, colleague
        partner in crime, partners in crime, orbit""",
    Cue.KNOWS: """know, knows, expert, experts, expertise, familiar, owns, own, owner, owners, ownership, maintains
        maintain, maintainer, maintainers, ask, talk to, ping, contact, go-to, go to, goto, understands, understand
        experience, experienced, knowledge, knowledgeable, responsible, in charge, can help, could help
        help me with, should review, can review, could review, to review, reviewer for, reviewers for, guru, sme
        specialist, handles, looks after, reach out, best person, right person, point person, authority, speak to
        turn to, bug about, wizard, whiz, ninja, context on, context in, pester, poke, nudge, bother, consult
        loop in, cc, tag, dm, point of contact, poc, best bet, well versed, versed, comfortable with, deepest
        lead on, in the know, keeper, steward, responsibility, assign, walk me through, get help, master, pro
        pair of eyes, second opinion, sanity check, take a bug, could take, can take, pick up a, take over
        cover for, hit up, lean on, pull in, best to ask, most active in, deep in, knows the most, questions about
        question about, qualified, i bug, groks, grok, nerd, most context, best placed, best suited, reviewer
        a reviewer, reviewers, who reviews, backup for, as backup, a backup, best contact""",
    Cue.SOLE: """only one person, one person, single person, bus factor, bus-factor, truck factor, silo, silos
        siloed, nobody else, no one else, no-one else, noone else, sole, solely, alone, only person, only one
        single owner, single point of failure, single points of failure, one contributor, one author, single author
        exclusively, single contributor, one dev, one developer, one engineer, single maintainer, one maintainer
        1 person, solo, one owner, single-owner, only they, only he, only she, only i, single developer
        hit by a bus, key person, key-person, one pair of hands, lone, knowledge risk, orphaned, unshared
        by themselves, by himself, by herself, on their own, on his own, on her own, one-person, one-man, one guy
        spof, spofs, one human, single committer, one committer, just one, single-author, single-person, at risk
        one individual, only contributor, one man show, one-man show, one man band, resignation away, no backup
        without a backup, single engineer, single dev, bus factor risk, bus factor risks""",
    Cue.COMPARE: """next to, alongside of, pick up pace, head to head, head-to-head, stacked against, up on, down on
        up from, down from, bigger, smaller, quieter, compare, compared, comparison, compares, comparing, vs, versus
        against, than, difference, differ, up or down, stack up, relative to, increase, decrease, go up, go down
        busier, measure up, stacks up, contrast, side by side, as opposed to, trending, went up, went down, gone up
        gone down, slow down, slowed down, pick up, picked up, ramp up, ramped up, drop off, dropped off, delta
        slowing down, speeding up, yoy, year over year, year on year, year-over-year, year-on-year, month over month
        month on month, month-over-month, qoq, quarter over quarter""",
    Cue.DIFFERENCE: """how many more, how many fewer, how many less, how much more, how much less, difference
        by how much, by how many""",
    Cue.NEW: """new, is new, was new, newcomer, newcomers, first-time, first time, first-timers, first timers
        newbies, joiners, new faces, onboarded, rookies, newbie, fresh faces, fresh blood, new blood, debuted
        debuts, debutants, came aboard, new arrivals, fresh""",
    Cue.NEWCOMERS: """newcomer, newcomers, first-timers, first timers, newbies, joiners, new faces, rookies, newbie
        fresh faces, fresh blood, new blood, debutants, new arrivals, debuted, noobs""",
    Cue.WHY: """why, how come, explain, calculated, computed, counted, come from, comes from, came from, justify
        evidence, how did you get, how do you get, how do you count, how did you count, how do you know, prove
        classified, based on, calculate, worked out, derived, counts as, count as, what is behind, arrive at
        arrived at, come up with, came up with, get that, get to that, reasoning, basis, source for, are you sure
        says who, show your work, methodology, makes up, make up, behind that, seems low, seems high, looks low
        looks high, so low, so high, seems wrong, looks wrong, derive, based off, accounts for, goes into
        determined, defined, seems off, looks off, sounds wrong, sounds off, doubt that, is excluded, was left out
        does that include, does that count, are you counting, is that including""",
    Cue.SELF_REVIEW: """self-review, self review, selfreview, self-assessment, self assessment, self-evaluation
        self eval, self evaluation, self-eval, brag, brag doc, brag document, brag sheet, performance review
        perf review, annual review, promo packet, promotion packet, promo doc, first person, first-person, my review
        year-end review, self appraisal, self-appraisal, yearly review, year end review, self-reflection
        self reflection, hype doc, promo case, promotion case, appraisal, review for me, mid-year review
        midyear review, own review, as them, in their voice, own words""",
    Cue.QUALITY: """quality, correctness, maintainability, ai usage, use ai, uses ai, used ai, ai-assisted, using ai
        architecture score, performance score, score, scores""",
    Cue.WHEN: "when, what date, what day, since when, date, which date, how long ago, what year",
    Cue.HELP: "help, what can you do, what can i ask, who are you, what are you, how do you work, what do you do",
    Cue.SOCIAL: """thanks, thank you, thx, ty, cheers, hi, hello, hey, yo, nice, great, cool, awesome, congrats, wow
        lol, congratulations, kudos, well done, good job, amazing, impressive, haha, good morning, bye, agreed
        i think, love, sweet, perfect, got it, makes sense, interesting, neat""",
    Cue.ASIDE: """like to understand, want to understand, trying to understand, help me understand, like to know
        want to know, need to know, let me know, do you know, wanna know, love to know, quick question, quick q
        will you, would you, i think, i believe, do you think you, newest first, latest first, most recent first
        in order, two things, two questions, keep it short, off the top, by any chance, at some point, any idea
        i remember, i recall, if i recall, iirc, fwiw, i heard, someone said, somebody said, apparently, new here
        broad strokes, in plain english, plain english, in a nutshell, in short, for me, btw, just curious
        out of curiosity, morning, quick one, hey all, hi all, vaguely remember, real quick, high level, in brief
        for context, point me to, point me at, find me, human, by humans, numbers please, before standup, quick ones
        a new hire, new hire, a way to, our own, its own, my own, your own, suggestions, resident, in the log
        in the history, in the git log, in git""",
    Cue.UNDATED: """last sprint, this sprint, past sprint, previous sprint, current sprint, last cycle, this cycle
        last iteration, this iteration, last milestone, this milestone, last semester, this semester, fiscal
        review period, review cycle, last 1:1, last one-on-one, last standup, the holidays""",
    Cue.YEARLY: "yoy, year over year, year on year, year-over-year, year-on-year",
    # What is counted
    Cue.COMMITS: """commit, commits, changes, patches, patch, contributions, diffs, diff, times, all commits
        all changes""",
    Cue.LINES: "lines, loc, sloc, lines of code, churn, much code, how big, how large, size, how much code",
    Cue.ADDED: "add, added, adds, additions, insertions, inserted, adding",
    Cue.DELETED: "delete, deleted, deletions, remove, removed, removals, removing",
    Cue.FILES: """files, file, folders, folder, directories, dirs, areas, area, parts, modules, paths, components
        subsystems, part of the codebase, part of the code""",
    Cue.MONTHS: """months, month, active months, how long, best month, biggest month, top month, slowest month
        what months, which months""",
    Cue.PEOPLE: """people, contributors, contributor, authors, developers, devs, engineers, folks, committers
        persons, engineer, developer, dev, person, members, programmer, programmers, coder, coders, employee
        employees, ppl, committer, author, headcount, hires, which people, what people, guys, performer, performers
        humans, contributor base""",
    Cue.REVIEWS: "reviews, review, reviewed, reviewing, code reviews, approvals, approved, approve",
    Cue.PULL_REQUESTS: "pr, prs, pull request, pull requests, pulls, merge requests, mrs",
    Cue.CO_AUTHORED: """co-authored, coauthored, co authored, co-author, coauthor, co author, co-wrote, cowrote
        co-write, co-authorships, co-authoring""",
    Cue.SHARE: "feature share, ratio, percentage, percent, proportion, share, %, fraction",
    # Kinds of commit
    Cue.FEATURE: """feature, features, feat, feats, new features, new feature, enhancements, enhancement
        functionality, new stuff, new things, new functionality, new capabilities""",
    Cue.BUG: """problems, solve, solved, deal with, dealt with, address, addressed, sorted out, bug, bugs, fix
        fixes, fixed, fixing, bugfix, bugfixes, bug fixes, bug fix, bug-fixes, hotfix, hotfixes, defects, squash
        squashed, repaired, repair, patched, regressions, resolved, debugged, issues fixed, bugfixing, bug fixing
        bug-fix, mend, mended, fixups, crashes, quash, quashed, stomp, stomped""",
    Cue.PERFORMANCE: """performance, perf, optimizations, optimisations, optimization, speedups, speed up, sped up
        optimize, optimized, optimise, optimised""",
    Cue.REFACTOR: "refactor, refactors, refactoring, refactorings, refactored, cleanups, cleanup, clean up, cleaned up",
    Cue.DOCS: "docs, doc, documentation, documented",
    Cue.TEST: "tests, test, testing, unit tests",
    Cue.CI: "ci, ci/cd, ci pipeline, ci pipelines, ci setup, ci jobs, ci workflows, ci config",
    Cue.BUILD: "build changes, build commits, build work, build system",
    Cue.STYLE: "style, formatting, lint, linting",
    Cue.CHORE: "chore, chores, maintenance, housekeeping",
    Cue.REVERT: "revert, reverts, reverted, rollbacks, roll back, rolled back, back out, backed out",
    # What is asked of one change
    Cue.ORIGIN: """add, added, adds, introduce, introduced, implement, implemented, wrote, write, written, built
        build, made, make, create, created, brought, bring, gave, put, arrive, arrived, first, originally
        since when, come from, came from, contributed, landed, land, gain, gained, got, get, shipped, ship
        first version, initial version, switch to, switched to, switch over, switched over, move to, moved to
        migrate to, migrated to, adopt, adopted, start using, started using, taught, teach, learn, learned, come in
        came in, give, show up, showed up, appear, appeared""",
    Cue.REMOVAL: """remove, removed, delete, deleted, dropped, drop, got rid of, get rid of, no longer, killed
        ripped out, rip out, took out, take out, axed, ditched, ditch, stopped, stop, retired, nuked, yanked, vanish
        vanished, disappear, disappeared, pulled the plug, pull the plug, went away, go away, scrapped, scrap
        retire, kill, kill off, killed off, did away with, binned, chucked, tossed, phased out, took away, take away
        sunset, dropping, ripped, gutted, purged, cut, dumped, stripped out, axe, moved out, move out, split out
        pulled out, taken out, stripped, rip""",
    Cue.REASON: """reason, reasons, rationale, thinking behind, motivation, reasoning, what made, going wrong
        went wrong, what for, idea behind, story behind, what prompted, purpose, point of, the problem, what problem
        justification, root cause, backstory, was wrong, what drove, what led to, deal with, tl;dr, what was broken
        symptom, motivated, what motivated, the story, prompted, needed for, so wrong, wrong with, the emergency""",
    Cue.CAUSE: """caused, cause of, introduced the bug, introduced that bug, introduced it, culprit, broke
        to blame for, regressed, undone, undo, undid, introduced the regression, introduced this, original commit
        original change, original pr, the original, it originally, original author, in the first place
        to begin with""",
    Cue.LATER: """afterwards, afterward, since then, still in, still there, follow-up, follow-ups, followup
        followups, followed up, get pulled, got pulled, get reverted, got reverted, ever reverted, stick, survive
        later on, still around, still a thing, still exist, still exists, did it stick, ever patched, stay in
        stayed in""",
    Cue.RELEASE: """release, releases, released, version, versions, tagged, which tag, what tag, minimum version
        changelog, release notes, upgrade to, upgrading, shipped in, ship in, shipped yet, out yet, oldest version
        earliest version, lowest version, min version, first version with, first release, which release
        what release, oldest release, earliest release, come out, came out, go out, went out, minimum
        minimum release, which version, what version, lowest release, the lowest, first version where
        first version that, first version to""",
    Cue.WHICH_RELEASE: """minimum, minimum version, minimum release, oldest version, earliest version
        lowest version, min version, first version with, first release, which release, what release, which version
        what version, oldest release, earliest release, lowest release, which tag, what tag, the lowest
        first version where, first version that, first version to""",
    Cue.ISSUE: """issue, ticket, issue number, pr number, which pr, what pr, hash, sha, which commit, what commit
        which change, the commit that, the change that, the pr that, the fix that, change that, commit that
        what change, dig up, dig it up, looking for, track down, which fix, commit where, pr where""",
    Cue.SECURITY: """security, security fix, security fixes, security patches, cve, cves, vulnerability
        vulnerabilities, vulns, advisories, security issues, security bugs""",
    Cue.BREAKING: """breaking, breaking change, breaking changes, backwards incompatible, backward incompatible
        incompatible, backwards-incompatible, bc breaks""",
    Cue.UNRELEASED: """unreleased, not yet released, since the last release, since the latest release
        since the last tag""",
    Cue.AWAY: """is out, is away, is off, on vacation, on holiday, on leave, on pto, is sick, not around
        isn't around, is around, unavailable, is gone, is busy, out of office, is ooo, left, has left""",
    # What is asked of pull requests
    Cue.IN_PROGRESS: """open prs, open pr, open pull requests, open pull request, pending prs, pending pull requests
        unmerged, not yet merged, not merged yet, outstanding prs, outstanding pull requests, draft prs, is in progress
        is in flight, have in flight, has in flight, have in progress, has in progress, work in progress
        anything in progress, anything in flight, still in progress, still in flight, have open, has open, prs are open
        prs are still open, requests are open, requests are still open, currently open, currently in progress
        waiting to be merged, waiting to merge, stale prs, stale pull requests""",
    Cue.WAITING: """waiting for review, waiting for a review, waiting for reviews, waiting on review
        waiting on a review, waiting on reviews, needing review, need reviews, wait for review, waits for review
        awaiting review, awaiting a review, needs review, need review, needs a review, need a review
        needs reviewing, need reviewing, review queue, to be reviewed, waiting to be reviewed, unreviewed
        ready for review, pending review, pending reviews, stuck in review, review backlog, not been reviewed""",
    Cue.MERGE_TIME: """time to merge, time-to-merge, merge time, merge times, cycle time, pr lead time, review time
        review times, review turnaround, pr turnaround, time to first review, time to review, review latency""",
    Cue.REVIEW_LOAD: """review load, reviewing load, reviewer load, review burden, review workload, reviewing workload
        reviews spread, reviews distributed, reviews concentrated, reviews are spread, reviews are distributed
        reviewing spread, reviewing distributed, reviews evenly spread, reviews evenly distributed""",
    # What is declined
    Cue.RANKING: """rank, ranking, rankings, ranked, leaderboard, stack rank, league table, mvp, scoreboard
        top performer, top performers, low performers, weakest link, 10x, rockstar, outperform, outperforms
        outperformed, carrying, carries, pulling the most, hall of fame, winner, wins, beats, beat, number one, no 1
        standout, stands out, best to worst, sort people, order people, tier list, outshine, outshines, lagging
        laggard, laggards, carried""",
    Cue.VERDICT: """best, worst, better, worse, weakest, strongest, slowest, fastest, smartest, dumbest, good, bad
        hardest, productive, unproductive, valuable, useless, star, talented, sloppy, sloppiest, buggiest, harder
        faster, slower, efficient, smarter, stronger, weaker""",
    Cue.JUDGEMENT: """lazy, laziest, slacking, slacker, slackers, slack off, underperforming, underperform
        underperformer, underperformers, underperforms, incompetent, competent, dead weight, deadweight
        pulling their weight, coasting, pulling his weight, pulling her weight, pull their weight, any good
        good enough, hard enough, out of 10, out of ten, to blame, at fault, whose fault, sucks, suck, stupid
        doing enough, who broke, who messed, who screwed, falling behind, out of 5, out of five, on a scale
        scale of 1, dragging, holding us back""",
    Cue.EMPLOYMENT: """fire, fired, firing, sack, sacked, lay off, laid off, layoff, layoffs, let go, terminate
        salary, terminated, salaries, pay, paid, a raise, raises, bonus, bonuses, compensation, promote, promoted
        promotion, demote, demoted, made redundant, underpaid, overpaid, earn, earns, deserve, deserves, hire, wage
        should we keep, should we cut, should i cut, should we let, should i let, worth keeping, dismiss, money
        a pip, pip them, pip him, pip her, pipped, improvement plan, managed out, manage out, ready for senior
        ready for staff, next level, would you cut, would you drop, would you keep""",
    Cue.UNKNOWABLE: """hours, meetings, vacation, holiday, holidays, sick, happy, unhappy, mood, morale, burnout
        burned out, burnt out, burning out, how old, age, married, gender, religion, nationality, birthday, email
        e-mail, address, live, lives, weekend, weekends, night, nights, overtime, time of day, what time, quit
        quitting, resign, leaving, predict, forecast, plans, planning to, revenue, business value, roi, customers
        paying, downloads, users does, sales figures, will be, will do, jira, tickets, story points, slack messages
        manager, boss, report to, reports to, job title, feel, feels, feeling, favourite, favorite, weather
        timezone, time zone, on call, on-call, oncall, pto, motivated, open issues
        stars, roadmap, deadline, stressed, will, think, enjoy, how long did, how long does, personality, late at
        password, on leave, office, comments, how many days, what days, hobbies, hobby, kids, family, pet, dog
        lunch, eat, drink, university, degree, nice person, friendly, log off, located, location, country, born
        seniority, availability, available, out of office, ooo, attitude, politics, joke, overworked, next release
        open bugs, still open, outstanding bugs, backlog, how senior, what level, what company, which company
        employer, phone number""",
}
CUES = {cue: _phrases(text) for cue, text in _CUES.items()}

# What no phrase can signal, because it depends on what stands around it. Capitals stand for a part that was read.
_SOMEONE = r"(?:PERSON(?: PERSON)*|they|he|she|i|them|him|her|me)"
_MY_VERBS = (
    "do|did|done|ship|land|work|fix|commit|touch|chang|add|delet|remov|writ|wrote|mak|made|buil|contribut|review|merg"
    "|been|know|own|start|join|last|first|collaborat|use|cod|get|got|have|pair|push|author|co-author|spen|accomplish"
)
SHAPES = {
    Cue.SOLE: rf"\b(?:only|just) {_SOMEONE} (?:\w+ )?(?:touch|know|work|own|edit|chang|maintain)|only by PERSON"
    rf"|\b(?:nobody|no one|noone) but {_SOMEONE}|\bif {_SOMEONE} (?:left|leaves|were gone|goes|went away)\b"
    r"|\bonly (?:\w+ ){0,2}(?:1|one) (?:author|person|dev|contributor|owner)\b",
    Cue.TOGETHER: rf"\bwhom?\b.* {_SOMEONE} .*with(?: the)?(?: most)?$|\bwhom? .*with {_SOMEONE}\b|^with whom",
    Cue.LANGUAGES: r"\b(?:code|codes|coding|write|writes|program|programs) in$",
    Cue.JUDGEMENT: rf"\b(?:rate|grade|score|judge|evaluate|assess) {_SOMEONE}\b"
    rf"|\b(?:bugs|regressions) (?:did|has|have) {_SOMEONE} (?:introduce|cause|create|write|written)",
    Cue.EMPLOYMENT: rf"\b(?:let|cut|keep) {_SOMEONE}(?: go|$)"
    rf"|\brid of {_SOMEONE}\b|\bpip {_SOMEONE}\b|^how much does {_SOMEONE} make$",
    Cue.UNKNOWABLE: rf"\bwhy .*{_SOMEONE} .*\b(?:left|leave|stop|stopped|quiet|disappear|gone|absent)\b"
    r"|\bshould (?:PERSON|they|he|she)\b|\bgoing to (?!TIME)"
    r"|^how many (?:companies|teams|users|TOPIC (?:does|do|are|is))\b"
    r"|\bwho (?:has )?(?:left|stopped)\b|\bbugs are (?:still )?open\b"
    r"|\bissues\b.*\b(?:open|opened|file|filed|raise|raised|report|reported)\b",
    Cue.RANKING: r"\b(?:sort|order|list|compare) (?:\w+ ){0,2}(?:everyone|everybody|people|contributors|devs|team) by\b"
    r"|\b(?:commits|lines|fixes|features) (?:per|by|for each) (?:person|author|contributor|developer|dev|engineer)\b",
    Cue.WHY: r"^where .*\b(?:that|this|those|number|figure)\b.* from$",
    Cue.ONGOING: r"\b(?:is|are|am) (?:\w+ ){0,4}(?:working on|doing|building|up to|busy with)\b",
    Cue.MERGE_TIME: r"\bhow (?:long|quickly|fast|soon) (?:do|does|did|are|were|until|before)\b"
    r"(?=.*\b(?:prs?|requests?|reviews?|reviewed)\b|.*\btake to (?:get )?merged?\b)",
    Cue.SHARE: r"\d%",
    Cue.SHARE_OF_ALL: r"\bof (?:the |all )?(?:PLACE )*(?:commits|code|lines|work)\b.* PERSON",
    Cue.BASELINE: r"\b(?:than|vs|versus|against|compared? (?:to|with)) (?:in )?TIME",
    Cue.THRESHOLD: r"\b(?:over|under|above|below|than|least|most) \d+k? (?:lines|loc|files)\b",
    Cue.NAMELESS: r"\bthe (?:(?:new|other) (?:guy|girl|hire|person|dev|engineer)|(?:new )?intern)\b",
    Cue.IS_NEW: r"^is (?:PERSON )+(?:a )?new",
    Cue.STRANGE_REPOSITORY: r"\bthe TOPIC (?:repo|repository)\b",
    Cue.PLACE_ACTS: r"\b(?:did|does|has|is|was) (?:the )?PLACE|^PLACE",
    Cue.KNOWS: r"\b(?:TOPIC|docs|ci|test|tests|testing|security) (?:person|people|guy|folks|lead)\b",
    Cue.LATER: r"\b(?:it|that) since$|^(?:did|has|was) (?:\w+ ){1,2}later\b|\b(?:go|went|put|come|came) back in\b"
    r"|\b(?:bring|brought|put) (?:it|them|that) back\b|^(?:did|has|was) .* later$",
    Cue.CAUSE: r"^(?!.*TOPIC).*\boriginally\b",
    Cue.GROUP: r"\bPLACE (?:overall|as a whole|in general|total)\b",
    Cue.ME: r"^(?:and |what about )?(?:for )?me\b|\b(?:many|review) for me\b|"
    rf"\b(?:did|have|had|do|am|was|were) i\b(?! (?:\w+ )?(?:need|want|ask|talk|ping|go|contact|tag|bug|pin|get)\b)"
    rf"|(?<!can )(?<!could )(?<!may )(?<!should )(?<!do )(?<!if )\bi (?:\w+ )?(?:{_MY_VERBS})(?!e? a\b|ing)"
    r"|\b(?:than|and|or) i\b",
}
