"""Settings, read from arguments, then `CLAIMEVAL_*` variables, then one TOML file."""

import os
import tomllib
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Self

import platformdirs
from pydantic import AfterValidator, Field, SecretStr, ValidationError
from pydantic_settings import (
    BaseSettings,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    TomlConfigSettingsSource,
)

from claimeval.errors import InputError

UserPath = Annotated[Path, AfterValidator(Path.expanduser)]


def config_file() -> Path:
    usual = platformdirs.user_config_path("claimeval") / "config.toml"
    return Path(os.environ.get("CLAIMEVAL_CONFIG") or usual).expanduser()


class Section(BaseSettings):
    """Base of each area's settings. All sections share one flat namespace."""

    model_config = SettingsConfigDict(
        env_prefix="CLAIMEVAL_", env_ignore_empty=True, extra="ignore", populate_by_name=True, frozen=True
    )

    @classmethod
    def load(cls, **options: Any) -> Self:
        """Read the section; options that are not None come first."""
        try:
            if given := {name: value for name, value in options.items() if value is not None}:
                return cls(**given)
            text = file.read_bytes() if (file := config_file()).is_file() else None
            return cls._as_set(frozenset(os.environ.items()), text)
        except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
            raise InputError(f"{config_file()} is not valid TOML in UTF-8: {error}") from error
        except ValidationError as error:
            # Values stay out of the message and the traceback: one may be a key.
            causes = "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
            raise InputError(f"Bad setting. {causes}") from None

    @classmethod
    @lru_cache(maxsize=32)
    def _as_set(cls, _environment: frozenset[tuple[str, str]], _file: bytes | None) -> Self:
        """Cached while the environment and the file stay the same. Reading takes as long as a small solve."""
        return cls()

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return init_settings, env_settings, TomlConfigSettingsSource(settings_cls, config_file())


class Settings(Section):
    """Where data lives."""

    home: UserPath = Field(default_factory=lambda: platformdirs.user_data_path("claimeval"))
    cache: UserPath = Field(default_factory=lambda: platformdirs.user_cache_path("claimeval"))
    neo4j_uri: str | None = Field(None, validation_alias="neo4j_uri")
    neo4j_username: str = Field("neo4j", validation_alias="neo4j_username")
    neo4j_password: SecretStr = Field(SecretStr(""), validation_alias="neo4j_password")
    neo4j_database: str | None = Field(None, validation_alias="neo4j_database")
    """None is the user's home database."""
