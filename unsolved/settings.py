"""Settings: flags first, then UNSOLVED_* variables, then unsolved.toml in the working folder."""

from __future__ import annotations

import tomllib
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError
from pydantic_settings import (
    BaseSettings,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    TomlConfigSettingsSource,
)

from unsolved.encoding import decode
from unsolved.records import UsageError


class _Toml(TomlConfigSettingsSource):
    def _read_file(self, file_path: Any) -> dict[str, Any]:
        return tomllib.loads(decode(file_path.read_bytes()))  # as Windows editors save it, too


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="UNSOLVED_", toml_file="unsolved.toml", frozen=True
    )

    db: Path = Path("unsolved.duckdb")
    embedding_model: str = Field("sentence-transformers/all-MiniLM-L6-v2", min_length=1)
    duplicate_threshold: float = Field(0.90, gt=0, le=1)
    related_threshold: float = Field(0.70, gt=0, le=1)
    lock_wait: float = Field(60, ge=0)  # seconds

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return init_settings, env_settings, _Toml(settings_cls)

    @property
    def files(self) -> Path:
        """Return the folder, beside the store, that keeps the files that problems came from."""
        return self.db.with_name(f"{self.db.name}.files")


def load_settings(**flags: Any) -> Settings:
    """Return the settings, with the flags that were given; or raise UsageError."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"unsolved.toml is not valid TOML: {error}") from None
    except ValidationError as error:
        faults = (
            f"there is no setting {fault['loc'][0]} (there are {', '.join(Settings.model_fields)})"
            if fault["type"] == "extra_forbidden"
            else f"the setting {fault['loc'][0]} is {fault['input']!r}: {fault['msg'].lower()}"
            for fault in error.errors()
        )
        raise UsageError("; ".join(faults)) from None
