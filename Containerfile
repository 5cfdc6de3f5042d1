# The nightly job. The store and unsolved.toml live in the volume /data.
FROM python:3.12-slim

# Debian drops old versions from its mirrors, so a pin would break the build.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends tesseract-ocr \
    && rm -rf /var/lib/apt/lists/*

ENV PATH=/opt/venv/bin:$PATH HF_HOME=/opt/models
WORKDIR /opt/source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY unsolved unsolved
RUN python -m venv /opt/venv \
    && pip install --no-cache-dir --constraint constraints.txt .

# The embedding model is part of the image, so that no night depends on its download.
RUN python -c "from unsolved import Settings; from unsolved.pipeline.dedup.encoders import encoder; \
encoder(Settings().embedding_model, 'cpu')" \
    && useradd --uid 1000 --create-home unsolved \
    && install --directory --owner unsolved /data \
    && chown --recursive unsolved /opt/models

USER 1000
WORKDIR /data
VOLUME /data
ENTRYPOINT ["unsolved"]
CMD ["crawl", "--recheck", "50"]
