# ruff: noqa: SIM905
"""Automation that commits without a `[bot]` suffix."""

# Whole names or logins, spelt without spaces or punctuation.
BOT_NAMES = frozenset(
    """
    actionsuser allcontributors appveyor azurepipelines bitbucketpipelines bors buildbot buildkite bulldozer circleci
    codecov copybara copybaraservice cvs2git cvs2svn deepsourceautofix dependabot dependabotpreview dependencybot
    facebookgithubbot github githubaction githubactions gitlabrunner gitterbadger goreleaserbot greenkeeper
    greenkeeperio homu hostedweblate imgbot imgbotapp jenkins kodiakhq lgtmmigrator meeseeksmachine mergebot mergify
    opentelemetrybot precommitci pytorchbot pytorchmergebot pyup releasebot releaseplease renovate renovatebot
    restyledio scalasteward semanticrelease snyk teamcity tensorflowergardener thegitterbadger transifex travisci
    weblate webflow zuul
    """.split()
)

BOT_ADDRESSES = frozenset(
    """
    action@github.com actions@github.com github-actions@github.com support@dependabot.com bot@renovateapp.com
    bot@stepsecurity.io badger@gitter.im support@greenkeeper.io hosted@weblate.org commits@restyled.io
    """.split()
)

# A name ending in one of these words is a machine's: release-bot, Octokit Bot.
BOT_WORDS = frozenset("automation autoroll autoroller bot buildbot cibot mergebot robot".split())

# These are people's names too, so they count only alone, as a suffix or beside a job: acme-ci, Jenkins Build.
SERVICE_WORDS = frozenset("ci cicd jenkins".split())
JOB_WORDS = frozenset(
    """
    account agent auto automated automatic build builder deploy deployment github gitlab job pipeline release runner
    server service slave system travis user worker
    """.split()
)
