"""The files whose lines are nobody's writing: lock, generated and vendored ones."""

import re
from functools import lru_cache

from bot.analysis.files.roles import Role, role_of
from bot.analysis.files.rules import LOCK_FILES, REMEMBERED_PATHS, PathRule
from bot.records import LeftOut

_GENERATED = PathRule(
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
_VENDORED = PathRule(
    folders="node_modules bower_components jspm_packages site-packages .venv _vendor vendored _vendored",
    pattern=r"/\.yarn/(releases|plugins|sdks|cache)/ | /carthage/(checkouts|build)/ | /godeps/_workspace/",
)
_MAYBE_VENDORED = re.compile(r"(?:^|/)(?:vendor|Pods|(?i:(?:third|3rd)[-_]?party))/")
# Below these, `vendor` is a shop's page and `third_party` a project's own wrapper around others' code.
_OWN_SOURCE = PathRule(folders="app pages views components controllers models features modules routes api java cmake")


@lru_cache(REMEMBERED_PATHS)
def left_out_by_path(path: str) -> LeftOut | None:
    """Why a file's lines are nobody's writing, if its path shows it. In doubt, they count."""
    lowered = path.lower()
    if LOCK_FILES.matches(lowered):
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
