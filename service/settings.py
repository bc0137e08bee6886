"""How the service listens, whom it lets in, and how much it takes on."""

from pydantic import Field, SecretStr

from claimeval.settings import Section


class ServiceSettings(Section):
    """docs/service.md lists these."""

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    token: SecretStr | None = Field(None, min_length=1)
    processes: int = Field(2, ge=1)
    publisher: str = "ClaimEval"
    public_url: str | None = Field(None, pattern=r"^https?://[^\s?#]+$")

    body_mb: float = Field(10, gt=0)
    upload_mb: float = Field(256, gt=0)
    slow_requests: int = Field(16, ge=1, le=24)

    redis_url: SecretStr | None = None
    job_slots: int = Field(1, ge=0)
    piece_size: int | None = Field(None, ge=1)
    queued_jobs: int = Field(100, ge=1)
    kept_jobs: int = Field(1_000, ge=1)
    job_silence_seconds: float = Field(15, ge=1)
