"""Git's smart HTTP protocol, for fetching only."""

import asyncio
import base64
import os
from subprocess import DEVNULL, PIPE

from aiohttp import web

from tests.fakes.github.access import Refusal

CHALLENGE = {"www-authenticate": 'Basic realm="GitHub"'}


async def serve(github, request):
    name = f"{request.match_info['owner']}/{request.match_info['name'].removesuffix('.git')}"
    if github.faults.git_down in (True, name):
        raise web.HTTPServiceUnavailable
    repository = _readable(github, request, name)
    if request.method == "GET" and name.lower() != repository.name.lower():
        raise web.HTTPMovedPermanently(f"{github.url}/{repository.name}.git/info/refs?{request.query_string}")
    if request.method == "POST":
        pack = await _upload_pack(request, repository.path)
        return web.Response(body=pack, content_type="application/x-git-upload-pack-result")
    if request.query.get("service") != "git-upload-pack":
        raise web.HTTPForbidden
    refs = await _upload_pack(request, repository.path, "--advertise-refs")
    body = b"001e# service=git-upload-pack\n0000" + refs
    return web.Response(body=body, content_type="application/x-git-upload-pack-advertisement")


def _readable(github, request, name):
    """A stranger cannot tell a private repository from a missing one, and a bad token fails even on a public one."""
    try:
        caller = github.access.caller(_token(request))
    except Refusal:
        raise web.HTTPUnauthorized(headers=CHALLENGE) from None
    repository = github.repository(name)
    if repository and caller.sees(repository):
        return repository
    if repository and caller.is_refused(repository):
        raise web.HTTPForbidden
    if caller.kind == "anonymous":
        raise web.HTTPUnauthorized(headers=CHALLENGE)
    raise web.HTTPNotFound(text="Repository not found.")


def _token(request):
    if "authorization" not in request.headers:
        return None
    scheme, _, encoded = request.headers["authorization"].partition(" ")
    user, _, token = base64.b64decode(encoded).decode().partition(":") if scheme.lower() == "basic" else ("", "", "")
    if user != "x-access-token":
        raise Refusal(401, "Bad credentials")
    return token


async def _upload_pack(request, path, *options):
    environment = {
        "PATH": os.environ["PATH"],
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_PROTOCOL": request.headers.get("git-protocol", ""),
    }
    command = ["git", "upload-pack", "--stateless-rpc", *options, path]
    wants = await request.read()
    process = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=environment)
    return (await process.communicate(wants))[0]
