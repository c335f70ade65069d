import json
import tempfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from numerosity import check
from numerosity.reading import text_files
from numerosity.reading.options import ReadOptions
from numerosity.reading.reader import read_trials
from numerosity.reading.trials import Trials
from numerosity.support.outputs import write_csv

CLEAN = "participant,numerosity,duration_s,response\nJosé,4,0.15,4\n007,12,0.05,10\n"
EXPECTED = [["José", 4, 0.15, 4], ["007", 12, 0.05, 10]]
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


def values(trials):
    return trials.table[["participant", "numerosity", "duration_s", "response"]].to_numpy().tolist()


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]),
        *(CLEAN.replace("\n", line_end) for line_end in ["\r\n", "\r", ",\n", "\n\n", "\n,,,\n", "\n  \n"]),
        *(CLEAN.replace(",", separator) for separator in ["\t", ";", "|", " ", ", "]),
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS,
        "Study 1, pilot\nSaved Monday, 9:00\n\n" + SEMICOLONS,
        "participant,someone\n" + CLEAN,
        CLEAN.replace("participant,numerosity,duration_s", " PARTICIPANT ,Numerosity,Duration (s)"),
        CLEAN.replace("duration_s", "duration.S").replace("0.15,4", '"0,15","4.0"'),
        CLEAN.replace("\n007", "\n" + CLEAN.splitlines()[0] + "\n007"),
    ],
)
def test_ways_of_saving_text_give_the_same_trials(read, content):
    assert values(read(content)) == EXPECTED


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("垂薄嘎豹垂薄", "utf-8"), ("Benu 👩‍🔧 ✅", "utf-8"), ("Мария", "utf-16"), ("Åsa Søren", "cp1252")],
)
def test_names_in_other_scripts_survive(read, name, encoding):
    assert read(CLEAN.replace("José", name).encode(encoding)).participants == [name, "007"]


def test_an_encoding_can_be_named(read, refusal):
    content = CLEAN.replace("José", "山田").encode("shift_jis")
    assert read(content, encoding="shift_jis").participants[0] == "山田"
    assert "--encoding" in refusal(content, encoding="utf-8")
    assert "not an encoding" in refusal(content, encoding="klingon")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("sample_bytes", [200, 202, 204])
def test_a_sample_that_ends_inside_a_character_does_not_change_the_encoding(read, monkeypatch, encoding, sample_bytes):
    monkeypatch.setattr(text_files, "_EXAMINED_BYTES", sample_bytes)
    content = "\ufeffparticipant,numerosity,response\n" + "山田太郎,4,4\n" * 30
    assert read(content.encode(encoding)).participants == ["山田太郎"]


def test_a_first_accent_beyond_the_bytes_examined_is_utf_8_or_refused(read, refusal, monkeypatch):
    monkeypatch.setattr(text_files, "_EXAMINED_BYTES", 100)
    content = "participant,numerosity,response\n" + "ann,4,4\n" * 30 + "Zoë,5,5\n"
    assert read(content.encode()).participants == ["ann", "Zoë"]
    assert "--encoding cp1252" in refusal(content.encode("cp1252"))


@pytest.mark.parametrize("name", ["Ñuño", "П01", "Benu 👩‍🔧", "山田"])
@pytest.mark.parametrize("rows", [1, 40])
def test_valid_utf_8_is_never_taken_for_a_code_page(read, name, rows):
    content = "participant,numerosity,response\n" + "ann,4,4\n" * 40 + f"{name},5,5\n" * rows
    assert read(content.encode()).participants == ["ann", name]


@pytest.mark.parametrize("encoding", [None, "UTF8"])
def test_a_byte_order_mark_is_no_part_of_the_first_name(read, encoding):
    columns = {"participant": 1, "numerosity": 2, "response": 3}
    trials = read("ann,4,4\nann,5,5\n".encode("utf-8-sig"), no_header=True, column=columns, encoding=encoding)
    assert trials.participants == ["ann"]


def test_rows_are_numbered_as_in_a_spreadsheet(refusal):
    message = refusal('Title\n\nnumerosity,response,note\n4,4,"two\nlines"\n\n5,five,\n')
    assert "trials.csv, row 6, column response: 'five'" in message


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "is empty"),
        ("numerosity,response\n", "no trials"),
        ('numerosity,response,note\n4,4,"open\n5,5,x\n', "row 2: a quotation mark is not closed"),
        ("numerosity,duration_ms,response\n4,16,7,4\n", "row 2, column 4: '4' lies beyond"),
        ("4,4\nnumerosity,response\n5,5\n", "row 1 looks like a trial"),
        ("numerosity,response\n4,4\nresponse,numerosity\n5,6\n", "row 3"),
        ("4,1,4\n5,1,5\n", "--no-header"),
        (b"PK\x03\x04 cut short", "cannot be opened as a workbook"),
        (b"numerosity,response\n4,4\n" + bytes(400), "damaged"),
        (b"PAR1 cut short", "cannot be read as Parquet"),
        ('[{"numerosity": 4, "resp', "not JSON"),
    ],
)
def test_broken_files_are_refused_with_the_cause(refusal, content, words):
    assert words in refusal(content)


def test_columns_go_by_position_without_a_header(read):
    trials = read("4;0,5;4\n12;0,25;10\n", no_header=True, column={"numerosity": 1, "duration_s": 2, "response": 3})
    assert values(trials) == [["trials", 4, 0.5, 4], ["trials", 12, 0.25, 10]]


def test_text_named_xls_is_read_as_text(read, write):
    assert values(read(write(CLEAN.replace(",", "\t"), "export.xls"))) == EXPECTED


def test_psychopy_export(read):
    trials = read(
        "numerosity,trials.thisN,intro.keys,key_resp.keys,key_resp.rt,participant,date,\n"
        ",,space,,,007,2024-01-01,\n"
        "5.0,0,,num_5,0.8,007,2024-01-01,\n"
        "3.0,1,,['num_4'],,007,2024-01-01,\n"
        '9.0,2,,"12\n",0.7,007,2024-01-01,\n'
        "7.0,3,,None,,007,2024-01-01,\n",
        column="response=key_resp.keys",
        set="duration_ms=150",
        allow_missing=True,
    )
    assert values(trials) == [["007", 5, 0.15, 5], ["007", 3, 0.15, 4], ["007", 9, 0.15, 12]]
    assert trials.left_out["row"].tolist() == [2, 6]


@pytest.mark.parametrize(
    "save",
    [
        json.dumps,
        lambda records: json.dumps({"trials": records}, indent=2),
        lambda records: "\n".join(map(json.dumps, records)),
        lambda records: json.dumps(records[:2]) + "\n" + json.dumps(records[2:]),
    ],
)
def test_jspsych_export(read, write, save):
    records = [
        {"trial_type": "instructions", "view_history": [{"page_index": 0}], "response": {"name": "A", "age": 30}},
        {"trial_type": "survey-text", "task": "response", "numerosity": 6, "response": {"Q0": "7"}},
        {"trial_type": "html-keyboard-response", "task": "fixation", "response": None},
        {"trial_type": "html-keyboard-response", "task": "response", "numerosity": "3", "response": "3"},
    ]
    trials = read(write(save(records), "p9.json"))
    assert trials.table[["participant", "numerosity", "response"]].to_numpy().tolist() == [["p9", 6, 7], ["p9", 3, 3]]
    assert trials.left_out["row"].tolist() == [1, 3]


@pytest.fixture
def workbook(tmp_path):
    def workbook(**sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return workbook


def test_the_sheet_with_trials_is_found_and_its_rows_keep_their_numbers(read, workbook):
    rows = [[], [None, "participant", "numerosity", "response"], [None, 7, 4, 4], [None, 7, 5, 99]]
    trials = read(workbook(notes=[["Run in May"]], data=rows))
    assert trials.participants == ["7"]
    assert trials.changed["row"].tolist() == [4]
    assert "Sheets not read (notes)" in " ".join(trials.notes)


def test_several_sheets_of_trials_need_a_choice(read, refusal, workbook):
    path = workbook(ann=[["numerosity", "response"], [4, 4]], bo=[["numerosity", "response"], [5, 6]])
    assert "--sheet ann" in refusal(path)
    assert "Did you mean 'ann'" in refusal(path, sheet="anne")
    assert read(path, sheet="Bo").table["response"].tolist() == [6]
    assert read(path, sheet="all").participants == ["ann", "bo"]


def test_a_frame_is_read_with_its_index_and_left_as_it_was(read):
    frame = pd.DataFrame({"Numerosity": [4, 5], "response": pd.array([4, None], dtype="Int64")})
    frame["duration_s"] = pd.array([0.15, 0.15], dtype="float32")
    before = frame.copy()
    assert values(read(frame, allow_missing=True)) == [["1", 4, 0.15, 4]]
    assert read(frame.set_axis(pd.Index(["a", "b"], name="participant")), allow_missing=True).participants == ["a"]
    pd.testing.assert_frame_equal(frame, before)


NAMES = st.sampled_from(["007", "7", "NA", "None", "1.10", "a,b", 'say "x"', "a;b", "=1+1", "-3", "<script>", "Zoë"])
COMMON = {"participant": NAMES, "numerosity": st.integers(1, 20), "duration_s": st.sampled_from([0.0167, 0.15, 2.0])}
TRIAL = st.one_of(
    st.fixed_dictionaries({**COMMON, **own, "count": st.sampled_from([1, 40])})
    for own in [
        {"response": st.integers(1, 49)},
        {"change": st.sampled_from(["appear", "disappear"]), "correct": st.integers(0, 1)},
        {"numerosity_2": st.integers(1, 20), "chose": st.integers(1, 2), "duration_2_s": st.sampled_from([0.15, 1.0])},
    ]
)


def save_xlsx(table, path):
    with pd.ExcelWriter(path, engine="openpyxl") as writer:
        table.to_excel(writer, index=False)
        for cell in list(writer.book.worksheets[0].columns)[table.columns.get_loc("participant")]:
            cell.data_type = "s"  # =1+1 is a name, not a formula.


WRITERS = {
    "tidy.csv": lambda table, path: write_csv(check(table, keep_everyone=True).tidy, path),
    "plain.csv": lambda table, path: table.to_csv(path, index=False),
    "german.csv": lambda table, path: table.to_csv(path, sep=";", decimal=",", encoding="utf-8-sig"),
    "unicode.tsv": lambda table, path: table.to_csv(path, sep="\t", index=False, encoding="utf-16"),
    "book.xlsx": save_xlsx,
    "table.parquet": lambda table, path: table.to_parquet(path),
    "records.json": lambda table, path: table.to_json(path, orient="records"),
}


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=15)
@given(st.lists(TRIAL, min_size=1, max_size=12))
def test_trials_round_trip_through_each_format(name, records):
    table = pd.DataFrame(records)
    with tempfile.TemporaryDirectory() as folder:
        WRITERS[name](table, Path(folder, name))
        trials = read_trials(Path(folder, name), ReadOptions(keep_everyone=True))
    pd.testing.assert_frame_equal(trials.table, Trials.of(table).table)
    assert trials.digest == Trials.of(table).digest
