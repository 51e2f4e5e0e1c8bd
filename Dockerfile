FROM python:3.13-slim-trixie AS build
WORKDIR /source
RUN python -m venv /opt/commitcard
COPY requirements.lock .
RUN /opt/commitcard/bin/pip install --no-cache-dir --no-deps -r requirements.lock
COPY pyproject.toml README.md LICENSE ./
COPY config config
COPY bot bot
COPY handlers handlers
RUN /opt/commitcard/bin/pip install --no-cache-dir --no-deps .

FROM python:3.13-slim-trixie
# Debian drops a package's old version with each security fix, so a pinned one would break the build.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git openssh-client tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home commitcard \
    && install --directory --owner commitcard --mode 700 /data
COPY --from=build /opt/commitcard /opt/commitcard
ENV PATH=/opt/commitcard/bin:$PATH \
    COMMITCARD_DATA_DIR=/data \
    COMMITCARD_HOST=0.0.0.0 \
    HF_HOME=/data/models
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s CMD ["commitcard", "health"]
# tini reaps the helpers that git leaves behind.
ENTRYPOINT ["tini", "--", "commitcard"]
CMD ["serve"]
