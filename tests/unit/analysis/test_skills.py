from dataclasses import replace

import pytest

from bot.analysis.skills import SkillSample, load_vocabulary, skills_of
from bot.records import Kind
from tests.unit.analysis.builders import commit


def names(*commits, own=None):
    return [skill.name for skill in skills_of(commits, load_vocabulary(own))]


@pytest.mark.parametrize(
    ("subject", "path", "expected"),
    [
        ("Add a toolbar", "src/Toolbar.tsx", {"React"}),
        ("Bump react to 19", "package.json", {"React", "npm"}),
        ("Show the cart", "App/CartViewController.swift", {"UIKit"}),
        ("Add Combine publishers for requests", "Source/Request.swift", {"Combine"}),
        ("Add orders", "warehouse/models/marts/orders.sql", {"dbt", "Data Modeling"}),
        ("Allow more IAM roles", "main.tf", {"Terraform", "Access Management"}),
        ("Fix the in-flight WQE index", "csrc/send.cuh", {"CUDA", "RDMA"}),
        ("Cache wheels", ".github/workflows/build.yml", {"CI/CD"}),
        ("Pin the base image", "Dockerfile.dev", {"Docker"}),
        ("Expire entries", "src/RedisCache.java", {"Redis"}),
        ("修复死锁问题", "src/Job.java", {"Concurrency"}),
        ("[ray] fix: name the actors", "src/pool.py", {"Ray"}),
    ],
)
def test_paths_dependency_files_and_subjects_show_skills(subject, path, expected):
    assert set(names(commit(subject, [path]))) == expected


@pytest.mark.parametrize(
    ("message", "path"),
    [
        ("Combine the two loops", "src/loops.py"),
        ("Make the list react to scrolling", "src/list.py"),
        ("Fix Ray Casting For Walls", "src/walls.c"),
        ("Sort the input in ascending order", "src/input.py"),
        ("Tidy up\n\n- [ ] Tested with Docker and CUDA", "src/app.py"),
        ("Reword the form", ".github/ISSUE_TEMPLATE/android.yml"),
        ("Update a dependency", "vendor/github.com/redis/client.go"),
    ],
)
def test_lookalikes_show_nothing(message, path):
    assert names(commit(message, [path])) == []


def test_a_file_brushed_in_passing_and_a_revert_show_nothing():
    assert names(commit(files={"src/a.py": 200, "src/b.py": 90, "Dockerfile": 1})) == []
    assert names(commit('Revert "Add CUDA graphs"', kind=Kind.REVERT)) == []


def test_each_skill_has_its_commits_and_broad_ones_rank_lower():
    tests = [commit(files=["tests/test_a.py"]) for _ in range(3)]
    cluster = [commit("Deploy to k8s"), commit("Scale on Kubernetes")]
    found = skills_of([*tests, *cluster])
    assert [(skill.name, list(skill.commits)) for skill in found] == [("Kubernetes", cluster), ("Testing", tests)]


def test_one_commit_in_a_long_history_is_no_skill():
    history = [commit("Use Redis"), *(commit() for _ in range(30))]
    assert skills_of(history) == []
    assert [skill.name for skill in skills_of(history, fewest=1)] == ["Redis"]


def test_users_add_extend_and_drop_skills():
    own = {"Billing": ["invoice", "ledger/"], "kubernetes": ["*.kube"], "Docker": []}
    assert names(commit("Round each Invoice"), commit(files=["src/ledger/sum.py"]), own=own) == ["Billing"]
    assert names(commit(files=["web.kube"]), commit("Use k8s"), own=own) == ["Kubernetes"]
    assert names(commit(files=["Dockerfile"]), own=own) == []


def test_a_skill_is_found_by_what_people_call_it():
    named = load_vocabulary().named
    assert [named(text) for text in ("k8s", "ci/cd", "react", "knitting")] == [["Kubernetes"], ["CI/CD"], ["React"], []]


def test_a_skill_that_all_the_colleagues_show_ranks_lower():
    own = [commit("Tune the CUDA launch")] * 3 + [commit("Add RDMA retries")] * 2
    colleagues = [replace(commit(f"Tune CUDA launch {number}"), author=2) for number in range(30)]
    commonness = SkillSample([*own, *colleagues], load_vocabulary()).commonness(without={1})
    assert [skill.name for skill in skills_of(own)] == ["CUDA", "RDMA"]
    assert [skill.name for skill in skills_of(own, commonness=commonness)] == ["RDMA", "CUDA"]


def test_writing_about_a_technology_is_only_writing():
    assert names(commit("Use the SVG badge", ["README.md"], kind=Kind.DOCS)) == ["Documentation"]
