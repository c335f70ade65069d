"""The page of `design --rival`."""

import pandas as pd

from ...support.gallery import Destination
from ...support.markup import number
from ...support.page import Page, panels, write_page
from ...support.wording import counted
from ..compare.ranking import LEAST_DIFFERENCE

_ENOUGH = 0.8  # the share of right choices that is conventionally asked of a test's power
_BEST_STIMULI = 10


def write_rivalry_page(
    table: pd.DataFrame,
    stimuli: pd.DataFrame,
    experiment: str,
    assumed: dict[str, dict[str, float]],
    destination: Destination,
) -> None:
    """`assumed` has each model's true values of the group."""
    first, second = assumed
    with write_page(destination, f"Can {experiment} tell {first} from {second}?", simulated=True) as page:
        page.verdict(*_verdict(table))
        page.heading("How often the generating model is chosen")
        page.text(
            f"At each size, each model generated {table['fits'].max()} experiments, and both models were fitted to "
            "each of them. As in the compare command, a model is chosen if it predicts left-out trials better by "
            f"{LEAST_DIFFERENCE} nats or more, and by more than chance explains at the 5% level. Otherwise the two tie."
        )
        _add_choices(page, table)
        page.heading("Which stimuli carry the difference")
        page.text(
            "The lead on a trial is the logarithm of how many times more probable the generating model found the "
            "answer than the other did, when both had been fitted to all the other trials. An experiment's lead is the "
            "sum over its trials. A model that is fitted to other stimuli will go wrong elsewhere, so keep some "
            "variety, and run this study again on the stimuli that you choose."
        )
        _add_stimuli(page, stimuli)
        _add_leaders(page, stimuli)
        page.heading("What was assumed")
        rows = [(name, variable, value) for name, values in assumed.items() for variable, value in values.items()]
        page.table(
            pd.DataFrame(rows, columns=["Generating model", "Variable of the group", "True value"]),
            f"Everything here rests on these values. --truth changes those of {first}, and --rival-truth those of "
            f"{second}.",
        )


def _verdict(table: pd.DataFrame) -> tuple[str, str]:
    worst = table.groupby(["participants", "trials_each"])["right"].min().reset_index()
    worst = worst.iloc[(worst["participants"] * worst["trials_each"]).argsort(kind="stable")]
    enough = worst[worst["right"] >= _ENOUGH]
    people, trials, right = (enough.iloc[0] if len(enough) else worst.iloc[-1]).tolist()
    size = f"{counted(people, 'participant')} and {trials:,.0f} trials each"
    if len(enough):
        return (
            f"The models are told apart with {size}",
            f"At that size, each model was chosen in at least {right:.0%} of the {table['fits'].max()} experiments "
            f"that it generated. It is the smallest size tried at which both reach {_ENOUGH:.0%}.",
        )
    return (
        "No size that was tried tells the models apart reliably",
        f"With {size}, the largest size, one of the models was chosen in only {right:.0%} of the experiments that it "
        "generated. If one model is a special case of the other, expect ties whenever the simpler one is true.",
    )


def _add_choices(page: Page, table: pd.DataFrame) -> None:
    figure, axes = panels(2, sharey=True)
    for axis, (name, mine) in zip(axes, table.groupby("generating", sort=False), strict=True):
        for trials, rows in mine.groupby("trials_each"):
            axis.errorbar(
                rows["participants"], rows["right"], rows["right_se"], marker="o", label=f"{trials} trials each"
            )
        axis.set(title=f"When {name} is true", xlabel="Participants", xticks=mine["participants"].unique())
    axes[0].set(ylabel="Share in which it is chosen", ylim=(-0.03, 1.05))
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=5)
    page.figure("chosen", figure, "The share of experiments that choose the generating model, with its standard error.")
    shares = {
        "right": "It is chosen",
        "tied": "A tie",
        "wrong": "The other is chosen",
        "converged": "Both fits converged",
    }
    names = {"participants": "Participants", "trials_each": "Trials each", "generating": "Generating model"}
    shown = table[list(names)].rename(columns=names)
    shown = shown.assign(**{title: table[name].map("{:.0%}".format) for name, title in shares.items()})
    shown.insert(len(shown.columns) - 1, "Its mean lead (nats)", table["lead"])
    page.table(shown, "The outcomes at each size. Experiments whose fits did not converge are counted too.")


def _add_stimuli(page: Page, stimuli: pd.DataFrame) -> None:
    kinds = [key for key in _keys(stimuli) if key not in ("duration_ms", "numerosity")]
    groups = stimuli.groupby(["generating", *kinds], sort=False)
    figure, axes = panels(groups.ngroups, columns=min(3, max(2, groups.ngroups // 2)), sharey=True)
    for axis, ((name, *kind), mine) in zip(axes, groups, strict=True):
        axis.axhline(0, color="0.7", linewidth=0.8)
        for exposure, rows in mine.groupby("duration_ms"):
            style = {"marker": "o", "markersize": 3, "elinewidth": 0.7, "label": f"{number(exposure)} ms"}
            axis.errorbar(rows["numerosity"], rows["lead_a_trial"], rows["se"], **style)
        title = f"When {name} is true\n{', '.join(str(level) for level in kind if level != '')}"
        axis.set(title=title, xlabel="Items shown", ylabel="Its lead on a trial (nats)")
        axis.locator_params(axis="x", integer=True)
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=6)
    page.figure(
        "stimuli",
        figure,
        "The mean lead on one trial, over the experiments of every size, with its standard error. Stimuli near 0 do "
        "little to tell the models apart. by_stimulus.csv has the numbers.",
    )


def _add_leaders(page: Page, stimuli: pd.DataFrame) -> None:
    keys = [key for key in _keys(stimuli) if stimuli[key].nunique() > 1 or key == "numerosity"]
    leads = stimuli.pivot_table("lead_a_trial", keys, "generating", sort=False)
    leads = leads.rename(columns="Lead when {} is true".format)
    names = {key: key.capitalize() for key in keys} | {"duration_ms": "Exposure (ms)", "numerosity": "Items"}
    parts = {names[key]: leads.groupby(key).mean().rename(index=number) for key in keys if key != "numerosity"}
    if parts:
        overall = pd.concat(parts, names=["Aspect", "Level"]).reset_index().query("Level != ''")
        page.table(overall, "The mean lead on a trial, in nats, for each kind of stimulus")
    best = leads.loc[leads.mean(axis=1).nlargest(_BEST_STIMULI).index].reset_index().rename(columns=names)
    page.table(best, "The stimuli with the largest lead on a trial, averaged over the two models")


def _keys(stimuli: pd.DataFrame) -> list[str]:
    """The columns that describe a stimulus."""
    return list(stimuli.columns.drop(["generating", "lead_a_trial", "se", "trials", "simulated"]))
