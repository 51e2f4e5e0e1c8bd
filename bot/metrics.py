"""What a running process counts, for Prometheus. No label names a person or a repository."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

registry = CollectorRegistry()
ProcessCollector(registry=registry)

reply_seconds = Histogram(
    "commitcard_reply_seconds", "From a command, click or question to the end of its reply.", registry=registry
)
job_seconds = Histogram(
    "commitcard_job_seconds",
    "Background jobs that ended.",
    ["name", "outcome"],
    buckets=(0.1, 1, 10, 60, 300, 1800),
    registry=registry,
)
problems = Counter("commitcard_problems", "Warnings and errors that were logged.", ["level"], registry=registry)
up = Gauge("commitcard_up", "Whether a dependency answers.", ["dependency"], registry=registry)
repositories = Gauge("commitcard_repositories", "Tracked repositories.", ["state"], registry=registry)
oldest_fetch_seconds = Gauge(
    "commitcard_oldest_fetch_seconds", "The age of the stalest tracked repository's data.", registry=registry
)
