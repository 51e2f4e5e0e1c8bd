"""What a file is for."""

import re
from enum import StrEnum
from functools import lru_cache

from bot.analysis.files.rules import LOCK_FILES, REMEMBERED_PATHS, PathRule


class Role(StrEnum):
    CODE = "code"
    TEST = "test"
    DOCS = "docs"
    CI = "ci"
    BUILD = "build"
    EXAMPLE = "example"
    # Ignore lists, linter settings, code owners, issue templates.
    HOUSEKEEPING = "housekeeping"


# The first match wins, so `tests/README.md` is documentation and `tests/data/setup.py` a test.
_ROLES = (
    (
        Role.CI,
        PathRule(
            folders=".circleci .buildkite .ci .gitlab-ci .azure-pipelines .tekton .woodpecker .semaphore .teamcity",
            names=""".travis.yml .drone.yml .cirrus.yml .cirrus.star appveyor.yml .appveyor.yml codecov.yml .codecov.yml
                bitbucket-pipelines.yml cloudbuild.yaml bitrise.yml circle.yml buildspec.yml .mergify.yml""",
            endings=".gitlab-ci.yml",
            pattern=r"/\.github/(workflows|actions|scripts)/ | ^/((tools|scripts)/)?ci(-?cd)?/ | /jenkinsfile[^/]*$"
            r"| /azure-[\w-]*pipelines?[^/]*\.ya?ml$",
        ),
    ),
    (
        Role.HOUSEKEEPING,
        PathRule(
            folders=".vscode .idea .husky .devcontainer .changeset issue_template",
            names="""codeowners owners .mailmap .gitattributes .editorconfig .clang-format .clang-tidy .flake8
                .pre-commit-config.yaml .git-blame-ignore-revs renovate.json dependabot.yml dependabot.yaml
                ruff.toml .ruff.toml mypy.ini rustfmt.toml .rustfmt.toml biome.json pull_request_template.md""",
            pattern=r"/\.[\w-]*ignore$ | ^/\.github/[^/]+\.ya?ml$"
            r"| /\.?(\w+lint|prettier|golangci|rubocop)(rc|\.config|\.ya?ml)[^/]*$",
        ),
    ),
    (
        Role.DOCS,
        PathRule(
            names="mkdocs.yml mkdocs.yaml .readthedocs.yml .readthedocs.yaml doxyfile citation.cff",
            endings=".md .mdx .markdown .rst .adoc .asciidoc .rdoc .pod",
            pattern=r"^/([^/]+/)?(?<!src/)(?<!app/)(docs?|documentation|man|javadoc)/(?!pom\.xml) | \.docc/"
            r"| /(readme|changelog|changes|news|history|authors|contributors|licen[sc]e|notice|copying)(\.txt)?$",
        ),
    ),
    (
        Role.TEST,
        PathRule(
            folders="""test tests __tests__ __test__ __mocks__ __snapshots__ __fixtures__ testdata test_data spec e2e
                cypress unittest unittests gtest androidtest testfixtures""",
            names="conftest.py pytest.ini tests.py tests.rs",
            pattern=r"/test_[^/]+$ | [._-](tests?|spec|unittest|cy|tftest)\.\w+$ | [._-]tests/"
            r"| /(jest|vitest|karma|playwright|cypress)\.(conf|setup)",
        ),
    ),
    (
        Role.BUILD,
        PathRule(
            folders=".mvn",
            names="""package.json pyproject.toml setup.py setup.cfg manifest.in pipfile tox.ini noxfile.py
                cargo.toml build.rs go.mod go.work pom.xml build.xml gradle.properties gradlew gradlew.bat
                environment.yml cmakelists.txt
                cmakepresets.json meson.build meson_options.txt meson.options configure configure.ac build workspace
                gemfile rakefile podfile cartfile package.swift composer.json pubspec.yaml mix.exs justfile vcpkg.json
                conanfile.py conanfile.txt .gitmodules .nvmrc .npmrc .babelrc .python-version .tool-versions build.sh
                pnpm-workspace.yaml lerna.json turbo.json flake.nix libs.versions.toml version version.txt""",
            endings=""".cmake .mk .gradle .gradle.kts .bazel .bzl .sbt .csproj .vcxproj .sln .props .gemspec .podspec
                .pbxproj .xcconfig .cabal .dockerfile""",
            pattern=r"^/(cmake|gradle|requirements|docker|debian|packaging)/"
            r"| /(dockerfile|containerfile|makefile)([._-][^/]*)?$ | /[\w-]*(requirements|constraints)[^/]*\.(txt|in)$"
            r"| /(docker-)?compose[^/]*\.ya?ml$ | /tsconfig[^/]*\.json$ | /\.goreleaser"
            r"| /(webpack|rollup|vite|babel|esbuild|tsup)\.[^/]*config\.",
        ),
    ),
    (Role.EXAMPLE, PathRule(pattern=r"^/([^/]+/)?(examples?|samples|demos?|tutorials?)/")),
)
# Only its capital letter tells `CartTest.java` from `Contest.java`.
_CAMEL_CASE_TEST = re.compile(
    r"[a-zI]Tests/|[a-z\d](?:(?:Tests?|TestCase|IT)\.(?:java|kt|scala|groovy|cs|swift|m|php)|Spec\.swift)$"
)


@lru_cache(REMEMBERED_PATHS)
def role_of(path: str) -> Role:
    lowered = path.lower()
    for role, rule in _ROLES:
        if rule.matches(lowered):
            return role
    if _CAMEL_CASE_TEST.search(path):
        return Role.TEST
    return Role.BUILD if LOCK_FILES.matches(lowered) else Role.CODE
