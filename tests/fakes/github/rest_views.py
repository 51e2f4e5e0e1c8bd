"""How REST spells things. Lists carry less than single objects do, as on GitHub."""

from tests.fakes.github.world import stamp

GHOST = {"id": 10137, "node_id": "User_10137", "login": "ghost", "type": "User", "avatar_url": None}


def avatar_url(user):
    return f"https://avatars.github.test/u/{user.id}"


def brief_user(user):
    if user is None or user.deleted:
        return GHOST
    return {
        "id": user.id,
        "node_id": user.node_id,
        "login": user.login,
        "type": user.kind,
        "avatar_url": avatar_url(user),
    }


def full_user(user):
    return brief_user(user) | {"name": user.name, "company": user.company}


def brief_repository(repository):
    return {
        "id": repository.id,
        "node_id": repository.node_id,
        "name": repository.short_name,
        "full_name": repository.name,
        "owner": brief_user(repository.owner),
        "private": repository.private,
        "fork": repository.parent is not None,
    }


def listed_repository(repository):
    return brief_repository(repository) | {
        "archived": repository.archived,
        "description": repository.description,
        "size": repository.size_kb,
        "default_branch": repository.branch,
        "pushed_at": stamp(repository.pushed_at),
    }


def full_repository(repository):
    return listed_repository(repository) | (
        {"parent": listed_repository(repository.parent)} if repository.parent else {}
    )


def commit(github, commit):
    author, signature = github.user_with_address(commit.email), {"name": commit.name, "email": commit.email}
    return {
        "sha": commit.sha,
        "author": brief_user(author) if author else {},
        "parents": [{"sha": parent} for parent in commit.parents],
        "commit": {
            "message": commit.message,
            "author": signature | {"date": stamp(commit.authored_at)},
            "committer": signature | {"date": stamp(commit.committed_at)},
        },
    }


def pull(pull):
    return _issue(pull) | {"merged_at": stamp(pull.merged_at), "merge_commit_sha": pull.merge_commit}


def found_pull(github, pull):
    return _issue(pull) | {
        "repository_url": f"{github.api_url}/repos/{pull.repository.name}",
        "pull_request": {"merged_at": stamp(pull.merged_at)},
    }


def _issue(pull):
    return {
        "number": pull.number,
        "title": pull.title,
        "body": pull.body or None,
        "state": "open" if pull.state == "OPEN" else "closed",
        "user": brief_user(pull.author),
        "labels": [{"name": name} for name in pull.labels],
        "created_at": stamp(pull.created_at),
        "closed_at": stamp(pull.closed_at),
        "draft": pull.draft,
        "updated_at": stamp(pull.updated_at),
    }
