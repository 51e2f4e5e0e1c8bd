"""The REST API."""

import re

from yarl import URL

from tests.fakes.github import disk, search
from tests.fakes.github import rest_views as views
from tests.fakes.github.access import TOKEN_REFUSED, Refusal
from tests.fakes.github.world import stamp

REPOSITORY = r"/(repos/[^/]+/[^/]+|repositories/\d+)"
ROUTES = {
    r"GET /users/([^/]+)": "user",
    r"GET /user/(\d+)": "user_by_id",
    r"GET /users/([^/]+)/repos": "repositories",
    rf"GET {REPOSITORY}": "repository",
    rf"GET {REPOSITORY}/commits": "commits",
    rf"GET {REPOSITORY}/commits/(\w+)": "commit",
    rf"GET {REPOSITORY}/pulls": "pulls",
    r"GET /orgs/([^/]+)/teams/([^/]+)/members": "team_members",
    r"GET /rate_limit": "rate_limit",
    r"GET /search/commits": "search_commits",
    r"GET /search/issues": "search_issues",
    r"GET /app/installations": "installations",
    r"POST /app/installations/(\d+)/access_tokens": "access_token",
}


def found(thing):
    if not thing:
        raise Refusal(404, "Not Found")
    return thing


class Rest:
    """Answers one request."""

    def __init__(self, github, caller, call):
        self._github, self._caller, self._call, self._query = github, caller, call, call.arguments
        self._canonical_path = call.path
        self.headers = {}

    def answer(self):
        if self._call.path.startswith("/app/") != (self._caller.kind == "app"):
            raise Refusal(401, "A JSON web token is good for /app, and nothing else is")
        for pattern, name in ROUTES.items():
            if match := re.fullmatch(pattern, f"{self._call.method} {self._call.path}"):
                return getattr(self, name)(*match.groups())
        raise Refusal(404, "Not Found")

    def rate_limit(self):
        budgets = {name: self._github.meter.spend(self._caller, name, cost=0)[1] for name in ("core", "graphql")}
        found(any(budgets.values()))
        return {
            "resources": {
                name: {key: int(headers[f"x-ratelimit-{key}"]) for key in ("limit", "remaining", "reset", "used")}
                for name, headers in budgets.items()
            }
        }

    def user(self, login):
        return views.GHOST if login == "ghost" else views.full_user(found(self._github.user(login)))

    def user_by_id(self, number):
        return views.full_user(found([user for user in self._github.users if user.id == int(number)])[0])

    def repositories(self, login):
        owner = found(self._github.user(login))
        public = [each for each in self._github.repositories if each.owner is owner and not each.private]
        return [views.listed_repository(repository) for repository in self._page(public)]

    def team_members(self, organization, slug):
        members = found(self._caller.kind != "anonymous" and self._github.teams.get(f"{organization}/{slug}"))
        return [views.brief_user(self._github.user(login)) for login in self._page(members)]

    def repository(self, place):
        return views.full_repository(self._repository(place))

    def commits(self, place):
        repository = self._repository(place)
        if repository.head is None:
            raise Refusal(409, "Git Repository is empty.")
        commits = found(repository.commits(self._query.get("sha")))
        if "author" in self._query:
            author = self._github.user(self._query["author"])
            commits = self._github.commits_by(author, repository, commits[0].sha) if author else []
        return [views.commit(self._github, commit) for commit in self._page(commits)]

    def commit(self, place, sha):
        repository = self._repository(place)
        if not (commit := repository.commit(sha)):
            raise Refusal(422, f"No commit found for SHA: {sha}")
        files = disk.files(repository.path, commit)
        stats = {"total": sum(file["changes"] for file in files)}
        return views.commit(self._github, commit) | {"stats": stats, "files": self._page(files[:3000], default=300)}

    def pulls(self, place):
        state = self._query.get("state", "open")
        pulls = [pull for pull in self._repository(place).pulls if state in ("all", views.pull(pull)["state"])]
        order = f"{self._query.get('sort', 'created')}_at"
        pulls.sort(key=lambda pull: getattr(pull, order), reverse=self._query.get("direction") != "asc")
        return [views.pull(pull) for pull in self._page(pulls)]

    def search_commits(self):
        return self._results(
            search.commits(self._github, self._caller, self._query["q"]),
            lambda hit: views.commit(self._github, hit[1]) | {"repository": views.brief_repository(hit[0])},
        )

    def search_issues(self):
        hits = search.pulls(self._github, self._caller, self._query["q"])
        return self._results(hits, lambda pull: views.found_pull(self._github, pull))

    def installations(self):
        installed = self._page(list(self._github.access.installations.items()))
        return [{"id": number, "account": views.brief_user(owner)} for number, owner in installed]

    def access_token(self, number):
        found(self._github.access.installations.get(int(number)))
        token, expires_at = self._github.access.issue(int(number))
        return {"token": token, "expires_at": stamp(expires_at)}

    def _repository(self, place):
        kind, _, key = place.partition("/")
        if kind == "repos":
            repository = self._github.repository(key)
        else:
            repository = next((each for each in self._github.repositories if each.id == int(key)), None)
        if repository and self._caller.is_refused(repository):
            raise Refusal(403, TOKEN_REFUSED)
        found(repository and self._caller.sees(repository))
        self._canonical_path = self._call.path.replace(place, f"repositories/{repository.id}", 1)
        if kind == "repos" and key.lower() != repository.name.lower():
            raise Refusal(301, "Moved Permanently", headers={"location": self._url(self._github.url)})
        return repository

    def _results(self, hits, view):
        number, size = self._position(30)
        if (number - 1) * size >= search.CAP:
            raise Refusal(422, "Only the first 1000 search results are available")
        most = self._github.faults.search_times_out_above
        timed_out = most is not None and len(hits) > most
        hits = hits[: len(hits) // 2] if timed_out else hits
        items = [view(hit) for hit in self._page(hits[: search.CAP])]
        return {"total_count": len(hits), "incomplete_results": timed_out, "items": items}

    def _position(self, default):
        size = min(int(self._query["per_page"]), 100) if "per_page" in self._query else default
        return int(self._query.get("page", 1)), size

    def _page(self, items, default=30):
        number, size = self._position(default)
        if number * size < len(items):
            url = self._url(self._github.faults.link_origin or self._github.url, page=number + 1)
            self.headers["link"] = f'<{url}>; rel="next"'
        return items[(number - 1) * size : number * size]

    def _url(self, origin, **changes):
        return str(URL(f"{origin}/api/v3{self._canonical_path}").with_query(self._query | changes))
