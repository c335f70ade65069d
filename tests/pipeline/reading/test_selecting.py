import pytest

from numerosity import InputError, check
from numerosity.reading import gathering, limits, sheets

PEOPLE = "sub,n,said,phase,ok,duration_ms\n007,4,4,Test,True,50\n7,20,18,test,False,150\n7,many,3,practice,True,50\n"
NAMED = {"participant": "sub", "numerosity": "n", "response": "said"}
ONE = "numerosity,response\n4,4\n5,6\n"


@pytest.mark.parametrize(
    ("keep", "numerosities"),
    [
        ("phase=TEST", [4, 20]),
        ("phase!=practice", [4, 20]),
        (["numerosity<=15", "phase=test"], [4]),
        ("participant=007", [4]),
        (["sub=7", "said>3"], [20]),
        ("ok=0", [20]),
        ("said=4.0|18", [4, 20]),
        ("duration_s=0.15", [20]),
        (["task=estimation", "duration_ms>50"], [20]),
    ],
)
def test_keep_selects_rows_and_counts_the_others(read, keep, numerosities):
    trials = read(PEOPLE, column=NAMED, keep=keep)
    assert trials.table["numerosity"].tolist() == numerosities
    assert sum(int(reason.split()[0]) for reason in trials.left_out["reason"]) == 3 - len(numerosities)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"keep": "phase=main"}, "keeps no row. The values of phase are: 'Test', 'practice', 'test'"),
        ({"keep": "phaze=test"}, "Did you mean 'phase'"),
        ({"keep": "numerosity"}, "is not a test"),
        ({"keep": "n<few"}, "needs a number"),
        ({"keep": "n<=15"}, "row 4, column n: 'many'"),
        ({"column": {}}, "--column numerosity=n"),
        ({"column": {"n": "numerosity"}}, "write --column numerosity=n"),
        ({"column": {**NAMED, "participant": "subj"}}, "Did you mean 'sub'"),
        ({"column": {**NAMED, "response": "n"}}, "the same column"),
        ({"column": {**NAMED, "correct": "ok"}}, "--set numerosity_2=13"),
        ({"set": "task=discrimination"}, "has no column numerosity_2"),
        ({"set": "duraton_ms=5"}, "Did you mean 'duration_ms'"),
        ({"set": "a[b=c]"}, "write it as NAME=VALUE"),
        ({"set": ["duration_ms=50", "duration_s=1"]}, "more than once"),
        ({"one_trial_per": "n", "rows_are_trials": True}, "opposites"),
    ],
)
def test_a_mistaken_option_is_explained(refusal, options, words):
    assert words in refusal(PEOPLE, **{"column": NAMED, **options})


def test_an_exclusion_that_excludes_nothing_is_warned_of(cautions):
    assert "leaves out nothing" in cautions(PEOPLE, column=NAMED, keep=["said>3", "phase!=practise"])


def test_columns_that_could_both_be_meant_are_refused(refusal):
    assert "more than one column" in refusal("numerosity,Response,RESPONSE\n4,4,5\n")
    assert "both duration_s and duration_ms" in refusal("numerosity,response,duration_s,duration_ms\n4,4,1,50\n")


def test_a_column_that_an_option_names_loses_its_own_meaning(read):
    trials = read("numerosity,count\n4,5\n", column="response=count")
    assert (trials.n_trials, trials.table["response"].tolist()) == (1, [5])


def test_a_folder_is_one_file_a_participant(read, write):
    write("numerosity,response,duration_ms\n4,4,150\n", "data/007.csv")
    write("RT;Duration s;Response;Numerosity;participant\n;0,15;6;5;\n", "data/7.CSV")
    for name in ["LICENSE", "README.txt", ".DS_Store", "~$7.xlsx", "7.psydat", "old/8.csv"]:
        path = write("x", f"data/{name}")
    trials = read(path.parent.parent)
    assert trials.table[["participant", "response", "duration_s"]].to_numpy().tolist() == [
        ["007", 4, 0.15],
        ["7", 6, 0.15],
    ]
    notes = " ".join(trials.notes)
    assert "trials: .DS_Store, 7.psydat, LICENSE, README.txt, old/, ~$7.xlsx." in notes
    assert "'007' and '7'" in trials.cautions[0]["text"]


def test_files_may_name_a_column_differently(read, refusal, write):
    paths = [write("n,response\n4,4\n", "a.csv"), write("dots,response\n5,5\n", "b.csv")]
    assert read(paths, column="numerosity=n|dots").table["numerosity"].tolist() == [4, 5]
    assert "b.csv has no column 'n'" in refusal(paths, column="numerosity=n")


def test_a_file_without_the_exposure_of_the_others_is_refused(refusal, write):
    paths = [write("numerosity,response,duration_ms\n4,4,150\n", "a.csv"), write(ONE, "b.csv")]
    assert "b.csv has no column duration_s" in refusal(paths)


def test_nobody_is_merged_or_counted_twice(read, refusal, write):
    first = write(ONE, "day1/p.csv")
    assert "both be participant 'p'" in refusal([first, write(ONE, "day2/p.csv")])
    assert "given twice" in refusal([first, first.parent])
    named = "participant,numerosity,response\na,4,4\na,5,6\n"
    copies = [write(named, "a.csv"), write(named.replace(",", "\t"), "a.tsv")]
    assert "hold the same trials" in refusal(copies)
    assert read(copies, rows_are_trials=True).n_trials == 4


def test_participants_with_equal_trials_are_warned_of(cautions, write):
    rows = ONE + "7,8\n" * 20
    said = cautions([write(rows, "a.csv"), write(rows + "3,3\n", "b.csv"), write(rows, "c.csv")])
    assert said.endswith(": a = c.")


def test_a_missing_file_is_named_with_the_nearest(refusal, write):
    assert "Did you mean" in refusal(write(ONE, "trials.csv").with_name("trial.csv"))


def test_pooled_conditions_are_named_but_their_values_are_not_stored(read):
    rows = "".join(f"secret{n % 2},{['red', 'blue'][n % 2]},{50 + n % 2},{n / 7},4,4\n" for n in range(30))
    trials = read("stimulus,colour,exp_dur,rt,numerosity,response\n" + rows)
    notes = " ".join([*trials.notes, trials.cautions[0]["text"]])
    assert "pooled: stimulus (2 values), colour (2 values), exp_dur (2 values)." in notes
    assert "--column duration_ms=exp_dur" in notes
    assert "secret" not in notes


def test_too_large_an_input_is_refused_unread(refusal, write):
    path = write(ONE)
    with path.open("ab") as file:
        file.truncate(limits.MOST_BYTES + 1)
    assert "limit of 1 GB" in refusal(path)


def test_too_many_participants_cells_or_counted_trials_are_refused(read, refusal):
    most = "participant,numerosity,response\n" + "".join(f"p{n},4,4\n" for n in range(10_000))
    assert len(read(most).participants) == 10_000
    assert "10,000 participants" in refusal(most + "another,4,4\n")
    with pytest.raises(InputError, match=r"cells = 401.*400"):
        check(ONE, cells=401)
    assert "5,000,000 trials" in refusal("numerosity,response,count\n4,4,5000001\n")


def test_reading_stops_at_the_limit_of_trials_and_not_of_rows(read, refusal, monkeypatch):
    for module in (limits, gathering):
        monkeypatch.setattr(module, "MOST_TRIALS", 100)
    monkeypatch.setattr(sheets, "_CELLS_IN_A_BLOCK", 150)
    content = "trial,numerosity,response\n" + "".join(f"{row % 100},4,4\n" for row in range(400))
    assert "limit of 100 trials" in refusal(content + '"never reached')
    assert read(content, one_trial_per="trial").n_trials == 100
