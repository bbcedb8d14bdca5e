"""What can be checked of a draft without computing its lists."""

from typing import Any

from django import forms

from listening.preparing.planning import arm_problems


class PlaylistTestForm(forms.ModelForm):  # type: ignore[type-arg]
    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors or "methods" not in data:  # An opened study has no such fields.
            return data
        level, trials, queries = data["level"], data["trial_count"], data["chosen_queries"]
        problems = [
            ("methods", problem)
            for problem in arm_problems(list(data["methods"]), data["with_random"], level)
        ]
        problems += [
            ("chosen_queries", f"“{query}” is not one of the {level}s.")
            for query in queries
            if query.kind != level
        ]
        if (len(queries) or data["query_count"]) < trials:
            needs = f"A participant's {trials} trials need at least {trials} queries."
            problems.append(("chosen_queries" if queries else "query_count", needs))
        for field, problem in problems:
            self.add_error(field, problem)
        return data
