"""What a path says about a file: its language, its role, and whether its lines count."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from enum import StrEnum
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import NamedTuple

from bot.records import LeftOut

_REMEMBERED_PATHS = 2**15


class Role(StrEnum):
    """What a file is for."""

    CODE = "code"
    TEST = "test"
    DOCS = "docs"
    CI = "ci"
    BUILD = "build"
    EXAMPLE = "example"
    # Ignore lists, linter settings, code owners, issue templates.
    HOUSEKEEPING = "housekeeping"


class _Languages(NamedTuple):
    by_extension: dict[str, str]
    by_filename: dict[str, str]
    by_name: dict[str, str]
    code: frozenset[str]


@cache
def _languages() -> _Languages:
    table = json.loads(files("config.vocabulary").joinpath("languages.json").read_bytes())
    return _Languages(table["extensions"], table["filenames"], table["names"], frozenset(table["code"]))


_FAMILIES = {"dockerfile": "Dockerfile", "containerfile": "Dockerfile", "makefile": "Makefile", "jenkinsfile": "Groovy"}
_APPLE_EXTENSIONS = (".pbxproj", ".podspec", ".xib", ".storyboard", ".swift", ".mm")


def dialects_of(paths: Iterable[str]) -> dict[str, str]:
    """What the ambiguous extensions mean in a repository, judging by the other files in its tree."""
    count = Counter(_extension(path) for path in paths if left_out_by_path(path) is not LeftOut.VENDORED)
    # Objective-C classes come in pairs with a header; MATLAB has no headers.
    objective_c = any(count[extension] for extension in _APPLE_EXTENSIONS) or 2 * count[".h"] > count[".m"]
    header_users = {
        "C": count[".c"],
        "C++": sum(count[extension] for extension in (".cpp", ".cc", ".cxx", ".hpp", ".cu", ".ino")),
        "Objective-C": count[".m"] + count[".mm"] + bool(count[".swift"]) if objective_c else 0,
    }
    dialects = {
        ".h": max(header_users, key=header_users.__getitem__),
        ".m": "Objective-C" if objective_c or not count[".m"] else "MATLAB",
    }
    if count[".cls"] and count[".trigger"]:
        dialects[".cls"] = "Apex"
    return dialects


def language_of(path: str, dialects: Mapping[str, str]) -> str | None:
    return dialects.get(_extension(path)) or _language_of_filename(path.rpartition("/")[2])


def language_named(name: str) -> str | None:
    """Our spelling of a `linguist-language` attribute, which may be an alias and has hyphens for spaces."""
    return _languages().by_name.get(name.strip().lower().replace(" ", "-"))


def is_code(language: str | None) -> bool:
    """Whether this is a programming or markup language, as against prose and data."""
    return language in _languages().code


def _extension(path: str) -> str:
    _, dot, extension = path.rpartition(".")
    return dot + extension.lower()


@lru_cache(_REMEMBERED_PATHS)
def _language_of_filename(filename: str) -> str | None:
    languages = _languages()
    if language := languages.by_filename.get(filename):
        return language
    stem, *suffixes = filename.lower().split(".")
    by_extension = languages.by_extension.get("." + ".".join(suffixes[-2:])) or languages.by_extension.get(
        _extension(filename)
    )
    family = _FAMILIES.get(re.split(r"[-_]", stem)[0])
    # `dockerfile.go` is Go, but in `Dockerfile.cu` and `Makefile.am` the suffix names a variant.
    if family and (by_extension is None or (stem in _FAMILIES and filename[0].isupper() and is_code(by_extension))):
        return family
    return by_extension


class _Rule:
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


_LOCK = _Rule(
    names="""package-lock.json npm-shrinkwrap.json pnpm-lock.yaml shrinkwrap.yaml bun.lockb go.sum go.work.sum
        package.resolved cartfile.resolved packages.lock.json project.lock.json conda-lock.yml pylock.toml
        cabal.project.freeze""",
    endings=".lock .lockfile .lock.hcl .lock.json .lock.yml .lock.yaml",
)
_GENERATED = _Rule(
    folders="__generated__ __snapshots__ __pycache__ .next .nuxt htmlcov xcuserdata",
    names="gradlew gradlew.bat mvnw mvnw.cmd .pnp.js .pnp.cjs .pnp.loader.mjs aclocal.m4 config.guess config.sub",
    endings=""".pb.go .pb.gw.go .pb.validate.go .pb.cc .pb.h .pb.c .pb.swift .grpc.swift .pb.dart .pbenum.dart
        .pbgrpc.dart .pbjson.dart .pbobjc.h .pbobjc.m _pb2.py _pb2.pyi _pb2_grpc.py _pb.js _pb.ts _pb.d.ts _pb.rb
        .min.js .min.mjs .min.css -min.js .js.map .mjs.map .cjs.map .css.map .ts.map .snap .ambr .tsbuildinfo
        .pbxproj .xcworkspacedata .xcscheme .designer.cs .designer.vb .g.cs .g.dart .freezed.dart
        _generated.go _generated.h .gen.go .gen.ts .tfstate .tfstate.backup""",
    pattern=r"/zz_generated[._] | \.generated\.\w+$ | \.(egg-info|docset)/",
)
# `external/`, `deps/` and `lib/` are left alone: as often as not they hold a project's own code.
_VENDORED = _Rule(
    folders="node_modules bower_components jspm_packages site-packages .venv _vendor vendored _vendored",
    pattern=r"/\.yarn/(releases|plugins|sdks|cache)/ | /carthage/(checkouts|build)/ | /godeps/_workspace/",
)
_MAYBE_VENDORED = re.compile(r"(?:^|/)(?:vendor|Pods|(?i:(?:third|3rd)[-_]?party))/")
# Below these, `vendor` is a shop's page and `third_party` a project's own wrapper around others' code.
_OWN_SOURCE = _Rule(folders="app pages views components controllers models features modules routes api java cmake")


@lru_cache(_REMEMBERED_PATHS)
def left_out_by_path(path: str) -> LeftOut | None:
    """Why a file's lines are nobody's writing, if its path shows it. In doubt, they count."""
    lowered = path.lower()
    if _LOCK.matches(lowered):
        return LeftOut.LOCK
    if _VENDORED.matches(lowered) or _is_in_vendor_folder(path):
        return LeftOut.VENDORED
    return LeftOut.GENERATED if _GENERATED.matches(lowered) else None


def _is_in_vendor_folder(path: str) -> bool:
    if not (folder := _MAYBE_VENDORED.search(path)):
        return False
    above, below = path[: folder.start()].lower(), path[folder.end() :]
    if "/" not in below and (below.endswith(".patch") or role_of(below) in {Role.BUILD, Role.DOCS}):
        return False  # The project's own way of building or mending what it vendors.
    return not _OWN_SOURCE.matches(above + "/") or above.endswith(("assets", "static", "public"))


# The first match wins, so `tests/README.md` is documentation and `tests/data/setup.py` a test.
_ROLES = (
    (
        Role.CI,
        _Rule(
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
        _Rule(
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
        _Rule(
            names="mkdocs.yml mkdocs.yaml .readthedocs.yml .readthedocs.yaml doxyfile citation.cff",
            endings=".md .mdx .markdown .rst .adoc .asciidoc .rdoc .pod",
            pattern=r"^/([^/]+/)?(?<!src/)(?<!app/)(docs?|documentation|man|javadoc)/(?!pom\.xml) | \.docc/"
            r"| /(readme|changelog|changes|news|history|authors|contributors|licen[sc]e|notice|copying)(\.txt)?$",
        ),
    ),
    (
        Role.TEST,
        _Rule(
            folders="""test tests __tests__ __test__ __mocks__ __snapshots__ __fixtures__ testdata test_data spec e2e
                cypress unittest unittests gtest androidtest testfixtures""",
            names="conftest.py pytest.ini tests.py tests.rs",
            pattern=r"/test_[^/]+$ | [._-](tests?|spec|unittest|cy|tftest)\.\w+$ | [._-]tests/"
            r"| /(jest|vitest|karma|playwright|cypress)\.(conf|setup)",
        ),
    ),
    (
        Role.BUILD,
        _Rule(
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
    (Role.EXAMPLE, _Rule(pattern=r"^/([^/]+/)?(examples?|samples|demos?|tutorials?)/")),
)
# Only its capital letter tells `CartTest.java` from `Contest.java`.
_CAMEL_CASE_TEST = re.compile(
    r"[a-zI]Tests/|[a-z\d](?:(?:Tests?|TestCase|IT)\.(?:java|kt|scala|groovy|cs|swift|m|php)|Spec\.swift)$"
)


@lru_cache(_REMEMBERED_PATHS)
def role_of(path: str) -> Role:
    lowered = path.lower()
    for role, rule in _ROLES:
        if rule.matches(lowered):
            return role
    if _CAMEL_CASE_TEST.search(path):
        return Role.TEST
    return Role.BUILD if _LOCK.matches(lowered) else Role.CODE
