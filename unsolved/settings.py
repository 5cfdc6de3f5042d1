"""Settings: flags first, then UNSOLVED_* variables, then unsolved.toml in the working folder."""

from __future__ import annotations

import json
import re
import tomllib
from dataclasses import fields
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeFloat,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict, TomlConfigSettingsSource
from pydantic_settings import PydanticBaseSettingsSource as Source

from unsolved.records import LIMITS, Limits, Role, UnreadableError, UsageError
from unsolved.text.encoding import decode

_ASSUMED_PRICES = (5.0, 25.0)  # high, so that a budget errs on the safe side


class _Toml(TomlConfigSettingsSource):
    def _read_file(self, file_path: Path | Traversable) -> dict[str, Any]:
        try:
            return tomllib.loads(decode(file_path.read_bytes()))  # as Notepad saves it, too
        except (OSError, UnreadableError) as error:
            raise UsageError(f"unsolved.toml cannot be read: {error}") from None


def _json(value: Any) -> Any:
    try:
        return json.loads(value) if isinstance(value, str) else value
    except ValueError:
        raise ValueError("a variable for it must be JSON") from None


def _address(url: str) -> str:
    if not re.fullmatch(r"https?://[^\s/?#@]+(/[^\s?#]*)?", url):
        raise ValueError("it must be an address that starts with http:// or https://")
    return url.rstrip("/")


def _category(name: str) -> str:
    if not re.fullmatch(r"[a-z]+(-[a-z]+)?(\.[A-Za-z-]+)?", name):
        raise ValueError("it is not an arXiv archive or category, such as math or math.NT")
    return re.sub(r"\.\w\w$", lambda subject: subject[0].upper(), name)


def _header(text: str) -> str:
    if not re.fullmatch(r"[ -~]*", text.strip()):
        raise ValueError("it is sent in a header, so it must be one line of ASCII")
    return text.strip()


def _secret(key: SecretStr) -> SecretStr:
    return SecretStr(_header(key.get_secret_value()))


def _hook(url: SecretStr) -> SecretStr:
    if not re.fullmatch(r"(https?://[^\s/?#]+[!-~]*)?", url.get_secret_value()):
        raise ValueError("it must be an address that starts with http:// or https://")
    return url


def _listed(value: Any) -> Any:
    """Read a variable's list: as JSON, or with commas between its items."""
    if not isinstance(value, str):
        return value
    if value.lstrip().startswith("["):
        return json.loads(value)
    return [item.strip() for item in re.findall(r'(?:"[^"]*"|[^,])+', value) if item.strip()]


Address = Annotated[str, AfterValidator(_address)]
Key = Annotated[SecretStr, AfterValidator(_secret)]
Texts = Annotated[tuple[str, ...], BeforeValidator(_listed)]
Price = Annotated[tuple[NonNegativeFloat, ...], Field(min_length=2, max_length=3)]
Prices = Annotated[dict[str, Price], BeforeValidator(_json)]
Category = Annotated[str, AfterValidator(_category)]
OneOrMore = Annotated[
    tuple[Annotated[str, Field(pattern=r"\S", max_length=5000)], ...],
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
]


class Interest(BaseModel):
    """What a reader of the digest cares about. A problem need only be near one part of it."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    subjects: OneOrMore = ()
    text: OneOrMore = ()
    examples: OneOrMore = ()  # problems' ids, or statements

    @model_validator(mode="after")
    def _says_something(self) -> Interest:
        if not (self.subjects or self.text or self.examples):
            raise ValueError("an interest needs subjects, text or examples")
        return self


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="UNSOLVED_",
        toml_file="unsolved.toml",
        enable_decoding=False,  # a variable's list may have commas, and need not be JSON
        frozen=True,
        hide_input_in_errors=True,
    )

    db: Path = Path("unsolved.duckdb")
    embedding_model: str = Field("sentence-transformers/all-MiniLM-L6-v2", min_length=1)
    duplicate_threshold: float = Field(0.90, gt=0, le=1)
    related_threshold: float = Field(0.70, gt=0, le=1)
    lock_wait: float = Field(60, ge=0)  # seconds

    workers: int | None = Field(None, ge=1, le=4096)  # else one for each core
    executor: Literal["local", "ray"] = "local"
    ray_address: str = Field("auto", min_length=1)
    embedding_device: str | None = Field(None, min_length=1)  # else a GPU, if there is one
    exact_search_up_to: int = Field(100_000, ge=0)  # vectors; a problem has two
    snapshot: Path | None = None

    largest_file: float = Field(LIMITS.largest_file, gt=0, le=1e6)
    largest_unpacked: float = Field(LIMITS.largest_unpacked, gt=0, le=1e6)
    document_memory: float = Field(LIMITS.document_memory, gt=0, le=1e7)
    most_pages: int = Field(LIMITS.most_pages, ge=1)
    document_timeout: float = Field(LIMITS.document_timeout, gt=0, le=1e6)

    open_licenses: Texts = ("cc-by", "cc-by-sa", "cc0", "public-domain")
    interests: Annotated[dict[str, Interest], BeforeValidator(_json)] = {}

    model: str | None = Field(None, min_length=1)
    extractor_model: str | None = None
    refiner_model: str | None = None
    critic_model: str | None = None
    judge_model: str | None = None
    vision_model: str | None = None
    mode: Literal["thrifty", "thorough"] | None = None  # else by the command
    context_tokens: int = Field(128_000, ge=2000)  # unless it is set, a live server is asked
    output_tokens: int = Field(16_000, ge=100)
    concurrency: int = Field(4, ge=1, le=256)
    model_timeout: float = Field(600, gt=0, le=86400)  # seconds
    structured_output: Literal["schema", "json", "text"] = "schema"
    prices: Prices = {}
    budget: float | None = Field(None, ge=0)  # dollars a run
    attempt_tokens: int = Field(16_000, ge=1)
    temperature: float | None = Field(None, ge=0, le=2)  # of attempts; else the server's own
    formula_timeout: float = Field(10, gt=0, le=86400)  # seconds, to grade one answer
    batch: bool = False
    batch_in: Path | None = None
    batch_out: Path | None = None
    batch_tokens: int | None = Field(None, ge=1)  # a model's cap on enqueued ones; else learnt

    categories: Annotated[tuple[Category, ...], BeforeValidator(_listed)] = ("math",)
    zbmath_searches: Texts = (
        "cc:00A27",
        'ti:"open problems" | ti:"unsolved problems" | ti:"open questions" | ti:"problem session"',
    )
    attempts: int = Field(5, ge=1)  # crawls that try a paper before it is given up
    quiet_weekdays: int = Field(3, ge=1)
    stall_hours: float = Field(48, gt=0, le=1e5)
    notify_url: Annotated[SecretStr, AfterValidator(_hook)] = SecretStr("")  # it holds a token

    arxiv_url: Address = "https://export.arxiv.org"
    arxiv_api_url: Address = "https://export.arxiv.org/api/query"
    arxiv_oai_url: Address = "https://oaipmh.arxiv.org/oai"
    zbmath_url: Address = "https://api.zbmath.org/v1"
    openalex_url: Address = "https://api.openalex.org"
    crossref_url: Address = "https://api.crossref.org"
    semantic_scholar_url: Address = "https://api.semanticscholar.org/graph/v1"
    hub_url: Address | None = None  # else HF_ENDPOINT, or Hugging Face itself
    openalex_key: Key = SecretStr("")
    semantic_scholar_key: Key = SecretStr("")
    contact: Annotated[str, AfterValidator(_header)] = ""
    request_interval: float | None = Field(None, ge=0, le=3600)  # seconds; else each service's own
    request_timeout: float = Field(60, gt=0, le=86400)  # seconds
    largest_download: float = Field(100, gt=0)  # MB
    trusted_hosts: Texts = ()
    tracing: bool = False  # of the graph to LangSmith, papers' text and all

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: Source,
        env_settings: Source,
        dotenv_settings: Source,
        file_secret_settings: Source,
    ) -> tuple[Source, ...]:
        return init_settings, env_settings, _Toml(settings_cls)

    def model_for(self, role: str) -> str:
        own: dict[str, str | None] = {
            Role.EXTRACTOR: self.extractor_model,
            Role.REFINER: self.refiner_model,
            Role.CRITIC: self.critic_model,
            Role.JUDGE: self.judge_model,
            Role.VISION: self.vision_model,
        }
        return str(own[role] or self.model)

    def prices_of(self, model: str) -> tuple[float, float]:
        """Return dollars a million tokens, in and out."""
        prices = self.prices.get(model, _ASSUMED_PRICES)
        return prices[0], prices[1]

    def cached_price_of(self, model: str) -> float:
        """Return dollars a million input tokens that the server had cached."""
        prices = self.prices.get(model, ())
        return prices[2] if prices[2:] else self.prices_of(model)[0]

    @property
    def is_batched(self) -> bool:
        return bool(self.batch or self.batch_in or self.batch_out)

    @property
    def files(self) -> Path:
        """Return the folder, beside the store, that keeps the files that problems came from."""
        return self.db.with_name(f"{self.db.name}.files")

    @property
    def limits(self) -> Limits:
        return Limits(**{field.name: getattr(self, field.name) for field in fields(Limits)})

    @property
    def index(self) -> Path:
        """Return the file, beside the store, that caches the index of a large one."""
        return self.db.with_name(f"{self.db.name}.index")

    @property
    def locks(self) -> Path:
        """Return the folder through which processes that share the store take turns."""
        return self.db.with_name(f"{self.db.name}.locks")


def load_settings(**flags: Any) -> Settings:
    """Return the settings, with the flags that were given; or raise UsageError."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except tomllib.TOMLDecodeError as error:
        is_escape = re.match("Unescaped|Invalid hex", str(error))
        hint = "; put LaTeX or a Windows path in 'single quotes'" if is_escape else ""
        raise UsageError(f"unsolved.toml is not valid TOML: {error}{hint}") from None
    except ValidationError as error:
        raise UsageError("; ".join(map(_explained, error.errors()))) from None


def _explained(fault: Any) -> str:
    name, message = fault["loc"][0], fault["msg"].removeprefix("Value error, ")
    if name == "interests":
        name = ".".join(str(part) for part in fault["loc"] if isinstance(part, str))
    if fault["type"] == "extra_forbidden" and len(fault["loc"]) > 1:
        return f"there is no setting {name} (an interest has {', '.join(Interest.model_fields)})"
    if fault["type"] == "extra_forbidden":
        return f"there is no setting {name} (there are {', '.join(Settings.model_fields)})"
    given = "wrong" if name.endswith(("_key", "notify_url")) else repr(fault["input"])
    return f"the setting {name} is {given}: {message[0].lower()}{message[1:]}"
