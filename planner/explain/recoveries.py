"""What would win back the time that a project's plan loses."""

from planner.documents.results import Plans
from planner.explain.effort import Effort
from planner.explain.question import Question
from planner.solver import Limits

LEFT_FOR_RECOVERIES = 0.1
LEAST_SECONDS, MOST_SECONDS = 0.1, 2.0


def with_recoveries(answer: Plans, question: Question, effort: Effort) -> Plans:
    plan = answer.plans[0] if answer.plans else None
    if plan is None or plan.verdict == "FAIL" or plan.project is None or plan.project.late <= 0:
        return answer
    from planner.solver.projects.recoveries import recoveries

    limits = Limits(seconds=min(MOST_SECONDS, max(LEAST_SECONDS, effort.left)), stop=effort.stop)
    problem, steering = question.posed
    found = recoveries(problem, plan.document.repair, plan.project, limits, steering)
    return answer.model_copy(update={"recoveries": found})
