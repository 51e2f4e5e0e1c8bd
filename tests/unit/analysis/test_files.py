import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.analysis.files import (
    Role,
    exclusion_by_path,
    extension_overrides_of,
    is_code,
    language_named,
    language_of,
    role_of,
)
from bot.records import ExclusionReason


@pytest.mark.parametrize(
    ("path", "language"),
    [
        ("csrc/kernel.cu", "CUDA"),
        ("csrc/device.cuh", "CUDA"),
        ("src/engine.CPP", "C++"),
        ("src/lib.rs", "Rust"),
        ("README.md", "Markdown"),
        ("web/App.tsx", "TypeScript"),
        ("web/types.d.ts", "TypeScript"),
        ("views/home.blade.php", "Blade"),
        ("db/001.sql", "SQL"),
        ("infra/main.tf", "Terraform"),
        ("api/user.proto", "Protocol Buffers"),
        ("Dockerfile", "Dockerfile"),
        ("docker/Dockerfile.ascend_8.3", "Dockerfile"),
        ("parser/dockerfile.go", "Go"),
        ("Makefile", "Makefile"),
        ("src/CMakeLists.txt", "CMake"),
        ("notes.txt", "Text"),
        ("logo.png", None),
        ("v1.2/run", None),
        ("", None),
    ],
)
def test_language_of(path: str, language: str | None) -> None:
    assert language_of(path, {}) == language


@pytest.mark.parametrize(
    ("tree", "path", "language"),
    [
        ("a.c b.c c.cpp", "a.h", "C"),
        ("a.cpp b.cu c.c", "a.h", "C++"),
        ("a.cpp vendor/z/a.c vendor/z/b.c", "a.h", "C++"),
        ("A.m A.h", "A.h", "Objective-C"),
        ("A.m App.xcodeproj/project.pbxproj", "A.m", "Objective-C"),
        ("fit.m plot.m", "fit.m", "MATLAB"),
        ("fit.m plot.m solve.m mex.c mex.h", "mex.h", "C"),
    ],
)
def test_the_tree_settles_ambiguous_extensions(tree: str, path: str, language: str) -> None:
    assert language_of(path, extension_overrides_of(tree.split())) == language


@pytest.mark.parametrize(
    ("name", "language"),
    [("cuda", "CUDA"), ("cpp", "C++"), ("Common-Lisp", "Common Lisp"), ("TSX", "TypeScript"), ("Klingon", None)],
)
def test_language_named(name: str, language: str | None) -> None:
    assert language_named(name) == language


def test_prose_and_data_are_not_code() -> None:
    assert all(map(is_code, ["Python", "CUDA", "CSS", "SQL", "Terraform", "Fortran", "Shell"]))
    assert not any(map(is_code, ["Markdown", "MDX", "JSON", "YAML", "XML", "Text", None]))


@pytest.mark.parametrize(
    ("why", "paths"),
    [
        (ExclusionReason.LOCK, "package-lock.json web/pnpm-lock.yaml Cargo.lock uv.lock go.sum .terraform.lock.hcl"),
        (ExclusionReason.GENERATED, "dist/core.js dist/node/core.cjs"),
        (ExclusionReason.GENERATED, "api/user.pb.go user_pb2.py app.min.js app.js.map a/__snapshots__/b.snap gradlew"),
        (ExclusionReason.GENERATED, "App.xcodeproj/project.pbxproj apis/zz_generated.deepcopy.go lib/user.g.dart"),
        (
            ExclusionReason.VENDORED,
            "vendor/lib/x.go third_party/json.hpp csrc/3rdparty/a/b.h web/node_modules/a/index.js",
        ),
        (ExclusionReason.VENDORED, "ios/Pods/Kit/Kit.swift app/assets/vendor/chart.js .yarn/releases/yarn.cjs"),
        (None, ".github/workflows/ci.yml src/lock.py src/generated_ids.py src/external/client.py src/vendor.py"),
        (None, "src/pages/vendor/List.tsx src/main/java/com/acme/thirdparty/Pay.java k8s/pods/list.go"),
        (None, "third_party/CMakeLists.txt third-party/zlib.patch cmake/third_party/modules/json.cmake"),
    ],
)
def test_left_out_by_path(why: ExclusionReason | None, paths: str) -> None:
    assert {path: exclusion_by_path(path) for path in paths.split()} == dict.fromkeys(paths.split(), why)


@pytest.mark.parametrize(
    ("role", "paths"),
    [
        (Role.CODE, "src/engine.py Contest.java src/latest.py src/docs/editor.ts src/main/java/org/gradle/Task.java"),
        (Role.CODE, "pkg/docker/client.go src/main/java/com/example/App.java src/history.py"),
        (Role.TEST, "tests/a.py pkg/a_test.go web/a.spec.ts CartTest.java CartIT.java AppTests/Cart.swift"),
        (Role.DOCS, "README.md docs/conf.py tests/README.md LICENSE guide/intro.rst"),
        (Role.CI, ".github/workflows/ci.yml .gitlab-ci.yml Jenkinsfile ci/run.sh"),
        (Role.BUILD, "pyproject.toml src/CMakeLists.txt Dockerfile.gpu requirements-dev.txt yarn.lock docs/pom.xml"),
        (Role.EXAMPLE, "examples/train.py"),
        (Role.HOUSEKEEPING, ".gitignore .github/CODEOWNERS .eslintrc.json .github/ISSUE_TEMPLATE/bug.md"),
    ],
)
def test_role_of(role: Role, paths: str) -> None:
    assert {path: role_of(path) for path in paths.split()} == dict.fromkeys(paths.split(), role)


@given(st.text())
def test_any_path_is_accepted(path: str) -> None:
    language_of(path, extension_overrides_of([path]))
    exclusion_by_path(path)
    assert role_of(path) in Role
