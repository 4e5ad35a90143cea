"""The nested logs of evaluation harnesses, as one flat record for each answer."""

from typing import Any

#: Inspect's marks for a correct, partly correct, incorrect and absent answer, as its own accuracy counts them.
_INSPECT_MARKS = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}


def log_records(document: Any) -> list[dict[str, Any]] | None:
    """None for any other JSON document."""
    match document:
        case {"eval": dict() as run, "samples": [{"id": _, "epoch": _}, *_] as samples}:
            about = {key: run[key] for key in ("model", "task") if isinstance(run.get(key), str)}
            return [_inspect_sample(sample) | {"eval": about} for sample in samples]
        case [{"instance_id": _, "stats": list()}, *_]:
            return [_helm_instance(instance) for instance in document]
    return None


def _inspect_sample(sample: dict[str, Any]) -> dict[str, Any]:
    def number(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: number(inner) for key, inner in value.items()}
        return _INSPECT_MARKS.get(value, value) if isinstance(value, str) else value

    scores = {scorer: number(score["value"]) for scorer, score in (sample.get("scores") or {}).items()}
    return {"sample_id": sample["id"], "epoch": sample["epoch"], "scores": scores, "metadata": sample.get("metadata")}


def _helm_instance(instance: dict[str, Any]) -> dict[str, Any]:
    stats = instance["stats"]
    return {
        "instance_id": instance["instance_id"],
        "train_trial_index": instance.get("train_trial_index", 0),
        "perturbation": (instance.get("perturbation") or {}).get("name", "unperturbed"),
        "split": stats[0]["name"].get("split") if stats else None,
    } | {stat["name"]["name"]: stat.get("mean") for stat in stats}
