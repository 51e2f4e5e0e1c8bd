"""Classify a file by its path: its role, and whether its lines count."""

import re
from enum import StrEnum
from functools import cached_property, lru_cache

from bot.records import ExclusionReason

PATH_CACHE_SIZE = 2**15

# Only its capital letter tells `CartTest.java` from `Contest.java`.
_CAMEL_CASE_TEST = re.compile(
    r"[a-zI]Tests/|[a-z\d](?:(?:Tests?|TestCase|IT)\.(?:java|kt|scala|groovy|cs|swift|m|php)|Spec\.swift)$"
)

_MAYBE_VENDORED = re.compile(r"(?:^|/)(?:vendor|Pods|(?i:(?:third|3rd)[-_]?party))/")
_COMMON_NAMES = ("__init__", "base", "common", "index", "lib", "main", "mod", "types", "util", "utils")


class PathRule:
    """Matches a lower-case path by any folder on it, its file name, its ending, or a pattern over the whole."""

    def __init__(self, *, folders: str = "", names: str = "", endings: str = "", pattern: str = "") -> None:
        self._folders = frozenset(folders.split())
        self._names = frozenset(names.split())
        self._endings = tuple(endings.split())
        self._pattern = pattern

    def matches(self, path: str) -> bool:
        *folders, name = path.split("/")
        return (
            name in self._names
            or name.endswith(self._endings)
            or not self._folders.isdisjoint(folders)
            or bool(self._pattern and self._compiled.search("/" + path))
        )

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self._pattern, re.VERBOSE)


LOCK_FILES = PathRule(
    names="""package-lock.json npm-shrinkwrap.json pnpm-lock.yaml shrinkwrap.yaml bun.lockb go.sum go.work.sum
        package.resolved cartfile.resolved packages.lock.json project.lock.json conda-lock.yml pylock.toml
        cabal.project.freeze""",
    endings=".lock .lockfile .lock.hcl .lock.json .lock.yml .lock.yaml",
)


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
            names="""codeowners owners .mailmap .gitattributes .editorconfig .envrc .clang-format .clang-tidy .flake8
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
            r"| /_posts/ | /(blog|posts)/(.*/)?[^/]+\.(png|jpe?g|gif|webp|svg|mp4)$"
            r"| /(readme|changelog|changes|news|history|authors|contributors|licen[sc]e|notice|copying)(\.txt)?$",
        ),
    ),
    (
        Role.TEST,
        PathRule(
            folders="""test tests __tests__ __test__ __mocks__ __snapshots__ __fixtures__ testdata test_data spec e2e
                cypress unittest unittests testsuite gtest androidtest testfixtures""",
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


@lru_cache(PATH_CACHE_SIZE)
def role_of(path: str) -> Role:
    lowered = path.lower()
    for role, rule in _ROLES:
        if rule.matches(lowered):
            return role
    if _CAMEL_CASE_TEST.search(path):
        return Role.TEST
    return Role.BUILD if LOCK_FILES.matches(lowered) else Role.CODE


_GENERATED = PathRule(
    folders="__generated__ __snapshots__ __pycache__ .next .nuxt htmlcov xcuserdata",
    names="gradlew gradlew.bat mvnw mvnw.cmd .pnp.js .pnp.cjs .pnp.loader.mjs aclocal.m4 config.guess config.sub",
    endings=""".pb.go .pb.gw.go .pb.validate.go .pb.cc .pb.h .pb.c .pb.swift .grpc.swift .pb.dart .pbenum.dart
        .pbgrpc.dart .pbjson.dart .pbobjc.h .pbobjc.m _pb2.py _pb2.pyi _pb2_grpc.py _pb.js _pb.ts _pb.d.ts _pb.rb
        .min.js .min.mjs .min.css -min.js .js.map .mjs.map .cjs.map .css.map .ts.map .snap .ambr .tsbuildinfo
        .pbxproj .xcworkspacedata .xcscheme .designer.cs .designer.vb .g.cs .g.dart .freezed.dart
        _generated.go _generated.h .gen.go .gen.ts .tfstate .tfstate.backup""",
    pattern=r"/zz_generated[._] | \.generated\.\w+$ | \.(egg-info|docset)/ | ^/dist/.+\.[cm]?js$",
)
# Pictures and models that a program writes as text.
_EXPORTS = PathRule(endings=".svg .eps .ps .pdf .ai .drawio .excalidraw .graffle .dxf .gltf .stl .dae .ply")
# `external/`, `deps/` and `lib/` are left alone: as often as not they hold a project's own code.
_VENDORED = PathRule(
    folders="node_modules bower_components jspm_packages site-packages .venv _vendor vendored _vendored",
    pattern=r"/\.yarn/(releases|plugins|sdks|cache)/ | /carthage/(checkouts|build)/ | /godeps/_workspace/",
)
# Below these, `vendor` is a shop's page and `third_party` a project's own wrapper around others' code.
_OWN_SOURCE = PathRule(folders="app pages views components controllers models features modules routes api java cmake")


@lru_cache(PATH_CACHE_SIZE)
def exclusion_by_path(path: str) -> ExclusionReason | None:
    """Return why a file's lines do not count, if its path shows it. In doubt, they count."""
    lowered = path.lower()
    if LOCK_FILES.matches(lowered):
        return ExclusionReason.LOCK
    if _VENDORED.matches(lowered) or _is_in_vendor_folder(path):
        return ExclusionReason.VENDORED
    if _EXPORTS.matches(lowered):
        return ExclusionReason.EXPORT
    return ExclusionReason.GENERATED if _GENERATED.matches(lowered) else None


def _is_in_vendor_folder(path: str) -> bool:
    if not (folder := _MAYBE_VENDORED.search(path)):
        return False
    above, below = path[: folder.start()].lower(), path[folder.end() :]
    if "/" not in below and (below.endswith(".patch") or role_of(below) in {Role.BUILD, Role.DOCS}):
        return False  # The project's own way of building or mending what it vendors.
    return not _OWN_SOURCE.matches(above + "/") or above.endswith(("assets", "static", "public"))


def short_name(path: str) -> str:
    """Return a file's name, with its folder where the name is one that every folder has."""
    *folders, name = path.split("/")
    return "/".join([*folders[-1:], name]) if name.partition(".")[0] in _COMMON_NAMES else name
