"""What a SOURCE means: where to fetch from, what to call it and where its commits can be seen."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from bot.sources.git.clone import BadSource, open_local, origin_of

_FULL_NAME = re.compile(r"\w[\w.-]*/[\w.-]*\w[\w.-]*", re.ASCII)
_NAME = re.compile(r"[\w.][\w.+-]*(?:/[\w.+-]+)*")
_SCP_STYLE = re.compile(r"(?:[\w.-]+@(?P<host>\w[\w.-]*)|(?P<bare_host>\w[\w-]*(?:\.[\w-]+)+)):(?P<path>[^:\s]+)")
_SCHEMES = ("https", "http", "ssh", "git", "file")


@dataclass(frozen=True, slots=True)
class Location:
    name: str
    source: str
    """A clone URL or an absolute path."""
    web_url: str | None


def is_local(source: str) -> bool:
    return Path(source).is_absolute()


def is_on_github(source: str, github_url: str) -> bool:
    return source.lower().startswith(f"{github_url.lower()}/")


def contacts_github(url: str, github_url: str) -> bool:
    """Whether fetching this URL, by any transport, would contact GitHub."""
    if is_local(url):
        return False
    return is_on_github(url, github_url) or _split_url(url)[:2] == ("ssh", urlsplit(github_url).hostname)


def as_pattern(text: str, github_url: str) -> str | None:
    """Return `acme/*` for an organisation, the pattern as it was given, or None for anything else."""
    text = re.sub(rf"^(?:https?://)?{re.escape(urlsplit(github_url).netloc)}/(?:orgs/)?", "", text.lower()).rstrip("/")
    if re.fullmatch(r"[a-z\d][\w-]*", text, re.ASCII):
        return f"{text}/*"
    return text if "*" in text and re.fullmatch(r"[a-z\d][\w-]*/[\w.*-]+", text, re.ASCII) else None


def locate_on_github(text: str, github_url: str) -> Location:
    """Locate a source typed in Slack. A path or another host is refused, or the asker could aim the bot's machine."""
    location = _locate_remote(text, github_url)
    if not is_on_github(location.web_url or "", github_url):
        host = urlsplit(github_url).netloc
        raise BadSource(f"From Slack I can only track repositories on {host}; use `commitcard sync` for others.")
    return _on_github(location.name, github_url)


async def locate(text: str, github_url: str, name: str | None = None) -> Location:
    """Locate a source typed in the terminal."""
    if name is not None and not (_NAME.fullmatch(name) and len(name) <= 200):
        raise BadSource(f"“{name}” cannot name a repository; use the form owner/name.")
    path = existing_path(text)
    found = await _locate_local(path, github_url) if path else _locate_remote(text, github_url)
    if name is None:
        return found
    assumed_page = f"{github_url}/{name}" if _FULL_NAME.fullmatch(name) else None
    return Location(name, found.source, found.web_url or assumed_page)


def full_path(text: str) -> str:
    """Return what a path would be stored as, whether or not it still exists."""
    return os.path.realpath(text.replace("\0", ""))


def existing_path(text: str) -> Path | None:
    if not text or text.startswith("-"):
        return None
    try:
        path = Path(text).expanduser()
        return path.resolve(strict=True)
    except (OSError, RuntimeError, ValueError):
        if text.startswith(("/", ".", "~")):
            raise BadSource(f"There is no folder at {text}; check the path.") from None
        return None


async def _locate_local(path: Path, github_url: str) -> Location:
    await open_local(path)
    try:
        origin = _locate_url(await origin_of(path) or "", github_url)
    except BadSource:
        folder = path.parent if path.name == ".git" else path
        return Location(re.sub(r"[^\w.+-]+", "-", folder.name.removesuffix(".git")), str(path), None)
    return Location(origin.name, str(path), origin.web_url)


def _locate_remote(text: str, github_url: str) -> Location:
    if text.startswith("-"):
        raise BadSource(f"“{text}” starts with a dash, so it is no repository; give owner/name or a clone URL.")
    if re.match(r"\w+://[^/]*:[^/]*@|https?://(?:[^/]*|[^/:\[]*:(?!\d+/).*)@", text, re.IGNORECASE):
        raise BadSource("That URL holds a password, which would be stored; take it out and set GITHUB_TOKEN instead.")
    if text.lower().startswith(f"{urlsplit(github_url).netloc}/"):
        text = f"{urlsplit(github_url).scheme}://{text}"
    if _FULL_NAME.fullmatch(name := text.rstrip("/").removesuffix(".git")):
        return _on_github(name, github_url)
    return _locate_url(text, github_url)


def _locate_url(url: str, github_url: str) -> Location:
    scheme, host, path = _split_url(url)
    segments = [segment for segment in path.rstrip("/").removesuffix(".git").split("/") if segment]
    if not segments or ".." in segments:
        raise BadSource(f"“{url}” names no repository; give owner/name or a clone URL.")
    if scheme == "file":
        return Location(segments[-1], url, None)
    github = urlsplit(github_url)
    if host in (github.netloc.lower(), f"www.{github.netloc.lower()}"):
        # Any page of a repository will do: /owner/name/tree/main.
        if not _FULL_NAME.fullmatch(name := "/".join(segments[:2])):
            raise BadSource(f"“{url}” names no repository; give owner/name or a clone URL.")
        found = _on_github(name, github_url)
        return Location(name, url, found.web_url) if scheme == "ssh" else found
    page = f"{'http' if scheme == 'http' else 'https'}://{host}/{'/'.join(segments)}"
    return Location("/".join(segments[-2:]), url, page)


def _split_url(url: str) -> tuple[str, str, str]:
    """Return the scheme, the host of the repository's web page, and the path."""
    if match := _SCP_STYLE.fullmatch(url):
        return "ssh", (match["host"] or match["bare_host"]).lower(), match["path"]
    if match := re.fullmatch(r"([a-z]+)://(?:\w[^/@\s]*@)?((?:[\w\[][^/@\s]*)?)(/[^?#\x00-\x1f]*)?(?:[?#]\S*)?", url):
        scheme, host, path = match[1], match[2].lower(), match[3] or ""
        if scheme in _SCHEMES and (host or scheme == "file"):
            return scheme, host if scheme.startswith("http") else re.sub(r":\d+$", "", host), path
    if "::" in url or "://" in url:
        raise BadSource(f"“{url}” is not an address that I fetch from; use an https or ssh clone URL.")
    raise BadSource(f"“{url}” is neither a folder nor a repository; give owner/name or a clone URL.")


def _on_github(name: str, github_url: str) -> Location:
    return Location(name, f"{github_url}/{name}.git", f"{github_url}/{name}")
