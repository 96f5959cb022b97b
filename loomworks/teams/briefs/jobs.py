from loomworks.inference.gateway.calls import ModelFailure, has_model
from loomworks.jobs.run import JobRun
from loomworks.teams.briefs.actions import store_review
from loomworks.teams.briefs.models import Induction
from loomworks.teams.briefs.review import ask_for_gaps, find_gaps


def induct_seed(run: JobRun) -> None:
    actor, engagement = run.actor, run.engagement
    induction = Induction.objects.select_related("seed").get(seed_id=run.job.subject_id)
    brief = induction.seed.parts
    gaps, model, fallback = find_gaps(brief), "", ""
    if has_model() and any(brief.values()):
        try:
            doubts, model = ask_for_gaps(person=actor.responsible, name=engagement.name, brief=brief)
            gaps += doubts
        except ModelFailure as failure:
            fallback = failure.message
    with run.finishing():
        store_review(engagement=engagement, actor=actor, induction=induction, gaps=gaps, model=model, fallback=fallback)
