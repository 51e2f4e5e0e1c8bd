"""How GraphQL spells things. A node is a dictionary, and a field that is costly or has arguments is a function."""

import base64
import json
from datetime import timedelta

from tests.fakes.github import search
from tests.fakes.github.access import TOKEN_REFUSED
from tests.fakes.github.rest_views import avatar_url
from tests.fakes.github.world import moment, stamp


class Failure(Exception):
    def __init__(self, error_type, message):
        super().__init__(message)
        self.type = error_type


def not_found(what):
    return Failure("NOT_FOUND", f"Could not resolve to {what}.")


def connection(items, view, first=None, after=None, key=None):
    """Cursors hold a sort key where there is one, so a list that changes between pages loses nothing."""
    if first is None:
        raise Failure("MISSING_PAGINATION_BOUNDARIES", "You must provide a `first` or `last` value.")
    if not 1 <= first <= 100:
        raise Failure("EXCESSIVE_PAGINATION", f"Requesting {first} records exceeds the `first` limit of 100.")
    keyed = sorted(
        ((key(item) if key else [index], item) for index, item in enumerate(items)), key=lambda each: each[0]
    )
    start = json.loads(base64.b64decode(after)) if after else []
    rest = [(position, item) for position, item in keyed if position > start]
    page = rest[:first]
    cursor = base64.b64encode(json.dumps(page[-1][0]).encode()).decode() if page else None
    return {
        "totalCount": len(keyed),
        "pageInfo": {"hasNextPage": len(rest) > first, "endCursor": cursor},
        "nodes": lambda: [view(item) for _, item in page],
    }


class Nodes:
    def __init__(self, github, caller):
        self._github, self._caller = github, caller
        self._visible = [repository for repository in github.repositories if caller.sees(repository)]

    def root(self):
        return {
            "node": lambda **given: self.node(given["id"]),
            "nodes": lambda ids: [self.node(node_id) for node_id in ids],
            "repository": self.named,
            "repositoryOwner": lambda login: None if login.endswith("[bot]") else self.actor(self._github.user(login)),
            "search": self.search,
        }

    def node(self, node_id):
        """graphql-core raises an exception that is returned to it, in the right place even within a list."""
        home, _, sha = node_id.partition(":")
        for user in self._github.users:
            if user.node_id == node_id:
                return self.actor(user)
        for repository in self._visible:
            if repository.node_id == home:
                return self.commit(repository, sha) if sha else self.repository(repository)
            for pull in repository.pulls:
                if pull.node_id == node_id:
                    return self.pull(pull)
        if any(each.node_id == home and self._caller.is_refused(each) for each in self._github.repositories):
            return Failure("FORBIDDEN", TOKEN_REFUSED)
        return not_found(f"a node with the global id of '{node_id}'")

    def named(self, owner, name):
        repository = self._github.repository(f"{owner}/{name}")
        if repository and self._caller.is_refused(repository):
            return Failure("FORBIDDEN", TOKEN_REFUSED)
        return self.repository(repository) if repository in self._visible else not_found(f"a Repository named '{name}'")

    def search(self, query, first=None, after=None, **_):
        try:
            hits = search.pulls(self._github, self._caller, query)
        except search.Unsearchable:
            hits = []
        return connection(hits[: search.CAP], self.pull, first, after) | {"issueCount": len(hits)}

    def actor(self, user):
        if user is None or user.deleted:
            return None
        return {
            "subject": user,
            "__typename": user.kind,
            "id": user.node_id,
            "databaseId": user.id,
            "login": user.login.removesuffix("[bot]"),
            "name": user.name,
            "company": user.company,
            "avatarUrl": avatar_url(user),
            "contributionsCollection": lambda **window: self.calendar(user, window.get("from"), window.get("to")),
            "pullRequests": lambda **given: self.pulls(
                [pull for repository in self._visible for pull in repository.pulls if pull.author is user], given
            ),
            "repositories": lambda first=None, after=None, **_: connection(
                [each for each in self._visible if each.owner is user], self.repository, first, after, lambda r: [r.id]
            ),
        }

    def calendar(self, user, start, end):
        end = moment(end) or self._github.clock.now()
        start = moment(start) or end - timedelta(days=365)
        if (end.year - 1, *end.timetuple()[1:6]) > start.timetuple()[:6]:
            raise Failure("VALIDATION", "The total time spanned by 'from' and 'to' must not exceed 1 year")
        if end - start > (self._github.faults.costly_calendar_above or timedelta.max):
            raise Failure("RESOURCE_LIMITS_EXCEEDED", "Resource limits for this query exceeded.")
        dates = {
            repository: [commit.authored_at for commit in self._github.commits_by(user, repository)]
            for repository in self._visible
            if repository.on_calendars and not repository.parent and not user.hidden
        }
        active = [repository for repository in dates if any(start <= date <= end for date in dates[repository])]

        def by_repository(**given):
            if given["maxRepositories"] > 100:
                raise Failure("ARGUMENT_LIMIT", "Only up to 100 repositories are supported.")
            counts = {each: sum(start <= date <= end for date in dates[each]) for each in active}
            return [
                {"repository": self.repository(each), "contributions": {"totalCount": counts[each]}}
                for each in active[: given["maxRepositories"]]
            ]

        return {
            "subject": user,
            "contributionYears": sorted({date.year for each in dates.values() for date in each}, reverse=True),
            "totalRepositoriesWithContributedCommits": len(active),
            "commitContributionsByRepository": by_repository,
        }

    def repository(self, repository):
        def default_branch():
            return (head := repository.head) and {"name": repository.branch, "target": self.commit(repository, head)}

        def git_object(oid=None, expression=None):
            sha = oid or (repository.head if expression in ("HEAD", repository.branch) else expression)
            return self.commit(repository, sha) if repository.commit(sha) else None

        return {
            "subject": repository,
            "__typename": "Repository",
            "id": repository.node_id,
            "databaseId": repository.id,
            "nameWithOwner": repository.name,
            "description": repository.description,
            "isPrivate": repository.private,
            "isArchived": repository.archived,
            "isFork": repository.parent is not None,
            "isEmpty": lambda: repository.head is None,
            "pushedAt": lambda: repository.pushed_at and repository.pushed_at.isoformat(),
            "diskUsage": repository.size_kb,
            "parent": lambda: self.repository(repository.parent) if repository.parent in self._visible else None,
            "defaultBranchRef": default_branch,
            "object": git_object,
            "pullRequests": lambda **given: self.pulls(repository.pulls, given),
        }

    def commit(self, repository, sha, commit=None):
        def details():
            return commit or repository.commit(sha)

        def history(author=None, **paging):
            # Whether GitHub matches co-authors is not documented, so the fake does the awkward thing.
            commits = [each for each in repository.commits(sha) if not author or author["id"] in self._ids(each)]
            return connection(commits, lambda each: self.commit(repository, each.sha, each), **paging)

        return {
            "subject": sha,
            "__typename": "Commit",
            "id": f"{repository.node_id}:{sha}",
            "oid": sha,
            "message": lambda: details().message,
            "authoredDate": lambda: stamp(details().authored_at),
            "committedDate": lambda: stamp(details().committed_at),
            "author": lambda: self.git_actor(details().authors[0]),
            "authors": lambda **paging: connection(details().authors, self.git_actor, **paging),
            "parents": lambda **paging: connection(details().parents, None, **paging),
            "history": history,
        }

    def git_actor(self, signature):
        name, email = signature
        user = self._github.user_with_address(email)
        # The field's type is User, so here even a bot is one, suffix and all.
        return {"name": name, "email": email, "user": user and self.actor(user) | {"login": user.login}}

    def pulls(self, pulls, given):
        order = given.get("orderBy", {"field": "CREATED_AT", "direction": "ASC"})
        sign = 1 if order["direction"] == "ASC" else -1

        def key(pull):
            return [sign * getattr(pull, order["field"].lower()).timestamp(), sign * pull.id]

        wanted = [pull for pull in pulls if pull.state in given.get("states", [pull.state])]
        return connection(wanted, self.pull, given.get("first"), given.get("after"), key)

    def pull(self, pull):
        return {
            "subject": pull,
            "__typename": "PullRequest",
            "id": pull.node_id,
            "number": pull.number,
            "title": pull.title,
            "body": pull.body,
            "author": lambda: self.actor(pull.author),
            "createdAt": stamp(pull.created_at),
            "updatedAt": stamp(pull.updated_at),
            "mergedAt": stamp(pull.merged_at),
            "closedAt": stamp(pull.closed_at),
            "isDraft": pull.draft,
            "closingIssuesReferences": lambda **paging: connection(pull.issues, self.issue, **paging),
            "mergeCommit": pull.merge_commit and self.commit(pull.repository, pull.merge_commit),
            "repository": lambda: self.repository(pull.repository),
            "labels": lambda **paging: connection(pull.labels, lambda name: {"name": name}, **paging),
            "reviews": lambda **paging: connection(pull.reviews, self.review, **paging),
        }

    def issue(self, issue):
        repository, number, title = issue
        return {"number": number, "title": title, "repository": self.repository(repository)}

    def review(self, review):
        return {
            "subject": review,
            "id": review.node_id,
            "author": lambda: self.actor(review.author),
            "state": review.state,
            "submittedAt": stamp(review.submitted_at),
        }

    def _ids(self, commit):
        return [user.node_id for _, email in commit.authors if (user := self._github.user_with_address(email))]
