COLUMNS = ["participant", "numerosity", "duration_s", "response"]


def test_comparisons(read, real_data):
    trials = read(
        real_data / "comparison-raw",
        keep="TrialTypeN1S2=1",
        column=["numerosity=Nvalue", "duration_s=time", "correct=Accuracy"],
        set="numerosity_2=13",
    )
    assert (trials.n_trials, len(trials.participants), trials.tasks) == (5668, 53, ["discrimination"])


def test_dots(read, real_data):
    options = {"no_header": True, "column": ["numerosity=1", "response=4"], "set": "duration_ms=100"}
    assert read(real_data / "dots-100ms-raw", **options).n_trials == 4200
    raw = read(real_data / "dots-100ms-raw", keep="numerosity<=15", **options).table[COLUMNS]
    raw["participant"] = raw["participant"].str.split("_").str[0]
    tidy = read(real_data / "dots_100ms.csv").table[COLUMNS]
    assert sorted(raw.to_numpy().tolist()) == sorted(tidy.to_numpy().tolist())


def test_bars(read, real_data):
    columns = ["participant=subID", "numerosity=correct_num", "response=response_num"]
    trials = read(real_data / "bars-150ms-raw", column=columns, set="duration_ms=150")
    assert trials.n_trials == 6224
    assert trials.digest == read(real_data / "bars_150ms.csv").digest
