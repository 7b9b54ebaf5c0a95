"""Gather the claims, and the fields that `verify` and `bound` share."""

from dataclasses import fields, replace
from typing import Any

from certcheck.api.description import describe_fit
from certcheck.api.irrepresentable import irrepresentable
from certcheck.api.profile import profile
from certcheck.api.solution import Solved, uniqueness
from certcheck.api.study import Study
from certcheck.api.support import support
from certcheck.results import ClaimName, Claims, RecoveryClaim, Status


def gather_claims(study: Study, solved: Solved, recovery: RecoveryClaim) -> Claims:
    study.structure.trail.solved = solved
    claims = Claims(
        irrepresentable(study, study.gauge),
        irrepresentable(study, study.noiseless_gauge),
        support(study, solved),
        uniqueness(study.setting, solved),
        recovery,
    )
    if study.restriction.face.rigorous and solved.restriction.face.rigorous:
        return claims
    return Claims(*(replace(getattr(claims, item.name), evidence="numerical") for item in fields(claims)))


def statuses(claims: Claims, names: tuple[ClaimName, ...]) -> list[Status]:
    return [getattr(claims, name).status for name in names]


def shared_fields(study: Study, claims: Claims, *, thorough: bool) -> dict[str, Any]:
    summary = study.setting.summary(study.restriction, study.lam, study.lambda_source, study.threshold)
    if study.setting.options.target == "refit" != study.target_name:
        note = f"The refit (12) needs independent columns in the support, so the target is {study.target_name}."
        summary = replace(summary, notes=(*summary.notes, note))
    return {
        "evidence": "enclosed" if study.restriction.face.rigorous else "numerical",
        "problem": summary,
        "claims": claims,
        "windows": study.windows,
        "fit": describe_fit(study, claims.support.status),
        "classical": study.structure.classical(study, thorough=thorough),
        "details": study.structure.details(study.restriction),
        "profile": profile(study) if study.setting.options.profile else None,
        "passes": study.problem.design.passes,
    }
