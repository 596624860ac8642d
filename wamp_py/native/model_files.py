"""Finds a model's files, in a folder or on Hugging Face, and what describes it."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from wamp_py.builder.cache import cache_folder, cached
from wamp_py.errors import InvalidInput, NotAvailable
from wamp_py.models import NAMED_MODELS, RERANKER, Description, NamedModel, description_from_json

DEFAULT_MODEL = NAMED_MODELS["english"].repository
WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
DESCRIPTION_FILE = "wamp-model.json"


def named_model(source: str | NamedModel) -> NamedModel | None:
    """A folder of the same name comes first."""
    if isinstance(source, NamedModel):
        return source
    name = "english" if source == DEFAULT_MODEL else source
    return None if Path(source).is_dir() else NAMED_MODELS.get(name)


def name_of(source: str | NamedModel) -> str:
    return source if isinstance(source, str) else source.repository


def is_downloaded(model: NamedModel) -> bool:
    from huggingface_hub import try_to_load_from_cache

    def is_cached(name: str) -> bool:
        found = try_to_load_from_cache(model.repository, name, revision=model.revision)
        return isinstance(found, str)

    has_weights = (cache_folder() / _converted(model)).exists() or is_cached(model.onnx_file)
    return has_weights and is_cached("tokenizer.json")


def missing_models(source: str | None, *, reranker: bool) -> list[NamedModel]:
    wanted = [named_model(source or DEFAULT_MODEL), RERANKER if reranker else None]
    return [each for each in wanted if each and not is_downloaded(each)]


def download(model: NamedModel) -> None:
    """Waits until its files are on this computer. Raises NotAvailable."""
    find_file(model, ["tokenizer.json"])
    find_weights(model)


def find_weights(source: str | NamedModel) -> Path:
    if not (named := named_model(source)):
        return find_file(source, WEIGHTS)
    converted = _converted(named)
    if not (cache_folder() / converted).exists():
        try:
            return find_file(source, [named.onnx_file])
        except NotAvailable:
            if named.repository == DEFAULT_MODEL:  # which has nothing else to make it from
                raise
    return cached(converted, lambda target: _convert(source, target))


def identify(source: str) -> tuple[str, Description]:
    """A model's id, which differs whenever its vectors would, and its description."""
    if named := named_model(source):
        return named.id, named.description
    with find_weights(source).open("rb") as file:
        identity = hashlib.file_digest(file, "sha256").hexdigest()[:16]
    path = Path(source).expanduser() / DESCRIPTION_FILE
    if not path.is_file():
        known = (each.description for each in NAMED_MODELS.values() if each.id == identity)
        return identity, next(known, Description())
    try:
        description = description_from_json(json.loads(path.read_bytes()))
    except (ValueError, InvalidInput) as error:
        raise InvalidInput(f"{path} cannot be used: {error}") from error
    running = [(d.max_tokens, d.pooling, d.text_prefix) for d in (description, Description())]
    if running[0] != running[1]:
        identity = hashlib.sha256(repr((identity, running[0])).encode()).hexdigest()[:16]
    return identity, description


def find_file(source: str | NamedModel, names: Sequence[str]) -> Path:
    """The first of `names` that the folder or the Hugging Face repository has."""
    folder = Path(source).expanduser() if isinstance(source, str) else None
    for name in names:
        path = folder / name if folder and folder.is_dir() else _download(source, name)
        if path and path.is_file():
            return path
    wanted = " or ".join(names)
    raise NotAvailable(f"The model {name_of(source)} has no {wanted}. Name an ONNX model.")


def _converted(model: NamedModel) -> str:
    return f"models/{model.id}-{model.revision[:12]}.onnx"


def _convert(source: str | NamedModel, target: Path) -> None:
    from wamp_py.native.bert_to_onnx import convert  # onnx is slow to import

    convert(find_file(source, ["model.safetensors"]), find_file(source, ["config.json"]), target)


def _download(source: str | NamedModel, name: str) -> Path | None:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError

    named = named_model(source)
    repository, revision = (named.repository, named.revision) if named else (name_of(source), None)
    try:
        return Path(hf_hub_download(repository, name, revision=revision))
    except RemoteEntryNotFoundError:
        return None
    except Exception as error:  # the hub passes on its HTTP library's errors
        cause = str(error).partition("\n")[0]
        raise NotAvailable(
            f"The model {repository} is not a folder and could not be downloaded ({cause}). "
            "Check the name and the connection, or name a folder that holds the model."
        ) from error
