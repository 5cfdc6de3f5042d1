"""The shapes of the models' answers."""

from __future__ import annotations

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, model_validator

# These bounds keep a server's grammar from running on; a longer answer is still read.
Short = Annotated[str, Field(json_schema_extra={"maxLength": 300})]
_FEW = Field(json_schema_extra={"maxItems": 12})
_MANY = Field(json_schema_extra={"maxItems": 40})


class Pointer(BaseModel):
    first_block: int
    first_words: Short
    last_block: int
    last_words: Short


class Verdict(BaseModel):
    candidate: int
    verdict: Literal["confirm", "doubt", "reject"]
    reason: Short | None = None
    span: Pointer | None = None
    needs: Annotated[list[Short], _FEW] = []


class Addition(BaseModel):
    span: Pointer
    sure: bool
    needs: Annotated[list[Short], _FEW] = []


class Answer(BaseModel):
    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not self.model_fields_set:
            raise ValueError("it has none of the fields")
        return self


class Extraction(Answer):
    verdicts: Annotated[list[Verdict], _MANY] = []
    added: Annotated[list[Addition], _MANY] = []


class Lookup(BaseModel):
    tool: Literal["read", "search", "define", "citing"]
    argument: Short | None = None


class Use(BaseModel):
    term: Short
    span: Pointer


class Supply(BaseModel):
    term: Short
    definition: str


class Wording(BaseModel):
    problem: int
    statement: str
    used: Annotated[list[Use], _MANY] = []
    supplied: Annotated[list[Supply], _FEW] = []
    missing: Annotated[list[Short], _FEW] = []
    status: Literal["open", "partially_solved", "solved", "unknown"] | None = None
    evidence: Pointer | None = None
    citing_passage: int | None = None
    field: Short | None = None
    tag: Short | None = None


class Refinement(Answer):
    lookups: Annotated[list[Lookup], _FEW] = []
    problems: Annotated[list[Wording], _FEW] = []


class OnWholePaper(Refinement, Extraction):
    """One shape for both agents, since a server caches the schema ahead of the paper."""


class Critique(BaseModel):
    faults: Annotated[list[Short], _FEW]
    passes: bool
    is_definite: bool = True


class Check(BaseModel):
    problem: int
    faults: Annotated[list[Short], _FEW]
    passes: bool
    is_posed: bool = True


class Checks(BaseModel):
    checks: Annotated[list[Check], _FEW]


class Comparison(BaseModel):
    reason: Short
    verdict: Literal["same", "distinct", "unsure"]


class Transcript(BaseModel):
    text: str | None
