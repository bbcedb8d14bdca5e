"""Choosing a study's queries and lists, or saying which method lacks what."""

from dataclasses import dataclass, field
from random import Random
from typing import Any

from catalog.models import Item, Revision
from catalog.models.jobs import JobError
from listening.models import Study
from listening.models.studies import FEWEST_ARMS, MOST_ARMS, MOST_QUERIES
from listening.preparing.pool import Pool, groups_of, pool_items, random_list, showable
from similarity.lists import ListOptions, neighbor_lists
from similarity.models import Method
from similarity.models.runs import LIST_LENGTH
from similarity.runs import is_stale

RANDOM = "Random"
MOST_CANDIDATES = 10_000
NEEDS = {
    "tags": "tags in common",
    "ratings": "two listeners who like both",
    "audio": "scanned audio",
}

Lists = dict[int, list[list[int]]]
"""For each query, a list for each arm."""


@dataclass
class Plan:
    pool: Pool
    methods: list[Method] = field(default_factory=list)
    origins: list[dict[str, Any]] = field(default_factory=list)
    lists: Lists = field(default_factory=dict)
    attention: list[tuple[int, list[list[int]]]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def items(self) -> set[int]:
        shown = [*self.lists.items(), *self.attention]
        return {pk for query, lists in shown for row in ([query], *lists) for pk in row}


def arm_problems(methods: list[Method], with_random: bool, level: str) -> list[str]:
    problems = [f"{each} does not rank {level}s." for each in methods if each.level != level]
    if not FEWEST_ARMS <= (count := len(methods) + with_random) <= MOST_ARMS:
        problems.append(f"Compare two to five lists, counting the random one. This has {count}.")
    return problems


def make_plan(study: Study, broken: set[int]) -> Plan:
    """The same seed and catalogue give the same plan. `broken` items are left out of it."""
    pool = {pk: groups for pk, groups in groups_of(pool_items(study)).items() if pk not in broken}
    needed = study.trial_count if study.is_survey else study.list_length + 1
    if len(pool) < needed:
        kind = f"{'' if study.titles_shown else 'playable '}{study.level}s"
        advice = "Widen the pool." if study.pool_tag or study.pool_size == len(pool) else ""
        if not study.titles_shown:
            advice += " Scan more audio, or show titles instead of playing clips."
        raise JobError(f"The study needs {needed} {kind}, and its pool has {len(pool)}. {advice}")
    plan, chance = Plan(pool), Random(study.seed)
    if study.is_survey:
        count = min(len(pool), study.participants_wanted * study.trial_count, MOST_QUERIES)
        plan.lists = {pk: [] for pk in chance.sample(list(pool), count)}
        return plan
    plan.methods = list(study.methods.select_related("current"))
    if problems := arm_problems(plan.methods, study.with_random, study.level):
        raise JobError("\n".join(problems))
    if study.chosen_queries.exists():
        _take_chosen(study, plan, broken)
    else:
        _take_sample(study, plan, chance)
    ids, arms = list(pool), len(plan.methods) + study.with_random
    spare = [pk for pk in ids if pk not in plan.lists] or ids
    for query in chance.choices(spare, k=study.attention_trials):
        decoys = [random_list(study, pool, ids, query, pool[query], chance) for _ in range(1, arms)]
        if not (length := min(map(len, decoys))):
            raise JobError("The pool has too few artists for attention trials. Widen it.")
        plan.attention.append((query, [[query] * length, *(row[:length] for row in decoys)]))
    return plan


def _take_chosen(study: Study, plan: Plan, broken: set[int]) -> None:
    """Fill the plan from the editor's queries, every one of which must work."""
    chosen = {item.merged_into_id or item.pk: item for item in study.chosen_queries.all()}
    queries = groups_of(showable(study).filter(pk__in=chosen.keys() - broken))
    wanted = f"a visible {study.level}{'' if study.titles_shown else ' that can be played'}"
    problems = [f"“{item}” is not {wanted}." for pk, item in chosen.items() if pk not in queries]
    if len(chosen) < study.trial_count:
        problems.append(f"Choose {study.trial_count} queries or more, one for each trial.")
    plan.lists = _lists(study, plan, queries)
    if problems := problems + _shortfalls(study, plan, plan.lists):
        raise JobError("\n".join(problems + _advice(study)))


def _take_sample(study: Study, plan: Plan, chance: Random) -> None:
    """Fill the plan from a sample of the items for which every arm has a full list."""
    candidates = chance.sample(list(plan.pool), min(len(plan.pool), MOST_CANDIDATES))
    for count in sorted({min(10 * study.query_count, len(candidates)), len(candidates)}):
        tried = _lists(study, plan, {pk: plan.pool[pk] for pk in candidates[:count]})
        full = [pk for pk, lists in tried.items() if min(map(len, lists)) == study.list_length]
        if len(full) >= study.query_count:
            break
    shortfalls = _shortfalls(study, plan, tried)
    found = f"Of {len(tried):,} queries tried, {len(full):,} have a full list from every method"
    if min(len(full), study.query_count) < study.trial_count:
        needs = f"{found}, and a participant needs {study.trial_count}."
        raise JobError("\n".join([needs, *shortfalls, *_advice(study)]))
    if shortfalls or len(full) < study.query_count:
        plan.notes += [f"{found}, and the sample is drawn from those.", *shortfalls]
    plan.lists = {pk: tried[pk] for pk in full[: study.query_count]}


def _lists(study: Study, plan: Plan, queries: Pool) -> Lists:
    lists: Lists = {query: [] for query in queries}
    revisions = Revision.numbers()
    whole = len(plan.pool) == Item.objects.visible().filter(kind=study.level).count()
    plan.origins = []
    for method in plan.methods:
        stored = whole and study.varied and not is_stale(method, revisions)
        options = ListOptions(
            limit=LIST_LENGTH,  # A pin or another query may be outside the pool.
            same_artist=study.same_artist,
            curated=study.curated,
            varied=study.varied,
            pool=None if stored else plan.pool.keys(),
        )
        for query, entries in neighbor_lists(method, queries, options):
            inside = [entry.item_id for entry in entries if entry.item_id in plan.pool]
            lists[query].append(inside[: study.list_length])
        plan.origins.append(
            {
                "recipe": method.recipe,
                "lists": "read from the run" if stored else "computed on the pool",
                "run": method.current_id,
                "revisions": {name: revisions[name] for name in ("items", *method.engine.inputs)},
            }
        )
    if study.with_random:
        ids = list(plan.pool)
        for query, own in queries.items():
            chance = Random(f"{study.seed} random {query}")
            lists[query].append(random_list(study, plan.pool, ids, query, own, chance))
    return lists


def _shortfalls(study: Study, plan: Plan, tried: Lists) -> list[str]:
    """A sentence for each arm that could not fill all its lists."""
    sentences = []
    for index, method in enumerate([*plan.methods, *[None] * study.with_random]):
        lengths = {query: len(lists[index]) for query, lists in tried.items()}
        short = [query for query, length in lengths.items() if length < study.list_length]
        if not short:
            continue
        examples = Item.objects.filter(pk__in=sorted(short, key=lengths.__getitem__)[-3:])
        named = ", ".join(f"{lengths[item.pk]} for “{item}”" for item in examples)
        sentence = (
            f"{method or RANDOM} finds fewer than {study.list_length} {study.level}s for "
            f"{len(short):,} of {len(tried):,} queries ({named})."
        )
        if method:
            sentence += (
                f" An entry needs {' or '.join(map(NEEDS.__getitem__, method.engine.inputs))}."
            )
        sentences.append(sentence)
    return sentences


def _advice(study: Study) -> list[str]:
    ways = ["shorten the lists"]
    ways += ["widen the pool"] * bool(study.pool_tag or study.pool_size)
    ways += ["keep the query's artist"] * (not study.same_artist)
    ways += ["stop varying the lists"] * study.varied
    return [f"You could {', '.join(ways)}, or choose other methods or queries."]
