FROM python:3.12-slim AS build
RUN python -m venv /opt/claimeval
COPY . /source
RUN /opt/claimeval/bin/pip install --no-cache-dir /source

FROM python:3.12-slim
COPY --from=build /opt/claimeval /opt/claimeval
RUN useradd --create-home claimeval && install -d -o claimeval -g claimeval /data /cache
USER claimeval
WORKDIR /home/claimeval
ENV PATH=/opt/claimeval/bin:$PATH \
    CLAIMEVAL_HOME=/data \
    CLAIMEVAL_CACHE=/cache \
    HF_HOME=/cache/huggingface
EXPOSE 8000
CMD ["claimeval", "serve", "--host", "0.0.0.0", "--port", "8000"]
