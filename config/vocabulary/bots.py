"""Automation that commits without a `[bot]` suffix."""

from config.vocabulary import words_in

# Whole names or logins, spelt without spaces or punctuation.
BOT_NAMES = words_in("""
    actionsuser allcontributors appveyor azurepipelines bitbucketpipelines bors buildbot buildkite bulldozer circleci
    codecov copybara copybaraservice cvs2git cvs2svn deepsourceautofix dependabot dependabotpreview dependencybot
    facebookgithubbot github githubaction githubactions gitlabrunner gitterbadger goreleaserbot greenkeeper
    greenkeeperio homu hostedweblate imgbot imgbotapp jenkins kodiakhq lgtmmigrator meeseeksmachine mergebot mergify
    opentelemetrybot precommitci pytorchbot pytorchmergebot pyup releasebot releaseplease renovate renovatebot
    restyledio scalasteward semanticrelease snyk teamcity tensorflowergardener thegitterbadger transifex travisci
    weblate webflow zuul
    """)

BOT_ADDRESSES = words_in("""
    action@github.com actions@github.com github-actions@github.com support@dependabot.com bot@renovateapp.com
    bot@stepsecurity.io badger@gitter.im support@greenkeeper.io hosted@weblate.org commits@restyled.io
    """)

# A name ending in one of these words is a machine's: release-bot, Octokit Bot.
BOT_WORDS = words_in("automation autoroll autoroller bot buildbot cibot mergebot robot")

# These are people's names too, so they count only alone, as a suffix or beside a job: acme-ci, Jenkins Build.
SERVICE_WORDS = words_in("ci cicd jenkins")
JOB_WORDS = words_in("""
    account agent auto automated automatic build builder deploy deployment github gitlab job pipeline release runner
    server service slave system travis user worker
    """)


# The accounts that CI jobs run as. They count only at a machine's address: runner@fv-az12-345.
CI_ACCOUNTS = words_in("runner runneradmin gitlabrunner travis circleci vsts buildkiteagent")

# The authors that exporters such as Copybara put on commits whose real author is not public.
STAND_IN_NAMES = words_in("auniquetensorflower googler copybaraservice copybara")
# A name ending in one of these is a stand-in too, at an address that is nobody's: Widget Team <no-reply@acme.test>.
STAND_IN_WORDS = words_in("authors contributors developers devs maintainers team")
